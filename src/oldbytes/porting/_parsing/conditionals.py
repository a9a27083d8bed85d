"""What a file's preprocessor lines say: its macros, and the stretches under each ``#if``."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from .source_files import DIRECTIVE, WORD

_DEFINITION = re.compile(rb"\s*(\w+)(.*)", re.DOTALL)


@dataclass
class Conditional:
    """From an ``#if`` to its ``#endif``. Offsets are in the file."""

    start: int
    stop: int
    tests: list[tuple[int, int]] = field(default_factory=list)
    """The lines of the ``#if`` and of each ``#elif``."""
    tested: set[bytes] = field(default_factory=set)
    packs: bool = False
    """Whether it holds a ``#pragma pack``."""


@dataclass(frozen=True)
class Macro:
    name: bytes
    offset: int
    body: bytes


def macros_in(code: bytes) -> Iterator[Macro]:
    for line in DIRECTIVE.finditer(code):
        if line[1] == b"define" and (definition := _DEFINITION.match(line[2])):
            yield Macro(definition[1], line.start(), definition[2])


def conditionals_in(code: bytes) -> list[Conditional]:
    """All but include guards."""
    found: list[Conditional] = []
    open_ones: list[Conditional] = []
    for line in DIRECTIVE.finditer(code):
        keyword, rest = line[1], line[2]
        if keyword.startswith(b"if"):
            open_ones.append(Conditional(line.start(), len(code)))
            found.append(open_ones[-1])
        if not open_ones:
            continue
        if keyword.startswith((b"if", b"elif")):
            open_ones[-1].tests.append(line.span())
            open_ones[-1].tested |= set(WORD.findall(rest)) - {b"defined", b"true", b"false"}
        elif keyword == b"endif":
            open_ones.pop().stop = line.end()
        elif keyword == b"define" and rest.split()[1:] in ([], [b"1"]):
            open_ones[-1].tested -= set(rest.split())
        elif keyword == b"pragma" and b"pack" in rest:
            for each in open_ones:
                each.packs = True
    return [each for each in found if each.tested]
