import numpy as np
import pytest
from scipy import optimize, special

from bandit_desktop.kernel.divergence import Divergence, Optimism

KL = Divergence(True, 0.0, 1.0, 0.5)


def plain_bound(q, room):
    def excess(x):
        return special.rel_entr(q, x) + (1 - q) * np.log1p((x - q) / (1 - x)) - room

    return optimize.brentq(excess, q + 1e-300, 1 - 1e-16, xtol=1e-18)


@pytest.mark.parametrize("count", [10**3, 10**7, 10**8, 10**10])
@pytest.mark.parametrize("rare", [3, 17, 200, 499])
def test_bounds_are_found_when_failures_or_successes_are_rare(count, rare):
    for q in (rare / count, 0.5, 1 - rare / count):
        room = np.log(count) / count
        assert KL.upper_bound(q, room) - q == pytest.approx(plain_bound(q, room) - q, rel=1e-5)


@pytest.mark.parametrize("stale", [0.0, 0.7001, 0.99, 1.0])
def test_a_stale_bound_is_only_a_start(stale):
    optimism = Optimism(KL, *np.zeros((3, 2)))
    optimism.observe(0, 0.7)
    optimism.bounds[0] = stale
    optimism.highest(np.ones(2), 0.1, 1, None)
    assert optimism.bounds[0] == pytest.approx(plain_bound(0.7, 0.1))


@pytest.mark.parametrize("means", [(0.97, 0.99, 0.98), (0.99, 0.98, 0.97), (0.98, 0.97, 0.99)])
def test_bounds_that_round_to_one_are_still_ranked(means):
    optimism = Optimism(KL, *np.zeros((3, 3)))
    for arm, mean in enumerate(means):
        optimism.observe(arm, mean)
    assert optimism.highest(np.ones(3), 3.0, -1, None) == np.argmax(means)
