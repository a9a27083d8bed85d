"""The texts that players read, found in the files as the engine finds them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from oldbytes.core import Document, HasMembers, NamePool

from .._format.game_folder import base_name, stem
from .._format.layouts import ENCODING
from .._tables.dbase import Table

_GAP = "[ ,:]*"
_REST_OF_LINE = rf"[^\r\n\x1a]*(?:\r?\n|\r)?{_GAP}"
_LEAD = rf"{_GAP}(?:\r\n{_GAP})?"
_LINE = re.compile(rf"{_LEAD}([^\r\n\x1a]*){_REST_OF_LINE}")
_PARAGRAPH = re.compile(rf"{_LEAD}([^~\x1a]*){_REST_OF_LINE}")
_SKIPPED = re.compile(f"(){_REST_OF_LINE}")
_TOPIC = re.compile(rf"[\s,:]*([A-Z]\S*|[0-9][0-9, ]*){_REST_OF_LINE}")
_BUTTON = re.compile(r"[\s,:]*button(?=[ =,:\r])[\s,:]*([^ =,:\r\x1a]*)", re.IGNORECASE)
_MORE = re.compile(r"[\s,:]*[^\s,:\x1a]")
_HELP_TITLE_LETTERS, _SCENARIO_TITLE_LETTERS = 60, 80

_NAMES = {
    "UNIT": {"NAME": "a unit"},
    "FIRM": {"NAME": "a building", "SHORTNAME": "a building, after its town's name", "WORKTITLE": "a worker"},
    "RACE": {"NAME": "a people"},
    "MONSTER": {"NAME": "a kind of Fryhtan"},
    "RAW": {"NAME": "a raw material"},
    "TUT_LIST": {"DES": "the title of a tutorial"},
    "TOWNNAME": {"NAME": "a town"},
    "RACENAME": {"NAME": "a person"},
}
_PROPER_NAMES = {"TOWNNAME": "Names of towns", "RACENAME": "Names of people"}
"""With their groups. The engine does not look these up in a catalogue."""


class Box(NamedTuple):
    """A place for text that does not scroll, in pixels."""

    face: str
    width: int
    height: int
    line_space: int = 4


_HELP_BOX = Box("SAN", 370, 162)
"""What the largest help box has left below its title."""
_INTRODUCTION_BOX = Box("STD", 729, 63)


@dataclass(frozen=True)
class Passage:
    id: str
    group: str
    use: str
    """In words, for the translator."""
    key: str
    """What the engine reads, and looks up in a catalogue. A paragraph's often ends in a space."""
    document: Document
    span: range
    """Its bytes in ``document``."""
    room: int | None = None
    """How many letters it may have there, if it is one line."""
    encoding: str = ENCODING
    is_cell: bool = False
    is_proper_name: bool = False
    box: Box | None = None
    is_step: bool = False

    @property
    def text(self) -> str:
        return self.key.rstrip()


class _Reader:
    """Reads on through a text file or an archive's entry."""

    def __init__(self, document: Document, group: str) -> None:
        self._document, self._group = document, group
        self._text, self._at = document.data.decode(ENCODING), 0

    def sees(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.match(self._text, self._at)

    def take(self, pattern: re.Pattern[str]) -> str | None:
        if found := self.sees(pattern):
            self._at = found.end()
        return found and found[1]

    def passage(
        self, id: str, use: str, room: int | None = None, *, box: Box | None = None, is_step: bool = False
    ) -> Passage:
        """One line if it has a ``room``, or else a paragraph."""
        found = self.sees(_LINE if room else _PARAGRAPH)
        assert found is not None  # Both match an empty text.
        self._at = found.end()
        key = re.sub(r"\v\r?\n?", "\n", found[1]).replace("\r\n", " ")[:room]
        span = range(found.start(1), found.start(1) + len(found[1].rstrip()))
        return Passage(id, self._group, use, key, self._document, span, room, box=box, is_step=is_step)

    def skip_lines(self, lines: int) -> None:
        for _ in range(lines):
            self.take(_SKIPPED)


def _members(document: Document) -> Iterator[tuple[str, Document]]:
    """Of two with one name the engine finds the first."""
    archive = document.ability(HasMembers)
    names = [member.name for member in archive.members()] if archive else []
    return ((name, document.member(names.index(name))) for name in dict.fromkeys(names))


def _help(document: Document) -> Iterator[Passage]:
    reader, names = _Reader(document, "Help"), NamePool()
    while topic := reader.take(_TOPIC):
        id = "HELP." + names.take("-".join(re.findall(r"[^\s,]+", topic)))
        yield (title := reader.passage(f"{id}.title", "the title of a help box", _HELP_TITLE_LETTERS))
        yield reader.passage(f"{id}.text", f"the help for {title.text}", box=_HELP_BOX)


def _scenario(document: Document) -> Iterator[Passage]:
    reader, id = _Reader(document, "Scenarios"), base_name(document.file)
    yield (title := reader.passage(f"{id}.title", "the title of a scenario", _SCENARIO_TITLE_LETTERS))
    reader.skip_lines(3)
    yield reader.passage(f"{id}.text", f"the story of {title.text}")


def _tutorials(document: Document) -> Iterator[Passage]:
    for name, member in _members(document):
        (reader := _Reader(member, f"Tutorial {name}")).skip_lines(2)
        for step in count(1):
            if not reader.sees(_MORE):
                break
            button = reader.take(_BUTTON)
            use = f"step {step}" + (f", which shows the button {button}" if button else "")
            yield reader.passage(f"TUT_TEXT.{name}.{step}", use, is_step=True)


def _introductions(document: Document) -> Iterator[Passage]:
    for name, member in _members(document):
        yield _Reader(member, "Tutorials").passage(
            f"TUT_INTR.{name}", "what a tutorial is about", box=_INTRODUCTION_BOX
        )


def _cells(document: Document, role: str) -> Iterator[Passage]:
    table = Table.decode(document.data, role, document.file)
    group = _PROPER_NAMES.get(role, "Tutorials" if role == "TUT_LIST" else "Names")
    start = len(table.header)
    for position, row in enumerate(table.rows):
        for name, column in table.columns.items():
            span = range(start, start := start + column.width)
            if name in _NAMES[role] and not row[name].startswith("@"):
                key = document.data[span.start : span.stop].decode(column.encoding).rstrip(" \0")
                yield Passage(
                    f"{role}.{position}.{name}", group, _NAMES[role][name], key, document, span, len(span),
                    column.encoding, is_cell=True, is_proper_name=role in _PROPER_NAMES,
                )  # fmt: skip


def _names(document: Document) -> Iterator[Passage]:
    tables = dict(_members(document))
    for role in filter(tables.__contains__, _NAMES):
        yield from _cells(tables[role], role)


Finder = Callable[[Document], Iterator[Passage]]

_FINDERS: dict[tuple[str, str], Finder] = {
    ("text", "HELP.RES"): _help,
    ("text", ".SCT"): _scenario,
    ("named-index", "TUT_TEXT.RES"): _tutorials,
    ("named-index", "TUT_INTR.RES"): _introductions,
    ("dbf", "TUT_LIST.RES"): lambda document: _cells(document, stem(document.file)),
    ("set", ".SET"): _names,
}
"""By the kind of file and the end of its name."""


def finder_for(document: Document) -> Finder | None:
    kind, name = document.format.name.rpartition("/")[2], base_name(document.file)
    found = (finder for (its, end), finder in _FINDERS.items() if its == kind and name.endswith(end))
    return None if document.holder else next(found, None)
