import numpy as np
import pytest
from scipy import stats

import bandit_desktop as bd
from bandit_desktop.model.feedback import Batch, Levels, Stars
from bandit_desktop.model.signal import fit


def ratings_needed(arms, *feedback):
    """In proportion to the sample size of a test between the two."""
    first, second = fit(arms, feedback)[1]
    return (first.variance + second.variance) / (first.expectation - second.expectation) ** 2


def test_log_normal_arms_are_cut_as_their_logarithms_would_be():
    arms = [bd.arms.LogNormal(mu=mu, sigma=2) for mu in (0.1, -0.1)]
    cuts = np.log(Stars(count=5).fitted(arms).thresholds) / 2
    assert cuts == pytest.approx([-1.2444, -0.3823, 0.3823, 1.2444], abs=0.005)


def test_exponential_arms_keep_lloyd_and_maxs_threshold():
    arms = [bd.arms.Exponential(mean=mean) for mean in (1.01, 0.99)]
    assert Stars(count=2).fitted(arms).thresholds == pytest.approx([1.5936], abs=0.002)


@pytest.mark.parametrize("df", [2, 3, 30])
def test_stars_beat_likes_whatever_the_tails(df):
    arms = [bd.arms.StudentT(mean=mean, df=df) for mean in (0.1, 0)]
    assert ratings_needed(arms, Stars(count=5)) < ratings_needed(arms, Stars(count=2))


def test_one_outlier_does_not_take_the_threshold():
    values = [0, 1, 2, 10_000]
    arms = [
        bd.arms.Observed(values=values, counts=counts)
        for counts in ([300, 300, 400, 1], [400, 300, 300, 1])
    ]
    assert Stars(count=2).fitted(arms).thresholds[0] < 2


def test_noise_too_small_for_a_float_leaves_one_threshold_midway():
    arms = [bd.arms.Normal(mean=mean, sd=1e-30) for mean in (1, 2)]
    assert Stars(count=5).fitted(arms).thresholds == (1.5,)


def test_equal_best_arms_are_told_from_the_next():
    arms = [bd.arms.Constant(value=value) for value in (1, 1, 0)]
    assert [law.expectation for law in fit(arms, [Stars(count=2)])[1]] == [1, 1, 0]


@pytest.mark.parametrize(("threshold", "most"), [(-0.1, -1), (0, 0), (0.2, 1), (0.5, 2)])
def test_a_batch_of_rare_events_is_binomial(threshold, most):
    (seen,) = fit([bd.arms.Bernoulli(p=0.02)], [Batch(size=5), Levels(thresholds=[threshold])])[1]
    assert seen.expectation == pytest.approx(stats.binom.sf(most, 5, 0.02))
