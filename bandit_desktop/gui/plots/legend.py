"""A legend that sits outside the plot, wraps, and hides or shows each series."""

from collections.abc import Mapping

from PySide6.QtCore import (
    QLineF,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QRectF,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from ...figures.description import Line, Mark, Points, Rule
from .. import theme
from . import strokes

_SWATCH = 20
_WIDEST_NAME = 260
_MOST_ROWS = 3  # Beyond these it scrolls, and leaves the plot its room.


class Legend(QListWidget):
    toggled = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.entries: Mapping[str, Mark] = {}
        #: Outlives the figure, so that a series stays hidden as results come in.
        self.hidden: set[str] = set()
        theme.styled(self, "bare")
        self.setAccessibleName("Legend")
        self.setAccessibleDescription("Space hides or shows a series.")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.setItemDelegate(_Entry(self))
        self.itemClicked.connect(self._toggle)

    def show_entries(self, entries: Mapping[str, Mark]) -> None:
        before, self.entries = self.entries, entries
        if list(entries) != list(before):
            self.clear()
            for name in entries:
                item = QListWidgetItem(name, self)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setToolTip(theme.tip(f"Hide or show {name}"))
                self._tick(item)
            self._fit()
        elif list(map(_look, entries.values())) != list(map(_look, before.values())):
            self.viewport().update()

    def _tick(self, item: QListWidgetItem) -> None:
        is_hidden = item.text() in self.hidden
        item.setCheckState(Qt.CheckState.Unchecked if is_hidden else Qt.CheckState.Checked)

    def _toggle(self, item: QListWidgetItem) -> None:
        self.hidden ^= {item.text()}
        self._tick(item)
        self.toggled.emit()

    def _fit(self) -> None:
        rows, used = 1, 0
        for row in range(self.count()):
            width = self.sizeHintForIndex(self.model().index(row, 0)).width()
            rows, used = (
                (rows + 1, width)
                if used and used + width >= self.width() - 1
                else (rows, used + width)
            )
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAlwaysOn if rows > _MOST_ROWS else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(min(rows, _MOST_ROWS) * (self.fontMetrics().height() + 5))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentItem():
            self._toggle(self.currentItem())
        else:
            super().keyPressEvent(event)


def _look(mark: Mark) -> list[object]:
    """All that decides a swatch."""
    traits = "colour", "faint", "dash", "marked", "marker", "hollow"
    return [type(mark), *(getattr(mark, trait, None) for trait in traits)]


class _Entry(QStyledItemDelegate):
    def __init__(self, legend: Legend) -> None:
        super().__init__(legend)

    def sizeHint(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QSize:
        width = min(option.fontMetrics.horizontalAdvance(index.data()), _WIDEST_NAME)
        return QSize(_SWATCH + width + 20, option.fontMetrics.height() + 5)

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        legend, name, box = self.parent(), index.data(), QRectF(option.rect)
        assert isinstance(legend, Legend)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(theme.colour("accent"))
            painter.drawRoundedRect(box.adjusted(0.5, 0.5, -5.5, -0.5), 4, 4)
        font = option.font
        font.setStrikeOut(name in legend.hidden)
        painter.setFont(font)
        painter.setOpacity(0.4 if name in legend.hidden else 1)
        painter.setPen(theme.colour("ink"))
        text = option.fontMetrics.elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME + 1)
        painter.drawText(box.adjusted(_SWATCH + 9, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text)
        painter.translate(box.left() + 3 + _SWATCH / 2, round(box.center().y()))
        _paint_swatch(painter, legend.entries[name], legend.devicePixelRatioF())
        painter.restore()


def _paint_swatch(painter: QPainter, mark: Mark, ratio: float) -> None:
    if isinstance(mark, Line | Rule):
        painter.setPen(strokes.line_pen(mark, ratio))
        painter.drawLine(QLineF(-_SWATCH / 2, 0, _SWATCH / 2, 0))
    elif not isinstance(mark, Points):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(strokes.fill(mark))
        painter.drawRoundedRect(QRectF(-6, -5, 14, 10), 2, 2)
    if isinstance(mark, Points) or (isinstance(mark, Line) and mark.marked):
        stamp = strokes.stamp(mark, 0.9, ratio)
        painter.drawPixmap(QPointF(-1, -1) * stamp.width() / ratio / 2, stamp)
