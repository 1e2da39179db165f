"""Reading within a limit, and writing without risk to what is there."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from .errors import FileError, blamed_on


def read_bytes(path: Path, most_megabytes: int) -> bytes:
    most = most_megabytes * 10**6
    with blamed_on(path, "read"), path.open("rb") as file:
        # A pipe or a device has no size to ask for.
        if path.stat().st_size > most or len(data := file.read(most + 1)) > most:
            raise FileError(path, f"is larger than the limit of {most_megabytes} MB")
    return data


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is complete and on the disk."""
    with blamed_on(path, "saved"):
        target = path.resolve()  # A link stays a link.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise FileError(path, "cannot be saved: it is read-only, or not a plain file")
        draft = target.with_name(f".{uuid.uuid4().hex}.saving")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # A new file has no mode to keep.
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
