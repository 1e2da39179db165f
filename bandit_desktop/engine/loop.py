"""The one loop. Every policy, bandit, feedback and goal runs through it, fast or step by step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernel.choosing import ANSWER
from ..kernel.compiling import Floats, Ints, compiled
from ..kernel.history import Ledger, Seen
from ..kernel.random import Random
from ..model.bandits.base import Scene
from ..model.feedback import Pipeline

# Raise this with any change that gives the same experiment other numbers.
STREAMS_VERSION = 1

FINALS = ("regret", "reward", "optimal", "error", "pulls", "unfinished")
CURVES = ("regret", "reward", "optimal", "best")
BY_ARM = ("pulls", "mean", "estimate", "observed", "answer")

UNDECIDED = -(1 << 50)  # In place of an arm, while none is chosen.
RAN_OUT = UNDECIDED - 1  # The bandit has no more contexts.

CURSOR = np.dtype(
    [(name, np.int64) for name in ("runs", "is_begun", "pulls", "t", "arm", "checkpoint")]
    + [(name, np.float64) for name in ("regret", "reward", "optimal", "last_reward", "last_seen")]
    + [(f"{name}_before", np.float64) for name in ("regret", "reward", "optimal")]
)


class Plan(NamedTuple):
    seed: int
    checkpoints: Ints  # The last is the most pulls that a run may spend.
    noise: float
    tolerance: float
    shuffles: bool
    wants_answer: bool


class RunState(NamedTuple):
    """Everything that starts afresh with each run."""

    rule: Any
    process: Any
    scene: Scene
    pipeline: Pipeline
    ledger: Ledger
    order: Ints  # The bandit's arm for each of the policy's.
    pulls: Floats  # By the policy's arm.


class Streams(NamedTuple):
    """Kept apart, so that what one part draws never shifts the luck of another."""

    problem: Random
    context: Random
    reward: Random
    policy: Random


class Books(NamedTuple):
    """What outlasts a run."""

    cursor: NDArray[np.void]
    streams: Streams
    reached: Floats  # Runs, by checkpoint.
    curves: Floats  # By checkpoint and measure: the mean, and the summed squares about it.
    by_arm: Floats  # Sums over runs, by arm and measure.


def advance(
    plan: Plan,
    state: RunState,
    books: Books,
    memory: Ints,
    fresh: Ints,
    finals: Floats,
    first_run: int,
    work: int,
) -> None:
    """Spend `work` pulls on the runs from `first_run` on, one run for each row of `finals`.

    `state` lives at the start of `memory`, and `fresh` is its first image. A run is always left
    with its next arm chosen but not yet pulled, so that the choice can be explained.
    """
    at: Any = books.cursor[0]
    while at.runs < len(finals) and work >= 0:
        if not at.is_begun:
            for word in range(len(fresh)):
                memory[word] = fresh[word]
            _begin(plan, state, books, first_run + at.runs)
        checkpoint = plan.checkpoints[at.checkpoint]
        before = at.pulls
        _pull_until(min(checkpoint, before + work), plan.noise, state, books)
        work -= at.pulls - before
        if at.pulls == checkpoint:
            _record_checkpoint(plan, books)
        if at.checkpoint == len(plan.checkpoints) or not 0 <= at.arm < len(state.order):
            _finish(plan, state, books, finals)
            work -= len(state.order) + len(fresh) // 8
        elif work == 0:
            return


@compiled
def _begin(plan: Plan, state: RunState, books: Books, run: int) -> None:
    at: Any = books.cursor[0]
    at.is_begun, at.arm = True, UNDECIDED
    at.pulls = at.t = at.checkpoint = 0
    at.regret = at.reward = at.optimal = at.regret_before = at.reward_before = at.optimal_before = 0
    for number in range(len(books.streams)):
        books.streams[number].reseed(plan.seed, run, number)
    state.process.begin(state.scene, books.streams.problem)
    if plan.shuffles:
        books.streams.problem.shuffle(state.order)


@compiled
def _pull_until(until: int, noise: float, state: RunState, books: Books) -> None:
    at: Any = books.cursor[0]
    rule, process, scene, ledger, streams = (
        state.rule,
        state.process,
        state.scene,
        state.ledger,
        books.streams,
    )
    pulls, t, arm, regret, earned, optimal = (
        at.pulls,
        at.t,
        at.arm,
        at.regret,
        at.reward,
        at.optimal,
    )
    while True:
        if arm == UNDECIDED:
            if not process.arrive(scene, streams.context):
                arm = RAN_OUT
                break
            seen = Seen(t, ledger.counts, ledger.means, scene.context, scene.state[0])
            arm = rule.select(seen, streams.policy)
            if not 0 <= arm < len(state.order):
                break
            if not process.accepts(scene, state.order[arm]):
                arm = UNDECIDED
                continue
        if pulls == until:
            break
        mean, best = scene.means[state.order[arm]], scene.best[0]
        reward = process.draw(scene, state.order[arm], streams.reward)
        if noise != 1:
            reward = mean + noise * (reward - mean)
        pulls += 1
        regret += best - mean
        earned += mean
        optimal += mean >= best
        state.pulls[arm] += 1
        at.last_reward = reward
        process.drift(scene, pulls, streams.context)
        is_complete, observation = state.pipeline.transmit(reward)
        if is_complete:
            t += 1
            at.last_seen = observation
            ledger.enter(arm, observation, 1.0)
            seen = Seen(t, ledger.counts, ledger.means, scene.context, scene.state[0])
            rule.update(seen, arm, observation, streams.policy)
            arm = UNDECIDED
    at.pulls, at.t, at.arm, at.regret, at.reward, at.optimal = (
        pulls,
        t,
        arm,
        regret,
        earned,
        optimal,
    )


@compiled
def _record_checkpoint(plan: Plan, books: Books) -> None:
    at: Any = books.cursor[0]
    point = at.checkpoint
    per_pull = 1 / (at.pulls - (plan.checkpoints[point - 1] if point else 0))
    reward = (at.reward - at.reward_before) * per_pull
    optimal = (at.optimal - at.optimal_before) * per_pull
    values = (at.regret, reward, optimal, reward + (at.regret - at.regret_before) * per_pull)
    books.reached[point] += 1
    share = 1 / books.reached[point]
    for measure in range(len(values)):  # Welford's method, which keeps a zero spread zero.
        surprise = values[measure] - books.curves[point, measure, 0]
        books.curves[point, measure, 0] += surprise * share
        books.curves[point, measure, 1] += surprise * surprise * (1 - share)
    at.regret_before, at.reward_before, at.optimal_before = at.regret, at.reward, at.optimal
    at.checkpoint += 1


@compiled
def _finish(plan: Plan, state: RunState, books: Books, finals: Floats) -> None:
    at: Any = books.cursor[0]
    scene, arms = state.scene, len(state.order)
    unfinished = wrong = plan.wants_answer
    if plan.wants_answer and 0 <= at.arm - ANSWER < arms:
        answered = state.order[at.arm - ANSWER]
        books.by_arm[answered, 4] += 1
        unfinished, wrong = False, scene.best[0] - scene.means[answered] > plan.tolerance
    elif not 0 <= at.arm < arms and at.arm != RAN_OUT:
        raise IndexError("select returned a number that is not one of the arms")
    pulls = max(at.pulls, 1)
    values = (
        at.regret,
        at.reward / pulls,
        at.optimal / pulls,
        1.0 * wrong,
        1.0 * at.pulls,
        1.0 * unfinished,
    )
    for measure in range(len(values)):
        finals[at.runs, measure] = values[measure]
    for arm in range(arms):
        listed = state.order[arm]
        books.by_arm[listed, 0] += state.pulls[arm]
        books.by_arm[listed, 1] += scene.means[listed]
        books.by_arm[listed, 2] += state.ledger.means[arm]
        books.by_arm[listed, 3] += state.ledger.counts[arm] > 0
    at.runs += 1
    at.is_begun = False
