"""Words and colours that all the figures of feedback share."""

import math

from ...model.policies.explanation import percent
from ...theory.pairs import LEAST_APPROXIMATE_ERROR
from ...theory.sums import Chance
from ..axes import power_text
from ..description import Finding

RATINGS, ERROR = "Ratings per arm", "Chance of error"
CONTINUOUS, LIKES, STARS, OWN = range(4)  # Their colours.
LIMIT = 6
EQUAL_SHARES = (
    "Assumes that both arms get equally many ratings and the higher mean wins; a tie is half an "
    "error."
)
SAME_MEAN = Finding("The arms have the same mean, so there is no better one to find.", True)


def colour_of(feedback: str) -> int:
    return {"Continuous": CONTINUOUS, "Likes": LIKES, "My thresholds": OWN}.get(feedback, STARS)


def chance_text(chance: Chance) -> str:
    """A percentage, or a power of ten however small."""
    if not chance.is_exact and chance.log < math.log(LEAST_APPROXIMATE_ERROR):
        return f"under {power_text(math.log10(LEAST_APPROXIMATE_ERROR))}"
    about, log10 = "" if chance.is_exact else "≈ ", chance.log / math.log(10)
    if log10 >= -5 or log10 == -math.inf:
        return about + percent(10**log10)
    if log10 < -1e9:  # The leading digits are lost in rounding.
        return f"{about}10^({log10:.6g})"
    return about + power_text(log10)


def extra_text(cost: float) -> str:
    """A ratio of ratings in words, such as "57% more"."""
    if cost >= 1.995:
        return f"{cost:,.{1 if cost < 10 else 0}f} times as many"
    if abs(cost - 1) < 0.005:
        return "no more" if cost == 1 else "about the same"
    return f"{abs(cost - 1):.0%} {'more' if cost > 1 else 'fewer'}"
