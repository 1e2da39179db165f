"""How much a replayed log can show."""

import numpy as np

from ...engine.results import Results
from ...model.bandits import Replay
from ...theory.evidence import replay_se
from ..description import Finding
from ..intervals import margin

_LEAST_EACH = 10  # Kept events for each arm, or rewards of the rarer kind, to conclude anything.


def replay_findings(results: Results) -> list[Finding]:
    """How many events a replay kept, and whether they are enough to conclude anything."""
    bandit = results.experiment.bandit
    if not isinstance(bandit, Replay):
        return []
    kept, rewards = results.final("pulls").mean, results.final("reward").mean
    fewest, most = round(kept.min()), round(kept.max())
    amount = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
    reach = margin(replay_se(bandit, rewards, kept), np.inf).max()
    findings = [
        Finding(
            f"Each run kept {amount} of the log's {bandit.events:,} events. On another such log a "
            f"mean reward could differ by {reach:.2g}, however many runs are made."
        )
    ]
    signal, flaw = bandit.signal(()), ""
    shares = (rewards - signal.low) / signal.bounds()[1]
    rarer = (np.minimum(shares, 1 - shares) * kept).max()
    if fewest < _LEAST_EACH * bandit.size:
        flaw = (
            f"{fewest:,} for {bandit.size:,} arms, where learning takes at least {_LEAST_EACH} each"
        )
    elif signal.is_binary and rarer < _LEAST_EACH:
        outcome = "successes" if shares.mean() < 0.5 else "failures"
        flaw = f"they hold about {rarer:.2g} {outcome}, where at least {_LEAST_EACH} are needed"
    if flaw:
        findings.append(Finding(f"Too few events were kept to conclude anything: {flaw}.", True))
    return findings
