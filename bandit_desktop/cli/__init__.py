"""The command line, one command to a module."""

import io
import sys

from ..engine.children import CHILD_FLAG, serve
from .app import dispatch


def main() -> None:
    if sys.argv[1:] == [CHILD_FLAG]:
        serve()
    for stream in (sys.stdout, sys.stderr):  # Windows' pipes default to a code page without ε.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    dispatch(sys.argv[1:])
