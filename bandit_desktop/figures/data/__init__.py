"""Imported data: what they say about each arm, and how many more ratings would be enough."""

from ...model.experiment import Experiment
from ...theory.evidence import evidence_of
from ..description import Page
from ..intervals import RISK
from .arms import arms_page
from .plan import CHOICE, plan_page
from .replay import replay_findings

__all__ = ["CHOICE", "arms_page", "data_page", "plan_page", "replay_findings"]


def data_page(experiment: Experiment, difference: float | None = None, error: float = RISK) -> Page:
    """Empty if the experiment has no data. The difference is the smallest worth detecting."""
    if (evidence := evidence_of(experiment.bandit)) is None:
        return Page()
    arms = arms_page(evidence)
    plan = plan_page(evidence, difference or evidence.usual_difference, error)
    return Page([*arms.findings, *plan.findings], arms.figures, [*plan.tables, *arms.tables])
