"""What every part of a form does, and the parts that hold one value."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLayout, QWidget

from ...model.problems import Path
from ..document import Document
from ..draft import Problems, below, part_at
from ..theme import Role
from .fields import ParagraphField, TypedField
from .parts import mark_invalid, row


class Editor(QWidget):
    """Shows part of a draft and asks for changes to it. It never holds the truth."""

    #: A path within the value shown, and what to put there.
    edited = Signal(object, object)

    def display(self, value: Any, problems: Problems = ()) -> None:
        """Show a value, and the problems whose paths start from it."""
        raise NotImplementedError

    def follow(self, document: Document, path: Path) -> None:
        """Show and edit this part of a document from now on."""
        self._followed = document, path
        self.edited.connect(lambda inner, value: document.edit((*path, *inner), value))
        document.changed.connect(self._catch_up)
        self._catch_up()

    def _catch_up(self) -> None:
        document, path = self._followed
        self.display(part_at(document.draft, path), below(document.problems, path))

    def relay(self, part: "Editor", path: Path) -> None:
        """Pass on the edits of a part that shows what lies at this path."""
        part.edited.connect(lambda inner, value: self.edited.emit((*path, *inner), value))

    def focusNextPrevChild(self, next: bool) -> bool:
        # Qt tabs in the order that widgets were made, but parts of a form come and go.
        for first, second in pairwise(_stops(self.layout())):
            QWidget.setTabOrder(first, second)
        return super().focusNextPrevChild(next)


def _stops(layout: QLayout | None) -> Iterator[QWidget]:
    for index in range(layout.count() if layout else 0):
        item = layout and layout.itemAt(index)
        widget = item.widget() if item else None
        if widget is None:
            yield from _stops(item.layout() if item else None)
        elif widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
        else:
            yield from _stops(widget.layout())


class Leaf(Editor):
    """One control. The form around it shows its title and its problems."""

    def __init__(self, control: QWidget) -> None:
        super().__init__()
        self.control = control
        self.setLayout(row(control))

    def ask(self, value: object) -> None:
        self.edited.emit((), value)


class Typed(Leaf):
    def __init__(self, field: TypedField | ParagraphField) -> None:
        super().__init__(field)
        self.field = field
        self._role: Role = field.property("role") or ""
        field.committed.connect(self.ask)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.field.display(value)
        mark_invalid(self.field, bool(problems), self._role)


class Tick(Leaf):
    def __init__(self, title: str) -> None:
        self.box = QCheckBox(title.replace("&", "&&"))
        super().__init__(self.box)
        self.box.clicked.connect(self.ask)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.box.setChecked(bool(value))


class Menu(QComboBox):
    """A drop-down list that never widens its form, and leaves the wheel to scroll it."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, maxVisibleItems=24, minimumContentsLength=4)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()


class Choice(Leaf):
    """One of some options, each a text and the value that it stands for."""

    def __init__(self, options: Sequence[tuple[str, object]] = ()) -> None:
        self.menu = Menu()
        super().__init__(self.menu)
        self._options: list[tuple[str, object]] = []
        self._value: object = None
        self.offer(options)
        self.menu.activated.connect(self._choose)

    def offer(self, options: Sequence[tuple[str, object]]) -> None:
        if list(options) != self._options:
            self._options = list(options)
            self.menu.clear()
            self.menu.addItems([text for text, _ in options])
            self._select()

    def display(self, value: Any, problems: Problems = ()) -> None:
        self._value = value
        self._select()
        mark_invalid(self.menu, bool(problems))

    def _select(self) -> None:
        values = [value for _, value in self._options]
        self.menu.setCurrentIndex(values.index(self._value) if self._value in values else -1)

    def _choose(self, index: int) -> None:
        if (value := self._options[index][1]) != self._value:
            self.ask(value)
