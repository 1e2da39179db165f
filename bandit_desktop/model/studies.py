"""Studies: one experiment run in several variations, all with the same seed."""

import itertools
import math
import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from .feedback import MOST_STAGES, Stage, Stars, describe
from .problems import Path, Refusal, path_text, within
from .rounding import significant
from .spec import ANY_CASE, Kind, Name, Number, Spec, Whole, hints, leaf_types, nearest, setting

MOST_POINTS = 1000


@dataclass(frozen=True)
class Variation:
    changes: Mapping[Path, Any]
    place: tuple[int, ...]  # Its position in the study; each kind of study says how it counts.


class Study(Kind):
    @abstractmethod
    def variations(self, experiment: Spec) -> list[Variation]: ...


def numeric_settings(spec: Spec, prefix: Path = (), toward: Path = ()) -> Iterator[Path]:
    """The path of every number that a sweep could vary, or only of those on the way to one."""
    if toward[: len(prefix)] != prefix[: len(toward)]:
        return
    for name, field in type(spec).model_fields.items():
        path, value = (*prefix, name), getattr(spec, name)
        if path in (("format",), ("seed",), ("runs",), ("study",)) or hints(field).hidden:
            continue
        if isinstance(value, Spec):
            yield from numeric_settings(value, path, toward)
        elif isinstance(value, tuple):
            for index, item in enumerate(value):
                if isinstance(item, Spec):
                    yield from numeric_settings(item, (*path, index), toward)
                elif name == "thresholds":
                    yield (*path, index)
        elif {int, float} & (types := {*leaf_types(field.annotation)}) and Ellipsis not in types:
            yield path


class Axis(Spec):
    """One setting and the values to try: a list, or a range."""

    vary: Name = setting("Setting", "Its path, such as policies[1].c.", example="bandit.noise")
    values: tuple[Number, ...] = setting("Values", default=(), max_length=MOST_POINTS)
    low: Number | None = setting("From", default=None)
    high: Number | None = setting("To", default=None)
    steps: Whole | None = setting("Steps", default=None, unset="9", ge=2, le=MOST_POINTS)
    spacing: Annotated[Literal["linear", "log"], ANY_CASE] = setting("Spacing", default="linear")

    def check(self) -> None:
        has_range = (self.low, self.high, self.steps) != (None, None, None)
        if bool(self.values) == has_range or (has_range and None in (self.low, self.high)):
            raise Refusal("values", "give either a list of values, or both low and high")
        if self.spacing == "log" and min(self.values or (self.low or 0, self.high or 0)) <= 0:
            raise Refusal("spacing", "log spacing needs values above 0")

    @property
    def path(self) -> Path:
        steps = re.findall(r"[^.\[\]\s]+", self.vary.lower())
        return tuple(int(step) - 1 if step.isdecimal() else step for step in steps)

    def points(self, experiment: Spec) -> list[float]:
        """The values, rising. A range over a whole-number setting is rounded."""
        if self.path not in numeric_settings(experiment, toward=self.path):
            known = map(path_text, itertools.islice(numeric_settings(experiment), 40))
            raise Refusal("vary", f"{self.vary!r} is no number here; {nearest(self.vary, known)}")
        if self.low is None or self.high is None:
            return sorted(set(self.values))
        space = np.geomspace if self.spacing == "log" else np.linspace
        spaced = space(self.low, self.high, self.steps or 9)
        if _is_whole(experiment, self.path):
            return sorted({round(value) for value in spaced.tolist()})
        return sorted({significant(value, 12) for value in spaced})


def _is_whole(experiment: Spec, path: Path) -> bool:
    holder, name = experiment.at(path[:-1]), path[-1]
    return isinstance(name, str) and int in leaf_types(type(holder).model_fields[name].annotation)


class Sweep(Study, kind="sweep", title="Sweep settings"):
    """Runs the experiment over a range of one or two settings. Several settings can also be varied
    each by itself, to compare policies that each have their own parameter."""

    axes: tuple[Axis, ...] = setting(
        "Settings to vary",
        example=(Axis(vary="bandit.noise", low=0.0, high=2.0),),
        min_length=1,
        max_length=8,
    )
    separately: bool = setting(
        "Each by itself", "Vary one setting at a time, in place of a grid.", default=False
    )
    measure: (
        Annotated[Literal["regret", "reward", "optimal", "error", "pulls", "unfinished"], ANY_CASE]
        | None
    ) = setting(
        "Judged by",
        "The measure that picks the best setting, if the goal reports it.",
        default=None,
        unset="the goal's own",
    )

    def check(self) -> None:
        if len(self.axes) > 2 and not self.separately:
            raise Refusal("axes", "a grid has at most two; more can be varied separately")
        if len({axis.path for axis in self.axes}) < len(self.axes):
            raise Refusal("axes", "the same setting is listed twice")

    def grids(self, experiment: Spec) -> list[list[float]]:
        grids = []
        for index, axis in enumerate(self.axes):
            with within("axes", index):
                grids.append(axis.points(experiment))
        return grids

    def variations(self, experiment: Spec) -> list[Variation]:
        """A place is an index into each axis or, separately, an axis and an index into it."""
        grids, paths = self.grids(experiment), [axis.path for axis in self.axes]
        count = (sum if self.separately else math.prod)(map(len, grids))
        if count > MOST_POINTS:
            raise Refusal("axes", f"make {count:,} points, and the most is {MOST_POINTS:,}")
        if self.separately:
            return [
                Variation({paths[axis]: value}, (axis, index))
                for axis, grid in enumerate(grids)
                for index, value in enumerate(grid)
            ]
        return [
            Variation(
                {path: grid[i] for path, grid, i in zip(paths, grids, place, strict=True)}, place
            )
            for place in itertools.product(*(range(len(grid)) for grid in grids))
        ]


class FeedbackOption(Spec):
    name: Name = setting("Name", default="")
    feedback: tuple[Stage, ...] = setting("Stages", default=(), max_length=MOST_STAGES)

    @property
    def label(self) -> str:
        return self.name or describe(self.feedback).capitalize()


class FeedbackStudy(Study, kind="feedback", title="Compare kinds of feedback"):
    """Runs the experiment under each kind of feedback, in place of its own, and reports what each
    costs against the first."""

    options: tuple[FeedbackOption, ...] = setting(
        "Kinds of feedback",
        default=(
            FeedbackOption(),
            FeedbackOption(feedback=(Stars(count=5),)),
            FeedbackOption(feedback=(Stars(count=2),)),
        ),
        min_length=2,
        max_length=12,
    )

    def variations(self, experiment: Spec) -> list[Variation]:
        """A place is the option's index."""
        if experiment.at(("goal",)).tolerance > 0:
            raise Refusal(
                (), "needs the goal's epsilon to be 0, as it has no unit common to all feedback"
            )
        return [
            Variation({("feedback",): option.feedback}, (index,))
            for index, option in enumerate(self.options)
        ]
