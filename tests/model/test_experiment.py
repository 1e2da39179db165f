import math
import pickle

import pytest

import bandit_desktop as bd
from bandit_desktop.model.bandits import Bandit
from bandit_desktop.model.distributions import Distribution
from bandit_desktop.model.feedback import Stage
from bandit_desktop.model.goals import Goal
from bandit_desktop.model.policies import Policy
from bandit_desktop.model.studies import Study
from tests.builders import budget, coins, confidence, experiment, normals, regret

GOOD = {"goal": regret(100), "bandit": coins(0.2, 0.8), "policies": [{"kind": "ucb1"}]}
STARS = {"kind": "levels", "thresholds": [-1, 0, 1, 2]}


def arms(*listed):
    return {"bandit": {"kind": "arms", "arms": [*listed, {"kind": "constant", "value": 0}]}}


def policy(kind, **settings):
    return {"policies": [{"kind": kind, **settings}]}


def sweep(**axis):
    return {"study": {"kind": "sweep", "axes": [axis]}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"bandit": coins(0.2, 1.2)}, "bandit.arms[2].p: must be at most 1, not 1.2"),
        ({"bandit": coins(math.nan, 0.5)}, "bandit.arms[1].p: must be a finite number"),
        ({"bandit": coins(True, 0.5)}, "bandit.arms[1].p: must be a number"),
        ({"bandit": coins()}, "bandit.arms: a bandit needs from 2 to 10,000 arms, and has 0"),
        (arms({"kind": "bernoulli", "p": 0.5, "count": 10_000}), "and has 10,001"),
        (arms({"kind": "bernoulli"}), "bandit.arms[1].p: is missing"),
        (
            arms({"kind": "bernouli", "p": 0.5}),
            "arms[1].kind: there is no kind 'bernouli'; did you",
        ),
        (
            arms({"kind": "student-t", "mean": 0, "df": 1}),
            "df: must be more than 1, or the arm has no",
        ),
        (arms({"kind": "student-t", "mean": 0, "df": 2}), "policies[1].scale: an arm has infinite"),
        (arms({"kind": "categorical", "values": [1, 2], "probabilities": [0.5, 0.6]}), "sum to 1"),
        ({"rnus": 5}, "rnus: no such setting; did you mean runs?"),
        ({"runs": 1.5}, "runs: must be a whole number"),
        ({"goal": regret(10**13)}, "goal.horizon: must be at most 1,000,000,000,000"),
        ({"format": 2, "novelty": 1}, "format: is 2, newer than this version reads"),
        (
            {
                "bandit": {"kind": "states", "states": [{"arms": coins(0.2, 0.8)["arms"]}] * 100},
                "goal": regret(10**6),
            }
            | policy("per-state", policy={"kind": "sliding-window-ucb", "window": 10**6}),
            "policies[1].policy: would remember over 100 MB",
        ),
        ({"policies": []}, "policies: needs at least 1"),
        (
            {"bandit": normals(0, 1)} | policy("automaton"),
            "policies[1]: Learning automaton needs rewards with bounds",
        ),
        (
            {"bandit": normals(0, 1)} | policy("ucb1", scale="range"),
            "scale: these rewards have no range",
        ),
        (policy("ucb1", scale="wide"), 'policies[1].scale: must be "range", "noise" or a number'),
        (policy("softmax", temperature=0), "temperature: must be more than 0"),
        (policy("epsilon-greedy", decay_after=0), "decay_after: must be more than 0"),
        (policy("linucb"), "needs a bandit with contexts"),
        (policy("lucb"), "is for the fixed-confidence goal, not regret"),
        ({"goal": budget(1)} | policy("uniform"), "needs a budget of at least 2, not 1"),
        (
            {"goal": budget(14), "bandit": coins(*[0.5] * 5)} | policy("sequential-halving"),
            "at least 15",
        ),
        ({"goal": confidence(0, 0.1)} | policy("naive-pac"), "epsilon) above 0"),
        ({"goal": budget(50), "bandit": {"kind": "random-walk"}}, "goal: must be regret"),
        ({"feedback": [STARS | {"thresholds": [1, 0]}]}, "feedback[1].thresholds: must rise"),
        ({"feedback": [STARS | {"values": [1, 2]}]}, "feedback[1].values: needs 5"),
        (
            {"bandit": {"kind": "random-arms", "count": 3, "means": {"kind": "normal", "mean": 0}}},
            "bandit.means: gives means outside 0 to 1",
        ),
        (
            sweep(vary="policies[1].d", values=[1]),
            "study.axes[1].vary: 'policies[1].d' is no number here; did you",
        ),
        (sweep(vary="bandit.arms[1].p", low=0, high=2), "study: with bandit.arms[1].p = 1.25"),
        (
            sweep(vary="policies[1].c", low=0, high=2, spacing="log"),
            "log spacing needs values above 0",
        ),
    ],
)
def test_bad_settings_are_refused_with_field_and_cause(changes, message):
    with pytest.raises(bd.InvalidExperiment) as refusal:
        bd.Experiment.from_data(GOOD | changes)
    assert message in str(refusal.value)
    assert len(refusal.value.problems) == 1


