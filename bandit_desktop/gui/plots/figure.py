"""A figure on screen: its title, legend, plots and caption."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from ...figures.description import Axis, Figure, Mark, Regions
from .. import theme
from .canvas import Canvas
from .legend import Legend


class FigureWidget(QWidget):
    """Shows any figure, and can be given a new one on every frame.

    A compact one leaves out the title and the caption. Whoever wants a
    context menu sets the widget's policy, as for any other; the plots pass the request up.
    """

    #: With a `Hit`.
    clicked = Signal(object)
    #: With a rule's handle and value, on each move. Show a figure with that value to move the rule.
    rule_dragged = Signal(str, float)
    rule_dropped = Signal(str, float)

    def __init__(
        self, parent: QWidget | None = None, *, compact: bool = False, titled: bool = True
    ) -> None:
        super().__init__(parent)
        #: As it was given. `shown` has the reader's choices too.
        self.figure: Figure | None = None
        self._has_title, self._has_caption = titled and not compact, not compact
        self._flipped: set[tuple[str, str]] = set()  # Figures' keys with the axis.
        self._title = theme.label(role="heading")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._caption = theme.label(role="muted", wrap=True)
        self.log_buttons = {side: self._log_button(side) for side in "xy"}
        self.legend = Legend()
        self.canvas = Canvas(QSize(320, 130) if compact else QSize(480, 200))
        self.canvas.clicked.connect(self.clicked)
        self.canvas.rule_dragged.connect(self.rule_dragged)
        self.canvas.rule_dropped.connect(self.rule_dropped)
        self.legend.toggled.connect(self._redraw)
        theme.changed.connect(self._redraw)

        header = QHBoxLayout()
        header.setSpacing(2)
        header.addWidget(self.legend, 1000)
        header.addStretch(1)  # Keeps the buttons to the right when there is no legend.
        for button in self.log_buttons.values():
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
        """A figure without the series that the reader hid, and with the axes that they switched."""
        hidden = self.legend.hidden & figure.legend().keys()

        def switched(axis: Axis, side: str) -> Axis:
            is_flipped = axis.switchable and (figure.key, side) in self._flipped
            return replace(axis, log=not axis.log) if is_flipped else axis

        panels = [
            replace(
                panel,
                x=switched(panel.x, "x"),
                y=switched(panel.y, "y"),
                marks=[_without(mark, hidden) for mark in panel.marks if mark.name not in hidden],
            )
            for panel in figure.panels
        ]
        return replace(figure, panels=panels)

    def _log_button(self, side: str) -> QToolButton:
        button = theme.styled(QToolButton(self), "muted")
        button.setText(f"Log {side}")
        button.setAccessibleName(f"Logarithmic {side} axis")
        button.setCheckable(True)
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setObjectName(side)
        button.clicked.connect(self._flip)
        return button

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
        self.canvas.show_figure(shown)


def _without(mark: Mark, hidden: set[str]) -> Mark:
    if not isinstance(mark, Regions) or not hidden:
        return mark
    numbers = [number for number, name in enumerate(mark.names) if name in hidden]
    return replace(mark, values=np.where(np.isin(mark.values, numbers), -1, mark.values))
