"""The Watch tab."""

from .view import WatchView

__all__ = ["WatchView"]
