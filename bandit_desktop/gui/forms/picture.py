"""The live picture of the arms, in which thresholds can be dragged."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from ...figures.arms import MOST_ROWS, ArmsPicture, arms_picture
from ...model.bandits import Bandit
from ...model.feedback import Stage
from ..background import Background
from ..theme import styled
from .parts import column

if TYPE_CHECKING:
    from ..plots import FigureWidget

_AXIS_LINES = 3.5  # Of text, for the ticks, the label and the margins.


class Picture(QWidget):
    #: The index of a feedback stage, and the levels to put in its place.
    dragged = Signal(int, object)

    def __init__(self) -> None:
        super().__init__()
        self.background = Background(self)
        self.plot: FigureWidget | None = None
        self._wanted: tuple[Bandit, tuple[Stage, ...], int] | None = None
        self._shown: ArmsPicture | None = None
        self._column = column()
        self._column.setContentsMargins(4, 4, 4, 2)
        styled(self, "card").setLayout(self._column)

    def show_arms(self, bandit: Bandit, feedback: tuple[Stage, ...], table: int) -> None:
        if self._wanted and self._wanted[0] is bandit and self._wanted[1:] == (feedback, table):
            return
        if self._wanted is None:
            self._fit(min(bandit.size, MOST_ROWS))
        self._wanted = bandit, feedback, table
        self.background.cancel()
        self.background.run(partial(arms_picture, *self._wanted), self._draw)

    def _fit(self, rows: int) -> None:
        self.setFixedHeight(round((_AXIS_LINES + max(rows, 4)) * self.fontMetrics().height()))

    def _draw(self, picture: ArmsPicture) -> None:
        if self.plot is None:
            from ..plots import FigureWidget  # Slow to import, and the window need not wait.

            self.plot = FigureWidget(compact=True)
            self.plot.rule_dragged.connect(self._drag)
            self.plot.rule_dropped.connect(self._drop)
            self._column.addWidget(self.plot)
        self._shown = picture
        self._fit(picture.rows)
        self.plot.show_figure(picture.figure)

    def _drag(self, handle: str, value: float) -> None:
        if self.plot and self._shown:
            self.plot.show_figure(self._shown.while_dragging(handle, value))

    def _drop(self, handle: str, value: float) -> None:
        shown = self._shown
        if not (shown and shown.cuts) or self.background.is_busy:
            return
        if levels := shown.cuts.moved(handle, value, shown.span):
            self.dragged.emit(shown.cuts.stage, levels)
        if not self.background.is_busy:  # Nothing came of it, so the rule goes back.
            self._draw(shown)
