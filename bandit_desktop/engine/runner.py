"""Runs an experiment on all cores, in the background, and can be paused, stopped and continued."""

import math
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from itertools import zip_longest

from ..model.experiment import Experiment
from .children import Interrupted
from .failures import SimulationError
from .lane import Blueprint
from .results import Results, points_of
from .schedule import Job, Progress, Schedule
from .workers import Worker

_SLICE_SECONDS = 0.02
MOST_THREADS = 256


class Phase(StrEnum):
    STARTING = "starting"
    COMPILING = "compiling"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    STOPPED = "stopped"
    FAILED = "failed"


class Runner:
    """Starts at once. Every method returns quickly, `wait` aside, and is safe on any thread.

    `earlier` results are continued. With `ladder`, a fixed budget is also run at smaller budgets.
    One that is `live` serves a window: it lets that have the cores first, and has news each frame.
    """

    def __init__(
        self,
        experiment: Experiment,
        threads: int | None = None,
        *,
        earlier: Results | None = None,
        ladder: bool = False,
        live: bool = False,
    ) -> None:
        if threads is not None and not 1 <= threads <= MOST_THREADS:
            raise ValueError(f"threads must be from 1 to {MOST_THREADS}, not {threads}")
        if earlier and not earlier.continue_into(experiment):
            raise ValueError("only the same experiment, with as many runs or more, can continue")
        self.experiment = experiment
        self.error: Exception | None = None  # Why it failed.
        self._has_ladder = ladder or bool(earlier and earlier.has_ladder)
        self._earlier = earlier
        self._progresses: list[Progress] = []
        self._workers = [Worker() for _ in range(threads or _cores())]
        self._changed = threading.Condition()
        self._phase = Phase.STARTING
        self._is_paused = self._is_stopping = False
        self._thread = threading.Thread(
            target=self._run, args=(live,), name="bandit-runner", daemon=True
        )
        self._thread.start()

    @property
    def is_active(self) -> bool:
        return self._phase in (Phase.STARTING, Phase.COMPILING, Phase.RUNNING)

    @property
    def phase(self) -> Phase:
        return Phase.PAUSED if self._is_paused and self.is_active else self._phase

    @property
    def share_done(self) -> float:
        with self._changed:
            done = sum(progress.runs_done for progress in self._progresses)
            return done / (max(len(self._progresses), 1) * self.experiment.runs)

    def results(self) -> Results:
        """An unchanging picture of this moment."""
        with self._changed:
            if not self._progresses:
                return self._earlier or Results(self.experiment, (None,), (None,))
            summaries = tuple(progress.summary for progress in self._progresses)
            settled = tuple(progress.settled for progress in self._progresses)
        return Results(self.experiment, summaries, settled, self._has_ladder)

    def pause(self) -> None:
        self._is_paused = True

    def resume(self) -> None:
        with self._changed:
            self._is_paused = False
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._is_stopping = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.close()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended within this time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self, live: bool) -> None:
        with self._failures_kept():
            if live and sys.platform == "linux":  # Other systems favour a window by themselves.
                os.nice(5)  # Of this thread, and of all that it starts.
            self._prepare()
            cores = len(self._workers)
            schedule = Schedule(
                self._progresses, 8 * cores, _SLICE_SECONDS * cores if live else math.inf
            )
            self._phase = Phase.RUNNING
            self._on_every_worker(lambda worker: self._simulate(worker, schedule))
        self.stop()
        ending = Phase.STOPPED if self.results().is_partial else Phase.FINISHED
        self._phase = Phase.FAILED if self.error else ending

    def _prepare(self) -> None:
        points = points_of(self.experiment, self._has_ladder)
        done = (self._earlier.summaries, self._earlier.settled) if self._earlier else ((), ())
        self._progresses = [Progress(*parts) for parts in zip_longest(points, *done)]
        distinct = {blueprint.kernel: blueprint for blueprint in self._blueprints()}
        missing = [plan for plan in distinct.values() if plan.is_own or not plan.kernel.find()]
        if missing:
            self._phase = Phase.COMPILING
            queue = iter(missing)
            self._on_every_worker(lambda worker: self._compile(worker, queue))
        for kernel, blueprint in distinct.items():
            if not (blueprint.is_own or self._is_stopping):
                kernel.load()

    def _blueprints(self) -> Iterator[Blueprint]:
        for progress in self._progresses:
            for policy in range(len(progress.point.policies)):
                if self._is_stopping:
                    raise Interrupted
                yield progress.blueprint(policy)

    def _compile(self, worker: Worker, queue: Iterator[Blueprint]) -> None:
        for blueprint in queue:
            with _blamed_on(blueprint):
                worker.compile(blueprint)
        worker.dismiss_compiler()

    def _simulate(self, worker: Worker, schedule: Schedule) -> None:
        while job := self._next_job(schedule):
            paces = job.owner.progress.paces
            pulls, lane = paces.get(job.policy) or job.lane.blueprint.safe_pace, job.lane
            started = time.perf_counter()
            with _blamed_on(lane.blueprint):
                worker.advance(lane, pulls)
            seconds = time.perf_counter() - started
            if not lane.is_halted:
                haste = _SLICE_SECONDS / max(seconds, 1e-6)
                paces[job.policy] = max(1, int(pulls * min(haste, 1 if lane.is_opening else 2)))
            with self._changed:
                schedule.give_back(job, seconds)
                self._changed.notify_all()

    def _next_job(self, schedule: Schedule) -> Job | None:
        with self._changed:
            while not self._is_stopping:
                job = None if self._is_paused else schedule.take()
                if job or schedule.is_finished:
                    self._changed.notify_all()
                    return job
                self._changed.wait()
        return None

    def _on_every_worker(self, work: Callable[[Worker], None]) -> None:
        guarded = self._failures_kept()(work)
        threads = [
            threading.Thread(target=guarded, args=(worker,), name="bandit-worker", daemon=True)
            for worker in self._workers
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()

    @contextmanager
    def _failures_kept(self) -> Iterator[None]:
        try:
            yield
        except Interrupted:
            pass
        except Exception as error:
            self.error = self.error or error
            self.stop()


@contextmanager
def _blamed_on(blueprint: Blueprint) -> Iterator[None]:
    try:
        yield
    except (SimulationError, FloatingPointError) as error:
        label = blueprint.experiment.labels[blueprint.policy]
        raise SimulationError(f"{label} failed: {error}") from None


def _cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_THREADS)


def run(
    experiment: Experiment, threads: int | None = None, *, earlier: Results | None = None
) -> Results:
    """Run an experiment to its end, or continue `earlier` results of it."""
    runner = Runner(experiment, threads, earlier=earlier)
    try:
        while not runner.wait(0.1):  # In steps, or Windows would hold back Ctrl-C.
            pass
    finally:
        runner.stop()
        runner.wait()
    if runner.error:
        raise runner.error
    return runner.results()
