"""Running a machine without a debugger: with `scripted` answers, to `compare` two, or to `explore` its
choices by a `search`.
"""
