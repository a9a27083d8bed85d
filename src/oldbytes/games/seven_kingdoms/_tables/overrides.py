"""Cells of derived columns while rows refer to each other by name.

Such a cell is normally empty, which means "work it out". Where a file's number is not the one that would be
worked out, the cell holds an override: the name of what it does refer to, or failing that the cell itself.
"""

import re

_BLANK = "blank"
_VERBATIM = "#"
_NUMBER = re.compile(r"\s*[+-]?[0-9][0-9.,\s]*")


def literal(cell: str) -> str:
    """The override that stands for exactly this cell."""
    return cell if _NUMBER.fullmatch(cell) else _VERBATIM + cell if cell else _BLANK


def as_literal(override: str) -> str | None:
    """The cell that ``override`` stands for; None if it is empty or a name."""
    if not override:
        return None
    if override.strip().lower() == _BLANK:
        return ""
    if override.startswith(_VERBATIM):
        return override.removeprefix(_VERBATIM)
    return override if _NUMBER.fullmatch(override) else None
