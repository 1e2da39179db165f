"""What the results say, and what to beware of, in plain words."""

from collections import defaultdict
from collections.abc import Iterator

from ...engine.results import Results
from ...model.goals import FixedConfidence
from ...model.policies.explanation import percent, short
from ...theory.bounds import least_pulls
from ...theory.distortion import guarantee_note, reversal
from ..data import replay_findings
from ..description import Finding
from ..intervals import counted, listing, share_interval
from .contest import Contest, Entrant
from .standings import standings

_SETTINGS = {"goal": "goal", "bandit": "arms", "feedback": "feedback"}


def basis(results: Results) -> str:
    """The runs that the numbers rest on, as a phrase."""
    summary, wanted = results.summary, results.experiment.runs
    if summary.cut_at is not None:
        return f"the first {counted(summary.cut_at, 'pull')} of one run"
    return (
        counted(wanted, "run") if summary.runs >= wanted else f"{summary.runs:,} of {wanted:,} runs"
    )


def findings(contest: Contest) -> list[Finding]:
    """The first that is not a warning is the main conclusion."""
    experiment = contest.experiment
    warnings = [reversal(experiment), *_broken_promises(contest), *_caveats(contest)]
    remarks = [
        _bound(contest),
        guarantee_note(experiment),
        _pin(contest),
    ]
    return [
        *(Finding(sentence, is_warning=True) for sentence in warnings if sentence),
        Finding(_headline(contest)),
        *replay_findings(contest.results),
        *(Finding(sentence) for sentence in remarks if sentence),
    ]


def _headline(contest: Contest) -> str:
    first, *others = standings(contest)
    best, score = first.entrant, contest.score
    if best.runs == 1:
        luck = "One run cannot tell skill from luck."
        return f"In a single run, {best.name} has {_feat(best, score)}. {luck}"
    if not others:
        return f"{best.name} has {_feat(best, score)}."
    if level := [each.entrant.name for each in others if each.to_best and each.to_best.size == 0]:
        return f"{listing([best.name, *level])} are level, with {_feat(best, score)}."
    close = [each.entrant.name for each in others if each.to_best and not each.to_best.is_real]
    if close:
        doubt = f"but is not clearly ahead of {listing(close)}"
        return f"{best.name} leads with {_feat(best, score)}, {doubt}."
    second = others[0].entrant
    lead = f"against {(percent if score == 'error' else short)(second.mean(score))}"
    return f"{best.name} is clearly best, with {_feat(best, score)}, {lead} for {second.name}."


def _feat(entrant: Entrant, score: str) -> str:
    value, pulls = entrant.mean(score), counted(round(entrant.mean("pulls")), "pull")
    if score == "regret":
        return f"a regret of {short(value)} in {pulls}"
    if score == "reward":
        return f"a mean reward of {short(value)}"
    if score == "pulls":
        return f"{'at least ' if entrant.mean('unfinished') else ''}{pulls} on average"
    if value == 0:
        limit = float(share_interval(0, entrant.runs)[1])
        return (
            f"no errors in {counted(entrant.runs, 'run')} (the rate may be up to {percent(limit)})"
        )
    return f"an error of {percent(value)}"


def _broken_promises(contest: Contest) -> Iterator[str]:
    goal = contest.experiment.goal
    if not isinstance(goal, FixedConfidence):
        return
    ours = [entrant for entrant in contest.entrants if not entrant.is_pinned]
    if stuck := [
        f"{e.name} ({percent(e.mean('unfinished'))})" for e in ours if e.mean("unfinished")
    ]:
        advice = "raise the cap" if goal.epsilon else "if the best arms are equal, set ε above 0"
        yield (
            f"Runs of {listing(stuck)} stopped unfinished at the cap of {goal.max_pulls:,} pulls. "
            f"They count as errors, and the pulls shown are a lower bound; {advice}."
        )
    wrong = {e: max(e.mean("error") - e.mean("unfinished"), 0) for e in ours}
    if failed := [e.name for e in ours if share_interval(wrong[e], e.runs)[0] > goal.delta]:
        yield f"{listing(failed)} erred more often than the {percent(goal.delta)} promised."


def _caveats(contest: Contest) -> Iterator[str]:
    experiment, names = contest.experiment, defaultdict(list)
    for policy, label in zip(experiment.policies, experiment.labels, strict=True):
        names[policy.caveat(experiment.task)].append(label)
    return (f"{listing(labels)}: {caveat}" for caveat, labels in names.items() if caveat)


def _bound(contest: Contest) -> str:
    least = least_pulls(contest.experiment)
    if least is None:
        return ""
    return f"No policy that keeps the promise can average fewer than {short(least)} pulls here."


def _pin(contest: Contest) -> str:
    pinned = contest.pinned
    if pinned is None:
        return ""
    if pinned is contest.results:
        return "These results are pinned. Change the experiment to see the next ones beside them."
    if contest.rival is None:
        return "The pinned results measure something else, so they are not shown."
    ours, theirs = contest.experiment, pinned.experiment
    changed = [
        word for name, word in _SETTINGS.items() if getattr(ours, name) != getattr(theirs, name)
    ]
    problem = f" They differ in their {listing(changed)}." if changed else ""
    return f"The pinned results rest on {basis(pinned)}.{problem}"
