"""How many more ratings the data need, and whether to ask for them as likes or as stars."""

from collections.abc import Sequence

from ...model.policies.explanation import percent, short
from ...theory.evidence import SURE, Evidence
from ...theory.planner import Need
from ...theory.shortfall import Shortfall, shortfalls
from ..description import Cell, Column, Finding, Page, Table
from ..intervals import counted
from .arms import name_of

CHOICE = "Likes or stars?"  # Opens the finding that answers it.


def plan_page(evidence: Evidence, difference: float, error: float) -> Page:
    if evidence.room == 0:
        return Page([Finding("The leaders' ratings never vary, so more would add nothing.")])
    size = (
        f"{short(100 * difference)} percentage points" if evidence.are_shares else short(difference)
    )
    if not 0 < difference < evidence.room:
        return Page([Finding(f"A difference of {size} does not fit on this scale.", True)])
    found = shortfalls(evidence, difference, error)
    goal = f"a difference of {size}, with a {percent(error)} chance of error"
    if found[0].need.ratings is None:
        return Page([Finding(f"No practical number of ratings detects {goal}.", True)])
    needs = [shortfall.need for shortfall in found if shortfall.need.ratings]
    findings = [_more(evidence, found[0], goal), *_scales(evidence, needs)]
    if (outlier := evidence.outlier) is not None:
        sentence = (
            f"A rare value near {short(outlier)} makes most of the leaders' variance, so their "
            "means and this plan hang on it. Check it, or cap the column and import it again."
        )
        findings.append(Finding(sentence, is_warning=True))
    return Page(findings, tables=[_table(found, goal)])


def _more(evidence: Evidence, collected: Shortfall, goal: str) -> Finding:
    leaders, each = f"{len(evidence.contenders):,} leading arms", f"{collected.need.ratings:,} each"
    if collected.more:
        return Finding(
            f"It takes {counted(collected.more, 'more rating')} to detect {goal}. "
            f"That brings the {leaders} up to {each}."
        )
    advice = f" {name_of(evidence, evidence.contenders[0])} is best, or too close to matter."
    return Finding(
        f"No more ratings are needed to detect {goal}. "
        f"The {leaders} already have the {each} that it takes."
        + advice
        * (len(evidence.likeliest(SURE)) > 1)
    )


def _scales(evidence: Evidence, needs: Sequence[Need]) -> list[Finding]:
    """What likes cost against the next finer scale, and whether the scale changes the winner."""
    if not needs[-1].pair.levels or len(needs[-1].pair.levels.scores) > 2:
        return []
    *_, finer, likes = needs
    scale = finer.feedback.lower() if finer.pair.levels else "the present scale"
    ratio = (likes.ratings or 1) / (finer.ratings or 1)
    if ratio < 1.05:
        advice = f"Likes will do: they tell you about as much as {scale}."
    else:
        verb = "Choose" if finer.pair.levels else "Keep"
        advice = f"{verb} {scale}, unless likes would bring over {ratio:.2f} times as many ratings."
    if evidence.well_rated[0] != 0:  # The highest mean is too much luck to be worth upsetting.
        return [Finding(f"{CHOICE} {advice}")]
    leader = name_of(evidence, 0)
    upsets = [
        Finding(
            f"With {need.feedback.lower()}, {name_of(evidence, rival)} would be rated highest in "
            f"these data, though {leader} has the highest mean.",
            is_warning=rival not in evidence.likeliest(SURE),
        )
        for need in needs
        if need.pair.levels and (rival := evidence.leader_through(need.pair.levels))
    ]
    either = "" if upsets else f" {leader} comes first either way."
    return [Finding(f"{CHOICE} {advice}{either}"), *upsets]


def _table(found: Sequence[Shortfall], goal: str) -> Table:
    columns = [
        Column("Rated"),
        Column("Thresholds", help="The best places to cut the present scale."),
        Column("Needed per arm", numeric=True, help="The more leading arms, the more each needs."),
        Column("More in all", numeric=True, help="Over the leading arms, beyond what they have."),
        Column("Cost", numeric=True, help="Ratings needed, against those as collected."),
    ]
    caption = f"To detect {goal}, among arms whose ratings are spread like the leaders'."
    return Table("plan", "Ratings needed", columns, list(map(_row, found)), caption=caption)


def _row(shortfall: Shortfall) -> list[Cell]:
    need, levels = shortfall.need, shortfall.need.pair.levels
    return [
        Cell(need.feedback if levels else "As collected"),
        Cell(", ".join(map(short, levels.thresholds)) if levels else ""),
        *(Cell("–" if n is None else f"{n:,}", n) for n in (need.ratings, shortfall.more)),
        Cell(f"{need.cost:.2f}×" if need.cost else "–", need.cost, strong=True),
    ]
