"""A figure on screen: its title, legend, plots and caption."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from ...figures.axes import Span
from ...figures.description import Axis, Figure, Mark, Regions
from .. import theme
from .canvas import Canvas
from .legend import Legend


class FigureWidget(QWidget):
    """Shows any figure, and can be given a new one on every frame.

    A compact one has no caption, no zoom and, unless asked, no title. Whoever wants a
    context menu sets the widget's policy, as for any other; the plots pass the request up.
    """

    #: With a `Hit`.
    clicked = Signal(object)
    #: With a rule's handle and value, on each move. Show a figure with that value to move the rule.
    rule_dragged = Signal(str, float)
    rule_dropped = Signal(str, float)

    def __init__(
        self, parent: QWidget | None = None, *, compact: bool = False, titled: bool | None = None
    ) -> None:
        super().__init__(parent)
        #: As it was given. `shown` has the reader's choices too.
        self.figure: Figure | None = None
        self._has_title, self._has_caption = not compact if titled is None else titled, not compact
        self._flipped: set[tuple[str, str]] = set()  # Figures' keys with the axis.
        #: By figure's key, then by panel's number and axis.
        self._zooms: defaultdict[str, dict[tuple[int, str], Span]] = defaultdict(dict)
        self._title = theme.label(role="heading")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._caption = theme.label(role="muted", wrap=True)
        self.log_buttons = {side: self._log_button(side) for side in "xy"}
        self.unzoom_button = self._button("Zoom out", "Show the whole figure", self._unzoom)
        self.legend = Legend()
        self.canvas = Canvas(QSize(320, 130) if compact else QSize(480, 200), zooms=not compact)
        self.canvas.clicked.connect(self.clicked)
        self.canvas.rule_dragged.connect(self.rule_dragged)
        self.canvas.rule_dropped.connect(self.rule_dropped)
        self.canvas.zoomed.connect(self._zoom)
        self.legend.toggled.connect(self._redraw)
        theme.changed.connect(self._redraw)

        header = QHBoxLayout()
        header.setSpacing(2)
        header.addWidget(self.legend, 1000)
        header.addStretch(1)  # Keeps the buttons to the right when there is no legend.
        for button in (self.unzoom_button, *self.log_buttons.values()):
            header.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        layout = QVBoxLayout(theme.styled(self, "paper"))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self._title)
        layout.addLayout(header)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self._caption)
        self._redraw()

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self._redraw()

    @property
    def shown(self) -> Figure | None:
        return self.figure and self.as_chosen(self.figure)

    def as_chosen(self, figure: Figure) -> Figure:
        """A figure without the series that the reader hid, and with the axes as they set them."""
        hidden = self.legend.hidden & figure.legend().keys()

        def chosen(axis: Axis, number: int, side: str) -> Axis:
            limits = self._zooms[figure.key].get((number, side), axis.limits)
            is_flipped = axis.switchable and (figure.key, side) in self._flipped
            return replace(axis, log=axis.log != is_flipped, limits=limits)

        panels = [
            replace(
                panel,
                x=chosen(panel.x, number, "x"),
                y=chosen(panel.y, number, "y"),
                marks=[_without(mark, hidden) for mark in panel.marks if mark.name not in hidden],
            )
            for number, panel in enumerate(figure.panels)
        ]
        return replace(figure, panels=panels)

    def forget_zooms(self) -> None:
        self._zooms.clear()
        self._redraw()

    def _button(self, text: str, name: str, action: Callable[[], None]) -> QToolButton:
        button = theme.styled(QToolButton(self), "muted")
        button.setText(text)
        button.setCheckable(True)
        button.setAccessibleName(name)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.clicked.connect(action)
        return button

    def _log_button(self, side: str) -> QToolButton:
        button = self._button(f"Log {side}", f"Logarithmic {side} axis", self._flip)
        button.setObjectName(side)
        return button

    def _zoom(self, panel: int, limits: dict[str, Span]) -> None:
        if self.figure:
            self._zooms[self.figure.key] |= {(panel, side): ends for side, ends in limits.items()}
            self._redraw()

    def _unzoom(self) -> None:
        if self.figure:
            self._zooms.pop(self.figure.key, None)
            self._redraw()

    def _flip(self) -> None:
        if self.figure:
            self._flipped ^= {(self.figure.key, self.sender().objectName())}
            self._redraw()

    def _redraw(self) -> None:
        self.legend.show_entries(self.figure.legend() if self.figure else {})
        self.legend.setVisible(self.legend.count() > 0)
        shown = self.shown
        title, caption = (shown.title, shown.caption) if shown else ("", "")
        self._title.setText(title)
        self._title.setVisible(self._has_title and bool(title))
        self._caption.setText(caption)
        self._caption.setVisible(self._has_caption and bool(caption))
        self.canvas.setAccessibleName(title or "Plot")
        self.canvas.setAccessibleDescription(caption)
        for side, button in self.log_buttons.items():
            axes = [getattr(panel, side) for panel in (shown.panels if shown else ())]
            button.setVisible(any(axis.switchable for axis in axes))
            button.setChecked(any(axis.switchable and axis.log for axis in axes))
        self.unzoom_button.setVisible(bool(shown and self._zooms[shown.key]))
        self.unzoom_button.setChecked(True)  # Lit, as a reminder that part is out of sight.
        self.canvas.show_figure(shown)


def _without(mark: Mark, hidden: set[str]) -> Mark:
    if not isinstance(mark, Regions) or not hidden:
        return mark
    numbers = [number for number, name in enumerate(mark.names) if name in hidden]
    return replace(mark, values=np.where(np.isin(mark.values, numbers), -1, mark.values))
