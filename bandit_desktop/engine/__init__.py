"""Runs experiments: the loop, blocks of runs, summaries, threads and one traced run."""
