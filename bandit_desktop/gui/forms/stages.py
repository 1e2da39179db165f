"""The list of feedback stages, which are added by plain choices."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QMenu

from ...model.feedback import MOST_STAGES, Batch, Levels, Stage, Stars
from ..draft import Problems, class_of
from ..theme import tip
from .editors import Editor
from .nested import Item, ListEditor, MakeForm, Slot
from .parts import GAP, caption, menu_tool, tool


class StageList(ListEditor):
    def __init__(
        self, make_form: MakeForm, first_levels: Callable[[], Stage] = Levels.example
    ) -> None:
        """`first_levels` gives the thresholds that the user's own start from."""
        super().__init__("Feedback", GAP)
        self._make_form = make_form
        choices: dict[str, Callable[[], Stage]] = {
            "Like or dislike": lambda: Stars(count=2),
            "Five stars": lambda: Stars(count=5),
            "My own thresholds": first_levels,
            "Means of batches": Batch.example,
        }
        others = (kind for kind in Stage.kinds.values() if kind not in (Stars, Levels, Batch))
        self.menu = QMenu(self)
        for text, make in (choices | {kind.title: kind.example for kind in others}).items():
            self.menu.addAction(text, lambda make=make: self.append(make()))
        self.add_button = menu_tool("plus", "Add a stage of feedback", self.menu, "Add stage")
        self.column.addWidget(self.add_button)

    def display(self, value: Any, problems: Problems = ()) -> None:
        super().display(value, problems)
        self.add_button.setEnabled(len(self.entries) < MOST_STAGES)

    def make_item(self, index: int) -> Editor:
        item = _StageItem(self._make_form, index)
        item.header.addWidget(
            tool("close", f"Remove stage {index + 1}", lambda: self.remove(index))
        )
        return item


class _StageItem(Item):
    def __init__(self, make_form: MakeForm, index: int) -> None:
        self._heading, self._is_first = caption("", ""), index == 0
        super().__init__(self._heading, Slot(Stage, make_form))

    def display(self, value: Any, problems: Problems = ()) -> None:
        kind = class_of(value, Stage)
        self._heading.setText(kind.title if self._is_first else f"Then: {kind.title.lower()}")
        self._heading.setToolTip(tip(kind.help()))
        super().display(value, problems)
