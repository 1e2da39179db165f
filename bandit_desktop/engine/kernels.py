"""The loop, compiled for each policy and family of bandit, and kept in the user's cache."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
import threading
import time
import types
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs

from ..kernel.compiling import OPTIONS, expose_methods, records_in
from ..kernel.pipeline import load_cached
from . import loop

CACHE_VARIABLE = "BANDIT_DESKTOP_CACHE"
_lock = threading.RLock()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


@cache
def cache_root() -> Path:
    """The user's cache folder or, if that cannot be written, one that lasts for this process."""
    root = Path(
        os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_dir("bandit-desktop", False)
    )
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        root = Path(tempfile.mkdtemp(prefix="bandit-desktop-"))
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return root


@cache
def cache_folder() -> Path:
    """Named after every source that a kernel may inline, as Numba watches only the loop's file."""
    package = Path(loop.__file__).parent.parent
    sources = sorted(
        [*package.glob("kernel/*.py"), *package.glob("model/**/*.py"), Path(loop.__file__)]
    )
    # Numba throws a cache away when this stamp changes, so the folder must change with it.
    watched = Path(sys.executable if getattr(sys, "frozen", False) else loop.__file__).stat()
    stamp, contents = (watched.st_mtime, watched.st_size), (path.read_bytes() for path in sources)
    return cache_root() / f"kernels-{_digest(numba.__version__, stamp, *contents)}"


def forget_other_versions() -> None:
    """Remove the kernels of other builds that are over a month old."""
    for folder in cache_root().glob("kernels-" + "[0-9a-f]" * 16):
        with suppress(OSError):
            if folder != cache_folder() and time.time() - folder.stat().st_mtime > 30 * 86_400:
                shutil.rmtree(folder)


def _record_classes(numba_type: Any) -> list[str]:
    if not isinstance(numba_type, numba.types.BaseTuple):
        return []
    own = getattr(numba_type, "instance_class", tuple)
    return [
        f"{own.__module__}.{own.__qualname__}",
        *(name for part in numba_type for name in _record_classes(part)),
    ]


class Kernel:
    def __init__(self, signature: tuple[Any, ...]) -> None:
        self._signature = signature
        self._entry: Callable[..., None] | None = None
        # Each kernel is a function of its own, since processes that compile at once would
        # otherwise race for one index file.
        function = types.FunctionType(loop.advance.__code__, vars(loop))
        classes = [_record_classes(argument) for argument in signature]
        self._name = function.__qualname__ = f"advance_{_digest(signature, classes, OPTIONS)}"
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
        try:
            self._dispatcher = numba.njit(function, nogil=True, cache=True, **OPTIONS)
        finally:
            numba.config.CACHE_DIR = previous
        self._folder = Path(self._dispatcher.stats.cache_path)

    def find(self) -> Callable[..., None] | None:
        """The machine code, if it is at hand or in the cache."""
        if self._entry is None and any(self._folder.glob(f"*{self._name}*.nbi")):
            self._entry = load_cached(self._dispatcher, self._signature)
        return self._entry

    def load(self) -> Callable[..., None]:
        """The machine code, compiled here if it cannot be found."""
        entry = self._entry = self.find() or self._dispatcher.compile(self._signature)
        return entry


_kernels: dict[object, Kernel] = {}


def kernel_for(arguments: tuple[Any, ...]) -> Kernel:
    """The loop for arguments of these types, not yet loaded or compiled."""
    with _lock:
        if (key := _types_in(arguments)) not in _kernels:
            for record in records_in(arguments):
                expose_methods(type(record))
            _kernels[key] = Kernel(tuple(map(numba.typeof, arguments)))
        return _kernels[key]


def _types_in(value: Any) -> object:
    """All that decides a value's type in Numba, which is slow to work that out for each point."""
    if isinstance(value, tuple):
        return type(value), *map(_types_in, value)
    if isinstance(value, np.ndarray):
        return value.dtype, value.ndim, value.flags.writeable, value.flags.c_contiguous
    return type(value)
