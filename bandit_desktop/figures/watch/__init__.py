"""One run, pull by pull: the arms as they stand, the context, and the run's history."""

from .frame import Frame, Reel

__all__ = ["Frame", "Reel"]
