"""What goes wrong with a file: always its name and the cause, in plain words."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..model.problems import InvalidExperiment


class FileError(Exception):
    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path, self.cause = path, cause

    def __str__(self) -> str:
        return "\n".join(f"{self.path}: {line}" for line in self.cause.splitlines())


@contextmanager
def blamed_on(path: Path | str, doing: str) -> Iterator[None]:
    """Report what the system or the model objects to as this file's fault."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot be {doing}: {error.strerror or error}") from None
    except InvalidExperiment as error:
        raise FileError(path, str(error)) from error
