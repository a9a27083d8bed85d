"""Turning code that runs often into Python functions.

`python_source` translates expressions and simple statements, and `hot_code` the jumps and calls between them.
Only numbers from the game go into that source. Anything else, and every fault, goes back to the plain
stepper, which is also what runs while variables are watched.
"""
