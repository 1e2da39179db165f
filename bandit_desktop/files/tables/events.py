"""A table of events becomes a log to replay, if it can be replayed fairly."""

from dataclasses import dataclass

import numpy as np
import scipy

from ...figures.intervals import counted
from ...kernel.compiling import Floats, Ints
from ...model.bandits.contextual import MOST_FEATURES, MOST_STATES
from ...model.bandits.replay import MOST_LOGGED_ARMS, EventLog, Replay, event_type
from ...model.distributions import Observed
from ...model.policies.explanation import short
from ..errors import FileError
from .layout import Layout
from .numbers import BAD, number
from .ratings import Ratings
from .reading import Reading
from .scanning import Cells
from .table import Table
from .words import PROPENSITY, plain

_PERIODS = 10
_BY_CHANCE = 1e-5  # How often each check may refuse a uniform log.
# How far shares may typically be from even, relatively. Real logs that are uniform by design still
# wobble by about a tenth from hour to hour, as their events are not quite independent.
_HARMLESS, _HARMLESS_IN_PARTS = 0.05, 0.2


@dataclass(frozen=True, eq=False)
class _Feature:
    """A context column over the kept rows, as a category and, if it is one, as a number."""

    name: str
    levels: list[str]  # Empty for a number with too many values to make states.
    codes: Ints
    standardised: Floats | None = None


def log_columns(table: Table, layout: Layout) -> list[list[int]]:
    """The groups of columns that `replay_of` needs to be left in the reading."""
    propensities = [c for c, name in enumerate(table.names) if PROPENSITY.fullmatch(plain(name))]
    return [[column] for column in (*layout.context, *propensities)]


def replay_of(reading: Reading, ratings: Ratings, arms: list[Observed]) -> Replay:
    source, contexts = reading.table.source, len(reading.layout.context)
    if len(arms) > MOST_LOGGED_ARMS:
        raise FileError(source, f"a replay may have {MOST_LOGGED_ARMS:,} arms, not {len(arms):,}")
    features = [_feature(reading, cells) for cells in reading.groups[:contexts]]
    if flaw := _varied_propensity(reading, reading.groups[contexts:]) or _flaw(ratings, features):
        raise FileError(
            source,
            f"cannot be replayed fairly: {flaw}. Replay needs a log, in its own order, whose arms "
            "were picked uniformly at random. This one can still be imported as ratings",
        )
    numeric = [feature for feature in features if feature.standardised is not None]
    categories = [feature for feature in features if feature.standardised is None]
    events = np.zeros(len(ratings.arms), event_type(len(numeric), len(categories)))
    events["arm"], events["reward"] = ratings.arms, ratings.values
    names = [feature.name for feature in numeric]
    for column, feature in enumerate(numeric):
        events["numbers"][:, column] = feature.standardised
    for column, feature in enumerate(categories):
        events["slots"][:, column] = len(names) + feature.codes
        names += [f"{feature.name} = {level}"[:500] for level in feature.levels]
    if len(names) > MOST_FEATURES:
        cause = f"the context makes {len(names)} features, past the limit of {MOST_FEATURES}"
        raise FileError(source, f"{cause}; each value of a category is one")
    states, events["state"] = _states(features)
    log = EventLog(events)
    described = {"source": reading.table.title, "features": names, "states": states}
    return Replay.from_data(described | {"digest": log.digest, "arms": arms})