@pytest.mark.parametrize(
    "kind",
    [
        k
        for family in (Bandit, Distribution, Stage, Goal, Policy, Study)
        for k in family.kinds.values()
    ],
)
def test_every_kind_survives_data_and_pickle(kind):
    example = kind.example()
    assert kind.from_data(example.to_data()) == example == pickle.loads(pickle.dumps(example))


def test_letter_case_does_not_matter():
    shouted = {"Goal": {"KIND": "Regret", "Horizon": 1e2}, "bandit": GOOD["bandit"]}
    shouted |= {"Policies": [{"kind": "Epsilon_Greedy", "Decay-After": 2}]}
    assert bd.Experiment.from_data(shouted) == bd.Experiment(
        **GOOD | policy("epsilon-greedy", decay_after=2)
    )


@pytest.mark.parametrize(
    ("bandit", "feedback", "goal", "scale"),
    [
        (coins(0.01, 0.02), [], regret(9), 1),
        (coins(0.1, 0.5), [{"kind": "batch", "size": 4}], regret(9), 2 * 0.5 / 2),
        (coins(0.1, 0.2), [{"kind": "batch", "size": 4}], confidence(0.1, 0.1), 1 / 2),
        (normals(0, 5, sd=3), [], regret(9), 6),
        (normals(0, 5, sd=3), [], confidence(0.1, 0.1), 6),
        (normals(0, 5, sd=3) | {"noise": 0.5}, [], regret(9), 3),
        (normals(0, 5), [{"kind": "stars", "count": 2}], regret(9), 1),
        (normals(0, 1), [STARS], confidence(0.1, 0.1), 4),
        (normals(0, 99, sd=1e-9), [STARS], regret(9), 1),
    ],
)
def test_default_scales(bandit, feedback, goal, scale):
    made = experiment(bandit, goal, "ucb1" if "horizon" in goal else "lucb", feedback=feedback)
    assert made.policies[0].width(made.task) == pytest.approx(scale)


def test_a_guarantee_that_does_not_hold_is_flagged():
    skewed = arms({"kind": "exponential", "mean": 1})["bandit"]
    for bandit, is_flagged in ((skewed, True), (normals(0, 1), False), (coins(0, 1), False)):
        made = experiment(bandit, confidence(0.1, 0.1), "lucb")
        assert bool(made.policies[0].caveat(made.task)) == is_flagged


def test_pac_policies_know_their_pulls_beforehand():
    made = experiment(coins(*[0.5] * 10), confidence(0.1, 0.1), "median-elimination", "naive-pac")
    assert [made.planned_pulls(policy) for policy in made.policies] == [1_310_986, 10_600]


def test_labels_tell_policies_apart():
    made = experiment(coins(0, 1), regret(9), "ucb1", {"kind": "ucb1", "c": 2}, "ucb1", "thompson")
    assert made.labels == ("UCB1", "UCB1, c = 2", "UCB1 (2)", "Thompson sampling")


def test_a_copy_is_validated_and_keeps_nothing_stale():
    made = bd.Experiment(**GOOD)
    assert made.task.arms == 2
    assert made.model_copy(update={"bandit": coins(0, 0, 1)}).task.arms == 3


def test_a_pac_policy_says_beforehand_that_it_cannot_finish():
    made = experiment(coins(0.2, 0.8), confidence(0.1, 0.05, max_pulls=100), "naive-pac")
    needed = 2 * math.ceil(2 / 0.1**2 * math.log(4 / 0.05))
    assert f"pulls to {needed:,}" in made.policies[0].caveat(made.task)
