"""A summary as .npy files in an archive. Every shape is checked before its data is read."""

import dataclasses
import math
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from ..engine.loop import BY_ARM, CURVES, FINALS
from ..engine.summary import BINS, Details, Moments, Summary
from ..model.experiment import Point

_MOST_CHECKPOINTS = 10_000


class SummaryEntry(BaseModel):
    """What the index of an archive says of a summary."""

    model_config = ConfigDict(defer_build=True)

    folder: str
    runs: int = Field(ge=1, le=10**9)
    cut_at: int | None = Field(ge=1)
    checkpoints: int = Field(ge=0, le=_MOST_CHECKPOINTS)


def write_summary(archive: ZipFile, folder: str, summary: Summary) -> SummaryEntry:
    for name, array in _arrays(summary, folder):
        with archive.open(f"{name}.npy", "w") as member:
            np.lib.format.write_array(member, np.asarray(array, order="C"), (1, 0), False)
    checkpoints = len(summary.details.checkpoints) if summary.details else 0
    return SummaryEntry(
        folder=folder, runs=summary.runs, cut_at=summary.cut_at, checkpoints=checkpoints
    )


def _arrays(record: Any, folder: str) -> Iterator[tuple[str, Any]]:
    for field in dataclasses.fields(record):
        name, value = f"{folder}/{field.name}", getattr(record, field.name)
        if dataclasses.is_dataclass(value):
            yield from _arrays(value, name)
        elif isinstance(value, np.ndarray | np.generic):
            yield name, value


def read_summary(archive: ZipFile, entry: SummaryEntry, point: Point) -> Summary:
    """Raises ValueError if an array is not what this point calls for."""
    policies, steps = len(point.policies), entry.checkpoints

    def array(name: str, *shape: int, dtype: str = "<f8") -> NDArray[Any]:
        return _read_array(archive, f"{entry.folder}/{name}.npy", shape, np.dtype(dtype))

    def moments(name: str, counts: tuple[int, ...], *shape: int) -> Moments:
        mean, squares = array(f"{name}/mean", *shape), array(f"{name}/squares", *shape)
        return Moments(array(f"{name}/count", *counts), mean, squares)

    details = None
    if point.is_detailed:
        details = Details(
            array("details/checkpoints", steps, dtype="<i8"),
            moments("details/curves", (policies, 1, steps), policies, len(CURVES), steps),
            array("details/by_arm", policies, len(BY_ARM), point.experiment.bandit.size),
            array("details/unit"),
            array("details/histogram", policies, BINS, dtype="<i8"),
            array("details/lowest", policies),
            array("details/highest", policies),
        )
    return Summary(
        entry.runs,
        point.experiment.measures[0],
        moments("finals", (), policies, len(FINALS)),
        array("products", policies, policies),
        details,
        entry.cut_at,
    )


def _read_array(
    archive: ZipFile, name: str, shape: tuple[int, ...], dtype: np.dtype[Any]
) -> NDArray[Any]:
    with archive.open(name) as member:
        np.lib.format.read_magic(member)
        if np.lib.format.read_array_header_1_0(member) != (shape, False, dtype):
            raise ValueError(f"{name} does not fit the experiment")
        # Reading past the end makes the archive verify its checksum.
        data = member.read(math.prod(shape) * dtype.itemsize + 1)
    return np.frombuffer(data, dtype).reshape(shape)
