"""A table on screen."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView, QWidget

from ...figures.description import Points, Table
from .. import theme
from . import strokes

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_EMPTY = Table("", "", (), ())
_PADDING = 28
_SWATCH = 14
_MEASURED_ROWS = 64


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._view, self.table = parent, _EMPTY
        self.strong = QFont(parent.font())
        self.strong.setWeight(QFont.Weight.DemiBold)

    def show(self, table: Table) -> None:
        if (table.columns, len(table.rows)) == (self.table.columns, len(self.table.rows)):
            self.table = table  # The selection and the scrolling stay as they are.
        else:
            self.beginResetModel()
            self.table = table
            self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.table.rows)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _CELL_ROLES:
            return None
        column = index.column()
        cell = self.table.rows[index.row()][column]
        if role == _DISPLAY:
            return cell.text
        if role == _ALIGNMENT:
            return _ALIGNED[self.table.columns[column].numeric]
        if role == _FONT:
            return self.strong if cell.strong else None
        if role == _DECORATION:
            swatch = None if cell.colour is None else Points((), (), colour=cell.colour)
            return swatch and strokes.stamp(swatch, 1, self._view.devicePixelRatioF())
        return theme.tip(cell.text) if len(cell.text) > 20 else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role not in _CELL_ROLES or orientation != Qt.Orientation.Horizontal:
            return None
        column = self.table.columns[section]
        facts = {_DISPLAY: column.title, _ALIGNMENT: _ALIGNED[column.numeric]}
        return theme.tip(column.help) if role == _TOOLTIP else facts.get(role)


# Looked up once, as the view asks for every role of every cell on each frame.
_CELL_ROLES = _DISPLAY, _ALIGNMENT, _FONT, _DECORATION, _TOOLTIP = tuple(
    map(
        int,
        (
            Role.DisplayRole,
            Role.TextAlignmentRole,
            Role.FontRole,
            Role.DecorationRole,
            Role.ToolTipRole,
        ),
    )
)
_ALIGNED = [
    int(side | Qt.AlignmentFlag.AlignVCenter)
    for side in (Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight)
]


class TableWidget(QTableView):
    """Asks for the height of its rows, up to `most_rows`, and scrolls beyond that."""

    def __init__(self, parent: QWidget | None = None, *, most_rows: int = 8) -> None:
        super().__init__(parent)
        self._most_rows = most_rows
        self._columns = _EMPTY.columns
        self._widths: list[int] = []
        font = QFont()
        font.setFeature(QFont.Tag("tnum"), 1)  # Digits of one width, which line up.
        self.setFont(font)
        self._model = _Model(self)
        self.setModel(self._model)
        theme.styled(self, "plain")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setHighlightSections(False)

    @property
    def table(self) -> Table | None:
        return None if self._model.table is _EMPTY else self._model.table

    def limit_rows(self, most_rows: int) -> None:
        self._most_rows = most_rows
        self.updateGeometry()

    def show_table(self, table: Table | None) -> None:
        table, before = table or _EMPTY, self._model.table
        widths = [self._width(table, column) for column in range(len(table.columns))]
        if (table.columns, len(table.rows)) == (before.columns, len(before.rows)):
            # Columns keep their width through small changes, so that live numbers don't jiggle.
            pairs = zip(widths, self._widths, strict=True)
            widths = [old if 0 <= old - new < 30 else new for new, old in pairs]
        # Before the model hears of them, as new columns can resize the view at once.
        self._columns, self._widths = table.columns, widths
        self._model.show(table)
        self.setAccessibleName(table.title or "Table")
        self.setAccessibleDescription(table.caption)
        self.updateGeometry()
        self._spread()
        self.viewport().update()

    def _width(self, table: Table, column: int) -> int:
        cells = [row[column] for row in table.rows[:_MEASURED_ROWS]]
        metrics = QFontMetrics(self._model.strong if any(c.strong for c in cells) else self.font())
        widest = max((metrics.horizontalAdvance(cell.text) for cell in cells), default=0)
        widest += _SWATCH + 6 if any(cell.colour is not None for cell in cells) else 0
        return (
            max(widest, self.fontMetrics().horizontalAdvance(table.columns[column].title))
            + _PADDING
        )

    def _spread(self) -> None:
        """Spare room is shared by all columns. When room is short, those of words give way."""
        spare = self.viewport().width() - sum(self._widths)
        gives = [
            1 if spare >= 0 else 0 if column.numeric else max(width - 130, 0)
            for column, width in zip(self._columns, self._widths, strict=True)
        ]
        spare = spare if spare >= 0 else max(spare, -sum(gives))
        for column, (width, give) in enumerate(zip(self._widths, gives, strict=True)):
            self.setColumnWidth(column, width + spare * give // (sum(gives) or 1))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _height(self, rows: int) -> int:
        rows = min(self._model.rowCount(), rows) * self.verticalHeader().defaultSectionSize()
        return rows + self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth()

    def sizeHint(self) -> QSize:
        return QSize(sum(self._widths), self._height(self._most_rows))

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self._height(min(3, self._most_rows)))
