"""Widgets that show the figures, tables and findings described in `figures`."""

from .figure import FigureWidget
from .findings import FindingsWidget
from .hover import Hit
from .table import TableWidget

__all__ = ["FigureWidget", "FindingsWidget", "Hit", "TableWidget"]
