"""Settings in a strip above a bench's page, with sliders."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QSlider

from ....figures.cost.curves import Sample
from ....figures.cost.standard import Range
from ....model.rounding import significant
from ....model.spec import Spec
from ...draft import Problems
from ...forms.form import editor_for
from ...forms.grid import FieldGrid
from ...forms.parts import column, row
from .controls import Controls

_PLACES = 3
_STEPS_PER_DECADE = 50


class LogSlider(QSlider):
    """Picks a number of three digits, evenly in its logarithm."""

    moved = Signal(float)

    def __init__(self, name: str, least: float, most: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._is_moving = False
        self.setAccessibleName(name)
        self.setRange(self._step(least), self._step(most))
        self.valueChanged.connect(self._announce)

    def display(self, number: float) -> None:
        if not self._is_moving:  # Or rounding to a whole number would pull the handle back.
            with QSignalBlocker(self):
                self.setValue(self._step(number))

    def _step(self, number: float) -> int:
        return round(_STEPS_PER_DECADE * math.log10(number))

    def _announce(self, step: int) -> None:
        self._is_moving = True
        self.moved.emit(significant(10 ** (step / _STEPS_PER_DECADE), 3))
        self._is_moving = False


class StripControls(Controls):
    """Each field in a place of its own, with a slider beneath if one is given."""

    is_beside = False

    def __init__(self, spec: Spec, sliders: Mapping[str, LogSlider]) -> None:
        super().__init__(spec)
        self.sliders, self.fields = sliders, dict[str, FieldGrid]()
        strip = row(spacing=18)
        for name, field in type(spec).model_fields.items():
            self.fields[name] = grid = FieldGrid({(name,): field}, editor_for)
            grid.edited.connect(self.edit)
            box = column(grid, *([sliders[name]] if name in sliders else []), spacing=0)
            box.addStretch(1)
            strip.addLayout(box, 1)
        strip.addStretch(_PLACES - len(self.fields))
        self.setLayout(strip)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.take(spec)

    def display(self, data: Any, problems: Problems) -> None:
        for grid in self.fields.values():
            grid.display(data, problems)
        for name, slider in self.sliders.items():
            slider.display(np.min(self.spec.at((name,))))


class RangeControls(StripControls):
    def __init__(self, span: Range) -> None:
        sliders = {
            "gaps": LogSlider("All the gaps, in proportion", 0.002, 4),
            "most": LogSlider("Most ratings per arm", 10, 10**9),
        }
        super().__init__(span, sliders)
        # Scaling the gaps as they were typed keeps rounding from piling up.
        self._typed = self._slid = span.gaps
        sliders["gaps"].moved.connect(self._scale_gaps)
        sliders["most"].moved.connect(self._extend)

    def _scale_gaps(self, narrowest: float) -> None:
        if self.spec.gaps != self._slid:
            self._typed = self.spec.gaps
        self._slid = tuple(
            significant(gap * narrowest / min(self._typed), 3) for gap in self._typed
        )
        self.edit(("gaps",), self._slid)

    def _extend(self, most: float) -> None:
        self.edit(("most",), max(round(most), self.spec.fewest + 1))


class SampleControls(StripControls):
    def __init__(self, sample: Sample) -> None:
        super().__init__(sample, {"ratings": LogSlider("Ratings per arm", 1, 10**6)})
        self.sliders["ratings"].moved.connect(self._resize)

    def _resize(self, ratings: float) -> None:
        self.edit(("ratings",), round(ratings))
