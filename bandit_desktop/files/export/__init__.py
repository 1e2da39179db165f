"""Figures, tables and reports as files for other programs. Matplotlib is loaded on first use."""

from .formats import FORMATS, Exportable, format_for, formats_of, render, save, write
from .report import Report, report_of

__all__ = [
    "FORMATS",
    "Exportable",
    "Report",
    "format_for",
    "formats_of",
    "render",
    "report_of",
    "save",
    "write",
]
