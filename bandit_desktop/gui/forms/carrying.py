"""What is kept when one kind of thing is changed for another."""

import contextlib
from collections.abc import Iterator
from typing import Any, TypeVar

from ...model.bandits import AbruptChanges, Arms, Bandit, Replay, States
from ...model.bandits.stationary import Listing
from ...model.bandits.tables import TabledBandit
from ...model.distributions import Distribution
from ...model.goals import FixedBudget, Goal, Regret
from ...model.problems import InvalidExperiment
from ...model.rounding import significant
from ...model.spec import Kind

K = TypeVar("K", bound=Kind)


def switched(old: object, kind: type[K]) -> K:
    """An example of the new kind, with everything of the old that it can take."""
    new = kind.example()
    if isinstance(old, Kind):
        for changes in _offers(old, new):
            if changes.keys() <= kind.model_fields.keys():
                with contextlib.suppress(InvalidExperiment):
                    new = new.replace(**changes)
    return new


def _offers(old: Kind, new: Kind) -> Iterator[dict[str, Any]]:
    new_fields = type(new).model_fields
    for name, field in type(old).model_fields.items():
        # The same name may mean another thing, but not under the same title too.
        if name in new_fields and new_fields[name].title == field.title:
            yield {name: getattr(old, name)}
    if isinstance(old, Distribution):
        yield from ({name: significant(old.expectation, 12)} for name in ("mean", "p", "value"))
    if isinstance(old, Regret | FixedBudget) and isinstance(new, Goal):
        yield from ({name: old.limit} for name in ("horizon", "budget"))
    if isinstance(old, Bandit):
        yield {"count": old.size}
        if arms := _arms_of(old):
            yield from _tables_of(arms, new)


def _arms_of(bandit: Bandit) -> tuple[Distribution, ...]:
    if isinstance(bandit, Arms | Replay):
        return bandit.arms
    if isinstance(bandit, TabledBandit):
        return bandit.tables[0]
    return tuple(bandit.listed_arms()) if isinstance(bandit, Listing) else ()


def _tables_of(arms: tuple[Distribution, ...], new: Kind) -> Iterator[dict[str, Any]]:
    if isinstance(new, Arms):
        yield {"arms": arms}
    if isinstance(new, States | AbruptChanges):
        # The second table has the rewards the other way round, so that it is worth having.
        turned = arms[::-1] if len(arms) > 100 else _renamed(arms[::-1], arms)
        entries = getattr(new, new.tables_field)
        tables = zip(entries, (arms, turned), strict=False)
        yield {new.tables_field: [entry.replace(arms=table) for entry, table in tables]}


def _renamed(arms: tuple[Distribution, ...], like: tuple[Distribution, ...]) -> list[Distribution]:
    return [arm.replace(name=other.name) for arm, other in zip(arms, like, strict=True)]
