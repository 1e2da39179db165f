"""Turns the lanes of one block into a summary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kernel.compiling import Floats, Ints
from ..model.experiment import Point
from .lane import Lane
from .loop import BY_ARM, CURVES, FINALS
from .summary import Details, Moments, Summary, histogram_of


class Tally(NamedTuple):
    """What a summary needs of a lane, so that the lane's memory can go."""

    finals: Floats
    checkpoints: Ints
    reached: Floats
    curves: Floats
    by_arm: Floats

    @classmethod
    def of(cls, lane: Lane) -> "Tally":
        books = lane.books
        copies = books.reached.copy(), books.curves.copy(), books.by_arm.copy()
        return cls(lane.finals, lane.blueprint.plan.checkpoints, *copies)

    @classmethod
    def midway(cls, lane: Lane) -> "Tally":
        """Of a lane within its first run, with the arms as they stand."""
        tally, state = cls.of(lane), lane.state
        columns = {
            "pulls": lane.pulls_by_arm[state.order],
            "mean": state.scene.means[state.order],
            "estimate": state.ledger.means,
            "observed": state.ledger.counts > 0,
        }
        for measure, column in columns.items():
            tally.by_arm[state.order, BY_ARM.index(measure)] = column
        return tally


def summarise(point: Point, tallies: Sequence[Tally], cut_at: int | None = None) -> Summary:
    # Runs come last, so that each policy's sums are formed alike whoever else is listed.
    finals = np.ascontiguousarray([tally.finals.T for tally in tallies])
    runs, score = finals.shape[-1], point.experiment.measures[0]
    offsets = finals - finals[..., :1]  # Exactly 0 where every run is the same.
    shift = offsets.mean(axis=-1)
    deviations = offsets - shift[..., None]
    moments = Moments(np.array(float(runs)), finals[..., 0] + shift, (deviations**2).sum(axis=-1))
    scores, spread = finals[:, FINALS.index(score)], deviations[:, FINALS.index(score)]
    details = _details(point, tallies, scores) if point.is_detailed else None
    return Summary(runs, score, moments, np.einsum("ir,jr->ij", spread, spread), details, cut_at)


def _details(point: Point, tallies: Sequence[Tally], scores: Floats) -> Details:
    unit = point.experiment.bandit.typical_gap if point.experiment.measures[0] == "regret" else 1.0
    means, squares = np.array([tally.curves.T for tally in tallies]).swapaxes(0, 1)
    return Details(
        tallies[0].checkpoints,
        Moments(np.array([tally.reached[None] for tally in tallies]), means, squares),
        np.array([tally.by_arm.T for tally in tallies]),
        np.array(unit),
        histogram_of(scores, unit),
        scores.min(axis=1),
        scores.max(axis=1),
    )


def summarise_midway(point: Point, tallies: Sequence[Tally]) -> Summary | None:
    """A first run as far as every policy has come, if they have all reached a checkpoint."""
    end = min(int(tally.reached.sum()) for tally in tallies)
    if end == 0:
        return None
    windows = np.diff(tallies[0].checkpoints[:end], prepend=0)
    pulls, cut = int(windows.sum()), []
    for tally in tallies:
        curves = dict(zip(CURVES, tally.curves[:end, :, 0].T, strict=True))
        values = {name: curves[name] @ windows / pulls for name in ("reward", "optimal")}
        values |= {"regret": curves["regret"][-1], "pulls": pulls}
        by_arm = tally.by_arm.copy()
        spent = by_arm[:, BY_ARM.index("pulls")]
        spent *= pulls / spent.sum()  # Some policies are further on than others.
        finals = np.array([[values.get(name, 0.0) for name in FINALS]])
        cut.append(tally._replace(finals=finals, by_arm=by_arm))
    return summarise(point, cut, pulls)
