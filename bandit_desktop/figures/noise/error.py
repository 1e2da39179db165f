"""What noise does to the chance of error."""

import math

import numpy as np

from ...model.feedback import Stars
from ...model.spec import Number, Whole, setting
from ...theory.planner import TwoArms
from ...theory.sign import MOST_RATINGS
from ...theory.sums import Chance
from ..cost.simulated import MOST_SIMULATED_RATINGS, Sheet, Trial
from ..cost.wording import EQUAL_SHARES, ERROR, SAME_MEAN, chance_text, colour_of
from ..description import Axis, Figure, Finding, Line, Mark, Page, Panel, Rule
from ..intervals import counted


class NoiseSweep(TwoArms):
    ratings: Whole = setting(
        "Ratings per arm", unset="such as 100 or 1e4", default=100, ge=1, le=MOST_RATINGS
    )
    most_noise: Number = setting(
        "Most noise ×", "Where the curves end.", default=3.0, ge=0.01, le=1e6
    )


def error_sheet(sweep: NoiseSweep) -> Sheet:
    factors = np.linspace(0, sweep.most_noise, 31)
    # Noise parts the values that discrete arms share, so stars fitted anew would show only that.
    names = [
        name
        for name, stage in sweep.stages.items()
        if not (sweep.pair.is_discrete and isinstance(stage, Stars))
    ]
    rows = [_errors(sweep, factor, names) for factor in factors.tolist()]
    marks: list[Mark] = [
        Line(factors, [math.exp(row[name].log) for row in rows], name=name, colour=colour_of(name))
        for name in names
    ]
    if sweep.noise <= sweep.most_noise:
        marks.insert(0, Rule("x", sweep.noise, text="As they are"))
    x = Axis("Noise ×, from constant arms at 0", limits=(0, sweep.most_noise))
    panel = Panel(x, Axis(ERROR, percent=True), marks)
    is_exact = all(error.is_exact for row in rows for error in row.values())
    caption = f"Curves are {'exact' if is_exact else 'close approximations'}. {EQUAL_SHARES}"
    figure = Figure("error-against-noise", "Error against noise", [panel], caption=caption)
    trials = [Trial(sweep, name, name, factors[2::4].tolist(), [sweep.ratings]) for name in names]
    is_simulated = sweep.pair.gap and sweep.ratings <= MOST_SIMULATED_RATINGS
    return Sheet(Page([_effect(sweep)], [figure]), trials if is_simulated else ())


def _errors(sweep: NoiseSweep, noise: float, names: list[str]) -> dict[str, Chance]:
    pairs = sweep.replace(noise=noise).pairs
    return {name: pairs[name].error(sweep.ratings) for name in names}


def _effect(sweep: NoiseSweep) -> Finding:
    if not sweep.pair.gap:
        return SAME_MEAN
    now, most = (
        chance_text(sweep.replace(noise=noise).pair.error(sweep.ratings))
        for noise in (sweep.noise, sweep.most_noise)
    )
    return Finding(
        f"With {counted(sweep.ratings, 'continuous rating')} per arm, the chance of error is {now} "
        f"as the arms are, and {most} at {sweep.most_noise:g} times the noise. With no noise, "
        "one pull of each finds the better arm."
    )
