"""Experiments and results on disk, tables in, figures and reports out."""
