"""Reads a table by its layout, into an experiment that is ready to run."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...figures.intervals import counted, listing
from ...model.bandits import Arms, Replay
from ...model.distributions import Observed
from ...model.experiment import Experiment
from ...model.rounding import significant
from ..errors import blamed_on
from .arms import observed_arms
from .events import log_columns, replay_of
from .layout import Layout, Shape
from .opening import open_table
from .proposing import propose
from .ratings import columns_of, ratings_of
from .reading import Reading
from .scanning import Progress
from .table import Table

_EVEN_SPLIT = {"kind": "uniform", "label": "Even split"}
_MANY_ARMS = 300  # Past this, policies that weigh every arm at every pull are no longer quick.
_WORK = 2 * 10**8  # Decisions times arms, over all runs: a second or two.


@dataclass(frozen=True)
class Imported:
    experiment: Experiment
    arms: list[Observed]
    summary: str
    notes: list[str]  # On all that was skipped or assumed.


def import_file(path: Path | str) -> Imported:
    """Read a table as it is proposed. Raises FileError if that leaves a question."""
    table = open_table(Path(path))
    return read(table, propose(table, Layout()))


def read(table: Table, layout: Layout, progress: Progress = lambda share: None) -> Imported:
    """`layout` is one that `propose` has returned."""
    groups = columns_of(layout) + (log_columns(table, layout) if layout.replay else [])
    reading = Reading(table, layout, groups, progress)
    ratings = ratings_of(reading)
    del reading.groups[:2], groups  # Their texts are most of the memory.
    total = int(ratings.counts.sum())
    with blamed_on(table.source, "imported"):
        arms = observed_arms(ratings)
        progress(0.97)
        if total == len(arms):
            reading.notes.append("Each arm has just one rating. Is the shape right?")
        summary = (
            f"{counted(total, 'event' if layout.replay else 'rating')} of {len(arms):,} arms, "
            f"{_columns_text(table, layout)}."
        )
        if layout.replay:
            settings = _replaying(replay_of(reading, ratings, arms))
        else:
            settings = _simulating(arms, total)
        notes = " ".join([f"Imported from {table.title}: {summary}", *reading.notes])
        experiment = Experiment.from_data(
            settings | {"title": table.title[:500], "notes": notes[:5000]}
        )
    return Imported(experiment, arms, summary, reading.notes)


def _columns_text(table: Table, layout: Layout) -> str:
    def name(column: int | None) -> str:
        return table.names[column or 0]

    if layout.shape is Shape.WIDE:
        return "a column each"
    if layout.shape is Shape.LEVELS:
        levels = sorted(layout.levels.items(), key=lambda level: level[1])
        what = f"counts of {listing([f'{name(c)} = {value:g}' for c, value in levels], most=11)}"
    elif layout.shape is Shape.TRIALS:
        what = f"{name(layout.successes)} out of {name(layout.trials)}"
    else:
        times = "" if layout.count is None else f", each {name(layout.count)} times"
        what = f"rewards from {name(layout.reward)}{times}"
    return f"named by {name(layout.arm)}, with {what}"


def _round(number: float) -> int:
    """Down to two digits."""
    unit = int(10 ** max(0, int(math.log10(max(number, 1))) - 1))
    return max(1, int(number) // unit * unit)


def _runs(decisions: int, arms: int) -> int:
    affordable = _WORK / (decisions * (arms + 5))
    return min(max(int(significant(affordable, 1)), 10), 1000)


def _simulating(arms: list[Observed], total: int) -> dict[str, Any]:
    """What would each policy lose over about as many ratings as were collected?"""
    size = len(arms)
    if size > _MANY_ARMS:
        horizon, runs = _round(20 * size), 10
        policies = [{"kind": "explore-then-commit", "pulls_per_arm": 10}]
    else:
        horizon = _round(min(max(total, 1000, 20 * size), 100_000, _WORK / 40 / size))
        policies = [{"kind": kind} for kind in ("thompson", "ucb1", "epsilon-greedy")]
        runs = _runs(horizon, size)
    return {
        "runs": runs,
        "goal": {"kind": "regret", "horizon": horizon},
        "bandit": Arms(arms=tuple(arms)),
        "policies": [*policies, _EVEN_SPLIT],
    }


def _replaying(bandit: Replay) -> dict[str, Any]:
    """The horizon is one that nearly every run reaches, as runs of one length are unbiased."""
    expected = bandit.events / bandit.size
    horizon = max(expected - 3 * math.sqrt(expected * (1 - 1 / bandit.size)), expected / 2, 1)
    policies: list[dict[str, Any]] = [{"kind": "thompson"}, {"kind": "epsilon-greedy"}]
    if 1 < len(bandit.states) <= expected / (10 * bandit.size):
        policies[1] = {"kind": "per-state", "policy": {"kind": "thompson"}}
    elif bandit.features and bandit.size * bandit.context_size**2 <= 200_000:
        policies[1] = {"kind": "linucb"}
    return {
        "runs": min(100, _runs(bandit.events * (1 + bandit.context_size), bandit.size)),
        "goal": {"kind": "regret", "horizon": int(horizon)},
        "bandit": bandit,
        "policies": [*policies, _EVEN_SPLIT],
    }
