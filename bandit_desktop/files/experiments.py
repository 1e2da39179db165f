"""Experiment files, in TOML."""

import re
import tomllib
from pathlib import Path

import tomli_w
from charset_normalizer import from_bytes

from ..model.experiment import Experiment
from .disk import read_bytes, replacing
from .errors import FileError, blamed_on
from .logs import load_log, save_log

MOST_MEGABYTES = 20
_NUMBERS_BY_LINE = re.compile(r"\[\n((?: +[-+.e\d]+,\n)+) *\]")


def decode(data: bytes, source: Path | str) -> str:
    """Text as editors and spreadsheets save it."""
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10)
    # Valid UTF-8 is never an accident, though the library may rank another reading higher.
    best = min(readings, key=lambda r: "utf_8" not in r.could_be_from_charset, default=None)
    if best is None:
        raise FileError(source, "is not text in UTF-8, UTF-16 or Windows-1252")
    return str(best)


def from_toml(text: str, source: Path | str) -> Experiment:
    try:
        data = tomllib.loads(text)
    except RecursionError:
        raise FileError(source, "is nested too deeply to be an experiment") from None
    except ValueError as error:
        raise FileError(source, f"is not valid TOML: {error}") from None
    with blamed_on(source, "read"):
        return Experiment.from_data(data)


def to_toml(experiment: Experiment) -> str:
    text = tomli_w.dumps(experiment.to_data())
    return _NUMBERS_BY_LINE.sub(lambda found: f"[{' '.join(found[1].split()).rstrip(',')}]", text)


def load_experiment(path: Path | str) -> Experiment:
    """Read an experiment. Raises FileError, which names the field and the cause."""
    experiment = from_toml(decode(read_bytes(Path(path), MOST_MEGABYTES), path), path)
    load_log(experiment, path)
    return experiment


def save_experiment(experiment: Experiment, path: Path | str) -> None:
    save_log(experiment, path)
    with replacing(Path(path)) as file:
        file.write(to_toml(experiment).encode())
