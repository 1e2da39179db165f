"""The log of a replay, stored beside its experiment in a NumPy file named after its contents."""

import io
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..model.bandits.replay import EventLog, Replay, event_type
from ..model.experiment import Experiment
from ..model.problems import Refusal
from .disk import read_bytes, replacing
from .errors import FileError

_MOST_MEGABYTES = 1000


def save_log(experiment: Experiment, beside: Path | str) -> None:
    """Call before saving an experiment or its results at `beside`. Only a replay has a log."""
    bandit = experiment.bandit
    if not isinstance(bandit, Replay) or not bandit.has_log:
        return
    path = Path(beside).with_name(bandit.file_name)
    with suppress(FileError):
        _read(path, bandit.digest)
        return
    with replacing(path) as file:
        np.save(file, bandit.log.events, allow_pickle=False)


def load_log(experiment: Experiment, beside: Path | str) -> None:
    """Call after loading an experiment from `beside`, so that it can run. Raises FileError."""
    bandit = experiment.bandit
    if not isinstance(bandit, Replay):
        return
    path = Path(beside).with_name(bandit.file_name)
    if not path.exists():
        raise FileError(
            beside, f"its log, {path.name}, is not beside it; put it back or import the table again"
        )
    try:
        bandit.hold(_read(path, bandit.digest))
    except Refusal as refusal:
        raise FileError(beside, f"bandit: {refusal}") from None


def _read(path: Path, digest: str) -> EventLog:
    data = read_bytes(path, _MOST_MEGABYTES)
    with suppress(ValueError, LookupError, EOFError, MemoryError):
        events = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        shape = events["numbers"].shape[1], events["slots"].shape[1]
        is_sound = events.ndim == 1 and events.dtype == event_type(*shape)
        if is_sound and (log := EventLog(events)).digest == digest:
            return log
    raise FileError(path, "is damaged, or has changed since it was saved; import the table again")
