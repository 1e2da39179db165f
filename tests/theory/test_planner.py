import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bandit_desktop.model.distributions import Bernoulli, Distribution, Normal
from bandit_desktop.model.experiment import Experiment
from bandit_desktop.model.problems import InvalidExperiment, Refusal
from bandit_desktop.theory.planner import Question, needs_by_threshold, plan


def needs(**settings):
    return {need.feedback: need for need in plan(Question(**settings))}


def test_five_stars_cost_more_than_continuous_feedback_and_less_than_likes():
    answer = needs(first=Normal(mean=0.01), second=Normal(mean=-0.01), thresholds=(1.0,))
    assert answer["Continuous"].ratings == math.ceil(2 * (stats.norm.ppf(0.05) / 0.02) ** 2)
    assert answer["5 stars"].cost == pytest.approx(1.089, abs=0.002)
    assert answer["Likes"].cost == pytest.approx(math.pi / 2, abs=0.001)
    assert answer["My thresholds"].cost == pytest.approx(2.280, abs=0.001)
    assert all(need.is_exact for need in answer.values())


@pytest.mark.parametrize("error", [0.3, 0.05, 1e-12])
def test_likes_needed_are_the_least_that_reach_the_target(error):
    n, q = needs(error=error)["Likes"].ratings, stats.norm.cdf(-0.1)
    assert stats.beta.cdf(q, n, n) <= error < stats.beta.cdf(q, n - 1, n - 1)


def test_reversed_hidden_and_equal_arms_have_no_answer():
    arms = {"first": Normal(mean=0.3, sd=0.5), "second": Normal(mean=0.5, sd=3)}
    own = needs(**arms, thresholds=(0.0,))["My thresholds"]
    assert own.is_reversed
    assert own.ratings is own.cost is None
    own = needs(first=Bernoulli(p=0.5), second=Bernoulli(p=0.4), thresholds=(2.0,))["My thresholds"]
    assert (own.ratings, own.is_reversed) == (None, False)
    assert {need.ratings for need in needs(second=Normal(mean=0.1, sd=2)).values()} == {None}
    assert {need.ratings for need in needs(second=Normal(mean=0.1 - 1e-9)).values()} == {None}


def test_arms_that_are_likes_already_lose_nothing():
    answer = needs(first=Bernoulli(p=0.05), second=Bernoulli(p=0.04))
    assert {need.cost for need in answer.values()} == {1}


def test_the_midpoint_is_the_best_threshold():
    question = Question(first=Normal(mean=3.05), second=Normal(mean=2.95))
    thresholds, ratings = needs_by_threshold(question.pair, 0.05)
    assert thresholds[np.argmin(ratings)] == pytest.approx(3)


def test_an_experiment_gives_its_two_best_arms():
    arms = [{"kind": "normal", "mean": mean} for mean in (0.1, 0.5, 0.3)]
    experiment = Experiment(
        goal={"kind": "regret", "horizon": 10},
        bandit={"kind": "arms", "arms": arms, "noise": 2.0},
        feedback=[{"kind": "levels", "thresholds": [0.4]}],
        policies=[{"kind": "uniform"}],
    )
    question = Question().with_best_of(experiment)
    assert question.names == ("Arm 2", "Arm 3")
    assert (question.pair.better.variance, question.thresholds) == (4, (0.4,))
    drawn = {"kind": "random-arms", "count": 5, "means": {"kind": "uniform"}}
    with pytest.raises(Refusal, match="no two best arms"):
        Question().with_best_of(experiment.replace(bandit=drawn))


def test_thresholds_must_rise():
    with pytest.raises(InvalidExperiment, match="thresholds: must rise"):
        Question(thresholds=(1.0, 0.0))


ARMS = st.sampled_from([kind.example() for kind in Distribution.kinds.values()])


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(ARMS, ARMS, st.sampled_from([0, 0.3, 1, 50]), st.sampled_from([0.2, 1e-6]))
def test_every_answer_reaches_its_target(first, second, noise, error):
    for need in plan(Question(first=first, second=second, noise=noise, error=error)):
        if need.ratings:
            assert need.pair.error(need.ratings).log <= math.log(error)
            assert need.ratings == 1 or need.pair.error(need.ratings - 1).log > math.log(error)
