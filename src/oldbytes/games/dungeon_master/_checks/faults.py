"""What a check reports, and how severe each code is. A code that is not listed here is an error."""

from dataclasses import dataclass

from oldbytes.core import Problem, Severity

from .._format.things import (
    Square,
    Thing,
)

FIX = "check --fix"
_WARNINGS = frozenset(
    {
        "buried-item",
        "chest-overfull",
        "creature-not-allowed",
        "dead-wire",
        "door-lengthwise",
        "group-in-wall",
        "group-incomplete",
        "item-missing",
        "leak",
        "never-fires",
        "non-item-in-slot",
        "pit-no-landing",
        "stairs-unmatched",
        "teleporter-loop",
        "two-groups",
        "wrong-square",
    }
)


def severity_of(code: str) -> Severity:
    return "note" if code == "teleporter-target-wall" else "warning" if code in _WARNINGS else "error"


@dataclass(frozen=True, slots=True)
class Fault:
    """A problem, with the square and the thing that it is about."""

    code: str
    where: str
    text: str
    square: Square | None = None
    thing: Thing | None = None
    lowered_to: Severity | None = None

    @property
    def severity(self) -> Severity:
        return self.lowered_to or severity_of(self.code)

    def problem(self) -> Problem:
        message = f"{self.square}: {self.text}" if self.square else self.text
        return Problem(self.code, self.severity, message, where=self.where)
