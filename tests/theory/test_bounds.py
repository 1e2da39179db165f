import math

import numpy as np
import pytest
from scipy import optimize, special, stats

from bandit_desktop.model.experiment import Experiment
from bandit_desktop.theory.bounds import characteristic_time, lai_robbins, least_pulls
from bandit_desktop.theory.distortion import guarantee_note, reversal

LIKES = {"kind": "levels", "thresholds": [0.0]}
BATCH = {"kind": "batch", "size": 4}


def bernoullis(*ps):
    return [{"kind": "bernoulli", "p": p} for p in ps]


def normals(*means, sd=1.0):
    return [{"kind": "normal", "mean": mean, "sd": sd} for mean in means]


def regret(arms, *feedback, horizon=10**7):
    return Experiment(
        goal={"kind": "regret", "horizon": horizon},
        bandit=arms if isinstance(arms, dict) else {"kind": "arms", "arms": arms},
        feedback=feedback,
        policies=[{"kind": "uniform"}],
    )


def confidence(arms, *feedback, epsilon=0.0):
    return Experiment(
        goal={"kind": "fixed-confidence", "epsilon": epsilon, "delta": 0.1},
        bandit={"kind": "arms", "arms": arms},
        feedback=feedback,
        policies=[{"kind": "lucb"}],
    )


def kl(p, q):
    return special.rel_entr(p, q) + special.rel_entr(1 - p, 1 - q)


@pytest.mark.parametrize(
    ("arms", "expected"),
    [
        (bernoullis(0.9, 0.8, 0.9, 0.0), 0.1 / kl(0.8, 0.9) + 0.9 / kl(0.0, 0.9)),
        (normals(1.0, 0.5, sd=3.0), 2 * 9 / 0.5),
        ([{"kind": "poisson", "mean": m} for m in (3, 2)], 1 / (2 * math.log(2 / 3) + 1)),
        ([{"kind": "exponential", "mean": m} for m in (3, 2)], 1 / (math.log(1.5) - 1 / 3)),
    ],
)
def test_lai_robbins_in_each_family(arms, expected):
    assert lai_robbins(regret(arms)) == pytest.approx(expected)
    assert lai_robbins(regret(arms, BATCH)) == pytest.approx(expected)


def test_lai_robbins_pays_true_gaps_for_what_feedback_shows():
    arms, cdf = normals(0.1, -0.1), stats.norm.cdf
    assert lai_robbins(regret(arms, LIKES)) == pytest.approx(0.2 / kl(cdf(-0.1), cdf(0.1)))
    assert lai_robbins(regret(arms, BATCH, LIKES)) == pytest.approx(0.8 / kl(cdf(-0.2), cdf(0.2)))
    stars = lai_robbins(regret(arms, {"kind": "stars", "count": 5}))
    assert stars / lai_robbins(regret(arms)) == pytest.approx(1.09, abs=0.02)


@pytest.mark.parametrize(
    "experiment",
    [
        regret(bernoullis(0.5) + normals(0.2)),
        regret(bernoullis(0.5, 0.5)),
        regret(bernoullis(1.0, 0.5)),
        regret(bernoullis(0.5, 0.499), horizon=100),
        regret(bernoullis(0.5, 0.2), BATCH, {"kind": "levels", "thresholds": [0.4]}),
        regret(normals(0.5, sd=3.0) + normals(0.3, sd=0.5), LIKES),
        regret(normals(0.5, 0.3, sd=0.0)),
        regret({"kind": "random-arms", "count": 5, "means": {"kind": "uniform"}}),
        regret([{"kind": "observed", "values": [0, 1], "counts": [90, k]} for k in (5, 30)]),
    ],
)
def test_lai_robbins_is_left_out_where_it_would_mislead(experiment):
    assert lai_robbins(experiment) is None


def test_characteristic_time_of_garivier_and_kaufmann():
    experiment = confidence(bernoullis(0.5, 0.45, 0.43, 0.4))
    assert characteristic_time(experiment) == pytest.approx(989.79, abs=0.005)
    assert least_pulls(experiment) == pytest.approx(989.79 * kl(0.1, 0.9), rel=1e-5)


@pytest.mark.parametrize("epsilon", [0.0, 0.2])
def test_two_normal_arms_have_a_closed_form(epsilon):
    experiment = confidence(normals(1.0, sd=2.0) + normals(0.5), epsilon=epsilon)
    assert characteristic_time(experiment) == pytest.approx(2 * 3**2 / (0.5 + epsilon) ** 2)


@pytest.mark.parametrize(("p", "q", "epsilon"), [(0.6, 0.3, 0.1), (0.97, 0.02, 0.1), (1, 0, 0)])
def test_two_bernoulli_arms_against_direct_search(p, q, epsilon):
    x = np.linspace(1e-9, 1 - epsilon - 1e-9, 20001)
    best = optimize.minimize_scalar(
        lambda w: -(w * kl(p, x) + (1 - w) * kl(q, x + epsilon)).min(), bounds=(0, 1)
    )
    time = characteristic_time(confidence(bernoullis(p, q), epsilon=epsilon))
    assert time == pytest.approx(-1 / best.fun, rel=1e-4)


def test_thousands_of_equal_rivals():
    arms = [*normals(1.0), {"kind": "normal", "mean": 0.0, "count": 2500}]
    assert characteristic_time(confidence(arms)) == pytest.approx(2 * (1 + 50) ** 2, rel=1e-5)


def test_least_pulls_needs_one_right_answer():
    assert least_pulls(confidence(bernoullis(0.5, 0.5, 0.2))) is None
    assert least_pulls(confidence(bernoullis(0.5, 0.45), epsilon=0.1)) is None
    assert least_pulls(regret(bernoullis(0.5, 0.2))) is None


def test_feedback_that_changes_the_best_arm_is_reported():
    arms = normals(0.5, sd=3.0) + normals(0.3, sd=0.5)
    sentence = reversal(regret(arms, LIKES))
    assert "Arm 1 has the best mean (0.5 against 0.3)" in sentence
    assert "Arm 2 is rated higher (0.726 against 0.566)" in sentence
    assert reversal(regret(arms)) == reversal(regret(normals(0.5, 0.3), LIKES)) == ""
    assert "hides" in reversal(regret(bernoullis(0.5, 0.3), {"kind": "levels", "thresholds": [2]}))


def test_a_guarantee_is_about_what_is_seen():
    assert "mean rating" in guarantee_note(confidence(normals(0.5, 0.3), LIKES))
    assert guarantee_note(confidence(normals(0.5, 0.3), BATCH)) == ""
