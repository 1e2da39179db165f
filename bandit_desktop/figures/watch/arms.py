"""The arms at one moment: what the policy believes, beside the truth."""

import math
from dataclasses import replace

import numpy as np

from ...engine.trace import RECENT_PULLS, Moment
from ...kernel.compiling import Flags, Floats, Ints
from ...model.bandits.stationary import ResponseCurve
from ...model.goals import Regret
from ...model.policies.explanation import Explanation, Posteriors, percent, short
from ..description import Axis, Band, Bars, Figure, Label, Line, Mark, Panel, Points, Rule
from .cast import Cast

_SHOWN_PULLS = min(30, RECENT_PULLS)
_MOST_POINTS = 300


def arms_figure(cast: Cast, moment: Moment) -> Figure:
    bandit = cast.experiment.bandit
    if isinstance(bandit, ResponseCurve):
        return _along_parameter(cast, moment, bandit)
    arms = cast.rows(moment)
    told, rows = moment.explanation.reordered(arms), np.arange(len(arms))
    which = f"{len(arms)} of {bandit.size:,} arms" if len(arms) < bandit.size else ""
    named = Axis(which, categories=[cast.name(arm) for arm in arms])
    unnamed = Axis("", categories=[""] * len(arms))
    truth = cast.truth.of(moment.means)[arms]
    span = _steady_span(truth, *_reach(told))
    tick = min(1.8, 12 / len(arms))
    beliefs = [
        *_spotlight(moment, arms, span),
        *_posteriors(told.posteriors, span),
        *_bounds(told, rows, 0.3, horizontal=True),
        *_winning_line(told, arms == moment.arm),
        Points(truth, rows, name=cast.truth.name, colour="ink", marker="tick", size=tick),
        *_estimates(told, rows, "Estimate" if cast.learns_means else "Mean over all contexts"),
    ]
    panels = [Panel(Axis(f"Mean {cast.truth.unit}", limits=span), named, _drawn(beliefs), weight=3)]
    if told.probabilities is not None:
        labels = [percent(round(share, 3)) for share in told.probabilities]
        axis = Axis(chance_name(cast), percent=True, limits=(0, 1))
        panels.append(
            Panel(
                axis,
                unnamed,
                _bars(cast, arms, told.probabilities, labels, faint=True),
                weight=1.15,
            )
        )
    pulls = moment.pulls[arms]
    labels = [f"{count:,.0f}" for count in pulls]
    room = max(0.3, 0.9 - 0.06 * max(map(len, labels)))  # That the labels leave for the bars.
    most = _steady_span(np.array([0, 4, pulls.max() / room]))[1]
    axis = Axis("Pulls so far", limits=(0, most), whole=True)
    panels.append(Panel(axis, unnamed, _bars(cast, arms, pulls, labels, faint=False), weight=1.3))
    panels.append(_latest(cast, moment, None if which else rows, unnamed))
    title = "The arms that matter most now" if which else "The arms"
    return Figure("arms-now", title, panels, columns=len(panels), caption=_caption(cast, truth))


def chance_name(cast: Cast) -> str:
    return "Chance" if isinstance(cast.experiment.goal, Regret) else "Target share"


def _caption(cast: Cast, truth: Floats) -> str:
    if not cast.experiment.bandit.knows_means:
        return "A log does not hold the true means."
    if not cast.truth.is_rated:
        return ""
    if np.isnan(truth).all():
        return "The policy sees ratings, whose true means are not known for these arms."
    return "The policy sees ratings, so its estimates are set against each arm's true mean rating."


def _drawn(marks: list[Mark]) -> list[Mark]:
    """Without markers that have nothing to show, which would still claim a place in the legend."""
    return [
        mark
        for mark in marks
        if not isinstance(mark, Points) or np.isfinite(np.add(mark.x, mark.y)).any()
    ]


def _reach(told: Explanation) -> list[Floats]:
    parts = [told.estimates, told.lower, told.upper, told.draws]
    if told.posteriors:
        parts += [told.posteriors.quantiles(0.01), told.posteriors.quantiles(0.99)]
    return [part for part in parts if part is not None]


def _steady_span(*parts: Floats) -> tuple[float, float]:
    """Round limits around these values, so that an axis holds still from one pull to the next."""
    values = np.concatenate(parts)
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    width = (high - low) or abs(high) or 1.0
    step = 10.0 ** math.floor(math.log10(width))
    step /= 5 if width < 2 * step else 2 if width < 5 * step else 1
    return step * math.floor(low / step - 0.2), step * math.ceil(high / step + 0.2)


def _spotlight(moment: Moment, arms: Ints, span: tuple[float, float]) -> list[Mark]:
    arm, name = (moment.arm, "Pulled now") if moment.answer is None else (moment.answer, "Answer")
    return [
        Band(span, [row - 0.5] * 2, [row + 0.5] * 2, name=name, colour=1)
        for row in np.flatnonzero(arms == arm)
    ]


def _winning_line(told: Explanation, is_pulled: Flags) -> list[Mark]:
    """Through the pulled arm's bound or draw, to show that no other reaches it."""
    scores = told.upper if told.draws is None else told.draws
    if scores is None or told.lower is not None:
        return []
    return [Rule("x", score, dash="dotted") for score in scores[is_pulled] if np.isfinite(score)]


