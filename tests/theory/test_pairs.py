import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats

from bandit_desktop.model.distributions import (
    Bernoulli,
    Beta,
    Constant,
    Exponential,
    LogNormal,
    Normal,
    Poisson,
    StudentT,
    Uniform,
)
from bandit_desktop.model.feedback import Levels
from bandit_desktop.model.laws import Listed, with_noise
from bandit_desktop.theory import sign
from bandit_desktop.theory.pairs import Pair

SIGN = Levels(thresholds=(0.0,))


def chance(pair, n):
    return math.exp(pair.error(n).log)


def by_enumeration(better, worse, n):
    """Every possible sum, with values as fractions so that ties are exact."""
    step = Counter()
    for a, p in zip(*better.atoms, strict=True):
        for b, q in zip(*worse.atoms, strict=True):
            step[Fraction(f"{a:.10f}") - Fraction(f"{b:.10f}")] += p * q
    sums = {0: 1.0}
    for _ in range(n):
        sums, previous = Counter(), sums
        for total, p in previous.items():
            for value, q in step.items():
                sums[total + value] += p * q
    return sum(p for total, p in sums.items() if total < 0) + sums[0] / 2


@pytest.mark.parametrize("delta", [1e-4, 0.1, 0.5, 3, 9, 50])
@pytest.mark.parametrize("n", [1, 2, 25, 5000, 10**9])
def test_the_general_method_gives_the_closed_form_for_signs(delta, n):
    pair = Pair(Normal(mean=delta), Normal(mean=-delta))
    assert pair.error(n).log == pytest.approx(sign.log_continuous_error(delta, n))
    error = pair.through(SIGN).error(n)
    assert error.is_exact
    assert error.log == pytest.approx(sign.log_discrete_error(delta, n), rel=1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_discrete_arms_against_enumeration(seed):
    rng = np.random.default_rng(seed)
    unit, offset = rng.choice([1, 0.1, 0.25]), rng.choice([0, 0, 0.03, 0.5])
    better, worse = (
        Listed(unit * rng.choice(7, size, replace=False) + shift, rng.dirichlet([0.3] * size))
        for size, shift in zip(rng.integers(1, 5, 2), (0, offset), strict=True)
    )
    for n in (1, 2, 5, 12):
        error = Pair(better, worse).error(n)
        assert error.is_exact
        expected = by_enumeration(better, worse, n)
        assert math.exp(error.log) == pytest.approx(expected, rel=1e-8, abs=1e-13 * (expected > 0))


@pytest.mark.parametrize(
    ("p", "q", "n"), [(0.5, 0.4, 40_000), (2e-6, 1e-6, 10**6), (0.03, 0.029, 10**6), (1, 0.9, 9000)]
)
def test_bernoulli_arms_against_the_binomial_sum(p, q, n):
    k = np.arange(n + 1)
    ahead, behind = stats.binom.logpmf(k, n, p), stats.binom.logpmf(k, n, q)
    below = np.append(-np.inf, np.logaddexp.accumulate(ahead)[:-1])
    expected = special.logsumexp(behind + np.logaddexp(below, ahead - math.log(2)))
    assert Pair(Bernoulli(p=p), Bernoulli(p=q)).error(n) == (pytest.approx(expected), True)


def test_poisson_arms_against_skellam():
    difference = stats.skellam(300, 250)
    expected = difference.cdf(-1) + difference.pmf(0) / 2
    assert chance(Pair(Poisson(mean=3), Poisson(mean=2.5)), 100) == pytest.approx(expected)


def test_scores_off_any_lattice_are_close_and_marked_approximate():
    values = [0, 1, math.e, math.pi]
    better, worse = Listed(values, [1, 2, 3, 4]), Listed(values, [3, 3, 2, 2])
    for n in (1, 3, 10):
        error = Pair(better, worse).error(n)
        assert not error.is_exact
        assert math.exp(error.log) == pytest.approx(by_enumeration(better, worse, n), rel=0.02)


@pytest.mark.parametrize("n", [1, 2, 10, 300, 2000])
def test_exponential_arms_against_the_beta_function(n):
    pair = Pair(Exponential(mean=1.2), Exponential(mean=1.0))
    assert not pair.error(n).is_exact
    assert chance(pair, n) == pytest.approx(special.betainc(n, n, 1 / 2.2), rel=1e-3, abs=0)


@pytest.mark.parametrize(
    ("better", "worse"),
    [
        (Uniform(low=0.1, high=1.1), Uniform()),
        (Beta(a=0.5, b=0.4), Bernoulli(p=0.4)),
        (LogNormal(mu=0.3, sigma=1.5), LogNormal(mu=0.0, sigma=1.5)),
        (StudentT(mean=0.5, df=3), StudentT(mean=0.0, df=3)),
        (StudentT(mean=1.0, df=1.5), Normal(mean=0.0)),
    ],
)
@pytest.mark.parametrize("n", [1, 20])
def test_continuous_arms_against_simulation(better, worse, n):
    rng, runs = np.random.default_rng(1), 400_000 // n
    ahead, behind = (arm.quantile(rng.random((runs, n))).sum(axis=1) for arm in (better, worse))
    share = (ahead < behind).mean()
    assert chance(Pair(better, worse), n) == pytest.approx(share, abs=4 * math.sqrt(share / runs))


def test_one_pull_of_constant_arms_finds_the_best():
    pair = Pair(*(with_noise(Normal(mean=mean), 0) for mean in (0.2, 0.1)))
    assert chance(pair, 1) == 0
    assert pair.ratings_needed(1e-9) == 1
    assert chance(Pair(Constant(value=1), Constant(value=1)), 5) == 0.5


def test_more_ratings_make_reversed_feedback_surer_of_the_wrong_arm():
    pair = Pair(Normal(mean=0.5, sd=3), Normal(mean=0.3, sd=0.5), SIGN)
    assert pair.gap == pytest.approx(stats.norm.cdf(0.5 / 3) - stats.norm.cdf(0.6))
    assert 0.5 < chance(pair, 1) < chance(pair, 100) < chance(pair, 10**9) == 1
    assert pair.ratings_needed(0.05) is None
