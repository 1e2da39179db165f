import math

import numpy as np
import pytest
from scipy import optimize, special, stats

from bandit_desktop.figures.study.cost import (
    Cost,
    Ladder,
    Sample,
    cost_text,
    ratio_of,
    samples_for_equal_error,
)

BUDGETS = np.array([50.0, 100, 140, 200, 280, 400, 600])


def ladder(cost, runs=10**9, rng=None, gap=0.2):
    """Of two normal arms, when each pull tells 1 / cost as much."""
    errors = stats.norm.sf(gap / 2 * np.sqrt(BUDGETS / cost))
    errors = rng.binomial(runs, errors) / runs if rng else errors
    return Ladder(BUDGETS, BUDGETS, errors, np.full(len(BUDGETS), float(runs)))


@pytest.mark.parametrize("cost", [0.3, 1.09, math.pi / 2, 2.9])
def test_interpolation_is_exact_for_two_normal_arms(cost):
    found = samples_for_equal_error(ladder(cost), ladder(1), 200)
    assert found.ratio == pytest.approx(cost, rel=2e-3)
    assert found.low <= cost <= found.high


def test_likes_cost_what_the_exact_errors_say():
    def error(budget):
        return special.betainc(budget / 2, budget / 2, stats.norm.sf(0.1))

    exact = optimize.brentq(lambda budget: error(budget) - ladder(1).errors[3], 200, 600) / 200
    found = samples_for_equal_error(ladder(1)._replace(errors=error(BUDGETS)), ladder(1), 200)
    assert found.ratio == pytest.approx(exact, rel=2e-3)


def test_intervals_of_samples_cover_the_truth():
    rng = np.random.default_rng(1)
    pairs = [(ladder(1.6, 2000, rng), ladder(1, 2000, rng)) for _ in range(400)]
    costs = [samples_for_equal_error(*pair, 200) for pair in pairs]
    assert 0.93 <= np.mean([cost.low <= 1.6 <= cost.high for cost in costs]) < 1


def test_intervals_of_ratios_cover_the_truth():
    def sample(mean):
        values = rng.exponential(mean, 200)
        return Sample(values.mean(), stats.sem(values), 200)

    rng = np.random.default_rng(1)
    costs = [ratio_of(sample(3), sample(2)) for _ in range(600)]
    assert np.mean([cost.low <= 1.5 <= cost.high for cost in costs]) == pytest.approx(
        0.95, abs=0.03
    )


def test_a_cost_beyond_the_rungs_is_only_bounded():
    assert cost_text(samples_for_equal_error(ladder(7), ladder(1), 200)) == "more than 3.00×"
    assert cost_text(samples_for_equal_error(ladder(0.1), ladder(1), 200)) == "less than 0.25×"


def test_rare_errors_move_the_comparison_to_a_smaller_budget():
    found = samples_for_equal_error(ladder(2, 5000, gap=0.5), ladder(1, 5000, gap=0.5), 200)
    assert found.low < 2 < found.high
    assert "budget of 100" in found.remark


def test_no_cost_is_made_up():
    too_easy = samples_for_equal_error(ladder(2, 100, gap=2), ladder(1, 100, gap=2), 200)
    assert "too few errors" in too_easy.remark
    frugal = samples_for_equal_error(ladder(2)._replace(spent=np.full(7, 6.0)), ladder(1), 200)
    no_regret = ratio_of(Sample(1, 0.1, 10), Sample(0, 0, 10))
    assert {cost_text(cost) for cost in (too_easy, frugal, no_regret)} == {"unknown"}
    assert ratio_of(Sample(3, math.nan, 1), Sample(2, math.nan, 1)) == Cost(1.5)
