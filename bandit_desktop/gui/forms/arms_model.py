"""A list of arms as a table. Its middle columns are the settings of each row's own kind."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from ...model.distributions import Bernoulli, Distribution, Observed
from ...model.policies.explanation import short
from ...model.spec import hints
from .. import theme
from ..draft import Problems, class_of, part_at
from .carrying import switched
from .notation import Notation

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
KIND = "kind"
_ROOT = QModelIndex()
_MOST_LISTED = 30  # Numbers of a long list in a cell or its tooltip.


def _parameters(kind: type[Distribution]) -> list[str]:
    own = kind.model_fields.items()
    return [
        name for name, f in own if name not in Distribution.model_fields and not hints(f).hidden
    ]


class ArmsModel(QAbstractTableModel):
    edited = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.arms: Sequence[Any] = ()
        #: The kinds in the table, each with the names of its own settings.
        self.kinds: dict[type[Distribution], list[str]] = {}
        self._faults: dict[tuple[Any, ...], str] = {}
        self._firsts: list[int] = []
        self._rows, self._columns = 0, 3

    def display(self, arms: Sequence[Any], problems: Problems) -> None:
        faults = {problem.path[:2]: problem.cause for problem in problems}
        if arms is self.arms and faults == self._faults:
            return
        if arms is not self.arms:
            self.arms, self._firsts = arms, []
            classes = {class_of(a, Distribution) if type(a) is dict else type(a) for a in arms}
            self.kinds = {kind: _parameters(kind) for kind in classes}
            self._reshape(len(arms), 3 + max(map(len, self.kinds.values()), default=0))
        self._faults = faults
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self._columns - 1)
        if arms:
            self.dataChanged.emit(self.index(0, 0), self.index(self._rows - 1, self._columns - 1))

    def _reshape(self, rows: int, columns: int) -> None:
        """Grow or shrink at the ends, since a reset would lose the view's place."""
        if rows > self._rows:
            self.beginInsertRows(_ROOT, self._rows, rows - 1)
            self._rows = rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(_ROOT, rows, self._rows - 1)
            self._rows = rows
            self.endRemoveRows()
        if columns > self._columns:
            self.beginInsertColumns(_ROOT, self._columns - 1, columns - 2)
            self._columns = columns
            self.endInsertColumns()
        elif columns < self._columns:
            self.beginRemoveColumns(_ROOT, columns - 1, self._columns - 2)
            self._columns = columns
            self.endRemoveColumns()

    @property
    def has_lists(self) -> bool:
        fields = (kind.model_fields[name] for kind in self.kinds for name in self.kinds[kind])
        return any(Notation.of(field).is_list for field in fields)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def kind_at(self, row: int) -> type[Distribution]:
        return class_of(self.arms[row], Distribution)

    def name_at(self, row: int) -> str:
        """As figures name the row's first arm."""
        if name := part_at(self.arms[row], ("name",)):
            return str(name)
        if not self._firsts:
            counts = (part_at(arm, ("count",)) for arm in self.arms)
            self._firsts = list(accumulate((n if type(n) is int else 1 for n in counts), initial=1))
        return f"Arm {self._firsts[row]}"

    def setting_at(self, index: Index) -> str | None:
        """The name of a cell's setting, or None if the row's kind has no use for the cell."""
        if not 0 <= index.row() < len(self.arms):
            return None
        return self._setting(self.kind_at(index.row()), index.column())

    def fault_at(self, index: Index) -> str:
        """What is wrong with a cell, or with its whole row."""
        if not self._faults:
            return ""
        row = index.row()
        return self._faults.get((row, self.setting_at(index))) or self._faults.get((row,), "")

    def _setting(self, kind: type[Distribution], column: int) -> str | None:
        names = ["name", KIND, *self.kinds.get(kind, ())]
        if column == self._columns - 1:
            return "count"
        return names[column] if column < len(names) else None

    def _title(self, kind: type[Distribution], column: int) -> str:
        name = self._setting(kind, column)
        return "Kind" if name == KIND else (name and kind.model_fields[name].title) or ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if self.setting_at(index) else flags

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or role != Role.DisplayRole:
            return None
        if section == self._columns - 1 > 4:
            return "×"  # Copies, where room is short.
        titles = {self._title(kind, section) for kind in self.kinds or [Bernoulli]}
        return titles.pop() if len(titles) == 1 else "Settings" if section == 2 else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES or not (name := self.setting_at(index)):
            return None
        row, kind = index.row(), self.kind_at(index.row())
        value, title = part_at(self.arms[row], (name,)), self._title(kind, index.column())
        if role == Role.EditRole:
            return value
        fault = self.fault_at(index)
        if role == Role.ForegroundRole:
            return _ink(bool(fault), (name, value) in (("name", ""), ("count", 1)))
        if role == Role.DisplayRole and (gist := _gist(self.arms[row], name)):
            return gist
        text = kind.title if name == KIND else _written(kind.model_fields[name], value)
        if role == Role.ToolTipRole:
            help = kind.help() if name == KIND else kind.model_fields[name].description
            return theme.tip("\n".join(filter(None, [text and f"{title}: {text}", fault or help])))
        if role == Role.AccessibleTextRole:
            return f"{title}: {text}"
        if name == "name":
            return self.name_at(row)
        is_headed = self.headerData(index.column(), Qt.Orientation.Horizontal) == title
        return (
            text if is_headed or name == "count" or isinstance(value, tuple) else f"{title} {text}"
        )

    def ask(self, index: Index, value: Any) -> None:
        """Ask for a cell's setting to change."""
        row, name = index.row(), self.setting_at(index)
        if name == KIND and value is not self.kind_at(row):
            self.edited.emit((row,), switched(self.arms[row], value))
        elif name and name != KIND:
            self.edited.emit((row, name), value)


_ROLES = {
    Role.DisplayRole,
    Role.EditRole,
    Role.ForegroundRole,
    Role.ToolTipRole,
    Role.AccessibleTextRole,
}


def _written(field: FieldInfo, value: object) -> str:
    if isinstance(value, tuple) and len(value) > _MOST_LISTED:
        return _written(field, value[:_MOST_LISTED]) + ", …"
    return Notation.of(field).write(value)


def _gist(arm: object, name: str) -> str:
    """For lists of ratings, whose first few numbers would say nothing."""
    if not isinstance(arm, Observed) or len(arm.values) <= 2:
        return ""
    if name == "values":
        return f"avg {short(arm.expectation)}"
    return f"n = {sum(arm.counts):,}" if name == "counts" else ""


def _ink(is_wrong: bool, is_default: bool) -> QColor:
    return theme.colour("error" if is_wrong else "muted" if is_default else "ink")
