"""The ranking as a table."""

import math
from collections.abc import Callable, Sequence

from ..description import Cell, Column, Table
from ..intervals import margin, share_interval, writer
from ..measures import MEANINGS, TITLES
from .contest import Contest, Entrant
from .findings import basis
from .standings import Gap, Standing, standings

Columns = list[tuple[Column, Sequence[Cell]]]

_KEPT = "Events kept", "Logged events whose arm the policy also chose."
_MARGIN = Column("± 95%", numeric=True, help="Half the width of the 95% interval.")
_INTERVAL = Column("95% interval", numeric=True, help="Exact, so it holds at zero errors too.")
_GAP = Column(
    "Gap to best",
    numeric=True,
    help="Simulated policies meet the same luck in each run, so gaps are paired differences.",
)
_VERDICT = Column("Verdict", help="At 95% confidence, allowing for the number of pairs compared.")


def ranking_table(contest: Contest) -> Table:
    ranked = standings(contest)
    entrants = [standing.entrant for standing in ranked]
    names = [Cell(e.name, colour=e.colour, strong=e is entrants[0]) for e in entrants]
    score, *others = contest.experiment.measures
    columns: Columns = [(Column("Policy"), names)]
    if score == "error":
        columns += _errors(entrants)
        write = _percentages(entrants, score)
    else:
        margins = [float(margin(e.se(score), e.runs)) for e in entrants]
        write = writer([e.mean(score) for e in entrants], margins)
        columns += [_measure(entrants, score, write), (_MARGIN, [_cell(m, write) for m in margins])]
    for measure in others:
        if measure == "error":
            columns += _errors(entrants)
        elif measure != "unfinished" or any(e.mean(measure) for e in entrants):
            columns.append(_measure(entrants, measure))
    if len(ranked) > 1:
        gaps = [standing.to_best for standing in ranked if standing.to_best]
        if score != "error":  # Pairing may make gaps far more precise than the scores.
            write = writer([gap.size for gap in gaps], [gap.margin for gap in gaps])
        columns.append((_GAP, [Cell(""), *(_gap(gap, write) for gap in gaps)]))
        columns.append((_VERDICT, [Cell(_verdict(ranked, place)) for place in range(len(ranked))]))
    headings, cells = zip(*columns, strict=True)
    method = "the number of events kept" if score == "reward" else "paired differences"
    caption = f"From {basis(contest.results)}. Gaps are judged on {method}."
    return Table("ranking", "Ranking", headings, list(zip(*cells, strict=True)), caption=caption)


def _cell(value: float, write: Callable[[float], str]) -> Cell:
    return Cell("–") if math.isnan(value) else Cell(write(value), value)


def _percentages(entrants: Sequence[Entrant], measure: str) -> Callable[[float], str]:
    """With two digits of the smallest share that so many runs can measure."""
    least = min(max(entrant.mean(measure), 3 / entrant.runs) for entrant in entrants)
    decimals = max(1, -1 - math.floor(math.log10(least)))
    return lambda share: f"{share:.{decimals}%}"


def _measure(
    entrants: Sequence[Entrant], measure: str, write: Callable[[float], str] | None = None
) -> tuple[Column, list[Cell]]:
    values = [entrant.mean(measure) for entrant in entrants]
    is_share = measure in ("optimal", "error", "unfinished")
    write = write or (_percentages(entrants, measure) if is_share else writer(values))
    cells = [
        Cell(
            ("≥ " if measure == "pulls" and entrant.mean("unfinished") else "") + write(value),
            value,
        )
        for entrant, value in zip(entrants, values, strict=True)
    ]
    is_replay = not entrants[0].results.experiment.bandit.knows_means
    title, help_ = (
        _KEPT if is_replay and measure == "pulls" else (TITLES[measure], MEANINGS[measure])
    )
    return Column(title, numeric=True, help=help_), cells


def _errors(entrants: Sequence[Entrant]) -> Columns:
    ends = share_interval([e.mean("error") for e in entrants], [e.runs for e in entrants])
    write = _percentages(entrants, "error")
    cells = [Cell(f"{write(low)} to {write(high)}") for low, high in zip(*ends, strict=True)]
    return [_measure(entrants, "error"), (_INTERVAL, cells)]


def _gap(gap: Gap, write: Callable[[float], str]) -> Cell:
    reach = "" if math.isnan(gap.margin) else f" ± {write(gap.margin)}"
    return Cell(write(gap.size) + reach, gap.size)


def _verdict(ranked: Sequence[Standing], place: int) -> str:
    standing = ranked[place]
    if standing.entrant.runs == 1:
        return "One run cannot tell"
    gap = (standing if place else ranked[1]).to_best
    if gap and gap.size == 0:
        return "Level at the top"
    if standing.to_best is None or standing.to_previous is None:
        is_clear = all(other.to_best and other.to_best.is_real for other in ranked[1:])
        return "Clearly best" if is_clear else "Best, but not clearly"
    if not standing.to_best.is_real:
        return "Too close to call"
    return "Clearly behind" if standing.to_previous.is_real else "Behind; close to the row above"
