"""Turning code that runs often into Python functions.

`python_source` translates expressions and simple statements, and `hot_code` the jumps and calls between them.
"""
