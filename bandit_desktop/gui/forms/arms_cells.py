"""The cells of the arms table: their editors, and the outline of a fault."""

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from ...model.distributions import Distribution
from .. import theme
from ..draft import part_at
from .arms_model import KIND, ArmsModel, Index
from .editors import Menu
from .fields import TypedField
from .notation import Notation


class Cells(QStyledItemDelegate):
    """Edits a cell with the same field as any form."""

    def __init__(self, model: ArmsModel, view: QTableView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        if self._model.fault_at(index):  # Drawn last, so that the selection cannot hide it.
            painter.save()
            painter.setPen(theme.colour("error"))
            painter.drawRect(self._view.visualRect(index).adjusted(0, 0, -1, -1))
            painter.restore()

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        cell = self._model.index(index.row(), index.column())
        kind, name = self._model.kind_at(cell.row()), self._model.setting_at(cell) or KIND
        if name == KIND:
            return self._kind_menu(parent, cell)
        field = TypedField(Notation.of(kind.model_fields[name]), parent)
        field.setAccessibleName(kind.model_fields[name].title or name)
        field.editingFinished.disconnect(field.commit)  # The view says when, and Escape never does.
        field.committed.connect(lambda value: self._model.ask(cell, value))
        return field

    def _kind_menu(self, parent: QWidget, cell: QModelIndex) -> Menu:
        menu, kinds = Menu(parent), list(Distribution.kinds.values())
        menu.setAccessibleName("Kind")
        menu.addItems([kind.title for kind in kinds])
        menu.setCurrentIndex(kinds.index(self._model.kind_at(cell.row())))

        def choose(place: int) -> None:
            self.closeEditor.emit(menu)
            self._model.ask(cell, kinds[place])

        menu.activated.connect(choose)
        QTimer.singleShot(0, menu, menu.showPopup)
        return menu

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if isinstance(editor, TypedField) and (name := self._model.setting_at(index)):
            editor.display(part_at(self._model.arms, (index.row(), name)))

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, TypedField):
            editor.commit()

    def updateEditorGeometry(
        self, editor: QWidget, option: QStyleOptionViewItem, index: Index
    ) -> None:
        area = self._view.visualRect(index)
        if isinstance(editor, TypedField) and editor.notation.is_list:
            area.setLeft(self._view.columnViewportPosition(1))
            area.setRight(self._view.viewport().width() - 1)
        elif isinstance(editor, Menu):
            area.setWidth(area.width() + 24)  # For its arrow.
        editor.setGeometry(area)
