"""Hands out slices of work, and merges finished blocks in their fixed order. Not thread-safe."""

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


class Progress:
    """How far one point has come."""

    def __init__(self, point: Point, summary: Summary | None, settled: Summary | None) -> None:
        """An earlier summary stands if it is complete. Otherwise its last part is run again."""
        self.point, self.settled = point, settled
        is_complete = summary and not summary.cut_at and summary.runs == point.experiment.runs
        self.summary = summary if is_complete else settled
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
    def runs(self) -> int:
        return self.summary.runs if self.summary and self.summary.cut_at is None else 0

    @property
    def runs_done(self) -> float:
        """With the parts of runs that are under way."""
        started = (sum(block.shares.values()) * len(block.block.runs) for block in self.unmerged)
        return self.runs + sum(started) / len(self.point.policies)

    def lane_for(self, policy: int, runs: range) -> Lane:
        if lane := self.spare_lanes.pop(policy, None):
            lane.restart(runs)
        return lane or Lane(self.blueprint(policy), runs)

    def merge_finished(self) -> int:
        merged = 0
        while self.unmerged and (addition := self.unmerged[0].summary):
            self.summary = self.settled.merged(addition) if self.settled else addition
            if self.unmerged.popleft().block.is_whole:
                self.settled = self.summary
            merged += 1
        return merged


@dataclass(eq=False)
class OpenBlock:
    progress: Progress
    block: Block
    tallies: dict[int, Tally] = field(default_factory=dict)
    shares: dict[int, float] = field(default_factory=dict)  # Of each policy's work that is done.
    unfinished: int = 0
    summary: Summary | None = None

    def in_order(self) -> list[Tally]:
        return [self.tallies[policy] for policy in sorted(self.tallies)]


@dataclass(eq=False)
class Job:
    """One policy's part of a block."""

    owner: OpenBlock
    policy: int

    @cached_property
    def lane(self) -> Lane:
        return self.owner.progress.lane_for(self.policy, self.owner.block.runs)


class Schedule:
    def __init__(self, progresses: Sequence[Progress], most_open: int) -> None:
        self._waiting = self._in_turn(progresses)
        self._ready: deque[Job] = deque()
        self._open = 0
        self._most_open = most_open  # Bounds the memory that waits behind one slow block.
        self._is_drained = False

    @staticmethod
    def _in_turn(progresses: Sequence[Progress]) -> Iterator[OpenBlock]:
        """Each point's next block in turn, so that a whole study fills in together."""
        series = [blocks(progress.point.experiment, progress.runs) for progress in progresses]
        for layer in zip_longest(*series):
            for progress, block in zip(progresses, layer, strict=True):
                if block:
                    yield OpenBlock(progress, block, unfinished=len(progress.point.policies))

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
                self._ready.extend(Job(opened, policy) for policy in range(opened.unfinished))
        return self._ready.popleft() if self._ready else None

    def give_back(self, job: Job) -> None:
        """Take in what a slice has done."""
        owner, lane, progress = job.owner, job.lane, job.owner.progress
        owner.shares[job.policy] = lane.share_done
        if is_done := lane.is_done:
            owner.tallies[job.policy] = Tally.of(lane)
            owner.unfinished -= 1
            if progress.point.is_detailed:  # A sweep has too many points to keep lanes for.
                progress.spare_lanes[job.policy] = lane
        else:
            self._ready.append(job)
        if owner.unfinished == 0:
            owner.summary = summarise(progress.point, owner.in_order())
            owner.tallies.clear()
            self._open -= progress.merge_finished()
        elif lane.runs.start == 0 and lane.blueprint.has_curves and not is_done:
            owner.tallies[job.policy] = Tally.midway(lane)
            if len(owner.tallies) == len(progress.point.policies):
                progress.summary = summarise_midway(progress.point, owner.in_order())
