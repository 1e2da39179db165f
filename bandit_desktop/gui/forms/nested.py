"""Settings within settings: one of a family of kinds, and lists."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QFont, QStandardItemModel
from PySide6.QtWidgets import QWidget

from ...model.spec import Kind, Spec
from ..draft import Problems, below, class_of
from ..theme import tip
from .carrying import switched
from .editors import Choice, Editor
from .parts import GAP, Note, caption, column, discard, row, tool

MakeForm = Callable[[type[Spec]], Editor]


class Slot(Editor):
    """The form for whichever class of settings it is shown."""

    def __init__(self, family: type[Spec], make_form: MakeForm) -> None:
        super().__init__()
        self._family, self._make_form = family, make_form
        self._class: type[Spec] | None = None
        self.form: Editor | None = None
        self._column = column()
        self.setLayout(self._column)

    def display(self, value: Any, problems: Problems = ()) -> None:
        chosen = None if value is None else class_of(value, self._family)
        if chosen is not self._class:
            if self.form:
                discard(self.form)
            self._class, self.form = chosen, self._make_form(chosen) if chosen else None
            if self.form:
                self._column.addWidget(self.form)
                self.relay(self.form, ())
        if self.form:
            self.form.display(value, problems)


class KindChoice(Choice):
    """A menu of the kinds in a family. Choosing one carries over what can be carried."""

    def __init__(
        self,
        family: type[Kind],
        title: str,
        allows: Callable[[Any], bool] = lambda kind: True,
        unset: str | None = None,
    ) -> None:
        super().__init__()
        self._family, self._allows = family, allows
        self._unset = [] if unset is None else [(unset, None)]
        self._held: object = None
        self.kinds: list[type[Kind]] = []
        self.menu.setAccessibleName(title)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self._held = value
        chosen = None if value is None else class_of(value, self._family)
        kinds = [kind for kind in self._family.kinds.values() if self._allows(kind)]
        kinds += [chosen] if chosen and chosen not in kinds else []
        if kinds != self.kinds:
            self._list(kinds)
        self.menu.setToolTip(tip(chosen.help() if chosen else ""))
        self.menu.setAccessibleDescription(chosen.help() if chosen else "")
        super().display(chosen, [problem for problem in problems if not problem.path])

    def _list(self, kinds: list[type[Kind]]) -> None:
        self.kinds = kinds
        groups: dict[str, list[type[Kind]]] = {}
        for kind in kinds:
            groups.setdefault(getattr(kind, "group", ""), []).append(kind)
        options: list[tuple[str, Any]] = [*self._unset]
        for group, members in groups.items():
            options += [(group, group)] if len(groups) > 1 else []
            options += [(kind.title, kind) for kind in members]
        self.offer(options)
        model, bold = self.menu.model(), QFont()
        assert isinstance(model, QStandardItemModel)
        bold.setBold(True)
        for index, (_, option) in enumerate(options):
            if isinstance(option, str):
                model.item(index).setEnabled(False)
                model.item(index).setFont(bold)
            elif option:
                model.item(index).setToolTip(tip(option.help()))

    def ask(self, value: Any) -> None:
        super().ask(value and switched(self._held, value))


class KindEditor(Editor):
    """A menu of kinds above the form of the chosen one."""

    def __init__(self, title: str, choice: KindChoice, slot: Slot) -> None:
        super().__init__()
        self.choice, self.slot = choice, slot
        self.setLayout(column(column(caption(title), choice, spacing=2), slot))
        self.relay(choice, ())
        self.relay(slot, ())

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.choice.display(value, problems)
        self.slot.display(value, problems)


class Item(Editor):
    """One entry of a list. The list gives it a heading's worth of buttons."""

    def __init__(self, heading: QWidget, body: Editor) -> None:
        super().__init__()
        self.body = body
        self.header = row(heading, spacing=0)
        self.header.setStretch(0, 1)
        self.setLayout(column(self.header, body, spacing=2))
        self.relay(body, ())

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.body.display(value, problems)


class ListEditor(Editor):
    """An editor for each entry of a list. Subclasses make those, and the means to add one."""

    def __init__(self, title: str, spacing: int = 2 * GAP) -> None:
        super().__init__()
        self.title = title
        self.entries: Sequence[Any] = ()
        self.items: list[Editor] = []
        self.note = Note("error")
        self._items_column = column(spacing=spacing)
        self.column = column(self._items_column, self.note)
        self.setLayout(self.column)

    def make_item(self, index: int) -> Editor:
        raise NotImplementedError

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.entries = value or ()
        while len(self.items) > len(self.entries):
            discard(self.items.pop())
        for index, entry in enumerate(self.entries):
            if index == len(self.items):
                self.items.append(self.make_item(index))
                self._items_column.addWidget(self.items[index])
                self.relay(self.items[index], (index,))
            self.items[index].display(entry, below(problems, (index,)))
        self.note.say(f"{self.title}: {p.cause}" for p in problems if not p.path)

    def append(self, entry: object) -> None:
        self.edited.emit((), (*self.entries, entry))

    def remove(self, index: int) -> None:
        self.edited.emit((), (*self.entries[:index], *self.entries[index + 1 :]))


class SpecList(ListEditor):
    """A list of any settings. A new entry starts as a copy of the last."""

    def __init__(
        self, title: str, noun: str, entry_class: type[Spec], make_body: Callable[[], Editor]
    ) -> None:
        super().__init__(title)
        self._noun, self._entry_class, self._make_body = noun, entry_class, make_body
        self.add_button = tool("plus", f"Add to {title.lower()}", self._add, f"Add {noun.lower()}")
        self.column.addWidget(self.add_button)

    def make_item(self, index: int) -> Editor:
        name = f"{self._noun} {index + 1}"
        item = Item(caption(name, "heading"), self._make_body())
        item.header.addWidget(tool("close", f"Remove {name.lower()}", lambda: self.remove(index)))
        return item

    def _add(self) -> None:
        start = self._entry_class
        if issubclass(start, Kind) and not start.kind:
            start = next(iter(start.kinds.values()))
        self.append(self.entries[-1] if self.entries else start.example())
