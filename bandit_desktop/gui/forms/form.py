"""Forms made from the model's declarations."""

import inspect
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any, Generic

from pydantic.fields import FieldInfo
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...model.distributions import Distribution
from ...model.feedback import Stage
from ...model.policies import Policy
from ...model.problems import Path
from ...model.spec import Kind, Spec, hints, leaf_types
from ..draft import Draft, Problems, S, class_held
from .arms_table import ArmsTable
from .editors import Choice, Editor, Tick, Typed
from .fields import TypedField
from .grid import FieldGrid
from .nested import KindChoice, KindEditor, Slot, SpecList
from .notation import Notation
from .pager import Pager
from .parts import Note, column, sentence
from .stages import StageList

Editors = Mapping[str, Callable[[], Editor]]


class SpecForm(FieldGrid):
    """A form for one class of settings. Drive it with `display` and `edited`, or with `follow`.

    `editors` replaces the editor of every field of some name, in nested forms too.
    """

    def __init__(
        self, spec_class: type[Spec], omit: Collection[str] = (), editors: Editors | None = None
    ) -> None:
        fields = {name: f for name, f in _own_fields_first(spec_class).items() if name not in omit}
        super().__init__(
            {(name,): field for name, field in fields.items()},
            partial(editor_for, owner=spec_class, editors=editors),
        )
        self._names = set(fields)
        self.note = Note("error")
        self._column.addWidget(self.note)

    def display(self, value: Any, problems: Problems = ()) -> None:
        super().display(value, problems)
        homeless = (p for p in problems if not p.path or p.path[0] not in self._names)
        self.note.say(sentence(str(problem)) for problem in homeless)


class SettingsForm(QWidget, Generic[S]):
    """A form for settings that are a view's own, outside the document."""

    #: The new settings, after each edit that leaves them valid.
    changed = Signal(object)

    def __init__(self, spec: S, omit: Collection[str] = ()) -> None:
        super().__init__()
        self.form = SpecForm(type(spec), omit)
        self.form.edited.connect(self.edit)
        self.setLayout(column(self.form))
        self.set_spec(spec)

    @property
    def spec(self) -> S:
        """The last settings that were valid."""
        return self._draft.valid

    @property
    def problems(self) -> Problems:
        return self._draft.problems

    def set_spec(self, spec: S) -> None:
        """Show other settings, without signalling them."""
        self._hold(Draft.of(spec))

    def edit(self, path: Path, value: object) -> None:
        self._hold(self._draft.edited({path: value}))
        if not self.problems:
            self.changed.emit(self.spec)

    def _hold(self, draft: Draft[S]) -> None:
        self._draft = draft
        self.form.display(draft.data, draft.problems)


def editor_for(
    path: Path, field: FieldInfo, owner: type[Spec] = Spec, editors: Editors | None = None
) -> Editor:
    """The editor that suits a field's type."""
    if editors and path[-1] in editors:
        return editors[str(path[-1])]()
    types, notation = leaf_types(field.annotation), Notation.of(field)
    if held := class_held(field):
        return _nested_editor(field, held, owner, editors)
    if bool in types:
        return Tick(field.title or str(path[-1]))
    if notation.keywords and not {int, float, str} & {*types}:
        unset = [(hints(field).unset, None)] if notation.is_optional else []
        return Choice([*unset, *((word.capitalize(), word) for word in notation.keywords)])
    typed = TypedField(notation)
    typed.setPlaceholderText(hints(field).unset)
    return Typed(typed)


def _nested_editor(
    field: FieldInfo, held: type[Spec], owner: type[Spec], editors: Editors | None
) -> Editor:
    title, notation = field.title or "", Notation.of(field)
    if notation.is_list and held is Distribution:
        return ArmsTable()
    if notation.is_list and held is Stage:
        return StageList(SpecForm)
    # Names and copies tell the entries of a list apart, so a lone one has no use for them.
    omit = held.model_fields if held in (Distribution, Policy) and not notation.is_list else ()

    def make_one() -> Editor:
        slot = Slot(held, partial(SpecForm, omit=omit, editors=editors))
        if not issubclass(held, Kind) or held.kind:
            return slot
        unset = hints(field).unset if notation.is_optional else None
        allows = getattr(owner, "can_hold", lambda kind: True)
        return KindEditor(title, KindChoice(held, title, allows, unset), slot)

    if not notation.is_list:
        return make_one()
    noun = re.sub(r"(?<=.)([A-Z])", r" \1", held.__name__).capitalize()
    if any(class_held(inner) is Distribution for inner in held.model_fields.values()):
        return Pager(title, noun, make_one())
    return SpecList(title, noun, held, make_one)


def _own_fields_first(spec_class: type[Spec]) -> dict[str, FieldInfo]:
    """What a class declares itself matters more to its user than what it inherits."""
    names = (name for base in spec_class.__mro__ for name in inspect.get_annotations(base))
    return {
        name: spec_class.model_fields[name] for name in names if name in spec_class.model_fields
    }
