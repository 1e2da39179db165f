"""What must hold for every policy, under every goal that it serves."""

import numpy as np
import pytest

import bandit_desktop as bd
from bandit_desktop.engine.trace import Trace
from bandit_desktop.model.policies import GROUPS, Policy
from tests.builders import budget, compiled, confidence, experiment, regret

BUILT_IN = [kind for kind in Policy.kinds.values() if kind.__module__.startswith("bandit_desktop")]
CASES = [(kind, goal.kind) for kind in BUILT_IN for goal in kind.goals]
every_policy = pytest.mark.parametrize(
    ("kind", "goal"), CASES, ids=[f"{kind.kind}, {goal}" for kind, goal in CASES]
)
CHANCES = (0.2, 0.8, 0.5, 0.35)


def two_valued(chances=CHANCES, shift=0.0, stretch=1.0):
    values = [shift, shift + stretch]
    return [{"kind": "categorical", "values": values, "probabilities": [1 - p, p]} for p in chances]


def spread(chances=CHANCES, shift=0.0, stretch=1.0):
    ends = [(shift + stretch * (p - 0.5), shift + stretch * (p + 0.5)) for p in chances]
    return [{"kind": "uniform", "low": low, "high": high} for low, high in ends]


def setup(kind, goal, arms, stretch=1.0, pulls=600, **settings):
    """An experiment that suits this policy, on these arms if it can take listed ones."""
    bandit = {"kind": "arms", "arms": arms}
    if kind.needs_context or kind.kind == "per-state":
        bandit = {"kind": "states", "states": [{"arms": arms}, {"arms": arms}]}
    if kind.needs_order:
        low, *_, high = sorted(bd.arms.Distribution.from_data(arm).expectation for arm in arms)
        bandit = {"kind": "response-curve", "count": len(arms), "floor": low, "peak": high}
        bandit |= {"rewards": "normal", "sd": (high - low) / 50, "optimum": 0.6}
    goals = {
        "regret": regret(pulls),
        "fixed-budget": budget(pulls),
        "fixed-confidence": confidence(0.25 * stretch, 0.1),
    }
    settings = {"runs": 60} | settings
    return compiled(experiment(bandit, goals[goal], kind.example(), **settings))


def outcome(*arguments, **settings):
    results = bd.run(setup(*arguments, **settings))
    return [results.final(measure).mean[0] for measure in ("optimal", "error", "pulls")]


@pytest.mark.parametrize("kind", BUILT_IN)
def test_it_is_documented(kind):
    assert kind.title != kind.kind
    assert kind.group in GROUPS
    assert len(kind.help().split()) > 15
    assert kind.formula
    assert kind.source
    assert all(kind(**preset) for preset in kind.presets.values())


@every_policy
def test_the_order_of_the_arms_changes_nothing(kind, goal):
    reordered = [CHANCES[index] for index in (3, 0, 2, 1)]
    listed, other = (
        outcome(kind, goal, two_valued(each), runs=400) for each in (CHANCES, reordered)
    )
    # Listed arms give the very same numbers. Tables of states agree up to chance.
    assert listed == (pytest.approx(other, abs=0.04) if kind.group == "Contextual" else other)


@every_policy
@pytest.mark.parametrize("arms", [two_valued, spread])
def test_shifting_and_stretching_the_rewards_changes_nothing(kind, goal, arms):
    plain = outcome(kind, goal, arms())
    moved = outcome(kind, goal, arms(shift=-730.3, stretch=1234.5), stretch=1234.5)
    assert moved == pytest.approx(plain, rel=0.02)  # Rounding may settle a near tie the other way.


@every_policy
def test_it_finds_the_best_arm(kind, goal):
    optimal, error, _ = outcome(kind, goal, two_valued(), pulls=3000, runs=200)
    if goal != "regret":
        assert error <= 0.02
    elif kind.kind == "uniform":
        assert optimal == pytest.approx(1 / 4)
    else:
        assert optimal > (0.45 if kind.kind == "proportional" else 0.55)


@every_policy
def test_equal_arms_are_treated_alike(kind, goal):
    arms = two_valued([0.05] * (2 if kind.needs_order else 3))
    summary = bd.run(setup(kind, goal, arms, stretch=4, pulls=40, runs=3000)).summary
    shares = summary.by_arm("pulls" if goal == "regret" else "answer")[0]
    assert shares / shares.sum() == pytest.approx(1 / len(arms), abs=0.035)


@every_policy
@pytest.mark.parametrize("values", [(0.1, 0.1, 0.1), (-1e20, 0.0, 1e20), (0.0, 1e-20, 3e-20)])
def test_constant_and_extreme_arms_give_finite_numbers(kind, goal, values):
    arms = [{"kind": "constant", "value": value} for value in values]
    results = bd.run(setup(kind, goal, arms, stretch=np.ptp(values) or 1, runs=4))
    assert np.isfinite(results.summary.finals.mean).all()
    assert results.final("regret").mean[0] >= 0
    assert results.final("unfinished").mean[0] == 0


@pytest.mark.parametrize("kind", [kind for kind, goal in CASES if goal == "regret"])
def test_a_horizon_below_the_number_of_arms_works(kind):
    assert outcome(kind, "regret", two_valued(), pulls=2)[2] == 2


@every_policy
@pytest.mark.parametrize("arms", [two_valued, spread])
def test_watch_shows_the_run_that_was_counted_and_explains_it(kind, goal, arms):
    made = setup(kind, goal, arms(), runs=1)
    summary, trace = bd.run(made).summary, Trace(made, 0, run=0)
    length = trace.explore(60).done[-1]
    for done in (length // 2, 0, length - 1, 1, length // 3):
        moment = trace.moment(done)
        assert made.bandit.names[moment.arm] in moment.sentence
        assert "nan" not in moment.sentence.split()
        assert moment.pulls.sum() == done
        if (chances := moment.explanation.probabilities) is not None:
            assert chances.sum() == pytest.approx(1)
    end = trace.moment(length)
    assert end.regret == summary.final("regret").mean[0]
    assert end.pulls.tolist() == summary.by_arm("pulls")[0].tolist()
    assert (end.answer is None) == (goal == "regret")


@pytest.mark.parametrize("kind", [kind for kind, goal in CASES if goal == "fixed-confidence"])
@pytest.mark.parametrize("arms", [two_valued, spread])
def test_it_errs_less_than_delta(kind, arms):
    """Every other arm is only just too far behind."""
    made = setup(kind, "fixed-confidence", arms([0.63, 0.37, 0.37, 0.37]), runs=300)
    error = bd.run(made).final("error")
    assert error.mean[0] + 3 * error.se[0] < made.goal.delta
