"""Grids, streams, threads and pruning, beside gcc and fidget."""
