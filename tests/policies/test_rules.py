"""Each choice of a traced run, against a plain implementation of the published rule."""

import numba
import numpy as np
import pytest
from scipy import optimize, special, stats

from bandit_desktop.engine.lane import Blueprint, Lane
from bandit_desktop.kernel.allocation import solve_ratios
from bandit_desktop.kernel.compiling import expose_methods
from bandit_desktop.kernel.divergence import Divergence
from bandit_desktop.kernel.regression import Regressions
from tests.builders import coins, confidence, experiment, moments, normals, regret, simulate

COINS = coins(0.3, 0.6, 0.5, 0.05, 0.97)
ARMS, HORIZON = 5, 500
CHANGING = {
    "kind": "abrupt",
    "phases": [{"pulls": 120, "arms": COINS["arms"]}, {"pulls": 90, "arms": COINS["arms"][::-1]}],
}
LINEAR = {"kind": "linear", "count": ARMS, "features": 3}


def steps(bandit, policy, goal=regret(HORIZON)):  # noqa: B008
    """Each moment that makes a choice, with the arms, rewards and contexts before it."""
    run = moments(experiment(bandit, goal, policy))
    arms, rewards = (np.array([getattr(m, name) for m in run[:-1]]) for name in ("arm", "reward"))
    contexts = np.array([moment.context for moment in run])
    return [(m, arms[:t], rewards[:t], contexts[:t]) for t, m in enumerate(run[:-1])]


def tally(arms, rewards, weights=None):
    weights = np.ones(len(arms)) if weights is None else weights
    return np.bincount(arms, weights, ARMS), np.bincount(arms, weights * rewards, ARMS)


def kl(q, x):
    return special.rel_entr(q, x) + special.rel_entr(1 - q, 1 - x)


def kl_bound(q, room, end):
    edge = abs(end - 1e-15)
    return end if kl(q, edge) <= room else optimize.brentq(lambda x: kl(q, x) - room, q, edge)


def assert_highest(moment, bounds):
    assert moment.explanation.upper == pytest.approx(bounds)
    assert bounds[moment.arm] == pytest.approx(max(bounds), abs=1e-9)


BOUNDS = {
    "ucb1": lambda q, n, t: q + np.sqrt(2 * np.log(t) / n),
    "ucb1-tuned": lambda q, n, t: (
        q + np.sqrt(np.log(t) / n * np.minimum(0.25, q * (1 - q) + np.sqrt(2 * np.log(t) / n)))
    ),
    "moss": lambda q, n, t: q + np.sqrt(np.maximum(0, np.log(HORIZON / (ARMS * n))) / n),
    "kl-ucb": lambda q, n, t: [kl_bound(*arm, 1) for arm in zip(q, np.log(t) / n, strict=True)],
}


@pytest.mark.parametrize("kind", BOUNDS)
@pytest.mark.parametrize("bandit", [COINS, coins(0.02, 0.05, 0.01, 0.0, 0.03)])
def test_the_highest_bound_is_pulled(kind, bandit):
    for moment, arms, rewards, _ in steps(bandit, kind)[ARMS:]:
        counts, sums = tally(arms, rewards)
        assert_highest(moment, BOUNDS[kind](sums / counts, counts, len(arms)))


def test_kl_ucb_uses_a_normals_divergence_off_the_range():
    for moment, arms, rewards, _ in steps(normals(0, 1, 2, 2, 1, sd=3), "kl-ucb")[ARMS:]:
        counts, sums = tally(arms, rewards)
        assert_highest(moment, sums / counts + 3 * np.sqrt(2 * np.log(len(arms)) / counts))


def test_sliding_window_ucb():
    for moment, arms, rewards, _ in steps(CHANGING, {"kind": "sliding-window-ucb", "window": 30}):
        counts, sums = tally(arms[-30:], rewards[-30:])
        if counts.all():
            assert_highest(moment, BOUNDS["ucb1"](sums / counts, counts, counts.sum()))
        else:
            assert counts[moment.arm] == 0


def test_discounted_ucb():
    for moment, arms, rewards, _ in steps(CHANGING, {"kind": "discounted-ucb", "discount": 0.95})[
        ARMS:
    ]:
        counts, sums = tally(arms, rewards, 0.95 ** np.arange(len(arms))[::-1])
        assert_highest(moment, BOUNDS["ucb1"](sums / counts, counts, counts.sum()))


