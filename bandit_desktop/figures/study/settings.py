"""The numbers that a sweep can vary, by the names that forms give them."""

from collections.abc import Iterator

from pydantic.fields import FieldInfo

from ...model.distributions import Distribution
from ...model.experiment import Experiment
from ...model.policies.own import sources_of
from ...model.problems import Path, path_text
from ...model.spec import Kind, Spec
from ...model.studies import numeric_settings


def setting_name(experiment: Experiment, path: Path) -> str:
    """Such as "UCB1: Exploration c"."""
    return f"{_owner(experiment, path)}: {field_name(experiment, path)}"


def field_name(experiment: Experiment, path: Path) -> str:
    if isinstance(path[-1], int):
        return f"Threshold {path[-1] + 1}"
    return str(_field(experiment, path).title)


def sweepable(experiment: Experiment) -> Iterator[Path]:
    """The likeliest first, and lazily, as the arms may be thousands."""
    policies = sorted(enumerate(experiment.policies), key=lambda pair: not sources_of(pair[1]))
    for index, policy in policies:  # The user's own lead, and so do settings with a value.
        paths = numeric_settings(policy, ("policies", index))
        yield from sorted(paths, key=lambda path: not isinstance(experiment.at(path), int | float))
    for index, stage in enumerate(experiment.feedback):
        yield from numeric_settings(stage, ("feedback", index))
    for name in ("bandit", "goal"):
        yield from numeric_settings(getattr(experiment, name), (name,))


def named_settings(experiment: Experiment) -> dict[str, str]:
    """The name of every setting that can be swept, by its path as a file spells it."""
    return {path_text(path): setting_name(experiment, path) for path in sweepable(experiment)}


def _field(experiment: Experiment, path: Path) -> FieldInfo:
    holder: Spec = experiment.at(path[:-1])
    return type(holder).model_fields[str(path[-1])]


def _owner(experiment: Experiment, path: Path) -> str:
    if path[0] == "policies":
        return experiment.labels[int(path[1])]
    words = []
    for end in range(2, len(path)):
        part, step = experiment.at(path[:end]), path[end - 1]
        if isinstance(part, Spec) and isinstance(step, int):
            noun = "Arm" if isinstance(part, Distribution) else type(part).__name__
            noun = "Feedback" if path[0] == "feedback" else noun
            words.append(getattr(part, "name", "") or f"{noun} {step + 1}")
        elif isinstance(part, Kind):
            words.append(str(_field(experiment, path[:end]).title))
    return ", ".join(words) or str(path[0]).capitalize()
