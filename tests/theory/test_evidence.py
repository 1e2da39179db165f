import numpy as np
import pytest
from scipy import stats

from bandit_desktop.model.bandits import Arms, Replay
from bandit_desktop.model.distributions import Observed
from bandit_desktop.theory.evidence import evidence_of, replay_se
from bandit_desktop.theory.shortfall import shortfalls


def evidence(values, *counts):
    return evidence_of(Arms(arms=[Observed(values=values, counts=row) for row in counts]))


def bell(mean, size):
    values = np.linspace(-5, 5, 81)
    weights = stats.norm.pdf(values, mean)
    return values.tolist(), np.round(size * weights / weights.sum()).astype(int).tolist()


def test_intervals_for_clicks_are_those_of_jeffreys():
    low, high = evidence((0, 1), (90, 10), (280, 0)).intervals
    assert (low[0], high[0]) == pytest.approx(stats.beta(10.5, 90.5).interval(0.95))
    assert (low[1], high[1]) == pytest.approx((0, stats.beta(0.5, 280.5).ppf(0.975)))


@pytest.mark.parametrize(
    ("values", "counts"),
    [
        ((0, 1), [(900, 100), (9, 1), (90_000, 9500), (30, 0), (30, 0)]),
        ((1, 2, 3, 4, 5), [(3, 5, 9, 30, 20), (10, 2, 2, 10, 40), (0, 1, 5, 4, 3)]),
    ],
)
def test_chances_agree_with_draws_from_the_posterior(values, counts):
    found, rng = evidence(values, *counts), np.random.default_rng(1)
    means = [rng.dirichlet(arm.concentrations, 200_000) @ values for arm in found.arms]
    wins = np.bincount(np.argmax(means, axis=0)) / 200_000
    assert found.chances == pytest.approx(wins, abs=0.005)


def test_equal_arms_have_equal_chances():
    assert evidence((0, 1), *[(7, 3)] * 2000).chances == pytest.approx(1 / 2000)
    assert evidence((3,), (5,), (9,)).chances == pytest.approx(0.5)


def test_a_sure_winner_still_has_a_rival_to_plan_against():
    found = evidence((0, 1), (10**12, 10), (10, 10**12), (10**6, 10**6))
    assert found.chances[0] == pytest.approx(1)
    assert found.contenders.tolist() == [0, 1]


def test_arms_that_were_not_observed_are_no_evidence():
    assert evidence_of(Arms.example()) is None


def test_the_plan_for_clicks_errs_as_often_as_it_says():
    (only,) = shortfalls(evidence((0, 1), (950, 50), (1900, 100)), 0.01, 0.05)
    n, rng = only.need.ratings, np.random.default_rng(2)
    better, worse = rng.binomial(n, [[0.0603], [0.0503]], (2, 400_000))
    assert np.mean((worse > better) + (worse == better) / 2) == pytest.approx(0.05, abs=0.002)
    assert only.more == 2 * n - 3000


def test_fine_ratings_cost_what_theory_says_as_stars_and_likes():
    values, counts = bell(0, 100_000)
    collected, stars, likes = shortfalls(evidence(values, counts, counts), 0.02, 0.05)
    assert collected.need.ratings == pytest.approx(2 * (stats.norm.ppf(0.95) / 0.02) ** 2, rel=0.01)
    assert (stars.need.cost, likes.need.cost) == pytest.approx((1.0869, np.pi / 2), rel=0.01)
    assert collected.more == 0


def test_more_contenders_need_more_each():
    two, ten = (shortfalls(evidence((0, 1), *[(50, 50)] * k), 0.02, 0.05)[0] for k in (2, 10))
    ratio = (stats.norm.ppf(0.05 / 9) / stats.norm.ppf(0.05)) ** 2
    assert ten.need.ratings / two.need.ratings == pytest.approx(ratio, rel=0.01)


def test_a_replays_doubt_follows_the_logs_rates_even_before_the_first_click():
    arms = [Observed(values=(0, 1), counts=(10_000 - clicks, clicks)) for clicks in (100, 0)]
    log = Replay.from_data({"digest": "0" * 20, "arms": arms})
    assert replay_se(log, 0, 12) == pytest.approx(stats.binom.std(12, 0.01) / 12, rel=0.01)
    assert replay_se(log, 0.5, 100) == pytest.approx(0.05)
