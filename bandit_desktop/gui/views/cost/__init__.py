"""The Feedback cost view."""

from .view import CostView

__all__ = ["CostView"]
