"""A run's past: the `journal` of its inputs, the `timeline` of checkpoints, and `recordings` and `dumps` as
files.
"""
