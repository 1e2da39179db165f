import csv
import math
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from bandit_desktop.theory import sign
from bandit_desktop.theory.costs import lloyd_max, small_gap_cost

# Worked out in 60-digit arithmetic.
CASES = list(csv.DictReader((Path(__file__).parent / "feedback-cost.csv").read_text().splitlines()))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['delta']}-{case['n']}")
def test_reference_values(case):
    delta, n = float(case["delta"]), int(case["n"])
    for column, function in {
        "log10_continuous": sign.log_continuous_error,
        "log10_discrete": sign.log_discrete_error,
        "log10_discrete_approx": sign.log_approximate_error,
    }.items():
        assert function(delta, n) / math.log(10) == pytest.approx(float(case[column]), rel=1e-11)
    assert sign.n_eff(delta, n) == int(case["n_eff"])
    expected = float(case["n_eff_approx"])
    assert n * sign.approximate_cost(delta) == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("delta", [0.01, 0.3, 1.5, 4])
@pytest.mark.parametrize("n", [1, 2, 7, 60])
def test_the_closed_form_is_the_double_sum(delta, n):
    k, q = np.arange(n + 1), stats.norm.sf(delta)
    misses = stats.binom.pmf(k, n, q)
    joint = np.outer(misses[::-1], misses)
    expected = np.triu(joint, 1).sum() + np.trace(joint) / 2
    assert math.exp(sign.log_discrete_error(delta, n)) == pytest.approx(expected, rel=1e-10, abs=0)


@pytest.mark.parametrize("delta", [sign.LEAST_DELTA, 0.001, 0.5, 2, 9, sign.MOST_DELTA])
def test_n_eff_is_the_least_that_matches(delta):
    n = np.array([1, 2, 3, 10, 999, 10**6, 10**9, sign.MOST_RATINGS])
    least, target = sign.n_eff(delta, n), sign.log_continuous_error(delta, n)
    assert np.isfinite(target).all()
    assert (sign.log_discrete_error(delta, least) <= target).all()
    assert (sign.log_discrete_error(delta, least - 1) > target).all()


def test_cost_tends_to_half_pi_at_small_gaps_and_to_the_ratio_of_rates_at_large_n():
    assert sign.n_eff(1e-4, 10**6) / 10**6 == pytest.approx(math.pi / 2, rel=1e-5)
    limit = 0.25 / -math.log(4 * stats.norm.cdf(0.5) * stats.norm.sf(0.5))
    assert sign.limiting_cost(0.5) == pytest.approx(limit)
    assert sign.n_eff(0.5, 10**9) / 10**9 == pytest.approx(limit, rel=1e-7)


def test_the_approximate_cost_expands_with_one_less_a_sixth_of_pi():
    slope = (math.pi / 2 - sign.approximate_cost(0.01)) / 0.01**2
    assert slope == pytest.approx(1 - math.pi / 6, rel=1e-3)


def test_the_approximation_misleads_as_the_gap_grows():
    assert sign.approximate_cost(0.5) == pytest.approx(1.455, abs=5e-4)
    assert sign.limiting_cost(0.5) == pytest.approx(1.577, abs=5e-4)
    assert (np.diff([sign.limiting_cost(delta) for delta in np.linspace(0.05, 9, 50)]) > 0).all()
    ratio = math.exp(sign.log_discrete_error(0.5, 199) - sign.log_approximate_error(0.5, 199))
    assert round(ratio) == 15


@pytest.mark.parametrize(("c", "cost"), [(0, 1.571), (0.5, 1.721), (1, 2.280), (2, 7.627)])
def test_cost_of_a_threshold_off_the_midpoint(c, cost):
    assert small_gap_cost([c]) == pytest.approx(cost, abs=5e-4)
    assert small_gap_cost([-c], [0, 1]) == pytest.approx(cost, abs=5e-4)


@pytest.mark.parametrize(
    ("levels", "positive", "cost"),
    [
        (2, [0], 1.5708),
        (3, [0.6120], 1.2348),
        (4, [0, 0.9816], 1.1331),
        (5, [0.3823, 1.2444], 1.0869),
        (10, [0, 0.4047, 0.8338, 1.3246, 1.9682], 1.0235),
    ],
)
def test_lloyd_max_table(levels, positive, cost):
    thresholds = lloyd_max(levels)
    assert thresholds == pytest.approx(sorted({*positive, *(-c for c in positive)}), abs=6e-5)
    assert small_gap_cost(thresholds) == pytest.approx(cost, abs=5e-5)
    plain = small_gap_cost(thresholds, range(levels)) / small_gap_cost(thresholds)
    assert (1 + 1e-5 if levels > 3 else 1 - 1e-9) < plain < 1.01
