"""The pages of the Noise view."""

from .error import NoiseSweep, error_sheet
from .order import Comparison, comparisons, order_sheet

__all__ = ["Comparison", "NoiseSweep", "comparisons", "error_sheet", "order_sheet"]
