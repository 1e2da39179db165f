"""A sweep as curves or a heat map."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...engine.results import Results
from ...kernel.compiling import Ints
from ...model.policies.explanation import short
from ...model.studies import Sweep
from ..description import Axis, Band, Figure, HeatMap, Line, Mark, Page, Panel, Points, Rule
from ..measures import TITLES
from .measures import axis_of, interval
from .scores import Scores
from .settings import field_name, setting_name
from .verdict import Verdict
from .winners import Fresh, ridge, winners

_MOST_MARKERS = 25


def sweep_page(results: Results, sweep: Sweep, featured: Sequence[int], fresh: Fresh) -> Page:
    scores = Scores.of(results)
    drawn, verdict = _Drawn(results, sweep, scores), Verdict(results, sweep, scores, fresh)
    if not drawn.winners:
        return Page()
    is_grid = len(sweep.axes) == 2 and not sweep.separately
    varied = [policy for policy in featured if scores.is_varied[:, policy].any()]
    figures = [drawn.heat_map(policy) for policy in varied] if is_grid else [drawn.curves()]
    leader = next((w for w in drawn.winners if w.policy in featured), drawn.winners[0])
    return Page(verdict.findings(leader), figures, [verdict.table()])


class _Drawn:
    def __init__(self, results: Results, sweep: Sweep, scores: Scores) -> None:
        self.experiment, self.sweep = results.experiment, sweep
        self.scores, self.measure, self.winners = scores, scores.measure, winners(scores)
        self.low, self.high = interval(self.measure, scores.mean, scores.se, scores.runs)
        self.score_axis = axis_of(self.measure)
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
                    Line(x, y, name=name, colour=policy, dash="solid", marked=True),
                ]
                if len(x) <= _MOST_MARKERS:
                    marks.append(Points(x, y, name=name, colour=policy))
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
        crest = ridge(self.experiment, self.sweep, self.scores, policy)
        best = [winner.point for winner in crest or self.winners if winner.policy == policy]
        row, column = np.nonzero(np.isin(points, best))
        name = "Best for each problem" if crest else "Best"
        colour = 1 if self.scores.sign > 0 else 0  # Orange on the dark end, blue on the light.
        marks.append(Points(column, row, name=name, colour=colour, marker="star", size=2.2))
        title = f"{TITLES[self.measure]} of {self.experiment.labels[policy]}"
        return Figure(f"sweep-{policy + 1}", title, [Panel(x, y, marks)])
