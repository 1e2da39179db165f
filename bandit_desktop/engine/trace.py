"""One run of one policy, to be stepped through. It is the very run that a summary counted."""

import dataclasses
import time
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..kernel.choosing import ANSWER
from ..kernel.compiling import Flags, Floats, Ints
from ..kernel.history import Seen
from ..model.experiment import Experiment
from ..model.policies import Explanation
from ..model.policies.base import explanation_of
from ..model.policies.explanation import short
from .lane import Blueprint, Lane

RECENT_PULLS = 60
_MOST_MARKS = 512
_MOST_HISTORY_VALUES = 500_000  # Marks × arms.
_MOST_SNAPSHOT_BYTES = 64 * 2**20


@dataclass(frozen=True, eq=False)
class History:
    """The run so far, at evenly spaced marks. Arrays are by mark, then by arm as listed."""

    done: Ints  # The pulls behind each mark; the last is as far as the run has been followed.
    is_complete: bool
    regret: Floats
    pulls: Floats  # Cumulative.
    means: Floats  # The true ones.
    estimates: Floats
    probabilities: Floats | None
    active: Flags | None


@dataclass(frozen=True, eq=False)
class Moment:
    """The run after `done` pulls, with the next arm chosen. Arrays are by arm as listed."""

    done: int
    arm: int | None  # The next to be pulled; None at the end of the run.
    answer: int | None  # What the policy named, if it has stopped.
    sentence: str
    explanation: Explanation  # Its `estimates` are always filled in.
    reward: float | None  # What the next pull pays,
    observation: float | None  # and what the policy then sees, unless a batch is still filling.
    regret: float
    pulls: Floats
    means: Floats
    context: Floats
    state: int
    recent_arms: Ints  # The last pulls, ending with pull number `done`.
    recent_rewards: Floats
    true_map: Floats | None  # By the bandit's probe context and arm: the true means,
    learned_map: Floats | None  # and the policy's estimates or preferences.


