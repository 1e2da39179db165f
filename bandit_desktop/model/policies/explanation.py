"""A policy's account of one choice, for the step-by-step view."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from ...kernel.compiling import Flags, Floats, Ints
from ...kernel.history import Seen


@dataclass(frozen=True, eq=False)
class Posteriors:
    """A belief about each arm's mean: Beta(a, b) stretched over a range, or Normal(a, b²)."""

    is_beta: bool
    a: Floats
    b: Floats
    low: float = 0.0
    span: float = 1.0

    def quantiles(self, share: float) -> Floats:
        if self.is_beta:
            return np.asarray(
                self.low + self.span * scipy.special.betaincinv(self.a, self.b, share)
            )
        return np.asarray(self.a + self.b * scipy.special.ndtri(share))

    def shape(self, arm: int, x: Floats) -> Floats:
        """The density at x, scaled so that its largest value there is 1."""
        if self.is_beta:
            u = np.clip((x - self.low) / self.span, 1e-12, 1 - 1e-12)
            log = (self.a[arm] - 1) * np.log(u) + (self.b[arm] - 1) * np.log1p(-u)
        else:
            log = -(((x - self.a[arm]) / max(self.b[arm], 1e-100)) ** 2) / 2
        return np.asarray(np.exp(log - log.max()))


@dataclass(frozen=True, eq=False)
class Explanation:
    """One sentence, and whichever arrays by arm the policy has. NaN marks a missing number."""

    why: str
    why_stop: str = ""  # Used in place of `why` when the choice was an answer.
    phase: str = ""
    estimates: Floats | None = None  # If they are not the sample means.
    lower: Floats | None = None
    upper: Floats | None = None
    probabilities: Floats | None = None
    posteriors: Posteriors | None = None
    draws: Floats | None = None
    active: Flags | None = None

    def reordered(self, places: Ints) -> "Explanation":
        """The same account, with entry i of each array taken from `places[i]`."""
        changes: dict[str, Any] = {
            name: value[places]
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        if beliefs := self.posteriors:
            changes["posteriors"] = dataclasses.replace(
                beliefs, a=beliefs.a[places], b=beliefs.b[places]
            )
        return dataclasses.replace(self, **changes)


def short(number: float) -> str:
    """A number for a sentence: three digits or more, and no exponent at everyday sizes."""
    text = f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.3g}"
    return text.replace("-", "−")


def percent(share: float) -> str:
    return f"{short(100 * share)}%"


def opening(name: str) -> Explanation:
    return Explanation(
        f"{name} has not been seen yet, and each arm is pulled once first.", phase="Opening round"
    )


def known_means(seen: Seen) -> Floats:
    return np.where(seen.counts > 0, seen.means, np.nan)


def lead(scores: Floats, arm: int, names: Sequence[str]) -> str:
    """How an arm's top score compares with the next, as the end of a sentence."""
    others = np.where(np.isnan(scores), -np.inf, scores)
    others[arm] = -np.inf
    rival = int(others.argmax())
    if others[rival] == -np.inf:
        return "the highest"
    if others[rival] >= scores[arm]:
        return f"level with {names[rival]}, and it won the toss"
    digits = next(n for n in range(3, 18) if f"{others[rival]:.{n}g}" != f"{scores[arm]:.{n}g}")
    if digits > 3:
        return f"ahead of {names[rival]} by {short(scores[arm] - others[rival])}"
    return f"ahead of {names[rival]} at {short(others[rival])}"


def best_mean(seen: Seen, arm: int, names: Sequence[str]) -> str:
    return (
        f"The policy answers {names[arm]}, whose mean is {short(seen.means[arm])}, "
        f"{lead(known_means(seen), arm, names)}."
    )
