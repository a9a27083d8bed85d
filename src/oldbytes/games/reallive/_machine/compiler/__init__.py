"""Turning code that runs often into Python functions."""
