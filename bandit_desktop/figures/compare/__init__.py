"""How the policies of one experiment compare: figures, a ranking, and findings in words."""

from ...engine.results import Results
from ..description import Finding, Page, Table
from .charts import charts
from .contest import Contest
from .findings import basis, findings
from .table import ranking_table

__all__ = ["compare_page", "ranking"]


def compare_page(results: Results, pinned: Results | None = None) -> Page:
    """Pinned results are drawn and ranked beside the others."""
    if not results.has_numbers:
        return Page([Finding("There are no results yet: no run has finished.", is_warning=True)])
    contest = Contest(results, pinned)
    found = findings(contest)
    if results.is_partial:
        found.append(Finding(f"These results are partial: {basis(results)}.", is_warning=True))
    if notes := results.experiment.notes.strip():
        found.append(Finding(notes))
    return Page(
        found,
        [draw(contest) for draw in charts(results.experiment).values()],
        [ranking_table(contest)],
    )


def ranking(results: Results, pinned: Results | None = None) -> Table:
    return ranking_table(Contest(results, pinned))
