"""Widgets that show the figures, tables and findings described in `figures`."""

from .figure import FigureWidget
from .findings import FindingsPane, FindingsWidget
from .hover import Hit
from .table import TableWidget

__all__ = ["FigureWidget", "FindingsPane", "FindingsWidget", "Hit", "TableWidget"]
