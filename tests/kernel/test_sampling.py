import numba
import numpy as np
import pytest
from scipy import stats

from bandit_desktop.kernel.beliefs import BetaBeliefs
from bandit_desktop.kernel.choosing import Urn, argmax, softmax, sort_by_score
from bandit_desktop.kernel.compiling import expose_methods
from bandit_desktop.kernel.leader import Leader
from bandit_desktop.kernel.random import Random
from bandit_desktop.kernel.rewards import RewardTable
from bandit_desktop.model import distributions as arms

for record in (Random, RewardTable, BetaBeliefs, Leader, Urn):
    expose_methods(record)

DRAWS = 200_000


@pytest.fixture
def rng():
    return Random(np.random.SFC64(7).state["state"]["state"].copy())


@numba.njit
def words(rng, count):
    return [rng.bits() for _ in range(count)]


@numba.njit
def rewards(table, mean, rng):
    return np.array([table.draw_row(0, mean, rng) for _ in range(DRAWS)])


@numba.njit
def exponentials(rng):
    return np.array([rng.exponential() for _ in range(5 * DRAWS)])


@numba.njit
def first_uniforms(rng, seeds, runs, streams):
    firsts = np.empty(len(seeds))
    for index in range(len(seeds)):
        rng.reseed(seeds[index], runs[index], streams[index])
        firsts[index] = rng.uniform()
    return firsts


@numba.njit
def winners(beliefs, successes, failures, rng):
    for arm in range(len(successes)):
        for trial in range(successes[arm] + failures[arm]):
            beliefs.count_trial(arm, trial < successes[arm])
    return np.array([beliefs.highest_draw(rng) for _ in range(5 * DRAWS)])


@numba.njit
def choices(scores, leader, urn, rng):
    for arm in range(len(scores)):
        urn.reweigh(arm, scores[arm])
        leader.notice(arm, scores[arm])
    chosen = np.empty((3, DRAWS), np.int64)
    for draw in range(DRAWS):
        chosen[:, draw] = argmax(scores, rng), leader.among(scores, rng), urn.pick(rng)
    return chosen


def fits(draws, probabilities):
    counts, possible = np.bincount(draws, minlength=len(probabilities)), probabilities > 0
    expected = probabilities[possible] / probabilities.sum() * len(draws)
    return not counts[~possible].any() and stats.chisquare(counts[possible], expected).pvalue > 1e-3


def test_the_stream_is_numpys_sfc64(rng):
    assert words(rng, 1000) == np.random.SFC64(7).random_raw(1000).tolist()


@pytest.mark.parametrize("varied", range(3))
def test_neighbouring_seeds_runs_and_streams_are_independent(rng, varied):
    keys = np.ones((3, DRAWS), np.int64)
    keys[varied] = np.arange(DRAWS)
    firsts = first_uniforms(rng, *keys)
    assert stats.kstest(firsts, "uniform").pvalue > 1e-3
    assert abs(np.corrcoef(firsts[1:], firsts[:-1])[0, 1]) < 4 / np.sqrt(DRAWS)


CONTINUOUS = [
    (arms.Normal(mean=2, sd=3), stats.norm(2, 3)),
    (arms.Uniform(low=-1, high=4), stats.uniform(-1, 5)),
    (arms.Beta(a=2, b=5), stats.beta(2, 5)),
    (arms.Beta(a=0.5, b=1), stats.beta(0.5, 1)),
    (arms.Beta(a=900, b=40), stats.beta(900, 40)),
    (arms.Exponential(mean=3), stats.expon(scale=3)),
    (arms.LogNormal(mu=1, sigma=0.5), stats.lognorm(0.5, scale=np.e)),
    (arms.StudentT(mean=1, scale=2, df=5), stats.t(5, 1, 2)),
    (arms.StudentT(mean=0, df=1.5), stats.t(1.5)),
]
DISCRETE = [
    (arms.Bernoulli(p=0.2), stats.bernoulli(0.2)),
    (arms.Poisson(mean=2.5), stats.poisson(2.5)),
    (arms.Poisson(mean=10), stats.poisson(10)),
    (arms.Poisson(mean=4000), stats.poisson(4000)),
    (
        arms.Categorical(values=[5, 1, 2, 9], probabilities=[0.5, 0.2, 0.3, 0]),
        stats.rv_discrete(values=([1, 2, 5], [0.2, 0.3, 0.5])),
    ),
    (
        arms.Observed(values=[0, 1, 3], counts=[0, 3, 1]),
        stats.rv_discrete(values=([1, 3], [0.75, 0.25])),
    ),
]


