"""How many more samples it takes when users give only likes or stars."""

from functools import cached_property

from PySide6.QtGui import QShowEvent

from ....figures.cost.curves import Sample, cost_curves
from ....figures.cost.plan import planner_sheet
from ....figures.cost.standard import Range, half_pi_ratings, likes_needed, same_ratings
from ...session import Session
from .arms import PlannerControls
from .strips import RangeControls, SampleControls
from .workbench import Bench, Workbench


class CostView(Workbench):
    title = "Feedback cost"

    def __init__(self, session: Session) -> None:
        benches = [
            Bench("Planner", planner_sheet, lambda: self._planner),
            Bench("Equal ratings", same_ratings, lambda: RangeControls(Range())),
            Bench("π/2 times the likes", half_pi_ratings, lambda: RangeControls(Range(most=999))),
            Bench("Likes needed", likes_needed, lambda: RangeControls(Range())),
            Bench("Cost curves", cost_curves, lambda: SampleControls(Sample())),
        ]
        super().__init__(session, benches)

    @cached_property
    def _planner(self) -> PlannerControls:
        return PlannerControls(self.session)

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not self._planner.background.is_busy

    def refresh(self) -> None:
        self._planner.follow()
        super().refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.request_refresh()  # The session does not hear of the Data tab's question.
