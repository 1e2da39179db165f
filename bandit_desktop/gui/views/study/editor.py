"""The form in which a study is edited."""

from typing import Any

from ....model.feedback import Stars
from ....model.spec import Spec
from ....model.studies import FeedbackOption, Study, Sweep
from ...document import Document
from ...draft import Problems, below, part_at
from ...forms import Editor, SpecForm
from ...forms.editors import Typed
from ...forms.fields import TypedField
from ...forms.nested import Item, ListEditor, Slot
from ...forms.notation import Notation
from ...forms.parts import GAP, Note, column, row, sentence, tool
from .sweep_form import SweepForm


class StudyEditor(Slot):
    def __init__(self, document: Document) -> None:
        super().__init__(Study, self._form_for)
        self._document = document

    def _form_for(self, kind: type[Spec]) -> Editor:
        return SweepForm(self._document) if kind is Sweep else FeedbackForm()


class FeedbackForm(Editor):
    def __init__(self) -> None:
        super().__init__()
        self.options, self.note = _Options("Kinds of feedback"), Note("error")
        self.add_button = tool("plus", "Add a kind of feedback", self._add, "Another kind")
        hint = Note("muted", "Each kind is compared with the first.")
        parts = self.note, hint, self.options, row(self.add_button, None)
        self.setLayout(column(*parts, spacing=2 * GAP))
        self.relay(self.options, ("options",))

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.options.display(part_at(value, ("options",)), below(problems, ("options",)))
        self.note.say(sentence(f"This study: {p.cause}") for p in problems if not p.path)

    def _add(self) -> None:
        self.options.append(FeedbackOption(feedback=(Stars(count=3),)))


class _Options(ListEditor):
    def make_item(self, index: int) -> Editor:
        item = _Option(index + 1)
        item.header.addWidget(tool("close", f"Remove kind {index + 1}", lambda: self.remove(index)))
        return item


class _Option(Item):
    """Headed by its name, which is taken from its stages until the user types one."""

    def __init__(self, number: int) -> None:
        self.name = Typed(TypedField(Notation(is_text=True)))
        super().__init__(self.name, SpecForm(FeedbackOption, omit=("name",)))
        self.name.field.setAccessibleName(f"Name of kind {number}")
        self.body.setContentsMargins(2 * GAP, 0, 0, 0)
        self.relay(self.name, ("name",))

    def display(self, value: Any, problems: Problems = ()) -> None:
        super().display(value, problems)
        self.name.display(part_at(value, ("name",), ""), below(problems, ("name",)))
        self.name.field.setPlaceholderText(value.label if isinstance(value, FeedbackOption) else "")
