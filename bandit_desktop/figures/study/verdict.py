"""What a sweep found, in sentences and a table."""

import math

import numpy as np

from ...engine.results import Results
from ...model.policies.explanation import short
from ...model.studies import Sweep
from ..description import Cell, Column, Finding, Table
from ..intervals import margin
from ..measures import TITLES
from .measures import cell
from .scores import Scores, is_of_problem
from .settings import field_name, setting_name
from .winners import Fresh, Winner, ridge, winners


class Verdict:
    def __init__(self, results: Results, sweep: Sweep, scores: Scores, fresh: Fresh) -> None:
        self._results, self._sweep, self._scores, self._fresh = results, sweep, scores, fresh
        self._labels, self._noun = results.labels, TITLES[scores.measure].lower()
        self._winners = winners(scores)
        is_level = ~scores.may_win.any(axis=0) & (scores.runs[0] > 0)
        # Policies with no setting to choose, the best first.
        self._rivals = [p for p in np.argsort(scores.losses[0]).tolist() if is_level[p]]

    def findings(self, winner: Winner) -> list[Finding]:
        crest = ridge(self._results.experiment, self._sweep, self._scores, winner.policy)
        if all(is_of_problem(axis.path) for axis in self._sweep.axes):
            sentences = [self._extremes(winner.policy)]
        elif len(crest) > 1:
            sentences = [self._along(crest)]
        else:
            sentences = [self._best(winner) + self._against_rival(winner), *self._at_ends(winner)]
        findings = [Finding(sentence) for sentence in sentences]
        if np.nansum(Scores.of(self._results, "unfinished").mean):
            warning = "Some runs reached the cap unfinished, so their pulls are lower bounds."
            findings.append(Finding(warning, is_warning=True))
        return findings

    def table(self) -> Table:
        columns = [
            Column("Policy"),
            Column("Best setting"),
            Column(f"{TITLES[self._scores.measure]} in the sweep", numeric=True),
            Column("On fresh runs", numeric=True, help="The same setting, with another seed."),
        ]
        entries = [*self._winners, *(Winner(policy, 0) for policy in self._rivals)]
        entries.sort(key=lambda entry: self._scores.losses[entry.point, entry.policy])
        rows = [
            [
                Cell(self._labels[entry.policy], colour=entry.policy),
                Cell(self._setting(entry) if entry.point else "Not varied"),
                self._score(entry),
                self._fresh_score(entry),
            ]
            for entry in entries
        ]
        width = len(columns) if self._fresh else -1
        return Table(
            "best-settings", "Best settings", columns[:width], [row[:width] for row in rows]
        )

    def _setting(self, winner: Winner, joint: str = "and") -> str:
        words, changes = [], winner.changes(self._results)
        for path in sorted(changes, key=is_of_problem):
            is_clear = path[0] == "policies" or len(path) == 2  # Whose setting it is.
            name = (field_name if is_clear else setting_name)(self._results.experiment, path)
            words.append(f"{name} = {short(changes[path])}")
        return f" {joint} ".join(words)

    def _score(self, entry: Winner) -> Cell:
        scores, at = self._scores, (entry.point, entry.policy)
        return cell(scores.measure, scores.mean[at], scores.se[at], scores.runs[at])

    def _fresh_score(self, winner: Winner) -> Cell:
        if (summary := self._fresh.get(winner)) is None:
            return Cell("")
        (mean,), (se,) = summary.final(self._scores.measure)
        return cell(self._scores.measure, mean, se, summary.runs, strong=True)

    def _best(self, winner: Winner) -> str:
        opening = f"{self._labels[winner.policy]} does best with {self._setting(winner)}"
        if again := self._fresh_score(winner).text:
            return f"{opening}: {self._noun} {again} on fresh runs."
        tries = self._scores.may_win[:, winner.policy].sum()
        return (
            f"{opening}: {self._noun} {self._score(winner).text}. "
            f"As the best of {tries:,} tries, that score may flatter it."
        )

    def _against_rival(self, winner: Winner) -> str:
        """Fresh runs have another seed, so the two scores are independent."""
        if not (self._rivals and (summary := self._fresh.get(winner))):
            return ""
        scores, rival = self._scores, self._rivals[0]
        (mean,), (se,) = summary.final(scores.measure)
        lead = scores.sign * (scores.mean[0, rival] - mean)
        doubt = margin(math.hypot(se, scores.se[0, rival]), summary.runs)
        relation = "cannot be told apart from"
        if abs(lead) > doubt:
            relation = "clearly beats" if lead > 0 else "is still clearly behind"
        return f" That {relation} {self._labels[rival]}, at {self._score(Winner(rival, 0)).text}."

    def _at_ends(self, winner: Winner) -> list[str]:
        experiment = self._results.experiment
        grids = dict(
            zip((a.path for a in self._sweep.axes), self._sweep.grids(experiment), strict=True)
        )
        return [
            f"The best {field_name(experiment, path)} is the {end} that was tried."
            for path, value in winner.changes(self._results).items()
            for index, end in ((0, "lowest"), (-1, "highest"))
            if path[0] == "policies" and len(grids[path]) > 2 and value == grids[path][index]
        ]

    def _along(self, crest: list[Winner]) -> str:
        first, last = (self._setting(crest[end], "at") for end in (0, -1))
        return f"{self._labels[crest[0].policy]} does best with {first}, and with {last}."

    def _extremes(self, policy: int) -> str:
        """Of a sweep over the problem itself, where the best score is merely the easiest case."""
        means = self._scores.mean[1:, policy]
        low, high = (
            f"{self._score(end).text} at {self._setting(end)}"
            for end in (Winner(policy, int(f(means)) + 1) for f in (np.nanargmin, np.nanargmax))
        )
        subject = f"The {self._noun} of {self._labels[policy]}"
        return f"{subject} can be as low as {low}, and as high as {high}."
