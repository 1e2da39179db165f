"""Which policies to offer for a goal and a bandit."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...model.bandits import Bandit
from ...model.feedback import Stage
from ...model.goals import Goal
from ...model.policies import GROUPS, Policy
from ...model.problems import Refusal
from ...model.task import Task


@dataclass(frozen=True)
class Offer:
    """A kind of policy as it comes, or one of its presets."""

    title: str
    kind: type[Policy]
    policy: Policy | None  # None if it does not fit,
    obstacle: str = ""  # and then this says why.

    def matches(self, query: str) -> bool:
        """Each word of the query is in its name, or begins a word of its group or help."""
        words = f" {_plain(f'{self.kind.group} {self.kind.help()}')}"
        return all(self.is_named(word) or f" {word}" in words for word in _plain(query).split())

    def is_named(self, query: str) -> bool:
        name = _plain(f"{self.title} {self.kind.kind}")
        return all(word in name for word in _plain(query).split())


def offers(goal: Goal, bandit: Bandit, feedback: tuple[Stage, ...]) -> list[Offer]:
    """Every policy and preset known by now, in the order of their groups."""
    # Policies are tried on a few arms, as thousands would be slow and refused for the same reasons.
    few_states, few_features = min(len(bandit.state_names), 2), min(bandit.context_size, 3)
    task = Task(min(bandit.size, 3), goal, bandit.signal(feedback), few_features, few_states)
    places = {group: place for place, group in enumerate(GROUPS)}
    kinds = sorted(Policy.kinds.values(), key=lambda k: (places.get(k.group, len(places)), k.group))
    return [offer for kind in kinds for offer in _offers_of(kind, bandit, task)]


def _offers_of(kind: type[Policy], bandit: Bandit, task: Task) -> Iterator[Offer]:
    if misfit := kind.misfit(task.goal, bandit):
        yield Offer(kind.title, kind, None, f"{kind.title} {misfit}.")
        return
    presets = {title: {"label": title, **preset} for title, preset in kind.presets.items()}
    for title, settings in {kind.title: {}, **presets}.items():
        try:
            policy = kind.example().replace(**settings)
            _try_out(policy, task)
            yield Offer(title, kind, policy)
        except Refusal as refusal:
            yield Offer(title, kind, None, f"{title} {refusal.cause}.")
        except Exception as error:  # A fault in a user's own policy must not hide the others.
            yield Offer(title, kind, None, f"{title} could not be set up: {error}.")


def _try_out(policy: Policy, task: Task) -> None:
    try:
        policy.rule(task)
    except Refusal as refusal:
        if not refusal.path:  # Otherwise a setting is to blame, and the form will say which.
            raise


def _plain(text: str) -> str:
    return text.casefold().replace("ε", "epsilon").replace("-", " ")
