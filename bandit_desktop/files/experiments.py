"""Experiment files, in TOML."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomli_w
from charset_normalizer import from_bytes

from ..model.experiment import Experiment
from .disk import read_bytes, replacing
from .errors import FileError, blamed_on
from .logs import load_log, save_log

MOST_MEGABYTES = 20
MOST_LEVELS = 20
_HOW_TO_TYPE = 'Numbers are written as 0.5 and 10_000, and words in straight quotes, as "regret".'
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
    with suppress(RecursionError), blamed_on(source, "read"):
        if _is_shallow(data := _parsed(text, source), MOST_LEVELS):
            return Experiment.from_data(data)
    raise FileError(source, f"is nested deeper than the limit of {MOST_LEVELS} levels")


def _is_shallow(data: dict[str, Any] | list[Any], levels: int) -> bool:
    parts = data.values() if isinstance(data, dict) else data
    inner = (part for part in parts if isinstance(part, dict | list))
    return levels > 0 and all(_is_shallow(part, levels - 1) for part in inner)


def _parsed(text: str, source: Path | str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause = f"is not valid TOML: {error}"
        if place := re.search(r"at line (\d+)", cause):
            line = text.split("\n")[int(place[1]) - 1].strip()
            cause += f"\n    {line:.100}\n{_HOW_TO_TYPE}"
        raise FileError(source, cause) from None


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
