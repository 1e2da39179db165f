"""A small picture of the arms' rewards, with the thresholds that turn them into ratings."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..kernel.compiling import Floats
from ..model.bandits import Bandit
from ..model.bandits.stationary import copies
from ..model.bandits.tables import TabledBandit
from ..model.feedback import Levels, Stage
from ..model.laws import Law, with_noise
from ..model.policies.explanation import short
from .description import Axis, Band, Bars, Figure, Line, Mark, Panel, Points, Rule
from .palette import Colour

MOST_ROWS = 10
_RISE = 0.8  # The height of the tallest shape, in rows,
_FLOOR = 0.4  # and how far below its name a row's baseline lies.
_MOST_BARS = 50
_TAIL = 0.005  # The share of an unbounded arm that may lie beyond each edge.


@dataclass(frozen=True)
class Cuts:
    """The first stage that makes ratings. Only its thresholds are in the units of the rewards."""

    stage: int
    levels: Levels
    is_computed: bool

    def moved(self, handle: str, value: float, span: float) -> Levels | None:
        """The stage with one threshold dragged along an axis of this span.

        None if it was dropped on another threshold.
        """
        thresholds = list(self.levels.thresholds)
        if self.is_computed:
            thresholds = [rounded(threshold, span / 100) for threshold in thresholds]
        thresholds[int(handle)] = rounded(value, span)
        if len(set(thresholds)) < len(thresholds):
            return None
        return self.levels.replace(thresholds=sorted(thresholds))


def rounded(value: float, span: float) -> float:
    """As finely as a pointer can pick a value from this span."""
    return round(value, 2 - math.floor(math.log10(span / 2))) + 0.0


@dataclass(frozen=True)
class ArmsPicture:
    figure: Figure
    rows: int
    span: float  # Of the axis of rewards.
    cuts: Cuts | None

    def while_dragging(self, handle: str, value: float) -> Figure:
        (panel,) = self.figure.panels
        marks = [
            replace(mark, value=value, text=short(rounded(value, self.span)))
            if isinstance(mark, Rule) and mark.handle == handle
            else mark
            for mark in panel.marks
        ]
        return replace(self.figure, panels=[replace(panel, marks=marks)])


def arms_picture(bandit: Bandit, feedback: tuple[Stage, ...] = (), table: int = 0) -> ArmsPicture:
    """The distribution of each arm in a row of its own, or the means along their parameter.

    Of a bandit with several states or phases, one table is shown.
    """
    stages = bandit.signal(feedback).stages
    cuts = _first_cuts(feedback, stages)
    batches, thresholds = (stages[: cuts.stage], cuts.levels.thresholds) if cuts else ((), ())
    names, laws, are_typical = _arms(bandit, table)
    means, positions = np.array([law.expectation for law in laws]), bandit.positions
    chosen = _sample(means, MOST_ROWS) if positions is None else _evenly(len(laws), 200)
    shown = [laws[arm] for arm in chosen]
    for batch in batches:
        shown = [batch.seen(law) for law in shown]
    low, high = limits = _limits(shown, thresholds)
    label = "Batch mean" if batches else "Reward"
    if positions is None:
        sample = f"{len(chosen)} of {len(laws):,} arms" if len(chosen) < len(laws) else ""
        names, rows = [names[arm] for arm in chosen], len(chosen)
        is_best = (means[chosen] == means.max()) | are_typical
        if not thresholds and all(map(_is_coin, shown)):
            label = "Chance of paying 1" + (sample and f" ({sample})")
            x = Axis(label, limits=(0, None), percent=True)
            marks = list(_chances(names, means[chosen], is_best))
        else:
            x = Axis(f"{label} ({sample or 'dots are means'})", limits=limits)
            marks = [*_rows(names, shown, is_best, low, high), *_rules("x", thresholds)]
        panel = Panel(x, Axis("", categories=names, limits=(-0.55, rows - 0.45)), marks)
    else:
        marks, rows = [*_response(positions[chosen], shown), *_rules("y", thresholds)], 5
        panel = Panel(Axis(getattr(bandit, "parameter", "")), Axis(label, limits=limits), marks)
    return ArmsPicture(Figure("rewards", "Rewards of the arms", [panel]), rows, high - low, cuts)


def _first_cuts(feedback: Sequence[Stage], fitted: Sequence[Stage]) -> Cuts | None:
    for index, stage in enumerate(fitted):
        if isinstance(stage, Levels):
            return Cuts(index, stage, not isinstance(feedback[index], Levels))
    return None


def _arms(bandit: Bandit, table: int) -> tuple[Sequence[str], Sequence[Law], bool]:
    """Names and laws, and whether they only stand for arms that differ from run to run."""
    if isinstance(bandit, TabledBandit):
        arms = copies(bandit.tables[min(table, len(bandit.tables) - 1)])
        return bandit.names, [with_noise(arm, bandit.noise) for arm in arms], False
    if bandit.laws is not None or not bandit.knows_means:
        return bandit.names, bandit.laws or bandit.typical_laws, False
    typical = {f"If mean {short(law.expectation)}": law for law in bandit.typical_laws}
    return list(typical), list(typical.values()), True


def _evenly(count: int, most: int) -> list[int]:
    return list(np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(int)))


def _sample(means: Floats, most: int) -> list[int]:
    """All the arms in their order, or the two best and then others down to the worst."""
    if len(means) <= most:
        return list(range(len(means)))
    best, *others = np.argsort(-means, kind="stable").tolist()
    return [best, *(others[rank] for rank in _evenly(len(others), most - 1))]


def _limits(laws: Sequence[Law], thresholds: Sequence[float]) -> tuple[float, float]:
    ends = list(thresholds)
    for law in laws:
        is_bounded = math.isfinite(law.support[1] - law.support[0])
        ends += law.support if is_bounded else law.quantile([_TAIL, 1 - _TAIL]).tolist()
        ends.append(law.expectation)
    low, high = min(ends), max(ends)
    margin = 0.05 * (high - low) or 0.5 * abs(low) or 0.5
    return low - margin, high + margin


def _is_coin(law: Law) -> bool:
    return law.atoms is not None and set(law.atoms[0]) <= {0, 1}


def _chances(names: Sequence[str], chances: Floats, is_best: Sequence[bool]) -> Iterator[Mark]:
    """One bar says all there is to say of a coin, and bars are easy to compare."""
    for row, (name, chance, best) in enumerate(zip(names, chances, is_best, strict=True)):
        colour: Colour = "accent" if best else "muted"
        bar = Bars([row], [chance], width=0.6, horizontal=True, colour=colour, faint=not best)
        yield replace(bar, name=name, in_legend=False)


def _rows(
    names: Sequence[str], laws: Sequence[Law], is_best: Sequence[bool], low: float, high: float
) -> Iterator[Mark]:
    """Rows run from the top down, so shapes rise by falling."""
    few = [law.atoms if law.atoms and len(law.atoms[0]) <= _MOST_BARS else None for law in laws]
    tallest = max((atoms[1].max() for atoms in few if atoms), default=1.0)
    for row, (name, law, best) in enumerate(zip(names, laws, is_best, strict=True)):
        colour: Colour = "accent" if best else "muted"
        floor = row + _FLOOR
        if (atoms := few[row]) is None:
            x, heights = (
                _histogram(*law.atoms, low, high) if law.atoms else _density(law, low, high)
            )
            tops = floor - _RISE * heights
            yield Band(x, tops, np.full(len(x), floor), colour=colour)
            yield Line(x, tops, colour=colour, width=0.7)
        else:
            x, chances = (part[(low <= atoms[0]) & (atoms[0] <= high)] for part in atoms)
            width = min(0.7 * np.diff(x).min(initial=math.inf), (high - low) / 30)
            width = max(width, (high - low) / 300)
            tops = floor - _RISE * chances / tallest
            yield Bars(x, tops, base=floor, width=width, colour=colour)
        yield Points([law.expectation], [row], name=name, colour="ink", size=0.75, in_legend=False)


def _density(law: Law, low: float, high: float) -> tuple[Floats, Floats]:
    """Heights from 0 to 1, at points that are close wherever the law is, however narrow."""
    inner = law.quantile(np.linspace(0.001, 0.999, 80))
    edges = [end + side * (high - low) * 1e-6 for end in law.support for side in (-1, 1)]
    x = np.unique(np.clip([*np.linspace(low, high, 120), *inner, *edges], low, high))
    density = law.pdf(x)
    peak = law.pdf(inner[2:-2]).max()  # Some densities have no bound at an end.
    return x, np.minimum(density / peak, 1.1) if 0 < peak < math.inf else np.sign(density)


def _histogram(values: Floats, chances: Floats, low: float, high: float) -> tuple[Floats, Floats]:
    """The outline of more values than bars could show, with heights from 0 to 1."""
    edges = np.linspace(max(low, values[0]), min(high, values[-1]), 31)
    # Interpolated, or bins that catch one value more than their neighbours would stand out.
    heights = np.diff(np.interp(edges, values, chances.cumsum(), left=0))
    heights[0] += chances[0] * (values[0] >= low)
    return edges.repeat(2), np.pad(heights.repeat(2), 1) / (heights.max() or 1)


def _response(positions: Floats, laws: Sequence[Law]) -> Iterator[Mark]:
    means = [law.expectation for law in laws]
    if laws[0].atoms is None:
        lows, highs = np.array([law.quantile([0.1, 0.9]) for law in laws]).T
        yield Band(positions, lows, highs, name="Middle 80% of rewards", in_legend=False)
    yield Line(positions, means, name="Mean", in_legend=False)
    if len(laws) <= 40:
        yield Points(positions, means, size=0.7)


def _rules(axis: Literal["x", "y"], thresholds: Sequence[float]) -> Iterator[Rule]:
    for index, threshold in enumerate(thresholds):
        yield Rule(axis, threshold, colour="warning", handle=str(index))
