"""Readable messages for errors in users' code."""

import linecache
import re
import traceback
from pathlib import Path

from numba.core.errors import NumbaError

from ..model.policies.own import OWN_PREFIX

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+):')
_CAUSE = re.compile(r"Failed in nopython mode pipeline \(step: .*\)\s+(?P<cause>.+)")


class SimulationError(Exception):
    """A policy failed. The message is for the user."""


def explain_failure(error: BaseException) -> str:
    """The cause of an error and, if it is known, the line of the user's file where it arose."""
    if isinstance(error, NumbaError):
        return _explain_compiling(_COLOURS.sub("", str(error)))
    if isinstance(error, SyntaxError):
        return f"line {error.lineno}: {error.msg}"
    cause = f"{type(error).__name__}: {error}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if _is_users(f.filename)]
    return _located(cause, frames[-1].filename, frames[-1].lineno or 0) if frames else cause


def _explain_compiling(report: str) -> str:
    """Numba nests one report in another for each call. The innermost holds the cause."""
    causes = [match["cause"].strip() for match in _CAUSE.finditer(report)]
    cause = f"it cannot be compiled: {causes[-1] if causes else report.splitlines()[0]}"
    places = [place for place in _PLACE.finditer(report) if _is_users(place["file"])]
    return _located(cause, places[0]["file"], int(places[0]["line"])) if places else cause


def _is_users(filename: str) -> bool:
    return Path(filename).name.startswith(OWN_PREFIX)


def _located(cause: str, filename: str, line: int) -> str:
    return f"line {line}: {cause}\n    {linecache.getline(filename, line).strip()}"
