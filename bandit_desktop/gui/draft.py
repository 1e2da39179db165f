"""Settings that are being edited, and so may be invalid for a while.

In a draft every part that is valid by itself is a Spec. The others are dictionaries of settings.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeVar, cast

from pydantic.fields import FieldInfo

from ..model.problems import InvalidExperiment, Path, Problem
from ..model.spec import Kind, Spec, edited, leaf_types

S = TypeVar("S", bound=Spec)
Problems = Sequence[Problem]


@dataclass(frozen=True)
class Mistyped:
    """Stands in a draft for text that could not be read, so that the text is not lost."""

    text: str
    cause: str


@dataclass(frozen=True, eq=False)
class Draft(Generic[S]):
    data: Any
    valid: S  # The latest settings that had no problems.
    problems: tuple[Problem, ...] = ()

    @classmethod
    def of(cls, spec: S) -> Self:
        return cls(spec, spec)

    def edited(self, changes: Mapping[Path, object]) -> Self:
        data, spec_class = self.data, type(self.valid)
        for path, value in changes.items():
            data = edited(data, path, value)
        data = _with_parts_settled(data, spec_class)
        try:
            return self.of(spec_class.from_data(data))
        except InvalidExperiment as error:
            return type(self)(data, self.valid, tuple(_worded(p, data) for p in error.problems))


def part_at(data: Any, path: Path, default: Any = None) -> Any:
    """What a draft holds at a path."""
    for step in path:
        if isinstance(step, int):
            data = data[step] if isinstance(data, tuple | list) and step < len(data) else default
        elif isinstance(data, Mapping):
            data = data.get(step, default)
        else:
            data = getattr(data, step, default)
    return data


def class_of(data: Any, family: Callable[..., S]) -> type[S]:
    """The class of a part of a draft, valid or not. `family` is its base, which may be abstract."""
    base = cast(type[S], family)
    if isinstance(data, base):
        return type(data)
    if not issubclass(base, Kind):
        return base
    return (base.unlisted | base.kinds).get(data.get("kind"), base)


def class_held(field: FieldInfo) -> type[Spec] | None:
    """The class of the settings within a field, if it holds one such group or a list of them."""
    classes = (leaf for leaf in leaf_types(field.annotation) if isinstance(leaf, type))
    return next((leaf for leaf in classes if issubclass(leaf, Spec)), None)


def below(problems: Problems, path: Path) -> list[Problem]:
    """The problems at or within a path, with their paths counted from there."""
    return [Problem(p.path[len(path) :], p.cause) for p in problems if p.path[: len(path)] == path]


def _with_parts_settled(data: Any, family: type[Spec]) -> Any:
    if not isinstance(data, Mapping):
        return data
    fields = class_of(data, family).model_fields
    return {
        name: _settled(part, class_held(fields[name]) if name in fields else None)
        for name, part in data.items()
    }


def _settled(data: Any, family: type[Spec] | None) -> Any:
    if isinstance(data, list | tuple):
        return tuple(_settled(item, family) for item in data)
    if family is None or not isinstance(data, Mapping):
        return data
    data = _with_parts_settled(data, family)
    try:
        return family.from_data(data)
    except InvalidExperiment:
        return data


def _worded(problem: Problem, data: Any) -> Problem:
    part = part_at(data, problem.path)
    return Problem(problem.path, part.cause) if isinstance(part, Mistyped) else problem
