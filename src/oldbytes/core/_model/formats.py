"""Formats, and telling them apart by content."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._storage.sources import Source

if TYPE_CHECKING:
    from .._problems import Problem
    from .documents import Document, Origin
    from .packing import Packer
    from .workspace import Workspace


@dataclass(frozen=True, slots=True)
class Lazy:
    """``"package.module:name"`` of a function or class, imported when it is first called."""

    reference: str

    def load(self) -> Any:
        module, _, name = self.reference.partition(":")
        return getattr(import_module(module), name)

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        return self.load()(*arguments, **keywords)


class Match(IntEnum):
    """How well some content fits a format. The best match wins, and among equals the first."""

    NO = 0
    NAME = 1
    """Only the file's name suggests it."""
    WEAK = 2
    """Much else would fit as well, as with plain text."""
    DAMAGED = 3
    """It has the format's marks but is broken; opening it will say how."""
    LIKELY = 4
    """The structure adds up."""
    CERTAIN = 5
    """The structure adds up and has a signature, or is a special case of a likely format."""


@dataclass(frozen=True, slots=True)
class Format:
    """A kind of file: how to recognise, open and unpack it.

    Use `Lazy` for everything but ``recognise``, so that start-up stays quick.
    """

    name: str
    """``game/kind``."""
    title: str
    recognise: Callable[[Source, str], Match]
    """Given the content and the file's name. Runs on every file, so it reads little and never raises."""
    document: Callable[[Origin], Document]
    _: KW_ONLY
    packer: Callable[[], Packer] | None = None
    """Formats that share a packer are unpacked and packed together. With none, a file is copied."""
    check_folder: Callable[[Workspace], Iterable[Problem]] | None = None
    """Checks across files. Runs once when a folder that holds this format is checked."""
    hazards: Callable[[Workspace, Sequence[str]], Iterable[Problem]] | None = None
    """Given the changed files that have or had this format: what is wrong, in them or because of them, that
    would crash or garble the game. Whatever the edit introduced is refused when it is written."""
    shipped_hazards: Collection[str] | None = None
    """The codes of the only hazards that the game comes with, if that is known. Any other is then refused
    even where nothing says what the original had."""
    home: Callable[[Path], Path | None] | None = None
    """Given a file or folder being opened, the game's folder around it, if it lies in one."""


def detect(formats: Iterable[Format], source: Source, name: str) -> Format | None:
    """The format that fits ``source`` best."""
    best, best_match = None, Match.NO
    for candidate in formats:
        match = candidate.recognise(source, name)
        if match > best_match:
            best, best_match = candidate, match
        if match is Match.CERTAIN:
            break
    return best
