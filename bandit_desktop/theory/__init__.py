"""Exact answers: two-arm errors, lower bounds and the order of noise."""
