"""Showing a flood of like problems as one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from oldbytes.core import Problem

_MOST_OF_A_KIND = 10


def folded(problems: Sequence[Problem]) -> list[Problem]:
    """Of a kind that has more than a few, only the first is left, and it counts the others."""
    counts = Counter((problem.code, problem.severity) for problem in problems)
    shown = []
    for problem in problems:
        count = counts[kind := (problem.code, problem.severity)]
        if count > _MOST_OF_A_KIND:
            shown.append(replace(problem, message=f"{problem.message} (one of {count:,} like it)"))
            counts[kind] = 0
        elif count:
            shown.append(problem)
    return shown
