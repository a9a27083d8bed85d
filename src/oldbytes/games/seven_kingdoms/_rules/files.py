"""The kinds of rule that hold for a whole file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from oldbytes.core import Document, HasMembers, Problem, Severity

from .._format.bitmaps import SIZE_BYTES
from .._format.layouts import BitmapSize
from .._format.sounds import read_sound


@dataclass(frozen=True)
class FileRule:
    files: str
    """A pattern for the file's name."""

    def faults(self, document: Document) -> Iterator[Problem]:
        raise NotImplementedError


def _entry_names(document: Document) -> list[str]:
    archive = document.ability(HasMembers)
    return [member.name for member in archive.members()] if archive else []


def _pieces(document: Document, names: str = ".*") -> Iterator[Document]:
    """An archive's entries with such names, or a plain file itself."""
    if document.ability(HasMembers) is None:
        yield document
    for position, name in enumerate(_entry_names(document)):
        if re.fullmatch(names, name):
            yield document.member(position)


def _problem(piece: Document, code: str, message: str, severity: Severity = "error") -> Problem:
    where = piece.name.removeprefix(piece.file).removeprefix("/")
    return Problem(code, severity, message, file=piece.file, where=where or None)


@dataclass(frozen=True)
class OwnFaults(FileRule):
    """Whatever the document's own check calls an error."""

    def faults(self, document: Document) -> Iterator[Problem]:
        return (problem for problem in document.problems() if problem.severity == "error")


@dataclass(frozen=True)
class Needs(FileRule):
    """The entries that the engine asks for by name. An archive that lacks most of them is another game's."""

    names: str

    def faults(self, document: Document) -> Iterator[Problem]:
        wanted, present = self.names.split(), set(_entry_names(document))
        missing = [name for name in wanted if name not in present]
        severity: Severity = "error" if 2 * len(missing) < len(wanted) else "note"
        for name in missing:
            message = f"the game asks for the entry {name} by name, and can crash without it; put it back"
            yield Problem("missing-entry", severity, message, file=document.file, where=name)


@dataclass(frozen=True)
class PictureSize(FileRule):
    entries: str
    width: int
    height: int
    or_less: bool = False
    beside: str | None = None
    """An entry that shows this to be the real game's archive. Without it, a wrong size is only noted."""

    def faults(self, document: Document) -> Iterator[Problem]:
        severity: Severity = "error" if self.beside in (None, *_entry_names(document)) else "note"
        for piece in _pieces(document, self.entries):
            size = BitmapSize.parse(piece.source[:SIZE_BYTES])
            fits = self.or_less and size.width <= self.width and size.height <= self.height
            if not fits and (size.width, size.height) != (self.width, self.height):
                message = (
                    f"the game draws {'at most ' * self.or_less}{self.width}x{self.height} pixels here, "
                    f"and the picture has {size.width}x{size.height}; resize it"
                )
                yield _problem(piece, "wrong-picture-size", message, severity)


@dataclass(frozen=True)
class Paragraphs(FileRule):
    most: int
    noun: str

    def faults(self, document: Document) -> Iterator[Problem]:
        for piece in _pieces(document):
            count = sum(bool(part.strip()) for part in piece.data.partition(b"\x1a")[0].split(b"~"))
            if count > self.most:
                message = f"it has {count} {self.noun}, and the game has room for {self.most}; take some out"
                yield _problem(piece, "too-many", message)


@dataclass(frozen=True)
class Playable(FileRule):
    """A WAV file that is in order, and that the engine's reader cannot follow."""

    def faults(self, document: Document) -> Iterator[Problem]:
        for piece in _pieces(document):
            sound = read_sound(piece.data)
            if not sound.format.samples_per_second:
                yield _problem(piece, "bad-sound", "its rate is 0 samples a second; export the sound again")
            if sound.is_padded:
                message = (
                    "a chunk of odd length comes before the samples, and the game cannot step over its "
                    "padding; export the sound without tags or other metadata"
                )
                yield _problem(piece, "bad-sound", message)
