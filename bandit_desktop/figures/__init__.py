"""Turns results and theory into plain descriptions of figures and tables."""
