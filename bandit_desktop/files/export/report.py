"""What a report holds, as plain data."""

from dataclasses import dataclass, replace

from ...engine.results import Results
from ...figures.compare import compare_page
from ...figures.data import data_page
from ...figures.description import Figure, Page, Table
from ...figures.intervals import RISK
from ...figures.study import study_page
from ...figures.study.winners import Fresh
from ..experiments import to_toml
from .settings import settings_table


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    notes: str
    pages: dict[str, Page]  # By heading.
    settings: Table
    experiment_file: str
    version: str  # Of the program that made the numbers.

    def parts(self) -> dict[str, Figure | Table]:
        """Every figure and table by its key. A key that is taken gains its page's heading."""
        parts: dict[str, Figure | Table] = {}
        # The comparison's keys come first, so that they are the same for every experiment.
        for heading, page in sorted(self.pages.items()):
            for part in parts_of(page):
                parts[f"{heading.lower()}-{part.key}" if part.key in parts else part.key] = part
        return parts


def parts_of(page: Page) -> list[Figure | Table]:
    return [*page.figures, *page.tables]


def report_of(
    results: Results,
    pinned: Results | None = None,
    fresh: Fresh | None = None,
    question: tuple[float | None, float] = (None, RISK),
) -> Report:
    """The comparison of the policies, with the study and the data if the experiment has them.

    `fresh` holds the second scores of a sweep's winners, as `figures.study.confirm` gives them.
    `question` holds the difference and the chance of error to plan more ratings for.
    """
    experiment, comparison = results.experiment, compare_page(results, pinned)
    # The notes are shown under the title.
    findings = [f for f in comparison.findings if f.sentence.split() != experiment.notes.split()]
    pages = {
        "Data": data_page(experiment, *question),
        "Study": study_page(results, fresh=fresh),
        "Comparison": replace(comparison, findings=findings),
    }
    return Report(
        experiment.title or "Bandit experiment",
        experiment.notes,
        {heading: page for heading, page in pages.items() if parts_of(page)},
        settings_table(experiment),
        to_toml(experiment),
        results.version,
    )
