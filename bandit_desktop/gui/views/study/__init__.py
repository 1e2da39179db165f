"""The Study tab."""

from .view import StudyView

__all__ = ["StudyView"]
