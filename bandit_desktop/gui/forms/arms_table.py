"""The table in which arms are listed."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QTableView,
)

from ...model.distributions import Bernoulli, Distribution
from ...model.problems import Problem
from ..draft import Problems
from .arms_cells import Cells
from .arms_model import ArmsModel
from .carrying import switched
from .editors import Editor
from .parts import Note, caption, column, menu_tool, row, sentence, tool

MOST_VISIBLE_ROWS = 7
MOST_SWITCHED_ROWS = 200  # More would keep the window waiting.


class ArmsTable(Editor):
    def __init__(self) -> None:
        super().__init__()
        self.model = ArmsModel()
        self.model.edited.connect(self.edited)
        self.view = _View(self.model)
        self.note, self.tally = Note("error"), caption("")
        kinds = QMenu(self)
        for kind in Distribution.kinds.values():
            kinds.addAction(kind.title, partial(self._switch_all, kind))
        self.add_button = tool("plus", "Add an arm (Insert)", self.add, "Add arm")
        self.kind_button = menu_tool("swap-horizontal", "Change the kind of every arm", kinds)
        self.copy_button = tool("content-copy", "Duplicate the selected arms", self.duplicate)
        self.remove_button = tool("trash-can-outline", "Remove the selected arms", self.remove)
        buttons = (self.kind_button, self.copy_button, self.remove_button)
        self.footer = row(self.add_button, self.tally, None, *buttons, spacing=2)
        self.setLayout(column(self.view, self.note, self.footer, spacing=2))
        self._offer("Add arm", self.add, "Ins")
        self._offer("Duplicate", self.duplicate, "Ctrl+D")
        self._offer("Remove", self.remove, "Del", "Backspace")
        self.view.selectionModel().selectionChanged.connect(self._enable)

    def display(self, value: Any, problems: Problems = ()) -> None:
        if (arms := value or ()) is not self.model.arms:
            self.tally.setText(f"{len(arms):,} rows" if len(arms) > MOST_VISIBLE_ROWS else "")
        self.model.display(arms, problems)
        self.view.fit()
        self.note.say(map(self._worded, problems[:3]))
        self._enable()

    def add(self) -> None:
        arms = self.model.arms
        last = arms[-1] if arms else None
        new = last.replace(name="", count=1) if isinstance(last, Distribution) else None
        self._put((*arms, new or Bernoulli.example()), len(arms))

    def duplicate(self) -> None:
        if rows := self._selected():
            arms, end = self.model.arms, rows[-1] + 1
            self._put((*arms[:end], *(arms[row] for row in rows), *arms[end:]), end)

    def remove(self) -> None:
        if rows := self._selected():
            gone = set(rows)
            self._put(tuple(a for row, a in enumerate(self.model.arms) if row not in gone), rows[0])

    def _switch_all(self, kind: type[Distribution]) -> None:
        self.edited.emit((), tuple(switched(arm, kind) for arm in self.model.arms))

    def _put(self, arms: tuple[Any, ...], current: int) -> None:
        column = max(self.view.currentIndex().column(), 0)
        self.edited.emit((), arms)
        self.view.clearSelection()
        self.view.setCurrentIndex(self.model.index(min(current, len(arms) - 1), column))
        self.view.setFocus()

    def _selected(self) -> list[int]:
        selection = self.view.selectionModel().selection()
        ranges = map(selection.at, range(selection.count()))
        return sorted({row for part in ranges for row in range(part.top(), part.bottom() + 1)})

    def _enable(self) -> None:
        for button in (self.copy_button, self.remove_button):
            button.setEnabled(bool(self.view.selectionModel().selection().count()))
        self.kind_button.setEnabled(0 < len(self.model.arms) <= MOST_SWITCHED_ROWS)

    def _offer(self, text: str, action: Callable[[], None], *keys: str) -> None:
        offer = QAction(text, self.view, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        offer.setShortcuts([QKeySequence(key) for key in keys])
        offer.triggered.connect(action)
        self.view.addAction(offer)

    def _worded(self, problem: Problem) -> str:
        if not problem.path:
            return sentence(problem.cause)
        row = int(problem.path[0])
        fields = self.model.kind_at(row).model_fields
        place = [self.model.name_at(row)[:40]]
        place += [fields[name].title or name for name in problem.path[1:2] if name in fields]
        return f"{', '.join(place)}: {problem.cause}"


class _View(QTableView):
    def __init__(self, model: ArmsModel) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model = model
        self.setModel(model)
        self.setItemDelegate(Cells(model, self))
        self.setAccessibleName("Arms")
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setEditTriggers(self.EditTrigger.EditKeyPressed | self.EditTrigger.AnyKeyPressed)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        # The header would otherwise look through every selected row each time it is painted.
        header.setSelectionModel(QItemSelectionModel(model, header))
        header.setSectionsClickable(False)
        self.clicked.connect(self._edit_clicked)
        model.columnsInserted.connect(self._select_whole_rows)

    def _select_whole_rows(self) -> None:
        selected, flags = self.selectionModel(), QItemSelectionModel.SelectionFlag
        selected.select(selected.selection(), flags.ClearAndSelect | flags.Rows)

    def fit(self) -> None:
        """Be as tall as the rows, up to a point, and share out the width."""
        rows = min(max(self._model.rowCount(), 1), MOST_VISIBLE_ROWS)
        height = rows * self.verticalHeader().defaultSectionSize() + 2 * self.frameWidth()
        self.setFixedHeight(height + self.horizontalHeader().sizeHint().height())
        model, metrics = self._model, self.fontMetrics()
        settings = model.columnCount() - 3
        copies = metrics.horizontalAdvance("Copies" if settings < 3 else "999") + 10
        titles = (metrics.horizontalAdvance(kind.title) + 24 for kind in model.kinds)
        kind = min(max(titles, default=50), 110 if settings < 2 else 76 if settings < 3 else 66)
        shares = [5, *[6 if model.has_lists or len(model.kinds) > 1 else 3] * settings]
        room = self.viewport().width() - copies - kind
        name, *others = (room * share // sum(shares) for share in shares)
        for index, width in enumerate([name, kind, *others, copies]):
            self.setColumnWidth(index, width)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and self.state() != self.State.EditingState:
            self._edit(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _edit_clicked(self, index: QModelIndex) -> None:
        if not QGuiApplication.keyboardModifiers():
            self._edit(index)

    def _edit(self, index: QModelIndex) -> None:
        if self._model.setting_at(index) and self.state() != self.State.EditingState:
            self.edit(index)