@pytest.mark.parametrize(("arm", "truth"), CONTINUOUS + DISCRETE)
def test_laws_agree_with_scipy(arm, truth):
    shares = np.array([0.01, 0.31, 0.6, 0.99])
    points = truth.ppf(shares)
    assert arm.expectation == pytest.approx(truth.mean())
    assert arm.variance == pytest.approx(truth.var())
    assert arm.quantile(shares) == pytest.approx(points)
    assert arm.cdf(points) == pytest.approx(truth.cdf(points))
    if hasattr(truth, "pdf"):
        assert arm.pdf(points) == pytest.approx(truth.pdf(points))


@pytest.mark.parametrize(("arm", "truth"), CONTINUOUS + DISCRETE)
def test_rewards_follow_their_law(arm, truth, rng):
    draws = rewards(RewardTable.of([arm.recipe()]), arm.expectation, rng)
    tails = np.array([1e-4, 1e-3, 0.01])
    edges = np.unique(truth.ppf([*tails, *np.linspace(0.05, 0.95, 19), *(1 - tails)]))
    assert fits(np.searchsorted(edges, draws), np.diff([0, *truth.cdf(edges), 1]).round(12))


def test_exponentials_are_right_into_the_tail(rng):
    edges = np.arange(0.25, 11, 0.25)
    assert fits(np.searchsorted(edges, exponentials(rng)), np.diff([0, *stats.expon.cdf(edges), 1]))


@pytest.mark.parametrize(
    ("successes", "failures"),
    [
        ([90, 0, 1, 8, 30, 0], [60, 3, 2, 9, 30, 0]),
        ([2, 0, 0, 1], [400, 300, 20, 150]),
        ([40, 3, 0, 1, 9, 25], [2, 0, 0, 0, 0, 1]),
    ],
)
def test_skipping_beta_draws_leaves_the_winners_law_unchanged(successes, failures, rng):
    successes, failures = np.array(successes), np.array(failures)
    x = np.linspace(0, 1, 200_001)[1:-1, None]
    beliefs = stats.beta(1 + successes, 1 + failures)
    below = np.maximum(beliefs.cdf(x), 1e-60)
    chances = (beliefs.pdf(x) * below.prod(axis=1, keepdims=True) / below).sum(axis=0)
    assert fits(winners(BetaBeliefs.flat(len(successes)), successes, failures, rng), chances)


@pytest.mark.parametrize("scores", [[1, 3, 0, 3, 3], [2, 0, 1, 1, 1, 0, 1, 1, 2, 1, 0]])
def test_ties_are_even_and_urns_proportional(scores, rng):
    scores = np.array(scores, float)
    best, led, drawn = choices(scores, Leader.level(len(scores)), Urn.empty(len(scores)), rng)
    assert fits(best, 1.0 * (scores == scores.max()))
    assert fits(led, 1.0 * (scores == scores.max()))
    assert fits(drawn, scores)


def test_softmax_is_accurate_and_never_overflows():
    preferences, chances = 1e6 - np.linspace(0, 500, 999), np.empty(999)
    numba.njit(lambda a, b: softmax(a, b))(preferences, chances)
    weights = np.exp(preferences - 1e6)
    assert chances == pytest.approx(weights / weights.sum(), rel=1e-12, abs=0)


@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 50, 301])
def test_sorting_puts_the_best_first(count):
    scores, order = np.random.default_rng(count).random(count), np.arange(count)
    sort_by_score(order, count, scores)
    assert order.tolist() == np.argsort(-scores).tolist()
