import numpy as np
import pytest
from scipy import stats

from bandit_desktop.model.distributions import (
    Bernoulli,
    Beta,
    Categorical,
    Constant,
    Distribution,
    Exponential,
    Normal,
    StudentT,
    Uniform,
)
from bandit_desktop.model.feedback import Levels
from bandit_desktop.model.laws import Listed, with_noise
from bandit_desktop.theory.noise import Order, compare_noise, integrated_cdf


def test_integrals_against_closed_forms():
    y = np.linspace(-4, 4, 17)
    expected = y * stats.norm.cdf(y) + stats.norm.pdf(y)
    assert integrated_cdf(Normal(mean=0), y) == pytest.approx(expected, abs=1e-12)
    expected = y * stats.t.cdf(y, 1.2) + (1.2 + y**2) / 0.2 * stats.t.pdf(y, 1.2)
    assert integrated_cdf(StudentT(mean=0, df=1.2), y) == pytest.approx(expected, abs=1e-8)
    expected = 0.7 * y.clip(0) + 0.3 * (y - 1).clip(0)
    assert integrated_cdf(Bernoulli(p=0.3), y) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("kind", Distribution.kinds.values())
def test_noise_makes_every_arm_noisier_and_constant_arms_are_least_noisy(kind):
    arm = kind.example()
    assert compare_noise(arm, arm).order == Order.EQUAL
    if arm.variance:
        assert compare_noise(arm, with_noise(arm, 1.01)).order == Order.NOISIER
        assert compare_noise(arm, with_noise(arm, 0.5)).order == Order.LESS_NOISY
        assert compare_noise(Constant(value=arm.expectation), arm).order == Order.NOISIER


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [
        (Uniform(), Bernoulli(p=0.5), Order.NOISIER),
        (Uniform(), Beta(a=1, b=1), Order.EQUAL),
        (Beta(a=0.05, b=0.05), Beta(a=2, b=2), Order.LESS_NOISY),
        (Normal(mean=0), StudentT(mean=0, df=1.5), Order.NOISIER),
        (Bernoulli(p=0.5), Categorical(values=(0, 1, 9), probabilities=(0.5, 0.5, 0)), Order.EQUAL),
        (Normal(mean=0), Normal(mean=0.1, sd=2), Order.DIFFERENT_MEANS),
    ],
)
def test_known_orders(first, second, order):
    assert compare_noise(first, second).order == order


def test_a_larger_variance_is_not_enough():
    first, second = Listed([-3, 0, 3], [1, 30, 1]), Listed([-1, 1], [1, 1])
    assert second.variance > first.variance
    verdict = compare_noise(first, second)
    assert (verdict.order, verdict.is_by_tails) == (Order.INCOMPARABLE, False)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (Normal(mean=0), Uniform(low=-20, high=20)),
        (Exponential(mean=1), Normal(mean=1, sd=6)),
        (StudentT(mean=0, df=30), Normal(mean=0, sd=3)),
    ],
)
def test_a_tail_too_thin_to_see_still_decides(first, second):
    verdict = compare_noise(first, second)
    assert (verdict.order, verdict.is_by_tails) == (Order.INCOMPARABLE, True)


def test_taking_the_sign_is_no_spread():
    arm = Normal(mean=0)
    signs = Levels(thresholds=(0.0,), values=(-1.0, 1.0)).seen(arm)
    assert compare_noise(arm, signs).order == Order.INCOMPARABLE
