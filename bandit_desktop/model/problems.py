"""What is wrong with an experiment: always a field and a cause, in plain words."""

import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from pydantic import ValidationError
from pydantic_core import ErrorDetails

Path = tuple[str | int, ...]

_CAUSES = {
    "missing": "is missing",
    "greater_than": "must be more than {gt:,.15g}, not {input}",
    "greater_than_equal": "must be at least {ge:,.15g}, not {input}",
    "less_than": "must be less than {lt:,.15g}, not {input}",
    "less_than_equal": "must be at most {le:,.15g}, not {input}",
    "finite_number": "must be a finite number, not {input}",
    "float_type": "must be a number, not {input}",
    "int_type": "must be a whole number, not {input}",
    "bool_type": "must be true or false, not {input}",
    "bool_parsing": "must be true or false, not {input}",
    "string_type": "must be text in quotes, not {input}",
    "string_too_long": "must be at most {max_length} characters long",
    "literal_error": "must be {expected}, not {input}",
    "tuple_type": "must be a list, not {input}",
    "model_type": "must be a table of settings, not {input}",
    "too_short": "needs at least {min_length}, and has {actual_length}",
    "too_long": "may hold at most {max_length:,}",
}
_MOST_SHOWN = 10


@dataclass(frozen=True)
class Problem:
    path: Path
    cause: str

    def __str__(self) -> str:
        return f"{path_text(self.path)}: {self.cause}" if self.path else self.cause


class InvalidExperiment(Exception):
    """Settings that cannot be run, with every reason found."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = tuple(problems)

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:_MOST_SHOWN]]
        if len(self.problems) > _MOST_SHOWN:
            lines.append(f"and {len(self.problems) - _MOST_SHOWN:,} more")
        return "\n".join(lines)


class Refusal(ValueError):
    """Raised while validating, to blame a field of the settings at hand (or all of them, by ())."""

    def __init__(self, field: str | Path, cause: str) -> None:
        super().__init__(field, cause)
        self.path: Path = (field,) if isinstance(field, str) else field
        self.cause = cause

    def __str__(self) -> str:
        return str(Problem(self.path, self.cause))


def path_text(path: Path) -> str:
    """A path as people count: ("policies", 0, "c") is policies[1].c."""
    steps = (f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in path)
    return "".join(steps).removeprefix(".")


@contextmanager
def within(*path: str | int) -> Iterator[None]:
    """Blame refusals on fields below this path."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal((*path, *refusal.path), refusal.cause) from None


@contextmanager
def problems_reported() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = [_problem(details) for details in error.errors(include_url=False)]
        # Pydantic also calls a list too short when it has dropped the items at fault.
        parents = {problem.path[:end] for problem in problems for end in range(len(problem.path))}
        raise InvalidExperiment([p for p in problems if p.path not in parents]) from None


def _problem(details: ErrorDetails) -> Problem:
    context = details.get("ctx", {})
    error = context.get("error")
    if isinstance(error, Refusal):
        return Problem((*details["loc"], *error.path), error.cause)
    if details["type"] == "tuple_type" and isinstance(details["input"], dict):
        return Problem(details["loc"], "must be a list; in a file, head each entry with [[ and ]]")
    if cause := _CAUSES.get(details["type"]):
        return Problem(
            details["loc"], cause.format(input=reprlib.repr(details["input"]), **context)
        )
    return Problem(details["loc"], str(error or details["msg"]))