def assert_uniform(shares):
    assert stats.kstest(np.ravel(shares), "uniform").pvalue > 1e-3


def test_discounted_thompson():
    shares = []
    for moment, arms, rewards, _ in steps(
        CHANGING, {"kind": "discounted-thompson", "discount": 0.95}
    ):
        counts, sums = tally(arms, rewards, 0.95 ** np.arange(len(arms))[::-1])
        a, b, explanation = 1 + sums, 1 + counts - sums, moment.explanation
        assert np.array([explanation.posteriors.a, explanation.posteriors.b]) == pytest.approx(
            np.array([a, b])
        )
        assert moment.arm == explanation.draws.argmax()
        shares.append(special.betainc(a, b, explanation.draws))
    assert_uniform(shares)


def test_thompson_shows_true_draws_for_the_arms_that_it_skipped():
    shares = []
    for moment, arms, rewards, _ in steps(COINS, "thompson"):
        counts, sums = tally(arms, rewards)
        assert moment.arm == moment.explanation.draws.argmax()
        shares.append(special.betainc(1 + sums, 1 + counts - sums, moment.explanation.draws))
    assert_uniform(shares)


def ridge(x, arms, rewards, contexts):
    """Each arm's prediction and deviation at x."""
    for arm in range(ARMS):
        seen = contexts[arms == arm]
        inverse = np.linalg.inv(2 * np.eye(len(x)) + seen.T @ seen)
        yield x @ inverse @ seen.T @ rewards[arms == arm], np.sqrt(x @ inverse @ x)


def test_linucb():
    for moment, *past in steps(LINEAR, {"kind": "linucb", "alpha": 0.7, "ridge": 2}):
        assert_highest(moment, [mean + 0.7 * sd for mean, sd in ridge(moment.context, *past)])


def test_linear_thompson():
    shares = []
    for moment, *past in steps(LINEAR, {"kind": "linear-thompson", "v": 0.7, "ridge": 2}):
        means, deviations = np.transpose(list(ridge(moment.context, *past)))
        assert moment.arm == moment.explanation.draws.argmax()
        shares.append(special.ndtr((moment.explanation.draws - means) / (0.7 * deviations)))
    assert_uniform(shares)


def test_linear_epsilon_greedy():
    greedy = []
    for moment, *past in steps(
        LINEAR, {"kind": "linear-epsilon-greedy", "epsilon": 0.3, "ridge": 2}
    ):
        means = [mean for mean, _ in ridge(moment.context, *past)]
        assert moment.explanation.estimates == pytest.approx(means)
        greedy.append(means[moment.arm] == max(means))
    assert np.mean(greedy) == pytest.approx(0.7 + 0.3 / ARMS, abs=0.06)


@pytest.mark.parametrize("hidden", [0, 4])
def test_policy_gradient_climbs_the_numerical_gradient(hidden):
    made = experiment(
        LINEAR, regret(60), {"kind": "policy-gradient", "hidden": hidden, "step_size": 0.2}
    )
    lane = Lane(Blueprint(made, 0, has_curves=False), range(1))
    lane.advance(0)
    rule, rewards = lane.state.rule, []

    def log_chance(weights, x, arm):
        inner, outer = np.split(weights, [rule.inner.size])
        features = np.append(np.tanh(inner.reshape(-1, len(x)) @ x), 1) if hidden else x
        return special.log_softmax(outer.reshape(ARMS, -1) @ features)[arm]

    for _ in range(50):
        before, x, arm = (
            np.append(rule.inner, rule.outer),
            lane.state.scene.context.copy(),
            lane.cursor["arm"],
        )
        assert np.log(rule.chances[arm]) == pytest.approx(log_chance(before, x, arm))
        lane.advance(1)
        rewards.append(lane.state.feedback.last[0])
        slope = optimize.approx_fprime(before, log_chance, 1e-7, x, arm)
        expected = before + 0.2 * (rewards[-1] - np.mean(rewards)) * slope
        assert np.append(rule.inner, rule.outer) == pytest.approx(expected, abs=1e-6)