def _feature(reading: Reading, cells: Cells) -> _Feature:
    name, first = reading.table.names[cells.columns[0]], cells.texts[:200]
    if 2 * sum(number(text) == BAD for text in first) >= sum(1 for text in first if text.strip()):
        levels, codes = reading.names(cells, MOST_FEATURES)
        codes = codes[reading.kept]
        if (codes < 0).any():
            levels, codes = ["(blank)", *levels], codes + 1
        return _Feature(name, levels, codes)
    values = reading.values(cells)[cells.codes[reading.kept, 0]]
    known = values[~np.isnan(values)]
    if blanks := len(values) - len(known):
        reading.notes.append(f"Put the mean of {name} in {counted(blanks, 'blank cell')}.")
    centre, spread = (known.mean(), known.std() or 1.0) if len(known) else (0.0, 1.0)
    standardised = np.nan_to_num((values - centre) / spread)
    distinct, codes = np.unique(values, return_inverse=True)
    if len(distinct) > MOST_STATES:
        return _Feature(name, [], (standardised > 0).astype(np.int64), standardised)
    levels = ["(blank)" if np.isnan(value) else f"{value:g}" for value in distinct]
    return _Feature(name, levels, codes, standardised)


def _states(features: list[_Feature]) -> tuple[list[str], Ints | int]:
    """The combinations of values that occur, if they are few enough."""
    names, states = [""], np.zeros(1, np.int64)
    for feature in features:
        size = len(feature.levels)
        pairs, states = np.unique(states * size + feature.codes, return_inverse=True)
        if not size or len(pairs) > MOST_STATES:
            return [], 0
        names = [f"{names[p // size]}, {feature.name} = {feature.levels[p % size]}" for p in pairs]
    return ([name[2:502] for name in names], states) if features else ([], 0)


def _varied_propensity(reading: Reading, columns: list[Cells]) -> str:
    for cells in columns:
        chances = reading.values(cells)[cells.codes[reading.kept, 0]]
        chances = chances[~np.isnan(chances)]
        if len(chances) and chances.max() > chances.min() * (1 + _HARMLESS):
            name = reading.table.names[cells.columns[0]]
            return f"its {name} varies, from {short(chances.min())} to {short(chances.max())}"
    return ""


def _flaw(ratings: Ratings, features: list[_Feature]) -> str:
    """What shows that the arms were not picked uniformly, if anything does."""
    arms, size = ratings.arms, len(ratings.names)
    if _is_uneven(arms, np.zeros_like(arms), size):
        counts = np.bincount(arms)
        most, least = (ratings.names[arm] for arm in (counts.argmax(), counts.argmin()))
        return (
            f"arm {most} has {counted(counts.max(), 'event')} and arm {least} has {counts.min():,},"
            " which is more uneven than chance allows"
        )
    periods = int(np.clip(len(arms) // (5 * size), 1, _PERIODS))
    if _is_uneven(arms, np.arange(len(arms)) * periods // len(arms), size):
        return (
            "the arms' shares change along the log, as when it is sorted or a policy was learning"
        )
    for feature in features:
        if _is_uneven(arms, feature.codes, size):
            return f"the arms' shares depend on {feature.name}"
    steps = np.diff(ratings.values)
    if (steps >= 0).all() or (steps <= 0).all():
        # So many ways to order the rewards, of which this is one of two.
        tied = np.unique(ratings.values, return_counts=True)[1]
        orders = scipy.special.gammaln(len(arms) + 1) - scipy.special.gammaln(tied + 1).sum()
        if orders > np.log(2 / _BY_CHANCE):
            return "it is sorted by reward"
    return ""


def _is_uneven(arms: Ints, groups: Ints, size: int) -> bool:
    """Pearson's test of equal shares, within each group that is large enough for it."""
    counts = np.bincount(groups * size + arms, minlength=(groups.max() + 1) * size).reshape(
        -1, size
    )
    counts = counts[counts.mean(axis=1) >= 5]
    if not len(counts):
        return False
    expected = counts.mean(axis=1, keepdims=True)
    statistic, freedom = ((counts - expected) ** 2 / expected).sum(), len(counts) * (size - 1)
    chance = scipy.special.chdtrc(freedom, statistic)
    harmless = _HARMLESS if groups.max() == 0 else _HARMLESS_IN_PARTS
    return bool(chance < _BY_CHANCE and statistic - freedom > harmless**2 * counts.sum())
