"""Saved results: a zip archive of an index in JSON and arrays as .npy. See docs/results.md."""

import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import reduce
from operator import getitem
from pathlib import Path
from tokenize import TokenError
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..engine.results import Results, points_of
from ..engine.summary import Summary
from ..model.experiment import Experiment
from ..model.policies.absent import Portrait, stand_in, users_policies
from ..model.spec import edited
from .disk import read_bytes, replacing
from .errors import FileError, blamed_on
from .experiments import load_experiment
from .logs import load_log, save_log
from .summaries import SummaryEntry, read_summary, write_summary

SUFFIX = ".bandit"
FORMAT = 1
MOST_MEGABYTES = 1000  # Packed, and unpacked.
_MOST_INDEX_MEGABYTES = 40
_INDEX = "index.json"


class _Entry(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _PointEntry(_Entry):
    summary: SummaryEntry | None
    settled: SummaryEntry | None


class _OwnPolicy(_Entry):
    path: tuple[str | int, ...]
    portrait: Portrait


class _Index(_Entry):
    format: int = Field(ge=1)
    version: str = Field(max_length=100)
    streams: int
    has_ladder: bool
    experiment: dict[str, Any]
    own_policies: list[_OwnPolicy] = Field(max_length=1000)
    points: list[_PointEntry] = Field(min_length=1)


def save_results(results: Results, path: Path | str) -> None:
    """Write results, finished or not. What was at `path` is replaced only by a complete file."""
    save_log(results.experiment, path)
    with (
        replacing(Path(path)) as file,
        ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        pairs = zip(results.summaries, results.settled, strict=True)
        index = _Index(
            format=FORMAT,
            version=results.version,
            streams=results.streams,
            has_ladder=results.has_ladder,
            experiment=results.experiment.to_data(),
            own_policies=list(_own_policies(results)),
            points=[_write_point(archive, number, *pair) for number, pair in enumerate(pairs)],
        )
        archive.writestr(_INDEX, index.model_dump_json())


def load_results(path: Path | str) -> Results:
    """Read saved results. Raises FileError, which names the cause. No code is ever run."""
    data = read_bytes(Path(path), MOST_MEGABYTES)
    with blamed_on(path, "read"), _damage_reported(path), ZipFile(io.BytesIO(data)) as archive:
        index = _read_index(archive, path)
        experiment = _read_experiment(index)
        points = points_of(experiment, index.has_ladder)
        if any(entry.summary for entry in index.points) and len(index.points) != len(points):
            raise ValueError("its results do not fit its experiment")
        summaries: list[Summary | None] = [None] * len(points)
        settled = summaries.copy()
        for number, (entry, point) in enumerate(zip(index.points, points, strict=False)):
            if entry.summary:
                summaries[number] = read_summary(archive, entry.summary, point)
            if entry.settled == entry.summary:
                settled[number] = summaries[number]
            elif entry.settled:
                settled[number] = read_summary(archive, entry.settled, point)
    with suppress(FileError):  # The plots need no log, and running says where it belongs.
        load_log(experiment, path)
    return Results(
        experiment, tuple(summaries), tuple(settled), index.has_ladder, index.streams, index.version
    )


def open_any(path: Path | str) -> tuple[Experiment, Results | None]:
    """An experiment file, or saved results under any name."""
    with blamed_on(path, "read"):
        is_archive = Path(path).is_file() and _starts_with(Path(path), b"PK\3\4")
    if not (is_archive or Path(path).suffix.lower() == SUFFIX):
        return load_experiment(path), None
    results = load_results(path)
    return results.experiment, results if results.has_numbers else None


def without_numbers(experiment: Experiment) -> Results:
    """An experiment that has not been run, in a form that `save_results` takes."""
    return Results(experiment, (None,), (None,))


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(len(magic)) == magic


def _write_point(
    archive: ZipFile, number: int, summary: Summary | None, settled: Summary | None
) -> _PointEntry:
    first = write_summary(archive, f"{number}/summary", summary) if summary else None
    if settled is summary:
        return _PointEntry(summary=first, settled=first)
    second = write_summary(archive, f"{number}/settled", settled) if settled else None
    return _PointEntry(summary=first, settled=second)


def _own_policies(results: Results) -> Iterator[_OwnPolicy]:
    for number, policy in enumerate(results.experiment.policies):
        for path, own in users_policies(policy, ("policies", number)):
            tasks = (point.experiment.task for point in results.points if number in point.policies)
            portrait = Portrait.of(own, results.labels[number], min(t.observations for t in tasks))
            yield _OwnPolicy(path=path, portrait=portrait)


def _read_index(archive: ZipFile, path: Path | str) -> _Index:
    if _INDEX not in archive.namelist():
        raise FileError(path, "is an archive, but not one of saved results")
    if sum(member.file_size for member in archive.infolist()) > MOST_MEGABYTES * 10**6:
        raise FileError(path, f"unpacks to more than the limit of {MOST_MEGABYTES} MB")
    if archive.getinfo(_INDEX).file_size > _MOST_INDEX_MEGABYTES * 10**6:
        raise FileError(path, f"has an index past the limit of {_MOST_INDEX_MEGABYTES} MB")
    with archive.open(_INDEX) as member:
        data = json.loads(member.read(_MOST_INDEX_MEGABYTES * 10**6))
    if data["format"] > FORMAT:
        cause = f"is {data['format']}, newer than this version reads ({FORMAT}); please upgrade"
        raise FileError(path, f"format: {cause}")
    return _Index.model_validate(data)


def _read_experiment(index: _Index) -> Experiment:
    """A user's policy is taken as loaded only if it is the very text that made the results."""
    data: object = index.experiment
    for own in index.own_policies:
        entry: Any = reduce(getitem, own.path, data)  # type: ignore[arg-type]
        if not own.portrait.is_loaded(entry["kind"]):
            data = edited(data, own.path, stand_in(entry, own.portrait))
    return Experiment.from_data(data)


@contextmanager
def _damage_reported(path: Path | str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        place = ".".join(map(str, error.errors()[0]["loc"]))
        raise FileError(path, f"is damaged: {place} in its index is not valid") from None
    except (BadZipFile, EOFError, zlib.error):
        raise FileError(path, "is cut short or damaged, or does not hold saved results") from None
    # RuntimeError covers encryption, unknown compression and endless nesting.
    except (ValueError, LookupError, TypeError, NameError, RuntimeError, TokenError) as error:
        raise FileError(path, f"is damaged: {error}") from None
