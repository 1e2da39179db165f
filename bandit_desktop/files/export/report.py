"""What a report holds, as plain data."""

from dataclasses import dataclass

from ...engine.results import Results
from ...figures.compare import compare_page
from ...figures.description import Figure, Page, Table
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
        for heading, page in self.pages.items():
            for part in parts_of(page):
                parts[f"{heading.lower()}-{part.key}" if part.key in parts else part.key] = part
        return parts


def parts_of(page: Page) -> list[Figure | Table]:
    return [*page.figures, *page.tables]


def report_of(results: Results, pinned: Results | None = None) -> Report:
    """The comparison of the policies, with the study and the data if the experiment has them."""
    experiment = results.experiment
    pages = {
        "Comparison": compare_page(results, pinned),
    }
    return Report(
        experiment.title or "Bandit experiment",
        experiment.notes,
        {heading: page for heading, page in pages.items() if parts_of(page)},
        settings_table(experiment),
        to_toml(experiment),
        results.version,
    )
