import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_desktop.figures import axes
from bandit_desktop.figures.description import Axis, Band, Bars, HeatMap, Line, Panel, Points

LINEAR, LOG, EXPONENTS = Axis("x"), Axis("x", log=True), Axis("x", exponents=True)


def texts(axis, low, high, most=6):
    return [text for _, text in axes.ticks(axis, (low, high), most)]


def spans(*marks, x=LINEAR, y=LINEAR):
    return axes.spans(Panel(x, y, marks), marks)


@pytest.mark.parametrize(
    ("axis", "low", "high", "expected"),
    [
        (LINEAR, 0, 5000, "0 1,000 2,000 3,000 4,000 5,000"),
        (LINEAR, -0.31, 0.31, "−0.2 0 0.2"),
        (LINEAR, 0, 1e8, "0 20M 40M 60M 80M 100M"),
        (Axis("", whole=True), 0, 2, "0 1 2"),
        (Axis("", percent=True), 0, 0.3, "0% 5% 10% 15% 20% 25% 30%"),
        (LOG, 0, 4, "1 10 100 1,000 10,000"),
        (LOG, 0, 1.5, "1 2 5 10 20"),
        (EXPONENTS, -1500, 0, "10⁻¹⁵⁰⁰ 10⁻¹⁰⁰⁰ 10⁻⁵⁰⁰ 1"),
    ],
)
def test_ticks_are_round(axis, low, high, expected):
    assert texts(axis, low, high) == expected.split()


@settings(derandomize=True, deadline=None)
@given(
    axis=st.sampled_from([LINEAR, EXPONENTS]),
    low=st.floats(-2000, 2000),
    length=st.floats(1e-6, 3000),
    most=st.integers(0, 20),
)
def test_ticks_lie_in_the_span_and_differ(axis, low, length, most):
    ticks = axes.ticks(axis, (low, low + length), most)
    assert all(low - 1e-6 <= where <= low + length + 1e-6 for where, _ in ticks)
    assert len({text for _, text in ticks}) == len(ticks) <= max(most, 4) + 2


def test_values_too_small_for_a_float_can_be_read():
    assert axes.text_at(EXPONENTS, -1500 + math.log10(2.5)) == "2.5 × 10⁻¹⁵⁰⁰"
    assert axes.text_at(LOG, math.log10(9.9999e-8)) == "10⁻⁷"


def test_a_log_axis_ignores_what_it_cannot_hold():
    x, y = spans(Line([0, 1, 100], [-1, np.nan, 10]), Band([1, 100], [0, 0], [1, 1]), x=LOG, y=LOG)
    assert x == (0, 2)
    assert y == pytest.approx((-0.05, 1.05))


@pytest.mark.parametrize("values", [[], [np.nan], [0], [7, 7], [np.inf]])
@pytest.mark.parametrize("axis", [LINEAR, LOG, Axis("", limits=(0, None))])
def test_a_span_is_never_empty(values, axis):
    for low, high in spans(Line(values, values), x=axis, y=axis):
        assert -math.inf < low < high < math.inf


def test_bars_rest_on_zero_but_markers_get_room():
    assert spans(Bars([0, 1], [2, 3]))[1][0] == 0
    assert spans(Points([0, 1], [0, 3]))[1][0] < 0


def test_a_heat_map_fills_its_panel():
    heat = HeatMap([1, 10, 100], [0, 2], np.zeros((2, 3)))
    assert spans(heat, x=LOG) == ((-0.5, 2.5), (-1, 3))
