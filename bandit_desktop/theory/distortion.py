"""What to tell the user when feedback makes the arms look other than they are."""

from ..model.experiment import Experiment
from ..model.goals import FixedConfidence
from ..model.policies.explanation import short
from .seen import remembered, seen_arms


@remembered
def reversal(experiment: Experiment) -> str:
    """A warning if a worse arm looks best, or as good as the best; otherwise empty."""
    if not experiment.task.signal.is_rated or (seen := seen_arms(experiment)) is None:
        return ""
    true, means, names = seen.true_means, seen.means, experiment.bandit.names
    best = max((true == true.max()).nonzero()[0], key=means.__getitem__)
    rival = min((means == means.max()).nonzero()[0], key=true.__getitem__)
    if true[rival] == true[best]:
        return ""
    truth = f"{names[best]} has the best mean ({_against(true[best], true[rival])})"
    if means[rival] == means[best]:
        return (
            f"This feedback hides the best arm. {truth}, but {names[rival]} is rated just as "
            f"highly ({short(means[rival])} on average). No number of ratings can part them."
        )
    return (
        f"This feedback {'changes' if seen.is_exact else 'probably changes'} which arm looks best. "
        f"{truth}, but {names[rival]} is rated higher ({_against(means[rival], means[best])}). "
        "More ratings only make the wrong answer surer."
    )


def guarantee_note(experiment: Experiment) -> str:
    """A note if a promise of confidence is about ratings and not rewards; otherwise empty."""
    if not isinstance(experiment.goal, FixedConfidence) or not experiment.task.signal.is_rated:
        return ""
    unit = ", and the tolerance ε is in its units" if experiment.goal.epsilon else ""
    return (
        f"The guarantee is about the mean rating that the policies see{unit}. "
        "Errors are counted on the arms' true means."
    )


def _against(ours: float, theirs: float) -> str:
    if short(ours) == short(theirs):
        return f"by {short(ours - theirs)}"
    return f"{short(ours)} against {short(theirs)}"
