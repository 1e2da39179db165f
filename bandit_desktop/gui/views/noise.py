"""Which of two distributions is noisier, and what noise costs."""

from functools import partial

from ...figures.noise import Comparison, NoiseSweep, comparisons, error_sheet, order_sheet
from ..session import Session
from .cost.arms import ArmsControls
from .cost.controls import SideControls
from .cost.workbench import Bench, Workbench


class NoiseView(Workbench):
    title = "Noise"

    def __init__(self, session: Session) -> None:
        benches = [
            Bench("Which is noisier?", order_sheet, ComparisonControls),
            Bench("Error against noise", error_sheet, lambda: ArmsControls(NoiseSweep(), session)),
        ]
        super().__init__(session, benches)


class ComparisonControls(SideControls):
    def __init__(self) -> None:
        offers = {title: partial(self.take, pair) for title, pair in comparisons().items()}
        super().__init__(Comparison(), "Examples", offers)
