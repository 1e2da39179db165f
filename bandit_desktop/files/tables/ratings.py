"""Each shape of table, read into the one list of who got which rating how often."""

from dataclasses import dataclass

import numpy as np

from ...figures.intervals import counted, listing
from ...kernel.compiling import Floats, Ints
from ...model.distributions import MOST_ARMS
from ..errors import FileError
from .layout import Layout, Shape
from .reading import Reading
from .scanning import Cells
from .words import TOTAL, plain

_MOST_COUNT = 10**12


@dataclass(frozen=True, eq=False)
class Ratings:
    """The three arrays run side by side. Those of events are in the table's order."""

    names: list[str]
    arms: Ints
    values: Floats
    counts: Ints


def columns_of(layout: Layout) -> list[list[int]]:
    """The groups of columns that `ratings_of` needs to have been read."""
    by_shape: dict[Shape | None, list[list[int | None]]] = {
        Shape.EVENTS: [[layout.arm], [layout.reward], [layout.count]],
        Shape.LEVELS: [[layout.arm], list(layout.levels)],
        Shape.TRIALS: [[layout.arm], [layout.successes, layout.trials]],
        Shape.WIDE: [list(layout.arms)],
    }
    groups = by_shape[layout.shape]
    chosen = ([column for column in group if column is not None] for group in groups)
    return [group for group in chosen if group]


def ratings_of(reading: Reading) -> Ratings:
    readers = {
        Shape.EVENTS: _events,
        Shape.LEVELS: _levels,
        Shape.TRIALS: _trials,
        Shape.WIDE: _wide,
    }
    return _rated_only(reading, readers[reading.layout.shape or Shape.EVENTS](reading))


def _arms(reading: Reading) -> tuple[list[str], Ints]:
    names, arms = reading.names(reading.groups[0], MOST_ARMS)
    reading.skip(arms < 0, "with no arm")
    return names, arms


def _counts(reading: Reading, cells: Cells, found: Floats) -> Floats:
    """The cells' numbers, with NaN for those that cannot be counts."""
    bad = (found < 0) | (found % 1 > 0) | (found > _MOST_COUNT)
    reading.reject(cells, bad, "is not a count")
    return np.where(bad, np.nan, found)


def _events(reading: Reading) -> Ratings:
    names, arms = _arms(reading)
    cells, counts = reading.groups[1], np.ones(len(arms))
    values = reading.values(cells)[cells.codes[:, 0]]
    reading.skip(np.isnan(values), "with no reward")
    if reading.layout.count is not None:
        cells = reading.groups[2]
        counts = _counts(reading, cells, reading.values(cells, are_counts=True)[cells.codes])[:, 0]
        reading.skip(np.isnan(counts), "with no count")
    kept = reading.kept
    return Ratings(names, arms[kept], values[kept], counts[kept].astype(np.int64))


def _tallied_rows(reading: Reading) -> tuple[list[str], Ints, Floats]:
    names, arms = _arms(reading)
    totals = [arm for arm, name in enumerate(names) if "total" in name.casefold()]
    reading.skip(
        np.isin(arms, [a for a in totals if TOTAL.fullmatch(plain(names[a]))]), "of totals"
    )
    cells = reading.groups[1]
    return names, arms, reading.values(cells, are_counts=True)[cells.codes]


def _by_level(
    reading: Reading, names: list[str], arms: Ints, levels: list[float], counts: Floats
) -> Ratings:
    arms, counts = arms[reading.kept], counts[reading.kept]
    values = np.tile(np.array(levels, float), len(arms))
    return Ratings(names, arms.repeat(len(levels)), values, counts.astype(np.int64).ravel())


def _levels(reading: Reading) -> Ratings:
    names, arms, found = _tallied_rows(reading)
    counts = _counts(reading, reading.groups[1], found)
    reading.skip(np.asarray(np.isnan(counts).all(axis=1)), "with no counts")
    if blanks := int(np.isnan(counts[reading.kept]).sum()):
        reading.notes.append(f"Took no ratings from {counted(blanks, 'blank count')}.")
    levels = list(reading.layout.levels.values())
    return _by_level(reading, names, arms, levels, np.nan_to_num(counts))


def _trials(reading: Reading) -> Ratings:
    names, arms, found = _tallied_rows(reading)
    cells, given = reading.groups[1], found[reading.kept, 0]
    if (given % 1 > 0).any() and not (given > 1).any():
        found[:, 0] = np.round(found[:, 0] * found[:, 1])
        column = reading.table.names[cells.columns[0]]
        reading.notes.append(f"Took {column} for a rate, and rounded the successes it implies.")
    successes, trials = _counts(reading, cells, found).T
    too_many = successes > trials
    reading.reject(cells, np.outer(too_many, [True, False]), "is more than the trials")
    reading.skip(np.isnan(successes + trials) | too_many, "without both successes and trials")
    return _by_level(reading, names, arms, [0, 1], np.column_stack([trials - successes, successes]))


def _wide(reading: Reading) -> Ratings:
    cells, names = reading.groups[0], reading.table.names
    values = reading.values(cells)
    _skip_bare_totals(reading, cells, values)
    parts, blanks = [], 0
    for arm in range(len(cells.columns)):
        codes, counts = np.unique(cells.codes[reading.kept, arm], return_counts=True)
        rated = ~np.isnan(values[codes])
        blanks += int(counts[~rated].sum())
        parts.append((np.full(rated.sum(), arm), values[codes[rated]], counts[rated]))
    if blanks:
        reading.notes.append(f"Took {counted(blanks, 'blank cell')} to mean not rated.")
    used = set(cells.columns)
    if unused := [name for c, name in enumerate(reading.table.labels) if name and c not in used]:
        reading.notes.append(f"Not taken for arms: {listing(unused)}.")
    arms, found, counts = map(np.concatenate, zip(*parts, strict=True))
    return Ratings([names[column] for column in cells.columns], arms, found, counts)


def _skip_bare_totals(reading: Reading, cells: Cells, values: Floats) -> None:
    """With no column for labels, only its sums can give a last row of totals away."""
    rows = np.flatnonzero(reading.kept)
    stands_out = False
    for codes in cells.codes.T:
        above, last = np.nan_to_num(values[codes[rows[:-1]]]), values[codes[rows[-1]]]
        if len(above) < 3 or not np.isclose(above.sum(), last):
            return
        stands_out |= not above.min() <= last <= above.max()
    if stands_out:
        reading.skip(np.arange(len(reading.kept)) == rows[-1], "of totals")


def _rated_only(reading: Reading, ratings: Ratings) -> Ratings:
    rated = np.bincount(ratings.arms, ratings.counts, len(ratings.names)) > 0
    names = [name for name, is_rated in zip(ratings.names, rated, strict=True) if is_rated]
    if not 2 <= len(names) <= MOST_ARMS:
        cause = f"has ratings for {counted(len(names), 'arm')}; from 2 to {MOST_ARMS:,} are needed"
        raise FileError(reading.table.source, cause)
    if rated.all():
        return ratings
    unrated = [name for name, is_rated in zip(ratings.names, rated, strict=True) if not is_rated]
    reading.notes.append(f"Left out for want of any rating: {listing(unrated)}.")
    kept = rated[ratings.arms]
    arms = (rated.cumsum() - 1)[ratings.arms[kept]]
    return Ratings(names, arms, ratings.values[kept], ratings.counts[kept])
