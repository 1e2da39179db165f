"""Studies: sweeps of settings, and comparisons of feedback."""

from .page import study_page
from .winners import confirm

__all__ = ["confirm", "study_page"]
