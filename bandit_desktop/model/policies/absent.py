"""Stand-ins for users' own policies, so that saved results open without the code."""

import hashlib
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, cast

from pydantic import BaseModel, ConfigDict, create_model

from ..experiment import Experiment
from ..goals import Goal
from ..problems import Path, Refusal
from ..spec import Number, Spec, Whole, leaf_types, setting
from ..task import Task
from .base import Policy, Rule
from .own import OWN_PREFIX


class Dial(BaseModel):
    """A numeric setting, which a sweep may vary."""

    title: str
    is_whole: bool
    value: int | float | None


class Portrait(BaseModel):
    """What results need to know of a policy, beyond its entry in the experiment."""

    model_config = ConfigDict(defer_build=True)

    source: str  # Follows the text of the user's file.
    title: str
    label: str
    dials: dict[str, Dial]
    least_observations: int  # It refused any smaller budget that was tried.

    @classmethod
    def of(cls, policy: Policy, label: str, least_observations: int) -> "Portrait":
        if isinstance(policy, Absent):
            source, label = policy.portrait.source, policy.portrait.label
        else:
            source = type(policy).__module__
        dials = {}
        for name, field in type(policy).model_fields.items():
            types, value = leaf_types(field.annotation), getattr(policy, name)
            if {int, float} & {*types} and isinstance(value, int | float | None):
                dials[name] = Dial(title=field.title or name, is_whole=int in types, value=value)
        return cls(
            source=source,
            title=policy.title,
            label=label,
            dials=dials,
            least_observations=least_observations,
        )

    def is_loaded(self, kind: str) -> bool:
        return kind in Policy.kinds and Policy.kinds[kind].__module__ == self.source


class _NoRule(NamedTuple):
    unused: int = 0


class Absent(Policy):
    """A policy of your own, from a file that is not loaded. Its results can be viewed and saved.
    To run it, load that file."""

    goals = (Goal,)
    portrait: ClassVar[Portrait]
    entry: ClassVar[Mapping[str, Any]]  # As the experiment gave it.

    @property
    def default_label(self) -> str:
        return self.portrait.label

    def rule(self, task: Task) -> Rule:
        if task.observations < self.portrait.least_observations:
            raise Refusal((), "was not run on so few pulls, and is not loaded")
        return cast(Rule, _NoRule())

    def to_data(self) -> dict[str, Any]:
        data = {**self.entry, **self.settings()}
        return {name: value for name, value in data.items() if value not in (None, "")}


def stand_in(entry: Mapping[str, Any], portrait: Portrait) -> Absent:
    fields: dict[str, Any] = {
        name: ((Whole if dial.is_whole else Number) | None, setting(dial.title, default=None))
        for name, dial in portrait.dials.items()
    }
    kind = create_model("Absent", __base__=Absent, **fields)
    kind.portrait, kind.entry, kind.title = portrait, entry, portrait.title
    kind.__doc__ = Absent.__doc__
    # Its own name keeps it apart from another version of the policy that may be loaded.
    kind.kind = "absent-" + hashlib.sha256(repr((entry, portrait)).encode()).hexdigest()[:16]
    values = {name: dial.value for name, dial in portrait.dials.items()}
    known = Policy.unlisted.setdefault(kind.kind, kind)
    return cast(Absent, known(label=entry.get("label", ""), **values))


def users_policies(policy: Spec, path: Path = ()) -> Iterator[tuple[Path, Policy]]:
    """A policy, or those within it, if they are not built in."""
    if isinstance(policy, Absent) or type(policy).__module__.startswith(OWN_PREFIX):
        yield path, cast(Policy, policy)
        return
    for name, value in policy.settings().items():
        if isinstance(value, Policy):
            yield from users_policies(value, (*path, name))


def why_absent(policy: Policy) -> str:
    """Why this policy cannot be run; empty if it can."""
    for _, part in users_policies(policy):
        if isinstance(part, Absent):
            return (
                f"“{part.title}” is a policy of your own, and the file it came from is not loaded"
            )
    return ""


def with_loaded_policies(experiment: Experiment) -> Experiment:
    """The experiment with each stand-in replaced by its policy, if that very text is now loaded."""
    loaded = {
        path: part.to_data()
        for number, policy in enumerate(experiment.policies)
        for path, part in users_policies(policy, ("policies", number))
        if isinstance(part, Absent) and part.portrait.is_loaded(part.entry["kind"])
    }
    return experiment.replace_at(loaded) if loaded else experiment
