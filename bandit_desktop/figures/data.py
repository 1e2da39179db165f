"""Imported data: what they say about each arm, and how many more ratings would be enough."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy

from ..engine.results import Results
from ..kernel.compiling import Ints
from ..model.bandits import Replay
from ..model.experiment import Experiment
from ..model.policies.explanation import percent, short
from ..theory.evidence import SURE, Evidence, Shortfall, evidence_of, replay_se, shortfalls
from .cost.wording import extra_text
from .description import Axis, Bars, Cell, Column, Figure, Finding, Page, Panel, Points, Table
from .intervals import RISK, counted, writer
from .palette import Colour

_MOST_DRAWN = 12
_MANY_ARMS = 20
_LEAST_EACH = 10  # Kept events for each arm, or rewards of the rarer kind, to conclude anything.


def data_page(experiment: Experiment, difference: float | None = None, error: float = RISK) -> Page:
    """Empty if the experiment has no data. The difference is the smallest worth detecting."""
    if (evidence := evidence_of(experiment.bandit)) is None:
        return Page()
    arms = arms_page(evidence)
    plan = plan_page(evidence, difference or evidence.usual_difference, error)
    return Page([*arms.findings, *plan.findings], arms.figures, [*plan.tables, *arms.tables])


def arms_page(evidence: Evidence) -> Page:
    """The first finding is the verdict."""
    return Page(_verdict(evidence), [_figure(evidence)], [_table(evidence)])


def _writer(evidence: Evidence) -> Callable[[float], str]:
    low, high = (end[:_MOST_DRAWN] for end in evidence.intervals)
    unit = 100 if evidence.are_shares else 1
    write = writer(unit * evidence.means[:_MOST_DRAWN], unit * (high - low) / 2)
    return (lambda value: f"{write(100 * value)}%") if evidence.are_shares else write


def _chance(chance: float) -> str:
    if 0.095 <= chance <= 0.99:
        return f"{chance:.0%}"
    return "< 0.1%" if chance < 0.001 else "> 99.9%" if chance > 0.999 else f"{chance:.1%}"


def _verdict(evidence: Evidence) -> list[Finding]:
    names = [f"Arm {name}" if name.isdigit() else name for name in evidence.names]
    chances, write = evidence.chances, _writer(evidence)
    first, *rivals = evidence.likeliest(SURE)
    basis = f"From {counted(int(evidence.counts.sum()), 'rating')} of {len(names):,} arms."
    if not rivals:
        second = int(first == 0)
        return [
            Finding(
                f"{names[first]} is best, with a chance of {_chance(chances[first])}: its mean is "
                f"{write(evidence.means[first])}, against {write(evidence.means[second])} for "
                f"{names[second]}."
            ),
            Finding(basis),
        ]
    others = names[rivals[0]] if len(rivals) == 1 else f"any of {len(rivals):,} others"
    luck = " The highest of so many means owes something to luck, so expect it to fall."
    return [
        Finding(
            f"These data cannot tell the best arm apart. {names[first]} is likeliest, with a "
            f"chance of {_chance(chances[first])}, but it could be {others}.",
            is_warning=True,
        ),
        Finding(basis + (luck if len(rivals) >= _MANY_ARMS else "")),
    ]


def _figure(evidence: Evidence) -> Figure:
    shown = min(len(evidence.names), _MOST_DRAWN)
    places, (low, high) = np.arange(shown), evidence.intervals
    is_likely = np.isin(places, evidence.likeliest(SURE))
    arms = Axis("Arm", categories=evidence.names[:shown])
    groups: list[tuple[str, Colour, Ints]] = [
        ("May be best", "accent", places[is_likely]),
        ("Unlikely to be best", "muted", places[~is_likely]),
    ]
    points = [
        Points(
            evidence.means[rows],
            rows,
            low=low[rows],
            high=high[rows],
            horizontal=True,
            name=name,
            colour=colour,
            hollow=colour == "muted",
        )
        for name, colour, rows in groups
        if len(rows)
    ]
    bars = Bars(places, evidence.chances[:shown], horizontal=True, width=0.5)
    mean = Axis("Mean, with 95% interval", percent=evidence.are_shares)
    chance = Axis("Chance of being best", percent=True, limits=(0, None))
    which = (
        "Each arm" if shown == len(evidence.names) else f"The {shown} arms with the highest means"
    )
    return Figure(
        "data",
        "What the data say",
        [
            Panel(mean, arms, points, weight=3),
            Panel(chance, replace(arms, label=""), [bars], weight=2),
        ],
        caption=f"{which}: the observed mean, and what the posterior says of the true one.",
        columns=2,
    )


def _table(evidence: Evidence) -> Table:
    write = _writer(evidence)
    columns = [
        Column("Arm"),
        Column("Ratings", numeric=True),
        Column("Mean", numeric=True),
        Column(
            "95% from", numeric=True, help="The true mean is within this interval 19 times in 20."
        ),
        Column("to", numeric=True),
        Column("Chance of being best", numeric=True, help="That its true mean is the highest."),
    ]
    numbers = np.column_stack([evidence.means, *evidence.intervals, evidence.chances]).tolist()
    rows = [
        [
            Cell(name),
            Cell(f"{count:,}", count),
            *(Cell(write(value), value) for value in values),
            Cell(_chance(chance), chance),
        ]
        for name, count, (*values, chance) in zip(
            evidence.names, evidence.counts.tolist(), numbers, strict=True
        )
    ]
    return Table("arms", "The arms", columns, rows, caption="From the highest mean down.")


def plan_page(evidence: Evidence, difference: float, error: float) -> Page:
    if evidence.room == 0:
        return Page([Finding("The leaders' ratings never vary, so more would add nothing.")])
    size = (
        f"{short(100 * difference)} percentage points" if evidence.are_shares else short(difference)
    )
    if not 0 < difference < evidence.room:
        return Page([Finding(f"A difference of {size} does not fit on this scale.", True)])
    found, arms = shortfalls(evidence, difference, error), len(evidence.contenders)
    (ratings, more), leaders = (found[0].need.ratings, found[0].more), f"{arms:,} leading arms"
    goal = f"a difference of {size}, with a {percent(error)} chance of error"
    if ratings is None:
        return Page([Finding(f"No practical number of ratings detects {goal}.", True)])
    if more:
        sentences = [
            f"It takes {counted(more, 'more rating')} to detect {goal}.",
            f"That brings the {leaders} up to {ratings:,} each.",
        ]
    else:
        sentences = [
            f"No more ratings are needed to detect {goal}.",
            f"The {leaders} already have the {ratings:,} each that it takes.",
        ]
    findings = [Finding(" ".join(sentences))]
    costs = [
        f"{extra_text(need.cost)} with {need.feedback.lower()}"
        for need in (shortfall.need for shortfall in found[1:])
        if need.cost
    ]
    if costs:
        findings.append(Finding(f"Rated more coarsely, each arm needs {', or '.join(costs)}."))
    columns = [
        Column("Rated"),
        Column("Needed per arm", numeric=True),
        Column("More in all", numeric=True, help=f"Over the {leaders}, beyond what they have."),
        Column("Cost", numeric=True, help="Ratings needed, against those as collected."),
        Column("Thresholds", help="The best places to cut the present scale."),
    ]
    caption = f"To detect {goal}, between two arms whose ratings are spread like the leaders'."
    table = Table("plan", "Ratings needed", columns, list(map(_plan_row, found)), caption=caption)
    return Page(findings, tables=[table])


def _plan_row(shortfall: Shortfall) -> list[Cell]:
    need, levels = shortfall.need, shortfall.need.pair.levels
    counts = [Cell("–" if n is None else f"{n:,}", n) for n in (need.ratings, shortfall.more)]
    return [
        Cell(need.feedback if levels else "As collected"),
        *counts,
        Cell(f"{need.cost:.2f}×" if need.cost else "–", need.cost),
        Cell(", ".join(map(short, levels.thresholds)) if levels else ""),
    ]


def replay_findings(results: Results) -> list[Finding]:
    """How many events a replay kept, and whether they are enough to conclude anything."""
    bandit = results.experiment.bandit
    if not isinstance(bandit, Replay):
        return []
    kept, rewards = results.final("pulls").mean, results.final("reward").mean
    fewest, most = round(kept.min()), round(kept.max())
    amount = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
    reach = scipy.special.ndtri(1 - RISK / 2) * replay_se(bandit, rewards, kept).max()
    findings = [
        Finding(
            f"Each run kept {amount} of the log's {bandit.events:,} events. On another such log a "
            f"mean reward could differ by {reach:.2g}, however many runs are made."
        )
    ]
    signal, flaw = bandit.signal(()), ""
    shares = (rewards - signal.low) / signal.bounds()[1]
    rarer = (np.minimum(shares, 1 - shares) * kept).max()
    if fewest < _LEAST_EACH * bandit.size:
        flaw = (
            f"{fewest:,} for {bandit.size:,} arms, where learning takes at least {_LEAST_EACH} each"
        )
    elif signal.is_binary and rarer < _LEAST_EACH:
        outcome = "successes" if shares.mean() < 0.5 else "failures"
        flaw = f"they hold about {rarer:.2g} {outcome}, where at least {_LEAST_EACH} are needed"
    if flaw:
        findings.append(Finding(f"Too few events were kept to conclude anything: {flaw}.", True))
    return findings
