import math

import numpy as np
import pytest
from scipy import stats

from bandit_desktop.engine.runner import run
from bandit_desktop.figures.cost.curves import Sample, cost_curves
from bandit_desktop.figures.cost.plan import planner_sheet
from bandit_desktop.figures.cost.standard import Range, half_pi_ratings, likes_needed, same_ratings
from bandit_desktop.figures.description import Line, Points
from bandit_desktop.figures.noise import NoiseSweep, comparisons, error_sheet, order_sheet
from bandit_desktop.model.distributions import (
    Bernoulli,
    Constant,
    LogNormal,
    Normal,
    Observed,
    Uniform,
)
from bandit_desktop.model.feedback import Batch
from bandit_desktop.theory.planner import Question


def lines(sheet, panel=0):
    marks = sheet.page.figures[0].panels[panel].marks
    return {mark.name: mark for mark in marks if isinstance(mark, Line)}


def test_the_first_standard_figure():
    curves = lines(same_ratings(Range()), panel=2)
    assert list(curves["Likes"].x) == list(range(1, 200))
    assert [line.y[-1] for line in curves.values()] == pytest.approx(
        [-23.008412129479, -14.992337620725, -16.172764771874]
    )


def test_the_second_standard_figure():
    likes = lines(half_pi_ratings(Range(most=999)))["Likes, π/2 times as many"]
    m = np.floor(np.arange(1, 1000) * math.pi / 2)
    assert likes.y == pytest.approx(np.log10(stats.beta.cdf(stats.norm.cdf(-0.1), m, m)))


def test_likes_needed_against_half_pi():
    sheet = likes_needed(Range())
    assert lines(sheet)["Exact"].y[[0, 9, 99]] == pytest.approx([2, 1.6, 1.58])
    assert [row[1].value for row in sheet.page.tables[0].rows] == [313, 314, 315]


@pytest.mark.parametrize("make", [same_ratings, half_pi_ratings, likes_needed])
def test_the_widest_ranges_stay_finite(make):
    sheet = make(Range(gaps=(2e-6, 18, 200), most=10**12))
    for panel in range(3):
        assert np.isfinite(next(iter(lines(sheet, panel).values())).y).all()


def test_cost_curves():
    sheet = cost_curves(Sample(ratings=10**6))
    gap, threshold, stars = (lines(sheet, panel) for panel in range(3))
    assert gap["Likes, exact"].y == pytest.approx(gap["Limit of many ratings"].y, rel=1e-5)
    assert threshold["Likes, exact"].x[np.argmin(threshold["Likes, exact"].y)] == 0
    assert stars["Stars"].y[:2] == pytest.approx([1.5708, 1.2348], abs=1e-4)


@pytest.mark.parametrize(
    "make",
    [
        lambda: half_pi_ratings(Range(gaps=(0.4,), most=60)),
        lambda: planner_sheet(Question(first=Normal(mean=0.6, sd=2), thresholds=(0, 1), error=0.1)),
        lambda: planner_sheet(Question(first=LogNormal(mu=0.0), second=Uniform(high=2.4), stars=3)),
        lambda: planner_sheet(Question(first=Bernoulli(p=0.2), second=Bernoulli(p=0.05))),
        lambda: error_sheet(NoiseSweep(ratings=20, stars=3)),
    ],
)
def test_the_engine_falls_on_the_exact_curves(make):
    sheet = make()
    page = sheet.with_results({trial: run(trial.experiment(0.3), 1) for trial in sheet.trials})
    points = [mark for mark in page.figures[0].panels[0].marks if isinstance(mark, Points)]
    assert {mark.name for mark in points} == set(lines(sheet))
    for mark in points:
        line = lines(sheet)[mark.name]
        exact = np.interp(mark.x, line.x, line.y)
        # Twice the reach of a 95% interval is four standard errors.
        assert (mark.low - (mark.y - mark.low) <= exact).all()
        assert (exact <= mark.high + (mark.high - mark.y)).all()


def test_batches_leave_the_error_of_uniform_sampling_as_it_was():
    experiment = same_ratings(Range()).trials[0].experiment().replace(study=None, runs=20_000)
    batched = experiment.replace_at({("goal", "budget"): 100, ("feedback",): [Batch(size=10)]})
    error = run(batched, 1).final("error")
    assert error.mean[0] == pytest.approx(stats.norm.cdf(-0.1 * 10), abs=4 * error.se[0])


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"second": Normal(mean=0.1, sd=2)}, "same mean"),
        ({"second": Normal(mean=0.1 - 1e-9)}, "are not enough"),
        ({"first": Constant(value=1), "second": Constant(value=0)}, "need 1 rating per arm"),
        ({"first": Uniform(), "second": Uniform(high=0.9), "thresholds": (5,)}, "no number"),
        ({"first": Uniform(), "second": Uniform(high=0.9)}, "you need about"),
    ],
)
def test_the_planner_says_what_is_unusual(settings, words):
    page = planner_sheet(Question(**settings)).page
    assert words in " ".join(finding.sentence for finding in page.findings)


def test_each_example_of_noise_has_its_verdict():
    verdicts = [order_sheet(pair).page.findings[0].sentence for pair in comparisons().values()]
    expected = ["is noisier"] * 3 + ["is less noisy"] + ["incomparable"] * 2
    assert all(words in verdict for words, verdict in zip(expected, verdicts, strict=True))


def test_error_against_noise_starts_from_constant_arms():
    curves = lines(error_sheet(NoiseSweep()))
    assert [line.y[0] for line in curves.values()] == [0, 0, 0]
    x, y = curves["Continuous"].x[1:], curves["Continuous"].y[1:]
    assert y == pytest.approx(stats.norm.cdf(-0.1 * math.sqrt(200) / x))


def test_costs_that_come_from_the_arms_shapes_are_not_passed_off_as_general():
    def cautions(question):
        return [f for f in planner_sheet(question).page.findings if "pair alone" in f.sentence]

    steady = Observed(values=(-2, -1, 1, 2), counts=(5, 15, 60, 20))
    divisive = Observed(values=(-2, -1, 1, 2), counts=(30, 5, 5, 60))
    (caution,) = cautions(Question(first=steady, second=divisive, thresholds=(0,), stars=3))
    assert caution.is_warning
    assert not cautions(Question())
