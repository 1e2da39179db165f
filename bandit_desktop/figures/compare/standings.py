"""The order of the policies, and which of the gaps between them are more than chance."""

import math
from dataclasses import dataclass, replace

import scipy

from ..data import replay_findings
from ..intervals import RISK, margin
from .contest import Contest, Entrant


@dataclass(frozen=True)
class Gap:
    """How much worse one policy scored than another."""

    size: float
    margin: float  # NaN where there is no honest interval.
    is_real: bool


@dataclass(frozen=True, eq=False)
class Standing:
    entrant: Entrant
    to_best: Gap | None = None  # None for the best.
    to_previous: Gap | None = None


def standings(contest: Contest) -> list[Standing]:
    """From the best down. The risk of a false gap is shared among all pairs, as the order that
    picks the pairs comes from the same runs."""
    score = contest.score
    sign = -1 if score == "reward" else 1
    best, *others = order = sorted(contest.entrants, key=lambda each: sign * each.mean(score))
    risk = RISK / max(math.comb(len(order), 2), 1)
    is_too_little = any(finding.is_warning for finding in replay_findings(contest.results))

    def gap(ahead: Entrant, behind: Entrant) -> Gap:
        found = _gap(ahead, behind, score, risk)
        return replace(found, is_real=False) if is_too_little else found

    return [Standing(best)] + [
        Standing(entrant, gap(best, entrant), gap(previous, entrant))
        for previous, entrant in zip(order, others, strict=False)
    ]


def _gap(ahead: Entrant, behind: Entrant, score: str, risk: float) -> Gap:
    is_level = math.isclose(behind.mean(score), ahead.mean(score))  # But for rounding.
    size = 0.0 if is_level else abs(behind.mean(score) - ahead.mean(score))
    # Replayed policies keep different events, so their runs are not pairs.
    if ahead.results is behind.results and score != "reward":
        se = float(ahead.summary.paired_se()[ahead.index, behind.index])
    else:
        se = math.hypot(ahead.se(score), behind.se(score))
    if score == "error":
        return Gap(size, math.nan, _chance_of_errors(ahead, behind, se) < risk)
    runs = min(ahead.runs, behind.runs)
    reach = float(margin(se, runs, risk))
    is_fluke = se == 0 and 0.5 ** (runs - 1) > risk  # A few runs may agree exactly by chance.
    # Pulls that were cut off at the cap might have gone on to overtake any number.
    is_bound = score == "pulls" and ahead.mean("unfinished") > 0
    return Gap(size, reach, size > reach and not (is_bound or is_fluke))


def _chance_of_errors(ahead: Entrant, behind: Entrant, se: float) -> float:
    """The exact two-sided chance that equal policies would split their errors so unevenly."""
    ours, theirs = (round(each.mean("error") * each.runs) for each in (ahead, behind))
    if math.isnan(se) or theirs == 0:
        return 1.0
    total = ours + theirs
    if ahead.results is behind.results:
        # McNemar's test. Each difference is -1, 0 or 1, so their squares count the split runs.
        runs, lead = ahead.runs, theirs - ours
        total = round(se**2 * runs * (runs - 1) + lead**2 / runs)
        ours = (total - lead) // 2
    if ours >= total:
        return 1.0
    return 2 * float(scipy.special.bdtr(ours, total, ahead.runs / (ahead.runs + behind.runs)))