class Trace:
    """Keeps a bounded set of snapshots, and replays from the nearest to reach any pull."""

    def __init__(self, experiment: Experiment, policy: int, run: int) -> None:
        self._bandit = experiment.bandit
        self._blueprint = blueprint = Blueprint(experiment, policy, has_curves=False)
        self._scout, self._lane = (Lane(blueprint, range(run, run + 1)) for _ in range(2))
        self._scout.advance(0)
        self._lane.memory[:] = self._scout.memory
        self._places = np.argsort(self._scout.state.order)
        listed = self._bandit.names
        self._names = [listed[arm] for arm in self._scout.state.order]
        self._most_marks = min(_MOST_MARKS, _MOST_HISTORY_VALUES // self._bandit.size)
        self._most_snapshots = min(
            _MOST_MARKS, max(4, _MOST_SNAPSHOT_BYTES // blueprint.image.nbytes)
        )
        self._stride = self._snapshot_stride = 1
        self._marks = {0: self._mark()}
        self._snapshots = {0: self._scout.memory.copy()}
        self._recent: dict[int, tuple[int, float]] = {}

    def explore(self, seconds: float) -> History:
        """Follow the run further for about this long, and return all that is known of it."""
        deadline, scout = time.perf_counter() + seconds, self._scout
        while not scout.is_done and time.perf_counter() < deadline:
            self._scout_further()
        marks = self._marks | {scout.pulls: self._mark()}
        columns = {name: [mark[name] for mark in marks.values()] for name in marks[0]}
        stacked = {name: _stack(column) for name, column in columns.items()}
        return History(np.array(list(marks)), scout.is_done, **stacked)

    def _scout_further(self) -> None:
        scout = self._scout
        scout.advance(min(self._stride - scout.pulls % self._stride, 8 * self._blueprint.safe_pace))
        if scout.pulls % self._stride == 0 and not scout.is_done:
            self._remember()

    def _remember(self) -> None:
        """Whichever store fills up keeps every other entry, and doubles its stride."""
        done = self._scout.pulls
        self._marks[done] = self._mark()
        if len(self._marks) > self._most_marks:
            self._stride *= 2
            self._marks = {at: mark for at, mark in self._marks.items() if at % self._stride == 0}
        if done % self._snapshot_stride == 0:
            self._snapshots[done] = self._scout.memory.copy()
        if len(self._snapshots) > self._most_snapshots:
            stride = self._snapshot_stride = 2 * self._snapshot_stride
            self._snapshots = {at: kept for at, kept in self._snapshots.items() if at % stride == 0}

    def _mark(self) -> dict[str, Any]:
        lane = self._scout
        explanation = self._explain(lane)
        return {
            "regret": lane.cursor["regret"],
            "pulls": lane.pulls_by_arm,
            "means": lane.state.scene.means.copy(),
            "estimates": explanation.estimates,
            "probabilities": explanation.probabilities,
            "active": explanation.active,
        }

    def _explain(self, lane: Lane) -> Explanation:
        state, choice = lane.state, max(int(lane.cursor["arm"]), 0) % ANSWER
        counts, means, scene = state.ledger.counts, state.ledger.means, state.scene
        seen = Seen(int(lane.cursor["t"]), counts, means, scene.context, int(scene.state[0]))
        return explanation_of(state.rule, seen, choice, self._names).reordered(self._places)

    def moment(self, done: int) -> Moment:
        """The run after this many pulls, or at its end if that comes first."""
        while self._scout.pulls < done and not self._scout.is_done:
            self._scout_further()
        lane = self._lane
        self._go_to(done)
        done, state, choice = lane.pulls, lane.state, int(lane.cursor["arm"])
        explanation, recent = self._explain(lane), range(max(0, done - RECENT_PULLS), done)
        true_map, learned_map = self._maps(explanation)
        moment = Moment(
            done,
            arm=None if lane.is_done else int(state.order[choice]),
            answer=int(state.order[choice - ANSWER]) if choice >= ANSWER else None,
            sentence=self._sentence(explanation),
            explanation=explanation,
            reward=None,
            observation=None,
            regret=float(lane.cursor["regret"]),
            pulls=lane.pulls_by_arm,
            means=state.scene.means.copy(),
            context=state.scene.context.copy(),
            state=int(state.scene.state[0]),
            recent_arms=np.array([self._recent[pull][0] for pull in recent], np.int64),
            recent_rewards=np.array([self._recent[pull][1] for pull in recent]),
            true_map=true_map,
            learned_map=learned_map,
        )
        if lane.is_done:
            return moment
        observations = int(lane.cursor["t"])
        reward = self._step()
        seen = float(state.feedback.last[-1]) if lane.cursor["t"] > observations else None
        return dataclasses.replace(moment, reward=reward, observation=seen)

    def _go_to(self, done: int) -> None:
        """Jump to just before the recent pulls, and take those one at a time."""
        lane, done = self._lane, max(0, min(done, self._scout.pulls))
        first = max(0, done - RECENT_PULLS)
        self._recent = {pull: kept for pull, kept in self._recent.items() if first <= pull < done}
        first = next((pull for pull in range(first, done) if pull not in self._recent), done)
        nearest = max(at for at in self._snapshots if at <= first)
        if not nearest <= lane.pulls <= first:
            lane.memory[:] = self._snapshots[nearest]
        lane.advance(first - lane.pulls)
        while lane.pulls < done:
            self._step()

    def _step(self) -> float:
        lane = self._lane
        pull, arm = lane.pulls, int(lane.state.order[lane.cursor["arm"]])
        lane.advance(1)
        self._recent[pull] = arm, float(lane.state.feedback.last[0])
        return self._recent[pull][1]

    def _sentence(self, explanation: Explanation) -> str:
        lane, batch = self._lane, self._blueprint.experiment.task.signal.pulls_per_observation
        choice, done = int(lane.cursor["arm"]), lane.pulls
        if choice >= ANSWER:
            return explanation.why_stop or f"The policy answers {self._names[choice - ANSWER]}."
        if lane.is_done and self._blueprint.plan.wants_answer:
            return f"The run reached its cap of {done:,} pulls with no answer, so it is unfinished."
        if lane.is_done and self._bandit.knows_means:
            regret = short(lane.cursor["regret"])
            return f"The run ends at pull {done:,}, with a regret of {regret}."
        if lane.is_done:
            return f"The run is over, with {done:,} events kept."
        return explanation.why + (
            f" Pull {done % batch + 1:,} of its batch of {batch:,}." if batch > 1 else ""
        )

    def _maps(self, explanation: Explanation) -> tuple[Floats | None, Floats | None]:
        contexts, state = self._bandit.probe_contexts(), self._lane.state
        if contexts is None or not hasattr(state.process, "means_at"):
            return None, None
        if hasattr(state.rule, "preferences_at"):
            learned = state.rule.preferences_at(contexts)[:, self._places]
        else:
            learned = np.tile(explanation.estimates, (len(contexts), 1))  # type: ignore[arg-type]
        return state.process.means_at(contexts), learned


def _stack(column: list[Any]) -> Any:
    """Marks as one array. A mark without this array, as in an opening round, gets a neutral one."""
    known = next((entry for entry in column if entry is not None), None)
    if known is None:
        return None
    blank = np.full_like(known, True if np.asarray(known).dtype == bool else np.nan)
    return np.array([blank if entry is None else entry for entry in column])
