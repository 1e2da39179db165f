"""The words that go with a moment of a run."""

from ...engine.trace import History, Moment
from ...model.goals import Regret
from ...model.policies.explanation import short
from ..description import Finding
from .cast import Cast


def heading(cast: Cast, moment: Moment, history: History) -> str:
    """Where the run stands, such as "Pull 61 of 1,000 · Round 1 of 3"."""
    parts = [f"After {moment.done:,} pull{'' if moment.done == 1 else 's'}"]
    if moment.arm is not None:
        total = f" of {history.done[-1]:,}" if history.is_complete else ""
        parts = [f"Pull {moment.done + 1:,}{total}", moment.explanation.phase]
        if states := cast.experiment.bandit.state_names:
            parts.append(states[moment.state])
    return " · ".join(filter(None, parts))


def outcome(cast: Cast, moment: Moment) -> Finding:
    """What the pull paid, or whether the answer is right."""
    if moment.answer is not None:
        return _verdict(cast, moment, moment.answer)
    if moment.arm is None or moment.reward is None:
        return Finding("")
    experiment, text = cast.experiment, f"It paid {short(moment.reward)}"
    if experiment.feedback and moment.observation is not None:
        is_batched = experiment.task.signal.pulls_per_observation > 1
        text += f", and the policy saw {short(moment.observation)}" + " for the batch" * is_batched
    if not (experiment.bandit.knows_means and isinstance(experiment.goal, Regret)):
        return Finding(f"{text}.")
    gap = moment.means.max() - moment.means[moment.arm]
    cost = f"It is {short(gap)} below the best arm, so regret grows to"
    if gap == 0:
        cost = "No arm is better, so regret stays at"
    return Finding(f"{text}. {cost} {short(moment.regret + gap)}.")


def _verdict(cast: Cast, moment: Moment, answer: int) -> Finding:
    best, name = int(moment.means.argmax()), cast.names[answer]
    gap, tolerance = moment.means[best] - moment.means[answer], cast.experiment.goal.tolerance
    if gap == 0:
        return Finding(f"Right: no arm has a higher true mean than {name}.")
    behind = f"the true mean of {name} is {short(gap)} below that of {cast.names[best]}"
    if gap <= tolerance * (1 + 1e-9):  # As the engine counts it.
        return Finding(f"Right: {behind}, within the tolerance of {short(tolerance)}.")
    return Finding(f"Wrong: {behind}.", is_warning=True)
