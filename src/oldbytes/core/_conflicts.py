"""What a merge reports when two sets of changes contradict each other."""

from collections.abc import Sequence
from dataclasses import dataclass

from ._errors import ConflictError
from ._problems import Problem
from ._text.json_text import dump_json
from ._wording import plural

_SHOWN_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Conflict:
    """What the two sides changed in different ways. A value is None on a side that lacks the thing."""

    file: str
    where: str
    base: object = None
    a: object = None
    b: object = None
    reason: str = ""
    """Says what the values cannot."""
    item: str = ""
    """The name of the row or record that it is in."""

    def describe(self, a: str = "A", b: str = "B") -> str:
        """A sentence, given what the two sides are called."""
        if self.reason:
            return self.reason
        start = "both add it" if self.base is None else f"it was {_spelled(self.base)}"
        inside = f"in {self.item}, " if self.item else ""
        return f"{inside}{start}; {a} has {_spelled(self.a)}, and {b} has {_spelled(self.b)}"


def _spelled(value: object) -> str:
    text = "removed it" if value is None else dump_json(value, compact=True)
    return text if len(text) <= _SHOWN_CHARACTERS else f"{text[:_SHOWN_CHARACTERS]}…"


class MergeError(ConflictError):
    """Two sets of changes contradict each other, so nothing was written. ``conflicts`` says where."""

    def __init__(self, conflicts: Sequence[Conflict], a: str = "A", b: str = "B") -> None:
        self.conflicts = list(conflicts)
        self.problems = [
            Problem("conflict", "error", each.describe(a, b), file=each.file, where=each.where or None)
            for each in conflicts
        ]
        first = self.problems[0]
        more = f"; there are {plural(len(conflicts), 'conflict')} in all" if len(conflicts) > 1 else ""
        message = f"{first.message}{more}. Nothing was written"
        super().__init__(message, file=first.file, where=first.where, code="conflict")
