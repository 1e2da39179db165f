"""Changes to one part of an experiment, with what they call for in the others."""

import dataclasses
import itertools
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ...model.bandits import Bandit
from ...model.feedback import Stage
from ...model.goals import FixedBudget, FixedConfidence, Goal, Regret
from ...model.policies import Policy, Uniform
from ...model.problems import Path, Refusal, path_text
from ...model.studies import Axis, Sweep
from ..document import Document
from ..draft import class_of, part_at
from .carrying import switched

_GOOD_POLICIES: dict[type[Goal], tuple[str, ...]] = {
    Regret: ("thompson", "ucb1", "epsilon-greedy"),
    FixedBudget: ("successive-rejects", "sequential-halving", "uniform"),
    FixedConfidence: ("lucb", "successive-elimination"),
}


@dataclass(frozen=True)
class Change:
    """Edits for one undo step, and sentences about those that the user did not ask for."""

    edits: dict[Path, Any]
    notices: list[str] = dataclasses.field(default_factory=list)


def footing(document: Document) -> tuple[Goal, Bandit, tuple[Stage, ...]]:
    """The draft's goal, bandit and feedback, or the nearest that are valid."""
    goal, bandit, feedback = (
        part_at(document.draft, (name,)) for name in ("goal", "bandit", "feedback")
    )
    goal = goal if isinstance(goal, Goal) else class_of(goal, Goal).example()
    bandit = bandit if isinstance(bandit, Bandit) else document.experiment.bandit
    feedback = tuple(itertools.takewhile(lambda stage: isinstance(stage, Stage), feedback))
    try:
        bandit.signal(feedback)
    except Refusal:
        feedback = ()
    return goal, bandit, feedback


def misfits(document: Document) -> dict[int, str]:
    """Why each policy that is not for the draft's goal and bandit is not, by its index."""
    goal, bandit, _ = footing(document)
    return _misfits(document, goal, bandit)


def _misfits(document: Document, goal: Goal, bandit: Bandit) -> dict[int, str]:
    kinds = [class_of(policy, Policy) for policy in part_at(document.draft, ("policies",))]
    causes = {index: kind.misfit(goal, bandit) for index, kind in enumerate(kinds)}
    return {index: f"{kinds[index].title} {cause}" for index, cause in causes.items() if cause}


def with_goal(document: Document, goal: Goal) -> Change:
    return _with_policies(document, Change({("goal",): goal}), goal, footing(document)[1])


def with_bandit(document: Document, bandit: Bandit) -> Change:
    change, goal = Change({("bandit",): bandit}), footing(document)[0]
    if not bandit.is_stationary and not isinstance(goal, Regret):
        goal = change.edits[("goal",)] = switched(goal, Regret)
        change.notices.append("This bandit has no one best arm, so the goal is now regret.")
    return _with_policies(document, change, goal, bandit)


def _with_policies(document: Document, change: Change, goal: Goal, bandit: Bandit) -> Change:
    """Bring in good policies if no listed one would fit, the uniform baseline apart."""
    listed = part_at(document.draft, ("policies",))
    kinds = _GOOD_POLICIES.get(type(goal))
    unfit = _misfits(document, goal, bandit)
    fitting = (policy for index, policy in enumerate(listed) if index not in unfit)
    if not (kinds and unfit and all(isinstance(policy, Uniform) for policy in fitting)):
        return change
    emptied = without_policies(document, range(len(listed)))
    policies = tuple(Policy.kinds[kind].example() for kind in kinds)
    notice = "The policies no longer fitted, so others took their place. Undo brings them back."
    edits = change.edits | emptied.edits | {("policies",): policies}
    return Change(edits, [*change.notices, notice, *emptied.notices])


def without_policies(document: Document, gone: Collection[int]) -> Change:
    count = len(part_at(document.draft, ("policies",)))
    return with_order(document, [index for index in range(count) if index not in gone])


def with_order(document: Document, kept: list[int]) -> Change:
    """Only these policies, in this order. A sweep names them by their place, so it must follow."""
    policies, study = (part_at(document.draft, (name,)) for name in ("policies", "study"))
    change = Change({("policies",): tuple(policies[index] for index in kept)})
    if isinstance(study, Sweep):
        axes = [moved for axis in study.axes if (moved := _following(axis, kept))]
        change.edits[("study",)] = study.replace(axes=axes) if axes else None
        if len(axes) < len(study.axes):
            change.notices.append("The sweep of a removed policy's setting went with it.")
    return change


def _following(axis: Axis, kept: list[int]) -> Axis | None:
    match axis.path:
        case ("policies", int(index), *rest):
            if index not in kept:
                return None
            return axis.replace(vary=path_text(("policies", kept.index(index), *rest)))
    return axis
