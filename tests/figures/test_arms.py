import numpy as np
import pytest
from scipy import stats

from bandit_desktop.figures.arms import arms_picture
from bandit_desktop.figures.description import Band, Bars, Line, Points, Rule
from bandit_desktop.model.bandits import Arms, Bandit, ResponseCurve, States
from bandit_desktop.model.distributions import (
    Bernoulli,
    Beta,
    Distribution,
    Normal,
    Observed,
    StudentT,
)
from bandit_desktop.model.feedback import Batch, Levels, Stars

NORMALS = Arms(arms=[Normal(mean=0), Normal(mean=1)])


def marks(picture, kind):
    return [mark for mark in picture.figure.marks() if isinstance(mark, kind)]


@pytest.mark.parametrize(
    ("bandit", "feedback", "sd"),
    [(NORMALS, (), 1), (NORMALS.replace(noise=3), (), 3), (NORMALS, (Batch(size=4), Stars()), 0.5)],
)
def test_shapes_are_the_densities_that_meet_the_thresholds(bandit, feedback, sd):
    shape = marks(arms_picture(bandit, feedback), Band)[1]
    heights, density = shape.high - shape.low, stats.norm(1, sd).pdf(shape.x)
    assert heights / heights.max() == pytest.approx(density / density.max(), abs=1e-3)


def test_many_values_are_a_histogram_that_loses_no_spike():
    counts = [1] * 601
    counts[301] = 1000
    arm = Observed(values=tuple(range(601)), counts=counts)
    shape, _ = marks(arms_picture(Arms(arms=[arm, arm])), Band)
    heights = shape.high - shape.low
    assert shape.x[heights == heights.max()] == pytest.approx([300, 320])
    assert heights[20] / heights.max() == pytest.approx(20 / 1019, rel=0.01)


def test_bars_are_in_proportion_to_probabilities():
    (first,) = marks(arms_picture(Arms(arms=[Bernoulli(p=0.2), Normal(mean=1)])), Bars)
    heights = first.base - first.value
    assert heights[0] / heights[1] == pytest.approx(4)


def test_coins_are_bars_as_long_as_their_chances_until_a_threshold_needs_the_rewards():
    coins = Arms(arms=[Bernoulli(p=0.2), Bernoulli(p=0.5)])
    bars = marks(arms_picture(coins), Bars)
    assert [(bar.value[0], bar.colour) for bar in bars] == [(0.2, "muted"), (0.5, "accent")]
    (panel,) = arms_picture(coins, (Levels(thresholds=(0.5,)),)).figure.panels
    assert panel.x.label.startswith("Reward")


def test_five_stars_lie_at_the_thresholds_of_lloyd_and_max():
    rules = marks(arms_picture(NORMALS, (Stars(count=5),)), Rule)
    expected = 0.5 + np.array([-1.2444, -0.3823, 0.3823, 1.2444])
    assert [rule.value for rule in rules] == pytest.approx(expected, abs=1e-3)


def test_a_threshold_may_be_dragged_past_another_but_not_onto_it():
    stage = Levels(thresholds=(0, 0.123456), values=(1, 5, 9))
    cuts = arms_picture(NORMALS, (Batch(size=2), stage)).cuts
    assert cuts.stage == 1
    assert cuts.moved("0", 1.00001, span=5) == stage.replace(thresholds=(0.123456, 1))
    assert cuts.moved("1", 0.0001, span=5) is None


def test_many_arms_are_sampled_from_the_best_two_to_the_worst():
    picture = arms_picture(Arms(arms=[Normal(mean=mean) for mean in range(1000)]))
    means = [point.x[0] for point in marks(picture, Points)]
    assert (means[:2], means[-1]) == ([999, 998], 0)
    assert "10 of 1,000 arms" in picture.figure.panels[0].x.label


def test_one_state_is_shown_at_a_time():
    picture = arms_picture(States.example(), table=1)
    assert [bar.value[0] for bar in marks(picture, Bars)] == [0.6, 0.5, 0.4]


def test_a_response_curve_is_drawn_against_its_parameter():
    (line,) = marks(arms_picture(ResponseCurve(optimum=0.25)), Line)
    assert line.x[np.argmax(line.y)] == 0.25


AWKWARD = [Beta(a=0.01, b=0.01), StudentT(mean=0, df=1.001), Normal(mean=1e30, sd=1e-9)]
ARMS = [*(kind.example() for kind in Distribution.kinds.values()), *AWKWARD]


@pytest.mark.parametrize("noise", [0, 1, 2])
def test_every_bandit_and_arm_has_a_finite_picture(noise):
    bandits = [kind.example() for kind in Bandit.kinds.values()]
    for bandit in (*bandits, *(Arms(arms=[arm, arm], noise=noise) for arm in ARMS)):
        picture = arms_picture(bandit, (Levels(thresholds=(0.5,)),))
        assert 0 < picture.span < np.inf
        for mark in (*marks(picture, Line), *marks(picture, Points)):
            assert np.isfinite([mark.x, mark.y]).all()
