"""What the three kinds of archive share: entries that open as documents, and the edits to them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from oldbytes.core import (
    Format,
    FormatError,
    InvalidValueError,
    Match,
    Member,
    Node,
    NotFoundError,
    Problem,
    Source,
    cached,
    join_path,
    operation,
)

from .. import _manifest as formats
from .._format.bitmaps import usual_form
from .._format.game_folder import base_name
from .._format.recognise import dbf, is_bitmap, is_text, is_wave
from .._format.sounds import playable_sound
from .base import Decoded, colouring_of

T = TypeVar("T")

_PICTURE_SIGNATURES = (b"\x89PNG", b"GIF8", b"BM")


def content_format(payload: Source) -> Format | None:
    """What an entry holds. Entries carry no type."""
    if is_wave(payload):
        return formats.WAVE
    if dbf(payload, "") is Match.LIKELY:
        return formats.DBF
    if is_bitmap(payload):
        return formats.BITMAP
    return formats.TEXT if is_text(payload) else None


class Container(Decoded[T]):
    """Its layout has a list of bytes called ``entries``."""

    def entry_names(self) -> Sequence[str]:
        raise NotImplementedError

    def members(self) -> Sequence[Member]:
        return self._listed_members

    @cached
    def _listed_members(self) -> list[Member]:
        return [Member(name, f"entries[{position}]") for position, name in enumerate(self.entry_names())]

    def expected_format(self) -> Format | None:
        """What the game takes every entry of this archive to be."""
        name = base_name(self.file)
        if self.format is formats.SET:
            return formats.DBF
        if name.startswith("A_WAVE"):
            return formats.WAVE
        return formats.BITMAP if name.startswith(("I_", "TUT_PICT")) or name.endswith(".SPR") else None

    def member_format(self, holder: Node) -> Format | None:
        """An entry that is nothing known opens as what it should be, whose errors say what is wrong."""
        payload = holder.content
        return content_format(payload) or (self.expected_format() if len(payload) else None)

    def summary(self) -> Mapping[str, object]:
        _ = self.content
        kinds = Counter(content_format(entry.content) for entry in self["entries"])
        holds = {kind.name.removeprefix(formats.PREFIX) if kind else "other": n for kind, n in kinds.items()}
        return {"entries": kinds.total(), "holds": holds}

    def check(self) -> Iterator[Problem]:
        _ = self.content
        names = Counter(self.entry_names())
        for position, name in enumerate(self.entry_names()):
            for problem in self.member(position).problems():
                yield _named(problem, name, position) if names[name] == 1 else problem

    def position_of(self, name: str) -> int:
        """An entry's position, from its name or from ``#`` and the position."""
        names = list(self.entry_names())
        if name[:1] == "#" and name[1:].isdecimal() and len(name) < 10 and int(name[1:]) < len(names):
            return int(name[1:])
        found = [position for position, other in enumerate(names) if other.upper() == name.upper()]
        found = [position for position in found if names[position] == name] or found
        if len(found) != 1:
            choices = " or ".join(f"#{position}" for position in found)
            raise NotFoundError(
                f"{len(found)} entries are called {name}; say which: {choices}"
                if found
                else f"there is no entry {name}; oldbytes info lists them"
            )
        return found[0]

    def payload_from(self, file: bytes) -> bytes:
        """A new entry's bytes: a picture file is converted, and anything else is stored as it is."""
        if file.startswith(_PICTURE_SIGNATURES) and content_format(Source.of(file)) is None:
            return colouring_of(self).bitmap(file, usual_form(self.file)).encode()
        if is_wave(Source.of(file)):
            playable_sound(file)
        expected = self.expected_format()
        if expected and content_format(Source.of(file)) is not expected:
            raise FormatError(f"this archive's entries are each a {expected.title}, and the file is not one")
        return file

    def checked_position(self, position: int | None) -> int:
        count = len(self.entry_names())
        if position is not None and not 0 <= position <= count:
            raise InvalidValueError(f"expected a position from 0 to {count}, found {position}")
        return count if position is None else position

    @operation
    def replace_entry(self, name: str, file: bytes) -> None:
        """Put a picture file, a WAV file or other bytes in place of an entry."""
        member = self.member(self.position_of(name))
        if member.format is formats.BITMAP and file.startswith(_PICTURE_SIGNATURES):
            member.operations()["replace_picture"]({"image": file})
        else:
            member.replace(self.payload_from(file))

    @operation
    def remove_entry(self, name: str) -> None:
        """Take an entry out. Refused while a table points at it."""
        self["entries"].remove(self.position_of(name))


def _named(problem: Problem, name: str, position: int) -> Problem:
    """The problem with the entry's name in its path, in place of its position."""
    by_position = f"entries[{position}]"
    if not name or not (problem.where or "").startswith(by_position):
        return problem
    return replace(problem, where=join_path("", name) + (problem.where or "").removeprefix(by_position))