def test_one_learner_per_state():
    states = [{"arms": COINS["arms"], "weight": 3}, {"arms": COINS["arms"][::-1]}]
    run = steps(
        {"kind": "states", "states": states}, {"kind": "per-state", "policy": {"kind": "ucb1"}}
    )
    for moment, arms, rewards, contexts in run:
        here = contexts[:, moment.state] == 1
        counts, sums = tally(arms[here], rewards[here])
        if counts.all():
            assert_highest(moment, BOUNDS["ucb1"](sums / counts, counts, here.sum()))
    assert np.mean([moment.state for moment, *_ in run]) == pytest.approx(0.25, abs=0.06)


def test_regressions_keep_their_accuracy_over_ten_million_observations():
    expose_methods(Regressions)

    @numba.njit
    def fit_all(model, contexts, rewards):
        for _ in range(1000):
            for row in range(len(rewards)):
                model.fit(0, contexts[row], rewards[row])
        model.predict_with_variances(contexts[0])

    rng = np.random.default_rng(1)
    contexts = rng.normal(size=(10_000, 4))
    contexts[:, 3] = contexts[:, 2] + 1e-4 * contexts[:, 3]  # Nearly collinear.
    rewards, model = (
        contexts.sum(axis=1) + rng.normal(size=10_000),
        Regressions.prior(1, 4, 1.0, 0.0),
    )
    fit_all(model, contexts, rewards)
    pseudo = np.linalg.pinv(np.vstack([contexts * 1000**0.5, np.eye(4)]))
    x = contexts[0] @ pseudo
    assert model.means[0] == pytest.approx(x[:-4] @ rewards * 1000**0.5, rel=1e-8)
    assert model.variances[0] == pytest.approx(x @ x, rel=1e-8)


def test_lucb_pulls_leader_and_rival_until_they_separate():
    run = steps(COINS, "lucb", confidence(0.1, 0.1))
    for (moment, arms, rewards, _), (following, *_) in zip(
        run[ARMS::2], run[ARMS + 1 :: 2], strict=True
    ):
        counts, sums = tally(arms, rewards)
        x, means = 405.5 * ARMS * len(arms) ** 1.1 / 0.1, sums / counts
        rooms = (np.log(x) + np.log(np.log(x))) / counts
        upper = np.array([kl_bound(*arm, 1) for arm in zip(means, rooms, strict=True)])
        assert means[moment.arm] == means.max()
        assert upper[following.arm] == pytest.approx(np.delete(upper, moment.arm).max())
        assert upper[following.arm] - kl_bound(means.max(), rooms[moment.arm], 0) > 0.1


def test_successive_elimination_stops_when_its_formula_says():
    arms = {"kind": "arms", "arms": [{"kind": "constant", "value": v} for v in (0, 0.7, 1)]}
    n = np.arange(1, 10_000)
    width = np.sqrt(np.log(5 * 3 * n**2 / 0.1) / n)
    first, second = (n[2 * width < gap][0] for gap in (1, 0.3))
    pulls = simulate(arms, confidence(0, 0.1), "successive-elimination", runs=1).summary.by_arm(
        "pulls"
    )
    assert pulls[0].tolist() == [first, second, second]


def test_the_optimal_weights_are_those_of_garivier_and_kaufmann():
    ratios, means = np.ones(4), np.array([0.5, 0.45, 0.43, 0.4])
    evidence = solve_ratios(Divergence(True, 0, 1, 0.5), means, 0, ratios, np.zeros((2, 4)), 1e-9)
    assert ratios / ratios.sum() == pytest.approx([0.417, 0.390, 0.136, 0.057], abs=1e-3)
    assert ratios.sum() / evidence == pytest.approx(989.79, abs=0.01)


@pytest.mark.parametrize("kind", ["track-and-stop", "lucb", "successive-elimination"])
def test_equal_best_arms_stop_only_with_a_tolerance(kind):
    capped = simulate(coins(0.5, 0.5), confidence(0, 0.01, max_pulls=3000), kind, runs=20)
    assert [capped.final(m).mean[0] for m in ("unfinished", "error", "pulls")] == [1, 1, 3000]
    tolerant = simulate(coins(0.5, 0.5), confidence(0.2, 0.01), kind, runs=20)
    assert [tolerant.final(m).mean[0] for m in ("unfinished", "error")] == [0, 0]
