"""An experiment's settings in the words of its form."""

from collections.abc import Iterator
from typing import Any

from ...figures.description import Cell, Column, Table
from ...model.distributions import Distribution, Observed
from ...model.experiment import Experiment
from ...model.feedback import Stage, describe
from ...model.spec import Kind, Spec, hints

_MOST_ROWS = 12
_MOST_ITEMS = 12
_NAMES = ("name", "label")  # These head a row, so they are not repeated in it.


def settings_table(experiment: Experiment) -> Table:
    rows = [
        ("Goal", _described(experiment.goal)),
        ("Runs", f"{experiment.runs:,}, from seed {experiment.seed}"),
        *_with_parts("Bandit", experiment.bandit),
        ("Feedback", describe(experiment.task.signal.stages).capitalize()),
        *(
            (f"Policy · {label}", _described(policy))
            for label, policy in zip(experiment.labels, experiment.policies, strict=True)
        ),
        *(_with_parts("Study", experiment.study) if experiment.study else ()),
    ]
    cells = [(Cell(name), Cell(value)) for name, value in rows]
    return Table("settings", "Settings", (Column("Setting"), Column("Value")), cells)


def _with_parts(name: str, spec: Spec) -> Iterator[tuple[str, str]]:
    """A row for the settings, then one for each entry of their lists, such as each arm."""
    lists = {
        field: value
        for field, value in spec.settings().items()
        if isinstance(value, tuple) and value and isinstance(value[0], Spec)
    }
    yield name, _described(spec, *lists)
    for field, parts in lists.items():
        title = type(spec).model_fields[field].title
        for number, part in enumerate(parts[:_MOST_ROWS], 1):
            own = getattr(part, "label", "") or getattr(part, "name", "") or number
            yield f"{title} · {own}", _described(part) or "–"
        if len(parts) > _MOST_ROWS:
            yield f"{title} · …", f"and {len(parts) - _MOST_ROWS:,} more"


def _described(spec: Spec, *left_out: str) -> str:
    if isinstance(spec, Observed) and len(spec.values) > _MOST_ITEMS:
        seen = f"{sum(spec.counts):,} observations with a mean of {_text(spec.expectation)}"
        return f"{_described_fields(spec, 'values', 'counts')} · {seen}"
    return _described_fields(spec, *left_out)


def _described_fields(spec: Spec, *left_out: str) -> str:
    words = [spec.title] if isinstance(spec, Kind) else []
    for name, value in spec.settings().items():
        field = type(spec).model_fields[name]
        is_rare = hints(field).advanced or (isinstance(spec, Distribution) and name == "count")
        is_usual = is_rare and value == field.default
        if not (is_usual or hints(field).hidden or name in (*_NAMES, *left_out)) and (
            text := hints(field).unset if value is None else _text(value)
        ):
            words.append(f"{field.title}: {text}")
    return " · ".join(words)


def _text(value: Any) -> str:
    match value:
        case bool():
            return "yes" if value else "no"
        case int() | float():
            return f"{value:,}" if isinstance(value, int) else f"{value:.6g}"
        case Spec():
            return f"({_described(value)})"
        case (Stage(), *_):
            return describe(value)
        case tuple():
            more = [f"… ({len(value):,} in all)"] if len(value) > _MOST_ITEMS else []
            items = value[:_MOST_ITEMS]
            return "; ".join(
                [f"({_text(i)})" if type(i) is tuple else _text(i) for i in items] + more
            )
    return str(value)
