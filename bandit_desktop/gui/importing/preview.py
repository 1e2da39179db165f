"""The top of a table, with the role of each column that is used."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QTableView

from ...files.tables import Layout, Table
from .. import theme

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_MEASURED_ROWS, _MEASURED_COLUMNS = 20, 100
_LONGEST = 24


class _Rows(QAbstractTableModel):
    def __init__(self, table: Table, parent: QTableView) -> None:
        super().__init__(parent)
        self.table = table
        self.numbers = [n for n in range(1, len(table.head) + 1) if n != table.header]
        self.roles: dict[int, str] = {}

    def text(self, row: int, column: int) -> str:
        cells = self.table.head[self.numbers[row] - 1]
        return cells[column][:200] if column < len(cells) else ""

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.numbers)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.names)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.text(index.row(), index.column())
        if role not in (Role.ForegroundRole, Role.BackgroundRole):
            return None
        is_used = index.column() in self.roles and self.numbers[index.row()] > self.table.header
        if role == Role.ForegroundRole:
            return theme.colour("ink" if is_used else "muted")
        return theme.colour("accent", 0.1) if is_used else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return self.numbers[section] if role == Role.DisplayRole else None
        if role == Role.DisplayRole:
            return f"{self.table.names[section]}\n{self.roles.get(section, '')}"
        if role == Role.ForegroundRole and section in self.roles:
            return theme.colour("accent")
        return theme.tip(self.table.names[section]) if role == Role.ToolTipRole else None


class Preview(QTableView):
    def __init__(self) -> None:
        super().__init__()
        self._rows: _Rows | None = None
        self.setAccessibleName("The first rows of the table")
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setStretchLastSection(True)

    def show_table(self, table: Table) -> None:
        earlier, self._rows = self._rows, _Rows(table, self)
        self.setModel(self._rows)
        if earlier:
            earlier.deleteLater()
        rows = range(min(_MEASURED_ROWS, self._rows.rowCount()))
        for column, name in enumerate(table.names[:_MEASURED_COLUMNS]):
            longest = max([name, "Successes", *(self._rows.text(r, column) for r in rows)], key=len)
            self.setColumnWidth(
                column, self.fontMetrics().horizontalAdvance(longest[:_LONGEST]) + 28
            )

    def show_layout(self, layout: Layout) -> None:
        if self._rows:
            self._rows.roles = _roles(layout)
            self.horizontalHeader().viewport().update()
            self.viewport().update()


def _roles(layout: Layout) -> dict[int, str]:
    roles: dict[int | None, str] = {
        layout.arm: "Arm",
        layout.reward: "Reward",
        layout.count: "Count",
        layout.successes: "Successes",
        layout.trials: "Trials",
    }
    return (
        {column: role for column, role in roles.items() if column is not None}
        | {column: f"Rating {rating:g}" for column, rating in layout.levels.items()}
        | dict.fromkeys(layout.arms, "Arm")
        | dict.fromkeys(layout.context, "Context")
    )
