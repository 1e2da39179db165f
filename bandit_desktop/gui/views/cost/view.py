"""How many more samples it takes when users give only likes or stars."""

from ....figures.cost.curves import Sample, cost_curves
from ....figures.cost.plan import planner_sheet
from ....figures.cost.standard import Range, half_pi_ratings, likes_needed, same_ratings
from ....theory.planner import Question
from ...session import Session
from .controls import ArmsControls, RangeControls, SampleControls
from .workbench import Bench, Workbench


class CostView(Workbench):
    title = "Feedback cost"

    def __init__(self, session: Session) -> None:
        benches = [
            Bench("Planner", planner_sheet, lambda: ArmsControls(Question(), session)),
            Bench("Equal ratings", same_ratings, lambda: RangeControls(Range())),
            Bench("π/2 times the likes", half_pi_ratings, lambda: RangeControls(Range(most=999))),
            Bench("Likes needed", likes_needed, lambda: RangeControls(Range())),
            Bench("Cost curves", cost_curves, lambda: SampleControls(Sample())),
        ]
        super().__init__(session, benches)
