"""The game's pictures, animations and sounds. One that is missing or damaged is reported once."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from oldbytes.core import Error, Problem, warn
from oldbytes.debug import Noted

from ..._archive.lzss import decompress
from ..._transforms import Transform
from .host import Host

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from ..._media import Gan, Graphic, Library, Sound

T = TypeVar("T")

_UNSUPPORTED = ("hik", "anm")


class Pattern(NamedTuple):
    width: int
    height: int
    origin_x: int = 0
    origin_y: int = 0


PLACEHOLDER = Pattern(96, 24)


def file_name(raw: bytes) -> str:
    """Names of files are in the engine's own code page, whatever a scenario's text is in."""
    return Transform.NONE.decode(raw)


class Assets:
    """Looking reports nothing. An instruction that loads a file calls `require`."""

    def __init__(self, host: Host[Any]) -> None:
        self._host = host
        self._damaged: dict[tuple[str, str], Error] = {}
        self._headers: dict[str, tuple[tuple[int, int], list[Pattern]] | None] = {}
        self._lengths: dict[tuple[str, str], tuple[int, int]] = {}
        self._required: set[tuple[str, str]] = set()

    @cached_property
    def _library(self) -> Library:
        from ..._media import Library

        program = self._host.program
        return Library(program.workspace, program.folder, program.gameexe)

    def _find(self, kind: str, name: str, find: Callable[[], T | None]) -> T | None:
        try:
            return find() if name and (kind, name) not in self._damaged else None
        except Error as error:
            self._damaged[kind, name] = error
            return None

    def picture(self, name: str) -> Graphic | None:
        return self._find("picture", name, lambda: self._library.picture(name.partition("?")[0]))

    def animation(self, name: str) -> Gan | None:
        return self._find("animation", name, lambda: self._library.animation(name))

    def sound(self, name: str) -> Sound | None:
        return self._find("sound", name, lambda: self._library.sound(name))

    def voice(self, name: str) -> Sound | None:
        return self._find("voice", name, lambda: self._library.voice(int(name)) if name.isdecimal() else None)

    def length(self, kind: str, name: str) -> tuple[int, int]:
        """Of a ``sound`` or a ``voice``: its milliseconds, and its frames a second."""
        if (kind, name) not in self._lengths:
            sound = self.voice(name) if kind == "voice" else self.sound(name)
            self._lengths[kind, name] = (sound.milliseconds, max(1, sound.rate)) if sound else (0, 1)
        return self._lengths[kind, name]

    def require(self, kind: str, name: str) -> None:
        """``kind`` names the method that finds it."""
        if not name or (kind, name) in self._required:
            return
        self._required.add((kind, name))
        host = self._host
        if getattr(self, kind)(name):
            if "?" in name:
                host.note("not-modelled", f"the tone curve in {name!r} is not applied")
        elif error := self._damaged.get((kind, name)):
            host.emit(Noted(host.address, "damaged-file", "error", f"{error} (a placeholder stands in)"))
        elif other := self._find("file", name, lambda: self._library.document(name, *_UNSUPPORTED)):
            host.note("not-modelled", f"{other.file} is of a kind that is not drawn; a placeholder stands in")
        else:
            host.note("missing-file", f"the game has no {kind} {name!r}; a placeholder stands in")

    def pixels(self, name: str) -> NDArray[np.uint8] | None:
        """A run reads only a picture's header, so damage further in is met here, while drawing."""
        try:
            return graphic.rgba if (graphic := self.picture(name)) else None
        except Error as error:
            warn(Problem.from_error(error))
            return None

    def _header(self, name: str) -> tuple[tuple[int, int], list[Pattern]] | None:
        if name not in self._headers:
            self._headers[name] = None
            if found := self.picture(name):
                patterns = [Pattern(r.width, r.height, r.origin_x, r.origin_y) for r in found.regions]
                self._headers[name] = (found.width, found.height), patterns
        return self._headers[name]

    def size(self, name: str) -> tuple[int, int] | None:
        return header[0] if (header := self._header(name)) else None

    def patterns(self, name: str) -> int:
        return len(header[1]) if (header := self._header(name)) else 0

    def pattern(self, name: str, number: int) -> Pattern:
        if not (header := self._header(name)):
            return PLACEHOLDER
        return header[1][number if 0 <= number < len(header[1]) else 0]

    @cached_property
    def tracks(self) -> dict[bytes, tuple[str, int, int]]:
        """By its name in lower case, each ``#DSTRACK``: its file, and its first and loop frames."""
        return {
            each.strings[-1].lower(): (file_name(each.strings[0]), abs(each.numbers[0]), abs(each.numbers[2]))
            for each in self._host.program.gameexe.settings
            if each.key.upper() == "DSTRACK" and each.strings and len(each.numbers) >= 3
        }

    @cached_property
    def gallery(self) -> dict[str, int]:
        """The flag of each picture in ``#CGTABLE_FILENAME``, by its name in lower case."""
        name = file_name(self._host.program.gameexe.string("CGTABLE_FILENAME") or b"").partition(".")[0]
        return self._find("gallery", name, lambda: self._read_gallery(name)) or {}

    def _read_gallery(self, name: str) -> dict[str, int] | None:
        if (document := self._library.document(name, "cgm")) is None:
            return None
        data = bytes(document.data)
        table, size = decompress(data[0x20:]), 60 if data.startswith(b"CGTABLE2") else 36
        records = (table[at : at + 36] for at in range(0, len(table) - size + 1, size))
        return {
            file_name(each[:32].partition(b"\0")[0]).lower(): int.from_bytes(each[32:], "little", signed=True)
            for each in records
        }
