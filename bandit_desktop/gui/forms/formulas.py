"""Typeset formulas."""

import threading
from functools import lru_cache, partial

from PySide6.QtCore import QByteArray, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QWidget

from .. import theme
from ..background import Background
from .parts import Note, column

_SIZE, _GAP = 16, 8
_one_at_a_time = threading.Lock()  # Every formula reads from the same open font.


@lru_cache(256)
def formula_svgs(latex: str, ink: str = "black") -> tuple[str, ...]:
    """A picture for each line. It is slow, most of all the first time, and touches no Qt object."""
    with _one_at_a_time:
        import ziamath

        ziamath.config.svg2 = False  # Qt draws nothing of SVG 2's symbols.
        lines = filter(str.strip, latex.split("\n"))
        return tuple(ziamath.Latex(line, size=_SIZE, color=ink).svg() for line in lines)


class Formula(QWidget):
    """Lines of LaTeX, typeset in the background. What cannot be typeset is shown as text."""

    def __init__(self) -> None:
        super().__init__()
        self.background = Background(self)
        self.lines: list[QSvgRenderer] = []
        self.fallback = Note("muted")
        self.setLayout(column(self.fallback))
        self._latex = ""
        theme.changed.connect(self._typeset)

    def show_formula(self, latex: str) -> None:
        self._latex = latex
        self.setAccessibleName("Formula")
        self.setAccessibleDescription(latex)
        self.setVisible(bool(latex))
        self._typeset()

    def _typeset(self) -> None:
        self.lines = []
        self.fallback.say([])
        self.update()
        self.background.cancel()
        if self._latex:
            work = partial(formula_svgs, self._latex, theme.palette().ink)
            self.background.run(work, self._draw, lambda error: self.fallback.say([self._latex]))

    def _draw(self, svgs: tuple[str, ...]) -> None:
        self.lines = [QSvgRenderer(QByteArray(svg.encode())) for svg in svgs]
        self.setMinimumHeight(sum(line.defaultSize().height() + _GAP for line in self.lines))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.minimumHeight())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            top = _GAP / 2
            for line in self.lines:
                size = line.viewBoxF().size()
                size *= min(1.0, self.width() / max(size.width(), 1))
                line.render(painter, QRectF(0, top, size.width(), size.height()))
                top += size.height() + _GAP
