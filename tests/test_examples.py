"""Every example runs, and shows what its notes say that it shows."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import bandit_desktop as bd
from bandit_desktop.files.examples import examples
from tests.builders import compiled


def score(results):
    return results.final(results.experiment.measures[0]).mean


def studied(results, measure=None):
    """The measure by point and policy, for the study's own points."""
    pairs = zip(results.points, results.summaries, strict=True)
    measure = measure or results.summary.score
    return np.array([s.final(measure).mean for p, s in pairs if p.variation and not p.is_rung])


def ending(results, measure):
    return results.curve(measure).mean[:, -4:].mean(axis=1)


def late_share(results):
    """Of each policy's regret, the share from the second half: 1/2 for a straight line."""
    pulls, regret, _ = results.curve("regret")
    return 1 - regret[:, np.searchsorted(pulls, pulls[-1] / 2)] / regret[:, -1]


def rises(values):
    return (np.diff(values, axis=0) > 0).all()


def peaks(results):
    rewards = np.split(studied(results, "reward").ravel(), [6, 14, 21])
    return [part.max() for part in rewards]


CLAIMS = {
    "five-headlines": lambda r: late_share(r)[0] < 0.15 < 0.35 < late_share(r)[2],
    "introductory-forms": lambda r: score(r).argmin() == 1 and ending(r, "optimal")[0] < 0.7,
    "automata": lambda r: rises(ending(r, "optimal")) and ending(r, "optimal")[2] > 0.7,
    "mixed-arms": lambda r: (
        r.summary.by_arm("mean")[0].argmax() == 5 and ending(r, "optimal")[2] < 0.7
    ),
    "tuning-epsilon": lambda r: 2 < studied(r).argmin() < 7,
    "hard-problems": lambda r: set(studied(r).reshape(7, 5).argmax(axis=0)) <= {2, 3, 4, 5},
    "on-a-budget": lambda r: score(r).argmax() == 0,
    "with-confidence": lambda r: (r.final("error").mean < 0.01).all() and rises(-score(r)),
    "likes-or-stars": lambda r: rises(studied(r)),
    "regret-with-ratings": lambda r: rises(studied(r)),
    "likes-mislead": lambda r: score(r)[0] > 0.99,
    "noise": lambda r: not studied(r)[0].any() and rises(studied(r)[1::2]),
    "tuning-a-parameter": lambda r: studied(r)[0, 0] > 0.5 and (studied(r)[1] < 0.1).all(),
    "states": lambda r: late_share(r)[0] > 0.45 and (late_share(r)[1:] < 0.3).all(),
    "linear": lambda r: (score(r)[:3] < score(r)[3] / 5).all(),
    "logistic": lambda r: (score(r)[:2] < score(r)[2] / 3).all(),
    "rings": lambda r: score(r)[0] < score(r)[1:].min() / 2 and (late_share(r)[1:] > 0.45).all(),
    "abrupt": lambda r: (score(r)[1:] < score(r)[0] / 2).all(),
    "random-walk": lambda r: (score(r)[1:] < score(r)[0]).all(),
    "testbed": lambda r: (
        ending(r, "reward") == approx([1.04, 1.32, 1.37], abs=0.045)
        and ending(r, "optimal") == approx([0.37, 0.60, 0.80], abs=0.035)
    ),
    "optimism": lambda r: (
        ending(r, "reward") == approx([1.50, 1.49, 1.37], abs=0.045)
        and ending(r, "optimal") == approx([0.85, 0.86, 0.80], abs=0.03)
    ),
    "baseline": lambda r: ending(r, "optimal") == approx([0.85, 0.49], abs=0.035),
    "parameter-study": lambda r: peaks(r) == approx([1.325, 1.40, 1.48, 1.455], abs=0.04),
    "ten-coins": lambda r: score(r) == approx([28.3, 36.2, 48.5, 130.4, 179.8], rel=0.04),
    "kl-ucb": lambda r: r.summary.by_arm("pulls")[:, 1] == approx([175.5, 213, 362], rel=0.1),
    "twenty-arms": lambda r: score(r) == approx([0.4358, 0.188, 0.340], abs=0.025),
    "six-arms": lambda r: score(r) == approx([0.2166, 0.153, 0.232], abs=0.015),
    "track-and-stop": lambda r: score(r) == approx([4052, 8437], rel=0.11),
    "median-elimination": lambda r: score(r).tolist() == [1_310_986, 10_600],
    "click-counts": lambda r: score(r)[0] < 0.6 * score(r)[-1],
    "star-ratings": lambda r: score(r).argmin() == 0,
    "slider-scores": lambda r: score(r).argmin() == 0,
    "replayed-log": lambda r: score(r)[1] > score(r)[0],
}


@pytest.mark.parametrize("example", examples(), ids=lambda example: example.name)
def test_example(example):
    experiment = example.load()
    assert experiment.title == example.title
    assert experiment.notes
    results = bd.run(compiled(experiment))
    assert CLAIMS[example.name](results), (score(results), studied(results))
