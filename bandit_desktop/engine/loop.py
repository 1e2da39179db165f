"""The one loop. Every policy, bandit, feedback and goal runs through it, fast or step by step."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..kernel.choosing import ANSWER
from ..kernel.compiling import Floats, Ints, compiled_apart, rarely
from ..kernel.history import Ledger, Seen
from ..kernel.random import Random
from ..model.bandits.base import Scene
from ..model.feedback import Direct, Pipeline

# Raise this with any change that gives the same experiment other numbers.
STREAMS_VERSION = 1

FINALS = ("regret", "reward", "optimal", "error", "pulls", "unfinished")
CURVES = ("regret", "reward", "optimal", "best")
BY_ARM = ("pulls", "mean", "estimate", "observed", "answer")
_PULLS, _MEAN, _ESTIMATE, _OBSERVED, _ANSWER = range(len(BY_ARM))

UNDECIDED = -(1 << 50)  # In place of an arm, while none is chosen.
RAN_OUT = UNDECIDED - 1  # The bandit has no more contexts.

_COUNTERS = (
    "runs",
    "is_begun",
    "pulls",
    "pulls_before",
    "t",
    "arm",
    "checkpoint",
    "optimal",
    "optimal_before",
)
_SUMS = ("regret", "reward", "regret_before", "reward_before")  # Before: at the last checkpoint.
CURSOR = np.dtype(
    [(name, np.int64) for name in _COUNTERS] + [(name, np.float64) for name in _SUMS], align=True
)


class Plan(NamedTuple):
    seed: int
    checkpoints: Ints  # The last is the most pulls that a run may spend.
    batch: int  # Pulls for each observation.
    tolerance: float
    shuffles: bool
    wants_answer: bool


class RunState(NamedTuple):
    """Everything that starts afresh with each run."""

    rule: Any
    process: Any
    feedback: Direct | Pipeline
    scene: Scene
    ledger: Ledger  # By the policy's arm.
    order: Ints  # The bandit's arm for each of the policy's.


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
    rule, process, feedback, scene, ledger, order = state
    problem_rng, context_rng, reward_rng, policy_rng = books.streams
    while at.runs < len(finals) and work >= 0:
        if not at.is_begun:
            _restore(memory, fresh, at)
            for number in range(len(books.streams)):
                books.streams[number].reseed(plan.seed, first_run + at.runs, number)
            process.begin(scene, problem_rng)
            if plan.shuffles:
                problem_rng.shuffle(order)

        pulls, t, arm = at.pulls, at.t, at.arm
        regret, earned, optimal = at.regret, at.reward, at.optimal
        checkpoint = plan.checkpoints[at.checkpoint]
        until = checkpoint if checkpoint < pulls + work else pulls + work
        while True:
            if arm == UNDECIDED:
                if not process.arrive(scene, context_rng):
                    arm = RAN_OUT
                    break
                seen = Seen(t, ledger.counts, ledger.means, scene.context, scene.state[0])
                arm = rule.select(seen, policy_rng)
                if rarely(np.uint64(arm) >= np.uint64(len(order))):
                    break
                if not process.accepts(scene, order[arm]):
                    arm = UNDECIDED
                    continue
            if rarely(pulls == until):
                break
            mean, best = scene.means[order[arm]], scene.best[0]
            reward = process.draw(scene, order[arm], reward_rng)
            pulls += 1
            regret += best - mean
            earned += mean
            optimal += mean >= best
            process.drift(scene, pulls, context_rng)
            is_complete, observation = feedback.transmit(reward, mean)
            if is_complete:
                t += 1
                ledger.enter(arm, observation, 1.0)
                seen = Seen(t, ledger.counts, ledger.means, scene.context, scene.state[0])
                rule.update(seen, arm, observation, policy_rng)
                arm = UNDECIDED
        work -= pulls - at.pulls
        at.pulls, at.t, at.arm = pulls, t, arm
        at.regret, at.reward, at.optimal = regret, earned, optimal

        if pulls == checkpoint:
            _record_checkpoint(at, books.reached, books.curves)
        if at.checkpoint == len(plan.checkpoints) or not 0 <= arm < len(order):
            _finish(at, plan, scene, ledger, order, books.by_arm, finals)
            work -= len(order) + len(fresh) // 8
        elif work == 0:
            return


@compiled_apart
def _restore(memory: Ints, fresh: Ints, at: Any) -> None:
    for word in range(len(fresh)):
        memory[word] = fresh[word]
    at.is_begun, at.arm = True, UNDECIDED
    at.pulls = at.t = at.checkpoint = at.pulls_before = 0
    at.regret = at.reward = at.optimal = at.regret_before = at.reward_before = at.optimal_before = 0


@compiled_apart
def _record_checkpoint(at: Any, reached: Floats, curves: Floats) -> None:
    point, per_pull = at.checkpoint, 1 / (at.pulls - at.pulls_before)
    reward = (at.reward - at.reward_before) * per_pull
    optimal = (at.optimal - at.optimal_before) * per_pull
    values = (at.regret, reward, optimal, reward + (at.regret - at.regret_before) * per_pull)
    reached[point] += 1
    share = 1 / reached[point]
    for measure in range(len(values)):  # Welford's method, which keeps a zero spread zero.
        surprise = values[measure] - curves[point, measure, 0]
        curves[point, measure, 0] += surprise * share
        curves[point, measure, 1] += surprise * surprise * (1 - share)
    at.regret_before, at.reward_before, at.optimal_before = at.regret, at.reward, at.optimal
    at.pulls_before = at.pulls
    at.checkpoint += 1


@compiled_apart
def _finish(
    at: Any, plan: Plan, scene: Scene, ledger: Ledger, order: Ints, by_arm: Floats, finals: Floats
) -> None:
    unfinished = wrong = 1.0 * plan.wants_answer
    if 0 <= at.arm < len(order):
        by_arm[order[at.arm], _PULLS] += at.pulls - at.t * plan.batch  # An incomplete batch.
    elif plan.wants_answer and 0 <= at.arm - ANSWER < len(order):
        answered = order[at.arm - ANSWER]
        by_arm[answered, _ANSWER] += 1
        unfinished, wrong = 0.0, 1.0 * (scene.best[0] - scene.means[answered] > plan.tolerance)
    elif at.arm != RAN_OUT:
        raise IndexError("select returned a number that is not one of the arms")
    pulls = at.pulls + (at.pulls == 0)
    values = (at.regret, at.reward / pulls, at.optimal / pulls, wrong, 1.0 * at.pulls, unfinished)
    for measure in range(len(values)):
        finals[at.runs, measure] = values[measure]
    for arm in range(len(order)):
        listed = order[arm]
        by_arm[listed, _PULLS] += ledger.counts[arm] * plan.batch
        by_arm[listed, _MEAN] += scene.means[listed]
        by_arm[listed, _ESTIMATE] += ledger.means[arm]
        by_arm[listed, _OBSERVED] += ledger.counts[arm] > 0
    at.runs += 1
    at.is_begun = False
