"""Hands out slices of work, and merges finished blocks in their fixed order. Not thread-safe."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from ..model.experiment import Point
from .blocks import Block, blocks
from .lane import Blueprint, Lane
from .summary import Summary
from .tally import Tally, summarise, summarise_midway

_MOST_KEPT_BYTES = 32_000  # A sweep has too many points to keep large blueprints for.
_MOST_PREVIEWS = 16  # Of one block.


class Progress:
    """How far one point has come."""

    def __init__(self, point: Point, summary: Summary | None, settled: Summary | None) -> None:
        """An earlier summary stands if it is complete. Otherwise its last part is run again."""
        self.point, self.settled = point, settled
        is_complete = summary and not summary.cut_at and summary.runs == point.experiment.runs
        self.summary = summary if is_complete else settled
        self.runs = self.summary.runs if self.summary else 0  # In the blocks that have merged.
        self.seconds_per_run = 0.0  # Of all policies together, in the latest block.
        self.unmerged: deque[OpenBlock] = deque()
        self.paces: dict[int, int] = {}  # Pulls that fill a slice, by policy.
        self.spare_lanes: dict[int, Lane] = {}
        self._blueprints: dict[int, Blueprint] = {}

    def blueprint(self, policy: int) -> Blueprint:
        point = self.point
        made = self._blueprints.get(policy) or Blueprint(
            point.experiment, policy, point.is_detailed
        )
        if point.is_detailed or made.image.nbytes <= _MOST_KEPT_BYTES:
            self._blueprints[policy] = made
        return made

    @property
    def runs_done(self) -> float:
        """With the parts of runs that are under way."""
        started = (sum(block.shares.values()) * len(block.block.runs) for block in self.unmerged)
        return self.runs + sum(started) / len(self.point.policies)

    def lane_for(self, policy: int, runs: range) -> Lane:
        if lane := self.spare_lanes.pop(policy, None):
            lane.restart(runs)
        return lane or Lane(self.blueprint(policy), runs)

    def show(self, addition: Summary) -> None:
        """Let the runs that follow the settled ones count, until something takes their place."""
        self.summary = self.settled.merged(addition) if self.settled else addition

    def merge_finished(self) -> int:
        merged = 0
        while self.unmerged and (addition := self.unmerged[0].summary):
            block = self.unmerged.popleft().block
            self.show(addition)
            self.runs = block.runs.stop
            if block.is_whole:
                self.settled = self.summary
            merged += 1
        return merged


@dataclass(eq=False)
class OpenBlock:
    progress: Progress
    block: Block
    stride: int  # Runs between the previews that keep a live curve moving.
    tallies: dict[int, dict[int, Tally]] = field(default_factory=dict)  # By runs, then policy.
    shares: dict[int, float] = field(default_factory=dict)  # Of each policy's work that is done.
    seconds: float = 0.0
    summary: Summary | None = None

    def collect(self, runs: int, policy: int, tally: Tally) -> list[Tally] | None:
        """The tallies of all the policies after this many runs, once they are in."""
        tallies = self.tallies.setdefault(runs, {})
        tallies[policy] = tally
        if len(tallies) < len(self.progress.point.policies):
            return None
        return [tallies[policy] for policy in sorted(tallies)]


@dataclass(eq=False)
class Job:
    """One policy's part of a block."""

    owner: OpenBlock
    policy: int

    @cached_property
    def lane(self) -> Lane:
        lane = self.owner.progress.lane_for(self.policy, self.owner.block.runs)
        lane.halt_after(self.owner.stride)
        return lane


class Schedule:
    def __init__(self, progresses: Sequence[Progress], most_open: int, preview: float) -> None:
        """`preview` is the seconds of work after which a slow block shows what it has so far."""
        self._preview = preview
        self._waiting = self._in_turn(progresses)
        self._ready: deque[Job] = deque()
        self._open = 0
        self._most_open = most_open  # Bounds the memory that waits behind one slow block.
        self._is_drained = False

    def _in_turn(self, progresses: Sequence[Progress]) -> Iterator[OpenBlock]:
        """Each point's next block in turn, so that a whole study fills in together."""
        series = [blocks(progress.point.experiment, progress.runs) for progress in progresses]
        for layer in zip_longest(*series):
            for progress, block in zip(progresses, layer, strict=True):
                if block:
                    yield OpenBlock(progress, block, self._stride(progress, len(block.runs)))

    def _stride(self, progress: Progress, runs: int) -> int:
        is_shown = progress.point.is_detailed and not progress.point.variation
        parts = int(runs * progress.seconds_per_run / self._preview) if is_shown else 1
        return math.ceil(runs / min(max(parts, 1), _MOST_PREVIEWS))

    @property
    def is_finished(self) -> bool:
        return self._is_drained and self._open == 0

    def take(self) -> Job | None:
        if not self._ready and self._open < self._most_open:
            opened = next(self._waiting, None)
            self._is_drained = opened is None
            if opened:
                self._open += 1
                opened.progress.unmerged.append(opened)
                policies = range(len(opened.progress.point.policies))
                self._ready.extend(Job(opened, policy) for policy in policies)
        return self._ready.popleft() if self._ready else None

    def give_back(self, job: Job, seconds: float) -> None:
        """Take in what a slice has done."""
        owner, lane, progress = job.owner, job.lane, job.owner.progress
        owner.shares[job.policy] = lane.share_done
        owner.seconds += seconds
        if lane.is_halted:
            self._take_tally(job)
        if lane.runs.start == 0 and lane.blueprint.has_curves and not owner.summary:
            tally = Tally.of(lane) if lane.is_done else Tally.midway(lane)
            if tallies := owner.collect(0, job.policy, tally):
                progress.summary = summarise_midway(progress.point, tallies)
        if not lane.is_done:
            self._ready.append(job)
        elif progress.point.is_detailed:  # A sweep has too many points to keep lanes for.
            progress.spare_lanes[job.policy] = lane

    def _take_tally(self, job: Job) -> None:
        owner, lane, progress = job.owner, job.lane, job.owner.progress
        tallies = owner.collect(lane.finished, job.policy, Tally.of(lane))
        if tallies and lane.is_done:
            owner.summary = summarise(progress.point, tallies)
            owner.tallies.clear()
            progress.seconds_per_run = owner.seconds / lane.finished
            self._open -= progress.merge_finished()
        elif tallies:
            del owner.tallies[lane.finished]
            if owner is progress.unmerged[0]:
                progress.show(summarise(progress.point, tallies))
        lane.halt_after(lane.finished + owner.stride)
