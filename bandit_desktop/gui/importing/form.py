"""The form in which a proposed layout is corrected."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from ...files.tables import Layout, Shape, Table
from ...files.tables.numbers import typed_rating
from .. import theme
from ..forms import NumberField
from ..forms.parts import column

_MOST_LEVEL_COLUMNS = 200
_FIELDS = {
    "arm": ("Arm", (Shape.EVENTS, Shape.LEVELS, Shape.TRIALS)),
    "reward": ("Reward", (Shape.EVENTS,)),
    "count": ("Count", (Shape.EVENTS,)),
    "successes": ("Successes", (Shape.TRIALS,)),
    "trials": ("Trials", (Shape.TRIALS,)),
}
_DECIMALS = {"Automatic": None, "Point, as in 1,234.5": ".", "Comma, as in 1.234,5": ","}


class LayoutForm(QWidget):
    edited = Signal(object)  # A Layout, which may be incomplete.
    sheet_chosen = Signal(str)
    header_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._shown = Layout()
        self.shape = _menu("Shape", [shape.value for shape in Shape])
        self.menus = {name: _menu(title) for name, (title, _) in _FIELDS.items()}
        self.replay = QCheckBox("Replay the events against each policy")
        self.replay.setToolTip(theme.tip("For a log whose arms were picked uniformly at random."))
        self.ticks, self.levels = _Ticks(), _Levels()
        self._prompt = theme.label(role="muted", wrap=True)
        self.sheet, self.decimal = _menu("Sheet"), _menu("Decimal mark", list(_DECIMALS))
        self.header = NumberField(1, whole=True, least=0)
        self.header.setAccessibleName("Header row")
        self.header.setToolTip(theme.tip("The row that names the columns, or 0 if none does."))
        self.skips = QCheckBox("Leave out bad cells")
        self._arrange()
        self.shape.activated.connect(self._reshape)
        for name, menu in self.menus.items():
            menu.activated.connect(partial(self._choose, name))
        self.replay.clicked.connect(lambda on: self._edit(replay=on, context=(), count=None))
        self.ticks.itemChanged.connect(self._tick)
        self.levels.itemChanged.connect(lambda: self._edit(levels=self.levels.ratings()))
        self.sheet.textActivated.connect(self.sheet_chosen)
        self.header.changed.connect(self.header_chosen)
        self.decimal.textActivated.connect(lambda text: self._edit(decimal=_DECIMALS[text]))
        self.skips.clicked.connect(lambda on: self._edit(skips_bad_cells=on))
        self._reading.setRowVisible(self.sheet, False)
        self.show_layout(self._shown)

    def _arrange(self) -> None:
        self._roles, self._reading = (
            _rows(list(self.menus.values())),
            _rows([self.sheet, self.header, self.decimal]),
        )
        what = theme.label("What the table holds", "heading")
        box = column(what, self.shape, self._roles, self.replay, self._prompt, spacing=8)
        for chooser in (self.ticks, self.levels):
            box.addWidget(chooser, 1000)
        box.addStretch(1)
        box.addLayout(self._reading)
        box.addWidget(self.skips)
        self.setLayout(box)
        order = [self.shape, *self.menus.values(), self.replay, self.ticks, self.levels]
        order += [self.sheet, self.header, self.decimal, self.skips]
        for first, second in pairwise(order):
            self.setTabOrder(first, second)

    def show_table(self, table: Table) -> None:
        for name, menu in self.menus.items():
            menu.clear()
            menu.addItems([*table.names, *["One event a row"] * (name == "count")])
        self.ticks.offer(table.names)
        self.levels.offer(table.names[:_MOST_LEVEL_COLUMNS])
        self.sheet.clear()
        self.sheet.addItems(table.sheets)
        self.sheet.setCurrentText(table.sheet)
        self._reading.setRowVisible(self.sheet, len(table.sheets) > 1)
        self.header.most = len(table.head)
        self.header.set_value(table.header)

    def show_layout(self, layout: Layout) -> None:
        self._shown, shape = layout, layout.shape
        self.shape.setCurrentIndex(list(Shape).index(shape) if shape else -1)
        for name, menu in self.menus.items():
            chosen, unset = getattr(layout, name), menu.count() - 1 if name == "count" else -1
            menu.setCurrentIndex(unset if chosen is None else chosen)
            is_used = shape in _FIELDS[name][1] and not (name == "count" and layout.replay)
            self._roles.setRowVisible(menu, is_used)
        self.replay.setVisible(shape is Shape.EVENTS)
        self.replay.setChecked(layout.replay)
        prompts = {
            Shape.WIDE: "Columns that are arms",
            Shape.LEVELS: "The rating that each column counts",
            Shape.EVENTS: "Context, known before each pick" * layout.replay,
        }
        self._prompt.setText(prompt := prompts.get(shape or Shape.TRIALS, ""))
        self._prompt.setVisible(bool(prompt))
        self.ticks.setAccessibleName(prompt)
        self.ticks.setVisible(shape is Shape.WIDE or layout.replay)
        self.ticks.display(layout.arms or layout.context, {layout.arm, layout.reward})
        self.levels.setVisible(shape is Shape.LEVELS)
        self.levels.display(dict(layout.levels))
        self.decimal.setCurrentIndex(list(_DECIMALS.values()).index(layout.decimal))
        self.skips.setChecked(layout.skips_bad_cells)

    def focus_question(self) -> None:
        """Go to the first menu that still needs a choice."""
        for menu in (self.shape, *self.menus.values()):
            if menu.isVisible() and menu.currentIndex() < 0:
                menu.setFocus()
                return

    def _edit(self, **changes: Any) -> None:
        self.edited.emit(replace(self._shown, **changes))

    def _reshape(self, index: int) -> None:
        self._shown = Layout(decimal=self._shown.decimal, skips_bad_cells=self.skips.isChecked())
        self._edit(shape=list(Shape)[index])

    def _choose(self, name: str, index: int) -> None:
        self._edit(**{name: index if index < self.ticks.count() else None})

    def _tick(self, item: QListWidgetItem) -> None:
        self._edit(**{"context" if self._shown.replay else "arms": self.ticks.ticked(item)})


class _Ticks(QListWidget):
    """Columns to tick. Only changes are touched, as there may be thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self._ticked: set[int] = set()
        self._hidden: set[int] = set()

    def offer(self, names: Sequence[str]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.addItems(names)
        self._ticked = set(range(len(names)))  # So that every item gets its box.
        self._hidden = set()
        self.display((), ())

    def display(self, columns: Sequence[int], taken: Collection[int | None]) -> None:
        """Columns that have another role are not offered."""
        hidden = {place for place in taken if place is not None and place not in columns}
        for place in hidden ^ self._hidden:
            self.setRowHidden(place, place in hidden)
        self._hidden = hidden
        wanted, states = set(columns), (Qt.CheckState.Unchecked, Qt.CheckState.Checked)
        with QSignalBlocker(self):
            for place in wanted ^ self._ticked:
                self.item(place).setCheckState(states[place in wanted])
        self._ticked = wanted

    def ticked(self, toggled: QListWidgetItem) -> tuple[int, ...]:
        self._ticked ^= {self.row(toggled)}
        return tuple(sorted(self._ticked))


class _Levels(QTableWidget):
    """A row for each column, with the rating that it counts, if any."""

    def __init__(self) -> None:
        super().__init__(0, 2)
        self.setAccessibleName("The rating that each column counts")
        self.setHorizontalHeaderLabels(["Column", "Rating"])
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._cells: list[QTableWidgetItem] = []

    def offer(self, names: Sequence[str]) -> None:
        with QSignalBlocker(self):
            self.setRowCount(len(names))
            self._cells = [QTableWidgetItem() for _ in names]
            for place, name in enumerate(names):
                label = QTableWidgetItem(name)
                label.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.setItem(place, 0, label)
                self.setItem(place, 1, self._cells[place])

    def display(self, levels: dict[int, float]) -> None:
        with QSignalBlocker(self):
            for place, cell in enumerate(self._cells):
                cell.setText(f"{levels[place]:.15g}" if place in levels else "–")

    def ratings(self) -> dict[int, float]:
        typed = (typed_rating(cell.text()) for cell in self._cells)
        return {place: rating for place, rating in enumerate(typed) if rating is not None}


def _menu(name: str, choices: Sequence[str] = ()) -> QComboBox:
    menu = QComboBox(placeholderText="Choose…", minimumContentsLength=8)
    menu.setAccessibleName(name)
    menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    menu.addItems(choices)
    return menu


def _rows(fields: Sequence[QWidget]) -> QFormLayout:
    form = QFormLayout()
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for field in fields:
        label = theme.label(field.accessibleName())
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Decimal mark "))
        form.addRow(label, field)
    return form
