"""An experiment together with what running it has shown so far."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..model.experiment import Experiment, Point
from ..model.studies import Sweep
from ..version import VERSION
from .loop import STREAMS_VERSION
from .summary import Curve, Estimate, Summary


def points_of(experiment: Experiment, has_ladder: bool) -> Sequence[Point]:
    return [*experiment.points, *(experiment.budget_ladder() if has_ladder else ())]


@dataclass(frozen=True, eq=False)
class Results:
    experiment: Experiment
    summaries: tuple[Summary | None, ...]  # One for each point; None before its first run.
    settled: tuple[Summary | None, ...]  # The same over whole blocks only, to continue from.
    has_ladder: bool = False  # A fixed budget's points include smaller budgets.
    streams: int = STREAMS_VERSION
    version: str = VERSION

    @cached_property
    def points(self) -> Sequence[Point]:
        """The experiment as it is written, then its study's variations, then any ladder."""
        return points_of(self.experiment, self.has_ladder)

    @property
    def labels(self) -> tuple[str, ...]:
        return self.experiment.labels

    @property
    def summary(self) -> Summary:
        """Of the experiment as it is written."""
        if self.summaries[0] is None:
            raise LookupError("there are no results yet: no run has finished")
        return self.summaries[0]

    @property
    def has_numbers(self) -> bool:
        return self.summaries[0] is not None

    @property
    def is_partial(self) -> bool:
        return any(
            summary is None or summary.cut_at is not None or summary.runs < self.experiment.runs
            for summary in self.summaries
        )

    @property
    def is_replayable(self) -> bool:
        """Whether this version would draw the same random numbers, as Watch and Continue need."""
        return self.streams == STREAMS_VERSION

    def final(self, measure: str) -> Estimate:
        return self.summary.final(measure)

    def curve(self, measure: str) -> Curve:
        return self.summary.curve(measure)

    def continue_into(self, experiment: Experiment) -> bool:
        """Whether running this experiment could start from here: it differs only in more runs."""
        enough = all(part is None or part.runs <= experiment.runs for part in self.settled)
        return self.is_replayable and enough and experiment.draws_like(self.experiment)

    def carried_into(self, experiment: Experiment) -> "Results | None":
        """What an edited sweep need not run again, as results to continue from.

        Adopting a setting, adding values to try or editing a rival leaves most points as they were.
        """
        if not (self.is_replayable and isinstance(experiment.study, Sweep)):
            return None
        done = {
            _setting_of(point): (point.experiment, summary, settled)
            for point, summary, settled in zip(
                self.experiment.points, self.summaries, self.settled, strict=False
            )
            if summary and summary.runs <= experiment.runs
        }
        kept: list[tuple[Summary | None, Summary | None]] = []
        for point in experiment.points:
            old = done.get(_setting_of(point))
            kept.append(old[1:] if old and old[0].draws_like(point.experiment) else (None, None))
        summaries, settled = zip(*kept, strict=True)
        return Results(experiment, summaries, settled) if any(summaries) else None


def _setting_of(point: Point) -> frozenset[object]:
    return frozenset(point.variation.changes.items() if point.variation else ())
