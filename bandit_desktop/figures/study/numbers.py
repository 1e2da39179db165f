"""A sweep as plain numbers, for scripts."""

from typing import NamedTuple

from ...engine.results import Results
from ...model.experiment import Experiment
from ...model.problems import path_text
from ...model.studies import Sweep
from .scores import Scores
from .winners import confirm, winners


class Score(NamedTuple):
    mean: float
    se: float


class Best(NamedTuple):
    """A policy's best setting."""

    label: str
    settings: dict[str, float]  # By their paths, as a file spells them.
    measure: str
    in_sweep: Score
    fresh: Score | None  # None if the sweep is unfinished, or the policy is not loaded.
    experiment: Experiment  # With these settings adopted, and no study.


def best_settings(results: Results, threads: int | None = None) -> list[Best]:
    """One for each policy that a sweep varies, each scored on fresh runs."""
    if not isinstance(results.experiment.study, Sweep):
        raise ValueError("these are not the results of a sweep")
    scores, fresh, found = Scores.of(results), confirm(results, threads), []
    for winner in winners(scores):
        at, changes, again = (winner.point, winner.policy), winner.changes(results), None
        if winner in fresh:
            again = Score(*(part.item() for part in fresh[winner].final(scores.measure)))
        found.append(
            Best(
                results.labels[winner.policy],
                {path_text(path): value for path, value in changes.items()},
                scores.measure,
                Score(scores.mean[at].item(), scores.se[at].item()),
                again,
                results.points[0].experiment.replace_at(changes),
            )
        )
    return found