def _posteriors(posteriors: Posteriors | None, span: tuple[float, float]) -> list[Mark]:
    if posteriors is None:
        return []
    ends = np.clip([posteriors.quantiles(1e-4), posteriors.quantiles(1 - 1e-4)], *span)
    marks: list[Mark] = []
    for row, x in enumerate(np.linspace(ends[0], ends[1], 60, axis=1)):
        floor = np.full(len(x), row + 0.3)  # Rows count downwards.
        top = floor - 0.75 * posteriors.shape(row, x)
        marks.append(Band(x, top, floor, name="Posterior"))
        marks.append(Line(x, top, name="Posterior", in_legend=False, faint=True, width=0.6))
    return marks


def _bounds(told: Explanation, at: Ints | Floats, width: float, horizontal: bool) -> list[Mark]:
    if told.upper is None or told.estimates is None:
        return []
    low = told.estimates if told.lower is None else told.lower
    name = "Bonus, up to the bound" if told.lower is None else "Confidence bounds"
    high = np.where(np.isfinite(low + told.upper), told.upper, np.nan)
    return [Bars(at, high, base=low, width=width, horizontal=horizontal, name=name, faint=True)]


def _estimates(
    told: Explanation, places: Ints | Floats, name: str, upright: bool = False
) -> list[Mark]:
    def at(values: Floats) -> tuple[Floats | Ints, Floats | Ints]:
        return (places, values) if upright else (values, places)

    assert told.estimates is not None
    is_in = np.ones(len(places), bool) if told.active is None else told.active
    kept, dropped = (np.where(flags, told.estimates, np.nan) for flags in (is_in, ~is_in))
    marks: list[Mark] = [
        Points(*at(kept), name=name, size=1.2),
        Points(*at(dropped), name="Dropped", colour="muted", marker="cross", size=1.2),
    ]
    if told.draws is not None:
        marks.append(Points(*at(told.draws), name="Draw", colour="error", marker="diamond"))
    return marks


def _bars(cast: Cast, arms: Ints, values: Floats, labels: list[str], faint: bool) -> list[Mark]:
    """Faint bars are shares of 1, and the longer hold their labels. Others leave room for them."""
    marks: list[Mark] = []
    for row, (arm, value, text) in enumerate(zip(arms.tolist(), values, labels, strict=True)):
        colour = "muted" if cast.is_crowd else cast.colour(arm)
        bar = Bars([row], [value], width=0.6, horizontal=True, colour=colour, faint=faint)
        marks.append(replace(bar, name=cast.name(arm), in_legend=False))
        marks.append(Label(value, row, text, side="left" if faint and value > 0.5 else "right"))
    return marks


def _latest(cast: Cast, moment: Moment, places: Ints | Floats | None, y: Axis) -> Panel:
    """The last pulls, filled if they paid well: at their arms' places, or else by reward."""
    arms, rewards = moment.recent_arms[-_SHOWN_PULLS:], moment.recent_rewards[-_SHOWN_PULLS:]
    if moment.arm is not None and moment.reward is not None:
        arms, rewards = np.append(arms, moment.arm), np.append(rewards, moment.reward)
    heights, y = (rewards, Axis("Reward")) if places is None else (places[arms], y)
    ago = np.arange(1 - len(arms), 1)
    good, bad, par = f"Paid over {short(cast.par)}", "Paid less", cast.par
    if (raw := cast.experiment.bandit.signal(())).is_binary:
        good, bad, par = f"Paid {short(raw.high)}", f"Paid {short(raw.low)}", raw.low
    marks = [
        Points(ago[flags], heights[flags], name=name, colour="muted", hollow=hollow, size=0.8)
        for name, flags, hollow in ((good, rewards > par, False), (bad, rewards <= par, True))
    ]
    x = Axis("Latest pulls (0 is now)", limits=(-_SHOWN_PULLS - 1, 1), whole=True)
    return Panel(x, y, marks, weight=1.9)


def _along_parameter(cast: Cast, moment: Moment, bandit: ResponseCurve) -> Figure:
    positions, truth = bandit.positions, cast.truth.of(moment.means)
    arms = np.sort(np.argsort(-moment.pulls, kind="stable")[:_MOST_POINTS])
    told, at = moment.explanation.reordered(arms), positions[arms]
    gap = positions[1] - positions[0]
    margin = (bandit.high - bandit.low) / min(bandit.count, 20)
    x = Axis(bandit.parameter, limits=(bandit.low - margin, bandit.high + margin))
    span = _steady_span(truth, *_reach(told))
    marks: list[Mark] = []
    if (active := moment.explanation.active) is not None:
        low, high = (np.where(active, end, np.nan) for end in span)
        marks.append(Band(positions, low, high, name="Still in the running", faint=True))
    marks.append(Line(positions, truth, name=cast.truth.name, colour="ink"))
    marks += _bounds(told, at, 0.3 * gap, horizontal=False)
    if beliefs := told.posteriors:
        low, high = beliefs.quantiles(0.05), beliefs.quantiles(0.95)
        marks.append(Bars(at, high, base=low, width=0.3 * gap, name="90% of posterior", faint=True))
    marks += _estimates(told, at, "Estimate", upright=True)
    for arm, text in ((moment.arm, "Pulled now"), (moment.answer, "Answer")):
        if arm is not None:
            marks.append(Rule("x", positions[arm], name=text, colour=1, dash="solid"))
    panels = [Panel(x, Axis(f"Mean {cast.truth.unit}", limits=span), _drawn(marks), weight=3)]
    spent = Bars(at, moment.pulls[arms], width=0.8 * gap, colour="muted")
    panels.append(Panel(x, Axis("Pulls so far", limits=(0, None), whole=True), [spent], weight=1.6))
    panels.append(_latest(cast, moment, positions, x))
    return Figure("arms-now", "The arms", panels, columns=3, caption=_caption(cast, truth))
