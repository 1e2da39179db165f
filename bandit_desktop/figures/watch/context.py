"""The context of a decision, and what has been learned about other contexts."""

import numpy as np

from ...engine.trace import Moment
from ...kernel.compiling import Floats, Ints
from ...model.bandits.contextual import GRID_SIDE
from ...model.bandits.replay import Replay
from ..description import Axis, Band, Bars, Figure, Mark, Panel, Points, Regions
from .cast import MOST_ROWS, Cast


def context_figure(cast: Cast, moment: Moment) -> Figure | None:
    bandit = cast.experiment.bandit
    if not bandit.context_size:
        return None
    if moment.true_map is None or moment.learned_map is None:
        return _features(cast, moment)
    if bandit.state_names:
        truth = cast.truth.of(moment.true_map)
        return _states(cast, moment.state, truth, moment.learned_map)
    return _regions(cast, moment.context, moment.true_map, moment.learned_map)


def _features(cast: Cast, moment: Moment) -> Figure:
    bandit, values = cast.experiment.bandit, moment.context[:-1]  # The last is a constant.
    names = [str(number + 1) for number in range(len(values))]
    y = Axis("Value", limits=(-1.05, 1.05))
    if isinstance(bandit, Replay):
        names, y = list(bandit.features), Axis("Value")
    bars = Bars(np.arange(len(values)), values, width=0.6, faint=True)
    panel = Panel(Axis("Feature", categories=names), y, [bars])
    return Figure("context", "The context now", [panel])


def _states(cast: Cast, state: int, truth: Floats, learned: Floats) -> Figure:
    names = cast.experiment.bandit.state_names
    first = state - state % MOST_ROWS
    shown = slice(first, first + MOST_ROWS)
    rows = np.arange(len(names))[shown] - first
    offsets = np.linspace(-0.5, 0.5, len(cast.leads) + 2)[1:-1]
    true_marks: list[Mark] = []
    learned_marks: list[Mark] = []
    for arm, offset in zip(cast.leads, offsets, strict=True):
        colour, at = cast.colour(arm), rows + offset
        true_marks.append(Points(at, truth[shown, arm], colour=colour, hollow=True, size=1.6))
        learned_marks.append(Points(at, learned[shown, arm], colour=colour, name=cast.name(arm)))
    x = Axis("State", categories=names[shown], limits=(-0.5, len(rows) - 0.5))

    def panel(label: str, marks: list[Mark], *values: Floats) -> Panel:
        known = np.concatenate([part[np.isfinite(part)] for part in values])
        low, high = (known.min(), known.max()) if len(known) else (0.0, 1.0)
        low, high = np.array([low, high]) + np.array([-0.15, 0.15]) * ((high - low) or 1)
        edges = [state - first - 0.5, state - first + 0.5]
        now = Band(edges, [low] * 2, [high] * 2, name="Now", colour=1)
        return Panel(x, Axis(label, limits=(low, high)), [now, *marks])

    mean = f"Mean {cast.truth.unit}"
    panels = [panel(mean, true_marks + learned_marks, truth, learned)]
    title = "Estimates by state (hollow: the truth)"
    if not cast.learns_means:
        panels = [panel("Preference", learned_marks, learned), panel(mean, true_marks, truth)]
        title = "Preferences by state, beside the truth"
    return Figure("states", title, panels, columns=len(panels))


def _regions(cast: Cast, context: Floats, truth: Floats, learned: Floats) -> Figure:
    centres = (np.arange(GRID_SIDE) + 0.5) * 2 / GRID_SIDE - 1
    now = Points(context[:1], context[1:2], name="Now", colour="ink", size=1.3)
    x, y = (Axis(f"Feature {number}", limits=(-1, 1)) for number in (1, 2))
    names = [cast.name(arm) for arm in cast.leads]
    if len(names) < len(cast.names):
        names.append("Other arms")
    colours = np.full(len(cast.names) + 1, len(cast.leads))
    colours[[*cast.leads, -1]] = [*range(len(cast.leads)), -1]
    panels = []
    chosen = _favourites(learned)
    for title, arms in (("Learned", chosen), ("True", truth.argmax(axis=1))):
        grid = colours[arms].reshape(GRID_SIDE, GRID_SIDE)
        panels.append(Panel(x, y, [Regions(centres, centres, grid, names=names), now], title=title))
    agreement = np.mean((chosen >= 0) & (truth[np.arange(len(truth)), chosen] == truth.max(axis=1)))
    title = f"The best arm for each context: right in {agreement:.0%} of them"
    return Figure("regions", title, panels, columns=2)


def _favourites(scores: Floats) -> Ints:
    """The arm with the highest score in each context, or -1 where none stands out."""
    scores = np.nan_to_num(scores, nan=-np.inf)
    is_level = scores.max(axis=1) == scores.min(axis=1)
    return np.where(is_level, -1, scores.argmax(axis=1))
