"""Which of two distributions is noisier."""

import math
from collections.abc import Iterator

import numpy as np

from ...kernel.compiling import Floats
from ...model.distributions import (
    Bernoulli,
    Categorical,
    Constant,
    Distribution,
    Normal,
    StudentT,
    Uniform,
)
from ...model.laws import Law
from ...model.policies.explanation import short
from ...model.spec import Spec, setting
from ...theory.noise import Order, Verdict, compare_noise, integrated_cdf
from ..cost.simulated import Sheet
from ..description import Axis, Band, Bars, Figure, Finding, Line, Mark, Page, Panel, Rule


class Comparison(Spec):
    first: Distribution = setting("Distribution A", default=Normal(mean=0.0))
    second: Distribution = setting("Distribution B", default=Normal(mean=0.0, sd=2.0))


def comparisons() -> dict[str, Comparison]:
    """Pairs that between them show how the order works."""
    mostly_three = Categorical(values=(1, 3, 5), probabilities=(0.1, 0.8, 0.1))
    two_or_four = Categorical(values=(2, 4), probabilities=(0.5, 0.5))
    return {
        "A wider bell": Comparison(),
        "Heavier tails": Comparison(second=StudentT(mean=0.0, df=3.0)),
        "A coin against an even spread": Comparison(first=Uniform(), second=Bernoulli(p=0.5)),
        "A constant against a bell": Comparison(second=Constant(value=0.0)),
        "More variance, yet not noisier": Comparison(first=mostly_three, second=two_or_four),
        "A bell against its sign": Comparison(second=two_or_four.replace(values=(-1, 1))),
    }


def order_sheet(comparison: Comparison) -> Sheet:
    laws = comparison.first, comparison.second
    y = _rewards(laws)
    x, integrals = Axis("Reward", limits=(y[0], y[-1])), [integrated_cdf(law, y) for law in laws]
    excess = integrals[1] - integrals[0]
    excess[np.abs(excess) < 1e-9 * np.ptp(y)] = 0
    differences = [
        Band(y, 0 * y, excess.clip(0), colour=1),
        Band(y, excess.clip(None, 0), 0 * y, colour=0),
        Rule("y", 0, dash="solid"),
        Line(y, excess, name="B less A", colour="ink", in_legend=False),
    ]
    cdfs = _lines(y, [law.cdf(y) for law in laws])
    panels = [
        Panel(x, Axis("Density or chance", limits=(0, None)), [*_shapes(laws, y)], title="Rewards"),
        Panel(x, Axis("Share below", percent=True), cdfs, title="Distribution functions"),
        Panel(x, Axis("Integral"), _lines(y, integrals), title="Integrated distribution functions"),
        Panel(x, Axis("Difference"), differences, title="B's integral less A's"),
    ]
    caption = "With equal means, B is noisier than A exactly when its integral is never below A's."
    figure = Figure(
        "order-of-noise",
        "Rothschild and Stiglitz's order of noise",
        panels,
        caption=caption,
        columns=2,
    )
    return Sheet(Page([Finding(_verdict_text(compare_noise(*laws), *laws))], [figure]))


def _rewards(laws: tuple[Law, Law]) -> Floats:
    """Points over the bulk of both laws, on both sides of every jump."""
    inner = np.concatenate([law.quantile(np.linspace(0.002, 0.998, 50)) for law in laws])
    margin = 0.08 * np.ptp(inner) or 1.0
    low, high = inner.min() - margin, inner.max() + margin
    jumps = [end for law in laws for end in (law.support if law.atoms is None else law.atoms[0])]
    jumps = [jump for jump in jumps if low < jump < high]
    beside = np.add.outer(np.array([-1e-9, 1e-9]) * margin, jumps)
    return np.unique([*np.linspace(low, high, 150), *inner, *beside.flat])


def _lines(x: Floats, curves: list[Floats]) -> list[Mark]:
    return [Line(x, y, name="AB"[index], colour=index) for index, y in enumerate(curves)]


def _shapes(laws: tuple[Law, Law], x: Floats) -> Iterator[Mark]:
    for index, law in enumerate(laws):
        if law.atoms is None:
            # Some densities have no bound at an end.
            density = law.pdf(x).clip(0, 2 * law.pdf(law.quantile(np.linspace(0.05, 0.95))).max())
            yield Band(x, 0 * x, density, name="AB"[index], colour=index)
            yield Line(x, density, name="AB"[index], colour=index)
        else:
            values, chances = law.atoms
            width = min(np.ptp(x) / 35, 0.45 * np.diff(values).min(initial=math.inf))
            is_shared = laws[1 - index].atoms is not None
            at = values + is_shared * (index - 0.5) * width
            yield Bars(at, chances, width=width, name="AB"[index], colour=index)


def _verdict_text(verdict: Verdict, first: Law, second: Law) -> str:
    if verdict.order == Order.DIFFERENT_MEANS:
        centred = {
            Order.NOISIER: "B would be the noisier",
            Order.LESS_NOISY: "B would be the less noisy",
            Order.EQUAL: "they would be the same",
            Order.INCOMPARABLE: "they would be incomparable",
        }[verdict.centred]
        means = f"{first.expectation:.7g} and {second.expectation:.7g}".replace("-", "−")
        return (
            f"A and B have different means ({means}), so neither is the other plus noise. "
            f"Moved to one mean, {centred}."
        )
    if verdict.order == Order.EQUAL:
        return "A and B are the same distribution, so they are equally noisy."
    variances = "The variance is {} for A and {} for B".format(
        *(short(law.variance).replace("inf", "infinite") for law in (first, second))
    )
    if verdict.order == Order.INCOMPARABLE:
        where = ", though too far out in a tail to see" if verdict.is_by_tails else ""
        return (
            f"A and B are incomparable: their integrals cross{where}, so neither is the other plus "
            f"noise. {variances}, but a larger variance is not enough."
        )
    if verdict.order == Order.NOISIER:
        return f"B is noisier than A: it is A plus noise of mean zero. {variances}."
    return f"B is less noisy than A: A is B plus noise of mean zero. {variances}."
