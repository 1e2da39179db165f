"""Generated experiments are either refused with a message, or run to finite numbers."""

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bandit_desktop as bd
from bandit_desktop.engine.trace import Trace
from bandit_desktop.files.experiments import from_toml, to_toml
from bandit_desktop.model.distributions import Distribution
from bandit_desktop.model.policies import Policy
from bandit_desktop.model.spec import edited
from bandit_desktop.model.studies import numeric_settings
from tests.builders import budget, compiled, confidence, regret

seeded = settings(
    derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
AWKWARD = st.sampled_from([0, 1, 2, 3, -1, 0.5, 0.01, 0.999, 1e-9, 1e-30, 40, 1e30, -1e30])
GOALS = {
    "regret": regret(200),
    "fixed-budget": budget(200),
    "fixed-confidence": confidence(0.3, 0.2, max_pulls=500),
}
KINDS = [
    kind
    for kind in Policy.kinds.values()
    if kind.__module__.startswith("bandit_desktop")
    and not (kind.needs_order or kind.group == "Contextual")
]


@st.composite
def drafts(draw):
    """A sound experiment, with a few of its numbers replaced by awkward ones."""
    kind = draw(st.sampled_from(KINDS))
    listed = [family for family in Distribution.kinds.values() if family.kind != "observed"]
    arms = draw(st.lists(st.sampled_from(listed), min_size=1, max_size=4))
    stages = draw(st.lists(st.sampled_from(list(bd.feedback.Stage.kinds.values())), max_size=2))
    parts = {
        "goal": bd.goals.Goal.from_data(GOALS[draw(st.sampled_from(kind.goals)).kind]),
        "bandit": bd.bandits.Arms(
            arms=[*(arm.example() for arm in arms), bd.arms.Constant(value=1)]
        ),
        "feedback": tuple(stage.example() for stage in stages),
        "policies": (kind.example(),),
    }
    draft = bd.Experiment.model_construct(runs=3, **parts)
    for path in draw(st.lists(st.sampled_from(list(numeric_settings(draft))), max_size=3)):
        draft = edited(draft, path, draw(AWKWARD))
    return draft.settings() if isinstance(draft, bd.Experiment) else draft


@settings(seeded, max_examples=200)
@given(drafts())
def test_whatever_is_accepted_runs(draft):
    try:
        experiment = bd.Experiment.from_data(draft)
    except bd.InvalidExperiment as error:
        assert all(problem.path and problem.cause for problem in error.problems)  # noqa: PT017
        return
    assert from_toml(to_toml(experiment), "file") == experiment
    summary = bd.run(compiled(experiment), threads=1).summary
    assert np.isfinite(summary.finals.mean).all()
    assert np.isfinite(summary.finals.se).all()
    assert summary.final("regret").mean[0] >= 0
    trace = Trace(experiment, 0, run=0)
    assert trace.moment(trace.explore(60).done[-1] // 2).sentence
