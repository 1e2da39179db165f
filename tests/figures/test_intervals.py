import numpy as np
import pytest
from scipy import stats

from bandit_desktop.figures.intervals import margin, share_interval, writer


@pytest.mark.parametrize(("events", "runs"), [(0, 1), (0, 1000), (3, 50), (50, 50)])
def test_share_interval_is_the_exact_one(events, runs):
    expected = stats.binomtest(events, runs).proportion_ci(method="exact")
    assert share_interval(events / runs, runs) == pytest.approx(tuple(expected))


def test_margin_widens_for_few_runs():
    assert margin(1.0, [2, 10, 10**6]) == pytest.approx([12.706, 2.262, 1.960], abs=1e-3)
    assert np.isnan(margin(np.nan, 1))


@pytest.mark.parametrize(
    ("value", "reach", "text"),
    [(42.871, 2.1, "42.9"), (12345.6, 300, "12,346"), (-0.51234, 0.002, "−0.5123"), (0, 0, "0")],
)
def test_numbers_are_written_as_far_as_their_margins_reach(value, reach, text):
    assert writer([value], [reach])(value) == text
