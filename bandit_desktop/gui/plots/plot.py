"""One panel on screen."""

from collections import defaultdict

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QGraphicsScene

from ...figures.description import Rule
from .drawings import DRAWINGS, Drawing
from .frame import Frame
from .viewport import Viewport

_GRAB = 7  # Pixels either side of a rule.


class Plot:
    """One panel's box, and its drawings by kind."""

    view: Viewport
    frame: Frame

    def __init__(self, scene: QGraphicsScene) -> None:
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        scene.addItem(self.box)
        self._drawings: defaultdict[type[Drawing], list[Drawing]] = defaultdict(list)

    def draw(self, frame: Frame, view: Viewport) -> None:
        self.frame, self.view = frame, view
        self.box.setGeometry(view.area)
        self.box.invertY(view.runs_down)
        self.box.setRange(xRange=view.x_span, yRange=view.y_span, padding=0)
        self.box.updateMatrix()
        spare = {kind: drawings[::-1] for kind, drawings in self._drawings.items()}
        for layer, mark in enumerate(view.panel.marks):
            kind = DRAWINGS[type(mark)]
            if not spare.get(kind):
                spare[kind] = [kind(self.box.childGroup)]
                self._drawings[kind] += spare[kind]
            drawing = spare[kind].pop()
            drawing.group.show()
            drawing.group.setZValue(layer)
            drawing.draw(mark, view)
        for drawings in spare.values():
            for drawing in drawings:
                drawing.group.hide()

    def rule_at(self, pixel: QPointF) -> Rule | None:
        view = self.view

        def distance(rule: Rule) -> float:
            if rule.axis == "x":
                return abs(float(view.across(view.x(rule.value))) - pixel.x())
            return abs(float(view.down(view.y(rule.value))) - pixel.y())

        rules = [mark for mark in view.panel.marks if isinstance(mark, Rule) and mark.handle]
        return min((rule for rule in rules if distance(rule) <= _GRAB), key=distance, default=None)
