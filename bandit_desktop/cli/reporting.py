"""Results as plain data, for `run --json`."""

import math
from collections.abc import Sequence
from typing import Any

from ..engine.results import Results
from ..engine.summary import Summary
from ..figures.study.numbers import best_settings
from ..model.experiment import Point
from ..model.feedback import describe
from ..model.problems import path_text
from ..model.studies import Sweep


def as_report(results: Results, threads: int | None) -> dict[str, Any]:
    experiment, first = results.experiment, results.summaries[0]
    report = {"title": experiment.title, "seed": experiment.seed, "partial": results.is_partial}
    report |= _numbers(first, experiment.labels, experiment.measures)
    if experiment.study:
        report["study"] = [
            {"settings": _settings(point)}
            | _numbers(summary, [results.labels[i] for i in point.policies], experiment.measures)
            for point, summary in zip(results.points, results.summaries, strict=False)
            if point.variation
        ]
    if isinstance(experiment.study, Sweep):
        report["best"] = [
            {
                "label": best.label,
                "settings": best.settings,
                "measure": best.measure,
                "in_sweep": _score(*best.in_sweep),
                "fresh": best.fresh and _score(*best.fresh),
            }
            for best in best_settings(results, threads)
        ]
    return report


def _score(mean: float, se: float) -> dict[str, float | None]:
    return {"mean": float(mean), "se": None if math.isnan(se) else float(se)}


def _settings(point: Point) -> dict[str, Any]:
    changes = point.variation.changes.items() if point.variation else ()
    settings = {path_text(p): describe(v) if isinstance(v, tuple) else v for p, v in changes}
    return settings | ({"goal.budget": point.experiment.goal.limit} if point.is_rung else {})


def _numbers(
    summary: Summary | None, labels: Sequence[str], measures: Sequence[str]
) -> dict[str, Any]:
    if summary is None:
        return {"runs": 0, "policies": []}
    policies: list[dict[str, Any]] = [{"label": label} for label in labels]
    for measure in measures:
        for entry, mean, se in zip(policies, *summary.final(measure), strict=True):
            entry[measure] = _score(mean, se)
    cut = {} if summary.cut_at is None else {"stopped_at_pull": summary.cut_at}
    return {"runs": summary.runs, **cut, "policies": policies}
