"""What a study has shown so far."""

from ...engine.results import Results
from ...model.studies import FeedbackStudy, Sweep
from ..description import Finding, Page
from .feedback import feedback_page
from .sweep import sweep_page
from .winners import Fresh


def study_page(results: Results, *, policy: int | None = None, fresh: Fresh | None = None) -> Page:
    """Empty without a study.

    `fresh` holds the second scores of a sweep's winners (see `confirm`).
    Where each policy has a figure of its own, `policy` keeps just that one.
    """
    experiment = results.experiment
    study, everyone = experiment.study, range(len(experiment.policies))
    featured = list(everyone) if policy is None else [policy]
    if isinstance(study, Sweep) and results.has_numbers:
        page = sweep_page(results, study, featured, fresh or {})
    elif isinstance(study, FeedbackStudy) and results.has_numbers:
        page = feedback_page(results, study, featured)
    else:
        return Page()
    return Page([*page.findings, *_progress(results)], page.figures, page.tables)


def _progress(results: Results) -> list[Finding]:
    summaries = results.summaries[: len(results.experiment.points)]
    least = min(summary.runs if summary and not summary.cut_at else 0 for summary in summaries)
    if least == results.experiment.runs:
        return []
    done = f"Every variation has at least {least:,} of {results.experiment.runs:,} runs."
    done = done if least else "Some variations have not run yet."
    return [Finding(f"These results are partial. {done}")]
