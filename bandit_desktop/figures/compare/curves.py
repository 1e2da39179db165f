"""How regret, reward and the share of best-arm pulls move over a run."""

import numpy as np

from ...model.bandits.drifting import AbruptChanges
from ...model.bandits.replay import Replay
from ...theory.bounds import lai_robbins
from ...theory.evidence import replay_se
from ..description import Axis, Band, Figure, Line, Mark, Panel, Rule
from ..intervals import margin
from .contest import Contest
from .findings import basis

_MOST_CHANGES = 24


def regret(contest: Contest) -> Figure:
    marks, caption = _banded(contest, "regret", np.inf), _caption(contest)
    if factor := lai_robbins(contest.experiment):
        pulls = contest.results.curve("regret").pulls
        name = "Lai–Robbins (asymptotic)"
        marks.append(Line(pulls, factor * np.log(pulls), name=name, colour="muted", dash="dotted"))
        caption += (
            " The Lai–Robbins bound holds only in the long run, so a policy may lie below it."
        )
    y = Axis("Cumulative regret", limits=(0, None), switchable=True)
    panel = Panel(_pulls(), y, [*_changes(contest), *marks])
    return Figure("regret", "Cumulative regret", [panel], caption=caption)


def reward(contest: Contest) -> Figure:
    bests = contest.curves("best")
    pairs = [
        (e, own, best) for (e, own), (_, best) in zip(contest.curves("reward"), bests, strict=True)
    ]
    marks: list[Mark] = [Band(own.pulls, own.mean, best.mean, **e.look) for e, own, best in pairs]
    marks += [entrant.line(own.pulls, own.mean) for entrant, own, _ in pairs]
    for entrant, best in bests:
        if entrant.index == 0:  # Every policy meets the same means.
            name, faint = "Best mean" + " (pinned)" * entrant.is_pinned, entrant.is_pinned
            marks.append(
                Line(best.pulls, best.mean, name=name, colour="ink", faint=faint, width=0.7)
            )
    panel = Panel(_pulls(switchable=False), Axis("Mean reward"), [*_changes(contest), *marks])
    caption = (
        f"From {basis(contest.results)}. "
        "The shaded area between a policy's curve and the best mean is its regret."
    )
    return Figure("reward", "Reward at each pull", [panel], caption=caption)


def best_arm(contest: Contest) -> Figure:
    y = Axis("Pulls of a best arm", percent=True, limits=(0, 1.02))
    panel = Panel(_pulls(), y, [*_changes(contest), *_banded(contest, "optimal", 1)])
    return Figure("best-arm", "Share of best-arm pulls", [panel], caption=_caption(contest))


def replayed_reward(contest: Contest) -> Figure:
    bands: list[Mark] = []
    lines: list[Mark] = []
    for entrant, (kept, rewards, _) in contest.curves("reward"):
        bandit = entrant.results.experiment.bandit
        assert isinstance(bandit, Replay)
        so_far = np.cumsum(rewards * np.diff(kept, prepend=0)) / kept
        reach = margin(replay_se(bandit, so_far, kept), np.inf)
        late = kept >= 0.05 * kept.max(initial=0)  # The first few events say next to nothing.
        paid = bandit.signal(())
        low, high = np.clip([so_far - reach, so_far + reach], paid.low, paid.high)
        bands.append(Band(kept[late], low[late], high[late], **entrant.look))
        lines.append(entrant.line(kept[late], so_far[late]))
    x = Axis("Events kept", limits=(0, None), whole=True)
    caption = (
        f"From {basis(contest.results)} over one log, as far as the shortest. "
        "The 95% bands come from the number of events, so more runs do not narrow them."
    )
    panel = Panel(x, Axis("Mean reward so far"), bands + lines)
    return Figure("reward", "Reward on the log", [panel], caption=caption)


def _pulls(*, switchable: bool = True) -> Axis:
    return Axis("Pulls", limits=(0, None), whole=True, switchable=switchable)


def _banded(contest: Contest, measure: str, highest: float) -> list[Mark]:
    bands: list[Mark] = []
    lines: list[Mark] = []
    for entrant, (pulls, mean, se) in contest.curves(measure):
        lines.append(entrant.line(pulls, mean))
        if entrant.runs > 1:
            reach = margin(se, entrant.runs)
            low, high = np.maximum(mean - reach, 0), np.minimum(mean + reach, highest)
            bands.append(Band(pulls, low, high, **entrant.look))
    return bands + lines


def _caption(contest: Contest) -> str:
    bandit, bands = (
        contest.experiment.bandit,
        ", with 95% bands" * (contest.results.summary.runs > 1),
    )
    best = "in each context" if bandit.context_size else "of the moment"
    against = "" if bandit.is_stationary else f" Measured against the best arm {best}."
    return f"From {basis(contest.results)}{bands}.{against}"


def _changes(contest: Contest) -> list[Mark]:
    """Where the arms change abruptly, unless that is too often to draw."""
    bandit = contest.experiment.bandit
    if not isinstance(bandit, AbruptChanges) or len(bandit.phases) == 1:
        return []
    times = np.resize([phase.pulls for phase in bandit.phases], _MOST_CHANGES + 1).cumsum()
    times = times[times < contest.results.final("pulls").mean[0]]
    return [Rule("x", time, name="Arms change") for time in times if len(times) <= _MOST_CHANGES]
