"""The arm with the highest mean + doubt × sqrt(ln t), found without looking at most arms."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .choosing import best_and_second, largest
from .compiling import Floats, Ints, compiled_apart, rarely
from .random import Random

_NOTES = np.dtype(
    [(name, np.int64) for name in ("winner", "won_at", "listed")]
    + [
        (name, np.float64)
        for name in ("growth", "listed_growth", "second", "unlisted", "widest", "pace", "band")
    ],
    align=True,
)


class Race(NamedTuple):
    """sqrt(ln t) is concave, so a tangent bounds the `pace` at which any waiting arm gains.

    The last winner stands while the `second` cannot have caught up. Then a shortlist is scanned,
    for as long as the best `unlisted` arm cannot have caught up. Only then are all arms scanned.
    """

    doubts: Floats
    scores: Floats
    shortlist: Ints
    notes: NDArray[np.void]

    @classmethod
    def among(cls, arms: int) -> "Race":
        notes = np.zeros(1, _NOTES)
        notes["second"] = notes["unlisted"] = math.inf
        return cls(np.zeros(arms), np.zeros(arms), np.zeros(arms, np.int64), notes)

    def leader(self, means: Floats, t: int, rng: Random) -> int:
        last: Any = self.notes[0]
        arm: int = last.winner
        if means[arm] + last.growth * self.doubts[arm] > last.second + last.pace * (
            t - last.won_at
        ):
            return arm
        growth = math.sqrt(math.log(t))
        while True:
            scores, top = self.scores[: last.listed], -math.inf
            for place in range(len(scores)):
                arm = self.shortlist[place]
                scores[place] = means[arm] + growth * self.doubts[arm]
                top = scores[place] if scores[place] > top else top
            unlisted = last.unlisted + last.widest * (growth - last.listed_growth)
            if not rarely(top <= unlisted):
                break
            _draw_up_shortlist(self, means, growth)
        place, second = best_and_second(scores, rng)
        last.winner, last.won_at, last.growth = self.shortlist[place], t, growth
        last.pace = last.widest / (2 * growth * t)
        last.second = second if second > unlisted else unlisted
        return int(last.winner)


@compiled_apart
def _draw_up_shortlist(race: Race, means: Floats, growth: float) -> None:
    last: Any = race.notes[0]
    for arm in range(len(means)):
        race.scores[arm] = means[arm] + growth * race.doubts[arm]
    top, listed, unlisted = largest(race.scores), 0, -math.inf
    cut = top - last.band
    for arm in range(len(means)):
        race.shortlist[listed] = arm
        listed += race.scores[arm] >= cut
        score = race.scores[arm] if race.scores[arm] < cut else -math.inf
        unlisted = score if score > unlisted else unlisted
    last.listed, last.listed_growth, last.unlisted = listed, growth, unlisted
    last.widest = largest(race.doubts)
    # About 1.5 sqrt(K) arms balances the two scans. The band is steered towards that.
    wanted = 1.5 * math.sqrt(len(means))
    last.band = 1.25 * (top - unlisted) if listed < wanted else 0.8 * last.band
