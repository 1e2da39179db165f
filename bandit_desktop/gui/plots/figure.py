"""A figure on screen: its title, legend, plots and caption."""

from collections.abc import Sequence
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

    def __init__(self, parent: QWidget | None = None, *, compact: bool = False) -> None:
        super().__init__(parent)
        #: As it was given. `shown` has the reader's choices too.
        self.figure: Figure | None = None
        self._is_compact = compact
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
        header.addWidget(self._title, 1)
        for button in self.log_buttons.values():
            header.addWidget(button, 0, Qt.AlignmentFlag.AlignRight)
        layout = QVBoxLayout(theme.styled(self, "paper"))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addLayout(header)
        layout.addWidget(self.legend)
        layout.addWidget(self.canvas, 1)
        layout.addWidget(self._caption)
        self._redraw()

    def show_figure(self, figure: Figure | None) -> None:
        self.figure = figure
        self._redraw()

    @property
    def shown(self) -> Figure | None:
        """The figure without its hidden series, and with its axes as they were switched."""
        if self.figure is None:
            return None
        panels = [
            replace(
                panel,
                x=self._switched(panel.x, "x"),
                y=self._switched(panel.y, "y"),
                marks=self._visible(panel.marks),
            )
            for panel in self.figure.panels
        ]
        return replace(self.figure, panels=panels)

    def _visible(self, marks: Sequence[Mark]) -> list[Mark]:
        hidden = self.legend.hidden & self.legend.entries.keys()
        return [_without(mark, hidden) for mark in marks if mark.name not in hidden]

    def _switched(self, axis: Axis, side: str) -> Axis:
        is_flipped = axis.switchable and self.figure and (self.figure.key, side) in self._flipped
        return replace(axis, log=not axis.log) if is_flipped else axis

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
        for label, text in ((self._title, title), (self._caption, caption)):
            label.setText(text)
            label.setVisible(bool(text) and not self._is_compact)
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
