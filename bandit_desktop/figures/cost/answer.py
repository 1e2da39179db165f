"""The planner's answer, in sentences and a table."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from ...model.distributions import Observed
from ...model.policies.explanation import short
from ...theory.planner import Need, Question
from ...theory.sign import MOST_RATINGS
from ...theory.sums import Chance
from ..description import Cell, Column, Finding, Table
from ..intervals import listing
from .wording import EQUAL_SHARES, ERROR, RATINGS, SAME_MEAN, chance_text, colour_of, extra_text

_PHRASES = {"Continuous": "continuous feedback", "My thresholds": "your thresholds"}
_MOST_THRESHOLDS = 4  # That a table lists.


def findings(question: Question, needs: Sequence[Need]) -> list[Finding]:
    if not question.pair.gap:
        return [SAME_MEAN]
    warnings = [Finding(_failure(question, need), True) for need in needs if not need.ratings]
    if clauses := [_clause(need) for need in needs if need.ratings]:
        clauses[0] = clauses[0].replace(" with ", " ratings per arm with ", 1)
        error = chance_text(Chance(math.log(question.error)))
        is_named = question.first.name and question.second.name
        aim = "pick {} over {}".format(*question.names) if is_named else "find the better arm"
        answer = f"To {aim} with a chance of error of {error}, you need {listing(clauses)}."
        return [
            *warnings,
            Finding(answer.replace(" 1 ratings", " 1 rating")),
            *_notes(question, needs),
        ]
    return warnings


def _phrase(need: Need) -> str:
    return _PHRASES.get(need.feedback, need.feedback.lower())


def _clause(need: Need) -> str:
    extra = f" ({extra_text(need.cost)})" if need.cost and need.pair.levels else ""
    return f"{'' if need.is_exact else 'about '}{need.ratings:,} with {_phrase(need)}{extra}"


def _failure(question: Question, need: Need) -> str:
    (better, worse), start = question.names, f"With {_phrase(need)},"
    if need.is_reversed:
        return (
            f"{start} the order is reversed: {better} has the higher mean, but {worse} is rated "
            "higher. More ratings only make the wrong answer surer."
        )
    if need.pair.gap == 0:
        return f"{start} both arms get the same mean rating, so no number of ratings is enough."
    return f"{start} even {MOST_RATINGS:,} ratings per arm are not enough."


def _notes(question: Question, needs: Sequence[Need]) -> Iterator[Finding]:
    arms = question.pair.better, question.pair.worse
    is_observed = any(isinstance(arm, Observed) for arm in (question.first, question.second))
    if _is_down_to_shape(needs):
        advice = " To choose a scale for other arms, go by the Data tab." * is_observed
        yield Finding(
            "These costs hold for this pair alone: the arms differ in shape, and ratings answer to "
            f"that as well as to their means.{advice}",
            is_warning=is_observed,
        )
    if is_observed:
        yield Finding("The data are taken as the truth here, though their gap is only an estimate.")
    elif all(arm.atoms is not None and len(arm.atoms[0]) <= 10 for arm in arms):
        yield Finding("These rewards are discrete already, so “continuous” means as they are.")


def _is_down_to_shape(needs: Sequence[Need]) -> bool:
    """Whether coarser feedback does clearly better than finer."""
    costs = {need.feedback: need.cost for need in needs if need.cost}
    stars = costs.get(needs[1].feedback, 0)
    return min(costs.values()) < 0.95 or costs.get("Likes", stars) < 0.95 * stars


def needs_table(question: Question, needs: Sequence[Need]) -> Table:
    columns = [
        Column("Feedback"),
        Column("Thresholds", help="Placed to lose least, if the arms have one shape."),
        Column(RATINGS, numeric=True, help="Exact, unless marked ≈."),
        Column("Total ratings", numeric=True),
        Column("Cost", numeric=True, help="As a multiple of continuous feedback."),
    ]
    rows = [_row(need) for need in needs]
    if n := question.ratings:
        # The totals say little that is new, and make way.
        del columns[3]
        columns.append(Column("Error now", numeric=True, help=f"{ERROR} with {n:,} per arm."))
        for row, need in zip(rows, needs, strict=True):
            error = need.pair.error(n)
            del row[3]
            row.append(Cell(chance_text(error), math.exp(error.log)))
    return Table("ratings-needed", "Ratings needed", columns, rows, caption=EQUAL_SHARES)


def _row(need: Need) -> list[Cell]:
    cuts = need.pair.levels.thresholds if need.pair.levels else ()
    spread = float(np.ptp(need.pair.better.quantile([0.25, 0.75])))
    texts = [short(0.0 if abs(cut) < 1e-9 * spread else cut) for cut in cuts]
    if len(cuts) > _MOST_THRESHOLDS:
        texts[1:-1] = ["…"]
    row = [Cell(need.feedback, colour=colour_of(need.feedback)), Cell(", ".join(texts))]
    if need.ratings is None:
        return [*row, Cell("reversed" if need.is_reversed else "too many"), Cell("–"), Cell("–")]
    about = "" if need.is_exact else "≈ "
    return [
        *row,
        Cell(f"{about}{need.ratings:,}", need.ratings, strong=True),
        Cell(f"{about}{2 * need.ratings:,}", 2 * need.ratings),
        Cell(f"{need.cost:,.2f}×" if need.cost else "–", need.cost),
    ]
