"""What the object behind a document's `HasMessages` may offer besides. Each is optional."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, runtime_checkable

from oldbytes.core import Message

from ._cache import Cache
from ._entries import Entry


@dataclass(frozen=True, slots=True)
class Preview:
    """A text as its window would show it."""

    columns: int
    """In half-width cells."""
    rows: int
    pages: Sequence[Sequence[str]]
    """The lines of each page, without control codes."""
    speaker: str = ""
    """The name, if it is shown apart from the lines."""


@runtime_checkable
class HasPreview(Protocol):
    """For a game that knows the size of its text window."""

    def preview(self, id: str, text: str) -> Preview | None:
        """How ``text`` would look in place of that message, if that can be known."""


@runtime_checkable
class HasMessageGroups(Protocol):
    """For a game so large that one message should not cost reading them all."""

    def groups(self) -> Sequence[str]:
        """In order. A group may turn out to be empty."""

    def messages_in(self, group: str) -> Sequence[Message]: ...

    def find_message(self, id: str) -> Message | None: ...


@runtime_checkable
class HasMessageFiles(Protocol):
    """For a game whose community has a file format of its own for translations."""

    def message_file_suffixes(self) -> Sequence[str]:
        """In lower case, with the dot."""

    def read_message_file(self, name: str, data: bytes) -> Sequence[Entry]: ...

    def write_message_file(self, suffix: str, entries: Sequence[Entry], exported: Sequence[Entry]) -> bytes:
        """Entries that the format has no place for are left out; if all are, the result is empty.

        ``exported`` is the whole export, which may be several files: it has the speakers' names.
        """


@runtime_checkable
class HasDoubtfulMessages(Protocol):
    """For a game with strings of which it cannot tell whether players read them."""

    def doubtful_messages(self) -> Sequence[Message]:
        """They are in no group's list, but can be found and translated. The note says what is in doubt."""


@runtime_checkable
class UsesCache(Protocol):
    """For a game whose work on one scene is worth keeping from one build to the next."""

    def use_cache(self, cache: Cache) -> None:
        """It is emptied when the game's files or options change."""


@runtime_checkable
class HasLanguages(Protocol):
    """For a game that is written differently for different languages."""

    def options_for(self, language: str, *, has_font: bool) -> Mapping[str, object]:
        """The game's options that a new project gets. ``language`` is a code such as ``pt-BR``."""


@runtime_checkable
class DrawsGlyphs(Protocol):
    """For a game with bitmap fonts, to which it can add letters from a TrueType font."""

    def use_font(self, font: bytes) -> None:
        """From now on it counts the font's letters as its own, and adds them when it translates."""


class Spares(NamedTuple):
    """Characters that a game can store and does not use, the best stand-ins first."""

    narrow: str
    wide: str
    """A wide character takes the last one that is free."""


class Alphabet(Protocol):
    """The characters of a game that draws its text in a TrueType font."""

    code_page_bit: int
    """The bit of a font's OS/2 table without which Windows would not offer it to the game."""
    font_advice: str
    """How players make the game use a font. ``{file}`` and ``{family}`` stand for its names."""

    def lacks(self, character: str) -> bool:
        """Whether the game cannot store it, or shows it wrongly, as at twice its width."""

    def spares(self) -> Spares: ...

    def has_fixed_cells(self) -> bool:
        """Whether it gives each character half an em or a whole one, whatever the font says."""


@runtime_checkable
class HasAlphabet(Protocol):
    """For a game that draws its text in a TrueType font."""

    def alphabet(self) -> Alphabet: ...
