"""The `feedback-cost` command: the exact answers for two normal arms seen by their sign."""

import json
import math
from typing import Annotated

import typer

from ..figures.cost.wording import ERROR, RATINGS, chance_text, extra_text
from ..figures.description import Cell, Column, Finding, Page, Table
from ..model.policies.explanation import short
from ..theory import sign
from ..theory.sums import Chance
from .printing import print_page


def _within(value: float, low: float, high: float, option: str) -> None:
    if not low <= value <= high:  # NaN fails too.
        cause = f"must be from {low:,.15g} to {high:,.15g}, not {value:,.15g}"
        raise typer.BadParameter(cause, param_hint=option)


def command(
    delta: Annotated[
        float, typer.Option(metavar="D", help="Half the gap between means, in standard deviations.")
    ],
    n: Annotated[float, typer.Option("--n", metavar="N", help="Ratings per arm, such as 1e6.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Compare likes with continuous feedback, exactly, for the arms N(+D, 1) and N(-D, 1)."""
    _within(delta, sign.LEAST_DELTA, sign.MOST_DELTA, "--delta")
    _within(n, 1, sign.MOST_RATINGS, "--n")
    if not n.is_integer():
        raise typer.BadParameter(f"must be a whole number, not {n}", param_hint="--n")
    answers = _answers(delta, int(n))
    if as_json:
        # From a delta of 37 the approximation is beyond even a logarithm, and JSON has no infinity.
        finite = {key: value if math.isfinite(value) else None for key, value in answers.items()}
        typer.echo(json.dumps(finite, indent=2))
    else:
        print_page(_page(answers))


def _answers(delta: float, n: int) -> dict[str, float]:
    n_eff = int(sign.n_eff(delta, n))
    return {
        "delta": delta,
        "n": n,
        "log10_continuous": float(sign.log_continuous_error(delta, n)) / math.log(10),
        "log10_discrete": float(sign.log_discrete_error(delta, n)) / math.log(10),
        "log10_discrete_approx": float(sign.log_approximate_error(delta, n)) / math.log(10),
        "n_eff": n_eff,
        "n_eff_approx": n * sign.approximate_cost(delta),
        "cost": n_eff / n,
        "cost_limit": sign.limiting_cost(delta),
    }


def _page(answers: dict[str, float]) -> Page:
    n, n_eff, cost = answers["n"], answers["n_eff"], answers["cost"]
    rows = [
        [
            Cell(name),
            Cell(chance_text(Chance(answers[key] * math.log(10)))),
            Cell(f"{needed:,}" if isinstance(needed, int) else short(needed)),
            Cell(f"{needed / n:.4g}"),
        ]
        for name, key, needed in (
            ("Continuous", "log10_continuous", n),
            ("Likes", "log10_discrete", n_eff),
            ("Likes, normal approximation", "log10_discrete_approx", answers["n_eff_approx"]),
        )
    ]
    numbers = (Column(title, numeric=True) for title in (ERROR, f"{RATINGS} to match", "Cost"))
    title = f"Gap between means {2 * answers['delta']:g}, ratings per arm {n:,}"
    sentence = (
        f"Likes need {n_eff:,} ratings per arm to match {n:,} continuous: {extra_text(cost)}. "
        f"With many ratings the cost tends to {answers['cost_limit']:.4f}, and π/2 is 1.5708."
    )
    table = Table("feedback-cost", title, [Column("Feedback"), *numbers], rows)
    return Page([Finding(sentence)], tables=[table])
