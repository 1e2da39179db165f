"""The planner's page: its answer, and the curves that it was read from."""

import math
from collections.abc import Sequence

import numpy as np

from ...kernel.compiling import Floats
from ...theory.pairs import Pair
from ...theory.planner import Need, Question, needs_by_threshold, plan
from ...theory.sign import MOST_RATINGS
from ..description import Axis, Figure, Line, Mark, Page, Panel, Points, Rule
from .answer import findings, needs_table
from .simulated import RAREST_ERROR, Sheet, Trial, worth_simulating
from .wording import EQUAL_SHARES, ERROR, LIKES, OWN, RATINGS, colour_of

_POINTS = 43


def planner_sheet(question: Question) -> Sheet:
    needs = plan(question)
    errors, trials = _errors(question, needs)
    panels = [errors, *_thresholds(question)]
    title = "Error against ratings" + (", and where to put a like" if len(panels) > 1 else "")
    figure = Figure("planner", title, panels, caption=EQUAL_SHARES, columns=len(panels))
    return Sheet(Page(findings(question, needs), [figure], [needs_table(question, needs)]), trials)


def _errors(question: Question, needs: Sequence[Need]) -> tuple[Panel, list[Trial]]:
    counts = [need.ratings for need in needs if need.ratings] or [1000]
    most, is_wide = min(max(1.4 * max(counts), 10), MOST_RATINGS), max(counts) > 8 * min(counts)
    spaced = np.geomspace(max(min(counts) / 30, 1), most, _POINTS)
    n = np.unique((spaced if is_wide else 1 + (most - 1) * np.linspace(0, 1, _POINTS)).round())
    floor = question.error / 10
    marks: list[Mark] = []
    trials = []
    for need in needs:
        name, colour = need.feedback, colour_of(need.feedback)
        errors = _curve(need.pair, n, floor)
        marks.append(Line(n, errors, name=name, colour=colour))
        at = worth_simulating(n, errors, max(floor, RAREST_ERROR))
        if at and question.pair.gap:
            ratings = n[at].astype(int).tolist()
            trials.append(Trial(question, name, name, ratings, ratings))
    marks.append(Rule("y", question.error, name="Target"))
    # Arms that never overlap have errors of 0, which a log axis would leave out.
    is_log = max(counts) > 1
    limits = (floor, 1.05) if is_log else (-0.05 * question.error, None)
    y = Axis(ERROR, log=is_log, percent=True, limits=limits)
    x = Axis(RATINGS, log=is_wide, whole=True, limits=(n[0] if is_wide else 0, most))
    return Panel(x, y, marks, weight=1.3), trials


def _curve(pair: Pair, n: Floats, floor: float) -> Floats:
    """Errors until they pass out of sight."""
    errors = np.full(len(n), np.nan)
    for index, count in enumerate(n):
        errors[index] = math.exp(pair.error(int(count)).log)
        if 0 < errors[index] < floor:
            break
    return errors


def _thresholds(question: Question) -> list[Panel]:
    """The ratings that likes need at each threshold, unless there is nothing to choose."""
    if not question.pair.gap:
        return []
    thresholds, counts = needs_by_threshold(question.pair, question.error)
    found = {count for count in counts if count}
    if len(found) < 2:
        return []
    ratings = np.array(counts, float)
    best = np.flatnonzero(ratings == min(found))
    best = best[[len(best) // 2]]
    is_coarse = question.pair.is_discrete and 2 * len(found) < len(counts)
    marks: list[Mark] = [
        Line(thresholds, ratings, name="Likes", colour=LIKES, stepped=is_coarse),
        Points(
            np.take(thresholds, best),
            ratings[best],
            name="Fewest likes",
            colour=LIKES,
            in_legend=False,
            hollow=True,
        ),
    ]
    if len(question.thresholds) == 1:
        marks.append(Rule("x", question.thresholds[0], colour=OWN, handle="thresholds"))
    needed = Axis(
        "Likes needed per arm", whole=True, limits=(0, 1.05 * min(max(found), 5 * min(found)))
    )
    return [Panel(Axis("Threshold of a like"), needed, marks)]
