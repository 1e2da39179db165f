"""The whole run, as far as it has been followed."""

import dataclasses
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ...engine.trace import History
from ...kernel.compiling import Flags, Floats, Ints
from ...model.bandits.stationary import ResponseCurve
from ...model.goals import Regret
from ..description import Area, Axis, Band, Figure, Line, Mark, Panel, Points, Rule
from ..palette import Colour
from .arms import chance_name
from .cast import Cast

NOW = "now"  # The handle of the rule that marks the moment shown.
_WINDOWS = 50
_SHARE = (0.0, 1.0)
Limits = tuple[float | None, float | None]


def history_figures(cast: Cast, history: History) -> dict[str, Figure]:
    """By a short name for each, with the one that says most about this kind of run first."""
    experiment, done, figures = cast.experiment, history.done, {}
    bandit = experiment.bandit

    def add(name: str, title: str, y: Axis, marks: list[Mark]) -> None:
        x = Axis("Pulls", limits=(0, max(int(done[-1]), 1)), whole=True)
        key = f"run-{name.lower().replace(' ', '-')}"
        figures[name] = Figure(key, title, [Panel(x, y, marks)])

    def add_estimates() -> None:
        marks, limits = _estimates(cast, history)
        is_known = any(isinstance(mark, Line) and mark.dash == "dashed" for mark in marks)
        title = "Estimates over the run" + (" (dashed: the truth)" if is_known else "")
        add("Estimates", title, Axis(f"Mean {cast.truth.unit}", limits=limits), marks)

    # With contexts, estimates and chances leap from one pull to the next and have no history.
    is_plain = not bandit.context_size
    if is_plain and bandit.knows_means and not bandit.is_stationary:
        add_estimates()
    if isinstance(bandit, ResponseCurve):
        margin = (bandit.high - bandit.low) / 12
        y = Axis(bandit.parameter, limits=(bandit.low - margin, bandit.high + margin))
        add("Values", "The values tried", y, _values_tried(bandit, history))
    shares = Axis("Share of pulls", percent=True, limits=_SHARE)
    add("Pulls", "Where the pulls went", shares, _pull_shares(cast, history))
    if is_plain and "Estimates" not in figures:
        add_estimates()
    if is_plain and history.probabilities is not None:
        name, marks = chance_name(cast), _layers(cast, history, done, history.probabilities, False)
        add(
            f"{name}s", f"Each arm's {name.lower()}", Axis(name, percent=True, limits=_SHARE), marks
        )
    if history.active is not None:
        left = Line(done, history.active.sum(axis=1), stepped=True)
        y = Axis("Arms left", limits=(0, None), whole=True)
        add("Arms left", "Arms dropping out", y, [left])
    if bandit.knows_means and isinstance(experiment.goal, Regret):
        y = Axis("Regret", limits=(0, None))
        add("Regret", "Regret in this run", y, [Line(done, history.regret)])
    return figures


def marked_at(figure: Figure, done: int) -> Figure:
    (panel,) = figure.panels
    now = Rule("x", done, colour="ink", dash="solid", handle=NOW)
    return dataclasses.replace(
        figure, panels=[dataclasses.replace(panel, marks=[*panel.marks, now])]
    )


def _windows(history: History) -> tuple[Ints, Floats]:
    """The pulls at the edges of some stretches of the run, and each arm's share of each stretch."""
    gaps = len(history.done) - 1
    # Equally many marks to a window, or its shares would ripple. The last takes what is left.
    stride = max(1, -(-gaps // _WINDOWS))
    edges = np.append(np.arange(gaps // stride) * stride, gaps)
    done = history.done[edges]
    return done, np.diff(history.pulls[edges], axis=0) / np.diff(done)[:, None]


def _pull_shares(cast: Cast, history: History) -> list[Mark]:
    done, shares = _windows(history)
    if not len(shares):
        return []
    return _layers(cast, history, done, np.vstack([shares, shares[-1:]]), stepped=True)


def _layers(cast: Cast, history: History, done: Ints, shares: Floats, stepped: bool) -> list[Mark]:
    """Stacked with the first group on top, as the arms are listed."""
    marks: list[Mark] = []
    top = np.ones(len(done))
    for name, colour, arms in _groups(cast, history):
        low = top - shares[:, arms].sum(axis=1)
        marks.append(Area(done, low, top, name=name, colour=colour, stepped=stepped))
        top = low
    return marks


def _groups(cast: Cast, history: History) -> Iterator[tuple[str, Colour, Ints]]:
    count = len(cast.names)
    if not cast.is_crowd:
        for arm in cast.leads:
            yield cast.name(arm), cast.colour(arm), np.array([arm])
        if len(others := np.setdiff1d(np.arange(count), cast.leads)):
            yield f"{len(others)} others", "muted", others
        return
    by_truth = cast.experiment.bandit.is_stationary
    ranked = np.argsort(-(history.means if by_truth else history.pulls)[-1], kind="stable")
    yield "Best arm" if by_truth else "Most pulled arm", 0, ranked[:1]
    ends = [*(end for end in (1, 10, 100, 1000) if end < count), count]
    for colour, (start, end) in enumerate(pairwise(ends), 1):
        yield f"Ranks {start + 1:,} to {end:,}", colour, ranked[start:end]


def _estimates(cast: Cast, history: History) -> tuple[list[Mark], Limits]:
    truth, estimates = cast.truth.of(history.means)[:, cast.leads], history.estimates[:, cast.leads]
    marks: list[Mark] = []
    for place, arm in enumerate(cast.leads):
        colour, name = cast.colour(arm), cast.name(arm)
        marks.append(
            Line(history.done, estimates[:, place], name=name, colour=colour, dash="solid")
        )
        if np.isfinite(truth[:, place]).any():
            # The means after the last pull may be those of a phase that never came.
            means = np.append(truth[:-1, place], truth[-2:, place][0])
            true = Line(history.done, means, colour=colour, dash="dashed", width=0.7, stepped=True)
            marks.append(dataclasses.replace(true, name=f"{name}, true", in_legend=False))
    # The first few estimates swing widely, and would squash the rest.
    settled = np.concatenate([truth, estimates[len(estimates) // 20 :]]).ravel()
    settled = settled[np.isfinite(settled)]
    if not len(settled) or not (margin := 0.1 * np.ptp(settled)):
        return marks, (None, None)
    return marks, (settled.min() - margin, settled.max() + margin)


def _values_tried(bandit: ResponseCurve, history: History) -> list[Mark]:
    positions, (done, shares) = bandit.positions, _windows(history)

    def extent(flags: Flags) -> tuple[Floats, Floats]:
        flagged = np.where(flags, positions, np.nan)
        return np.fmin.reduce(flagged, axis=1), np.fmax.reduce(flagged, axis=1)

    marks: list[Mark] = []
    if history.active is not None:
        left = extent(history.active)
        marks.append(Band(history.done, *left, name="Still in the running", stepped=True))
    middles, (low, high) = (done[1:] + done[:-1]) / 2, extent(shares > 0)
    return [
        *marks,
        Rule("y", positions[history.means[-1].argmax()], name="Best value"),
        Points(middles, shares @ positions, low=low, high=high, name="Tried: mean and range"),
    ]
