"""The command line, one command to a module."""

import sys

from ..engine.children import CHILD_FLAG, serve
from .app import dispatch


def main() -> None:
    if sys.argv[1:] == [CHILD_FLAG]:
        serve()
    dispatch(sys.argv[1:])
