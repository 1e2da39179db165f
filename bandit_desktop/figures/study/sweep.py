"""A sweep as curves or a heat map, with its best settings."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine.results import Results
from ...kernel.compiling import Ints
from ...model.policies.explanation import short
from ...model.studies import Sweep
from ..description import (
    Axis,
    Band,
    Cell,
    Column,
    Figure,
    Finding,
    HeatMap,
    Line,
    Mark,
    Page,
    Panel,
    Points,
    Rule,
    Table,
)
from .measures import TITLES, axis_of, cell, interval
from .settings import field_name, setting_name
from .winners import Fresh, Scores, Winner, winners

_MOST_MARKERS = 25


def sweep_page(
    results: Results, sweep: Sweep, measure: str, featured: Sequence[int], fresh: Fresh
) -> Page:
    shown = _Shown(results, sweep, measure)
    figures = [shown.curves()]
    if len(sweep.axes) == 2 and not sweep.separately:
        figures = [shown.heat_map(policy) for policy in featured]
    if not shown.winners:
        return Page([], figures)
    leader = next((w for w in shown.winners if w.policy in featured), shown.winners[0])
    return Page(shown.findings(leader, fresh), figures, [shown.table(fresh)])


class _Shown:
    def __init__(self, results: Results, sweep: Sweep, measure: str) -> None:
        self.results, self.experiment = results, results.experiment
        self.sweep, self.measure = sweep, measure
        self.scores = scores = Scores.of(results, measure)
        self.low, self.high = interval(measure, scores.mean, scores.se, scores.runs)
        self.winners = winners(scores, measure)
        self.score_axis = axis_of(measure)
        variations = [point.variation for point in self.experiment.points[1:]]
        self.places = np.array([variation.place for variation in variations if variation])
        self.changes = [variation.changes for variation in variations if variation]

    def along(self, axis: int) -> Ints:
        """The points that lie along one axis, while the others are not varied."""
        is_on = self.places[:, 0] == axis if self.sweep.separately else self.places[:, 0] >= 0
        return np.flatnonzero(is_on) + 1

    def values(self, axis: int, points: Ints) -> list[float]:
        return [self.changes[point - 1][self.sweep.axes[axis].path] for point in points]

    def curves(self) -> Figure:
        """Policies' own parameters share a panel, if each has one and all are spaced alike."""
        axes = self.sweep.axes
        owners = {axis.path[:2] for axis in axes if axis.path[0] == "policies"}
        share = len(owners) == len(axes) and len({axis.spacing for axis in axes}) == 1
        groups = [list(range(len(axes)))] if share else [[axis] for axis in range(len(axes))]
        varied = "each setting" if axes[1:] else field_name(self.experiment, axes[0].path)
        return Figure(
            "sweep",
            f"{TITLES[self.measure]} against {varied}",
            [self._panel(group) for group in groups],
            columns=2 if groups[1:] else 1,
            caption="Bands are 95% intervals, and stars mark the best settings.",
        )

    def _panel(self, group: list[int]) -> Panel:
        experiment, axes, mean = self.experiment, self.sweep.axes, self.scores.mean
        marks: list[Mark] = []
        unvaried = set(range(len(experiment.policies)))
        for axis in group:
            points = self.along(axis)
            x = np.array(self.values(axis, points))
            for policy in np.flatnonzero(self.scores.is_varied[points[0]]).tolist():
                unvaried.discard(policy)
                name, y = experiment.labels[policy], mean[points, policy]
                if group[1:]:
                    name = setting_name(experiment, axes[axis].path)
                low, high = self.low[points, policy], self.high[points, policy]
                marks += [
                    Band(x, low, high, name=name, colour=policy),
                    Line(x, y, name=name, colour=policy, dash="solid"),
                ]
                if len(x) <= _MOST_MARKERS:
                    marks.append(Points(x, y, name=name, colour=policy, size=0.7))
                won = np.isin(points, [w.point for w in self.winners if w.policy == policy])
                marks.append(Points(x[won], y[won], colour=policy, marker="star", size=2.2))
        ends = [value for axis in group for value in self.values(axis, self.along(axis)[[0, -1]])]
        level = [
            Line(
                [min(ends), max(ends)],
                [mean[0, p]] * 2,
                name=experiment.labels[p],
                colour=p,
                dash="dashed",
            )
            for p in sorted(unvaried)
        ]
        first, label = axes[group[0]], "Value of the setting"
        if not group[1:]:
            label = setting_name(experiment, first.path)
            now = experiment.at(first.path)
            if isinstance(now, int | float) and min(ends) <= now <= max(ends):
                marks.append(Rule("x", now, text="Now"))
        whole = all(isinstance(value, int) for value in ends)
        x_axis = Axis(label, log=first.spacing == "log", whole=whole)
        return Panel(x_axis, self.score_axis, [*marks, *level])

    def heat_map(self, policy: int) -> Figure:
        columns, rows = self.places[-1] + 1
        points = np.arange(1, 1 + columns * rows).reshape(columns, rows).T[::-1]  # Rising upwards.
        x, y = (
            Axis(
                setting_name(self.experiment, self.sweep.axes[axis].path),
                categories=[short(value) for value in self.values(axis, edge)],
            )
            for axis, edge in enumerate((points[0], points[:, 0]))
        )
        grid = self.scores.mean[points, policy]
        known = grid[np.isfinite(grid)]
        is_wide = bool(len(known) and 0 < 30 * known.min() < known.max())
        scale = replace(self.score_axis, log=is_wide)
        marks: list[Mark] = [HeatMap(range(columns), range(rows), grid, scale=scale)]
        for winner in self.winners:
            if winner.policy == policy:
                row, column = np.nonzero(points == winner.point)
                marks.append(Points(column, row, name="Best", colour=1, marker="star", size=2.2))
        title = f"{TITLES[self.measure]} of {self.experiment.labels[policy]}"
        return Figure(f"sweep-{policy + 1}", title, [Panel(x, y, marks)])

    def setting_text(self, winner: Winner) -> str:
        words = []
        for path, value in winner.changes(self.results).items():
            is_clear = path[0] == "policies" or len(path) == 2  # Whose setting it is.
            name = (field_name if is_clear else setting_name)(self.experiment, path)
            words.append(f"{name} = {short(value)}")
        return " and ".join(words)

    def cells(self, winner: Winner, fresh: Fresh) -> tuple[Cell, Cell]:
        """The score that won, and the score on fresh runs."""
        scores, at = self.scores, (winner.point, winner.policy)
        won = cell(self.measure, scores.mean[at], scores.se[at], scores.runs[at])
        if (summary := fresh.get(winner)) is None:
            return won, Cell("")
        (mean,), (se,) = summary.final(self.measure)
        return won, cell(self.measure, mean, se, summary.runs, strong=True)

    def findings(self, winner: Winner, fresh: Fresh) -> list[Finding]:
        won, again = self.cells(winner, fresh)
        tried = np.flatnonzero(self.scores.is_varied[:, winner.policy])
        sentence = (
            f"{self.experiment.labels[winner.policy]} does best with {self.setting_text(winner)}: "
            f"{TITLES[self.measure].lower()} {won.text}"
        )
        if again.text:
            sentence += (
                f" in the sweep, and {again.text} on fresh runs, which is the score to quote."
            )
        else:
            sentence += f". As the best of {len(tried):,} tries, that score may flatter it."
        if all(axis.path[0] in ("bandit", "goal") for axis in self.sweep.axes):
            sentence = self._extremes(winner.policy)
        findings = [Finding(sentence)]
        for path, value in winner.changes(self.results).items():
            others = sorted({changes[path] for changes in self.changes if path in changes})
            if path[0] == "policies" and len(others) > 2 and value in (others[0], others[-1]):
                name = field_name(self.experiment, path)
                findings.append(Finding(f"The best {name} is at an end of the values tried."))
        if np.nansum(Scores.of(self.results, "unfinished").mean):
            warning = "Some runs reached the cap unfinished, so their pulls are lower bounds."
            findings.append(Finding(warning, is_warning=True))
        return findings

    def _extremes(self, policy: int) -> str:
        """Of a sweep over the problem itself, where the best score is merely the easiest case."""
        scores, means = self.scores, self.scores.mean[1:, policy]
        ends = []
        for point in (int(np.nanargmin(means)) + 1, int(np.nanargmax(means)) + 1):
            at = point, policy
            score = cell(self.measure, scores.mean[at], scores.se[at], scores.runs[at]).text
            ends.append(f"{score} at {self.setting_text(Winner(policy, point))}")
        subject = f"The {TITLES[self.measure].lower()} of {self.experiment.labels[policy]}"
        return f"{subject} can be as low as {ends[0]}, and as high as {ends[1]}."

    def table(self, fresh: Fresh) -> Table:
        columns = [
            Column("Policy"),
            Column("Best setting"),
            Column(f"{TITLES[self.measure]} in the sweep", numeric=True),
            Column("On fresh runs", numeric=True, help="The same setting, with another seed."),
        ]
        rows = [
            [
                Cell(self.experiment.labels[winner.policy], colour=winner.policy),
                Cell(self.setting_text(winner)),
                *self.cells(winner, fresh),
            ]
            for winner in self.winners
        ]
        rows += [
            [
                Cell(self.experiment.labels[policy], colour=policy),
                Cell("Not varied"),
                self.cells(Winner(policy, 0), fresh)[0],
                Cell(""),
            ]
            for policy in np.flatnonzero(~self.scores.is_varied.any(axis=0)).tolist()
            if self.scores.runs[0, policy] > 0
        ]
        width = len(columns) if fresh else -1
        return Table(
            "best-settings", "Best settings", columns[:width], [row[:width] for row in rows]
        )
