"""From a table of ratings or events to an experiment.

A file becomes a `Table`, `propose` fills in a `Layout` that says what its columns mean, and
`read` follows the layout through every row.
"""

from .importing import Imported, import_file, read
from .layout import Layout, Question, Shape
from .opening import MOST_MEGABYTES, SUFFIXES, open_table, pasted_table
from .proposing import propose
from .table import Table

__all__ = [
    "MOST_MEGABYTES",
    "SUFFIXES",
    "Imported",
    "Layout",
    "Question",
    "Shape",
    "Table",
    "import_file",
    "open_table",
    "pasted_table",
    "propose",
    "read",
]
