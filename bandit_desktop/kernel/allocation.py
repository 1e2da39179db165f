"""The shares of pulls that prove a leader best soonest (Garivier and Kaufmann 2016)."""

from .compiling import Floats, compiled_apart
from .divergence import Divergence


@compiled_apart
def solve_ratios(
    kl: Divergence, positions: Floats, leader: int, ratios: Floats, work: Floats, tolerance: float
) -> float:
    """Bring `ratios` to each arm's pulls for one pull of the leader, which must lead strictly.

    With m the mean of the leader and a rival pooled in the ratio 1 : x, the evidence
    g = KL(q1, m) + x KL(qa, m) must be equal for all rivals, and the sum of KL(q1, m) / KL(qa, m)
    must be 1. Newton's method solves both at once from the ratios given, using 2 by K of `work`.
    Returns that common evidence.
    """
    top, common = positions[leader], 0.0
    ratios[leader] = 1.0
    for _ in range(100):
        numerator, denominator = 1.0, 0.0
        for arm in range(len(positions)):
            if arm != leader:
                q, x = positions[arm], ratios[arm]
                pooled = (top + x * q) / (1 + x)
                own, theirs = max(kl.between(q, pooled), 1e-300), kl.between(top, pooled)
                evidence = theirs + x * own
                # How fast this rival's term of the sum grows with its evidence.
                slope = (
                    (pooled - q) ** 2
                    / (kl.spread_at(pooled) * (1 + x) * own)
                    * (evidence / own)
                    / own
                )
                numerator += slope * evidence - theirs / own
                denominator += slope
                work[0, arm], work[1, arm] = evidence, own
        common, change = numerator / denominator, 0.0
        for arm in range(len(positions)):
            if arm != leader:
                step = (common - work[0, arm]) / (work[1, arm] * ratios[arm])
                step = min(step, 1.0) if step > -0.75 else -0.75
                ratios[arm] = max(ratios[arm] * (1 + step), 1e-100)
                change = max(change, abs(step))
        if change < tolerance:
            break
    return common
