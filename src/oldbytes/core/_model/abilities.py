"""What a document may be able to do. A tool asks ``document.ability(HasPicture)``, never for a game.

One document is one asset. An archive of pictures has members, and each member has a picture.
"""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple, Protocol, runtime_checkable

from .transactions import Transaction


class Member(NamedTuple):
    """A file inside a file: its name, and the path of the ``bytes`` node that holds it."""

    name: str
    path: str


@dataclass(frozen=True, slots=True)
class Picture:
    """Pixels, top row first: each an index into a ``palette`` of R, G, B bytes.

    Without a palette each pixel is four bytes: R, G, B and an alpha that is not premultiplied.
    """

    width: int
    height: int
    pixels: bytes
    palette: bytes = b""
    _: KW_ONLY
    transparent: int | None = None
    """The index that is not drawn."""
    variants: Mapping[str, bytes] = field(default_factory=dict, hash=False)
    """Other looks, such as team colours: tables for ``pixels.translate``."""

    @property
    def is_indexed(self) -> bool:
        return bool(self.palette) or len(self.pixels) != 4 * self.width * self.height

    @property
    def has_transparency(self) -> bool:
        """Whether anything shows through it."""
        if self.is_indexed:
            return self.transparent is not None and self.transparent in self.pixels
        return self.pixels[3::4].count(255) < self.width * self.height

    def rgba(self) -> bytes:
        """R, G, B and alpha for each pixel, whichever way they are stored."""
        if not self.is_indexed:
            return self.pixels
        palette, result = self.palette[:768].ljust(768, b"\0"), bytearray(4 * len(self.pixels))
        alpha = bytes(0 if index == self.transparent else 255 for index in range(256))
        for channel, table in enumerate((palette[0::3], palette[1::3], palette[2::3], alpha)):
            result[channel::4] = self.pixels.translate(table)
        return bytes(result)


class Frame(NamedTuple):
    """A picture of an animation, with the position of its top left corner."""

    picture: Picture
    x: int
    y: int
    milliseconds: int
    member: str | None = None
    """The path of the member that holds the picture. With it, the studio can replace the frame."""
    is_mirrored: bool = False
    """The picture is that member's, with left and right swapped."""


@runtime_checkable
class HasMembers(Protocol):
    """A document that holds other files, such as an archive."""

    def members(self) -> Sequence[Member]:
        """In the file's order. Names need not be unique."""


@runtime_checkable
class HasPicture(Protocol):
    """A document with a picture that can be read and replaced."""

    def picture(self) -> Picture: ...

    def replace_picture(self, image: bytes) -> Transaction:
        """Take the content of a picture file, as a paint program saved it."""


@runtime_checkable
class HasPalette(Protocol):
    """A document with a palette that can be read and replaced."""

    def palette(self) -> bytes:
        """R, G and B bytes for each colour."""

    def replace_palette(self, file: bytes) -> Transaction:
        """Take the content of a palette file, as a paint program saved it."""


@runtime_checkable
class HasFont(Protocol):
    """A document that is a font, and can draw a line of text."""

    def render_text(self, text: str) -> Picture:
        """One line, spaced as the game would."""


@runtime_checkable
class HasGlyphs(Protocol):
    """A font to which letters can be added."""

    def missing_letters(self, text: str | None = None) -> str:
        """Those of ``text`` that the font cannot draw or, without one, all that it has an empty place for."""

    def add_glyph(self, letter: str, image: bytes) -> Transaction: ...

    def add_glyphs(self, font: bytes, letters: str | None = None) -> Transaction:
        """Draw these letters, or all the missing ones, from the content of a TrueType file."""


@runtime_checkable
class HasAnimations(Protocol):
    """A document with named animations, such as a sprite."""

    def animations(self) -> Sequence[str]: ...

    def frames(self, animation: str) -> Sequence[Frame]:
        """As the game draws them, mirrored where it mirrors."""


@runtime_checkable
class HasSheet(Protocol):
    """A document whose frames can be exported as one picture, and taken back."""

    def sheet(self, variant: str | None = None) -> bytes:
        """The content of a PNG file that has every frame."""

    def replace_sheet(self, image: bytes) -> Transaction:
        """Take that picture back, as a paint program saved it."""


@runtime_checkable
class HasSound(Protocol):
    """A document with a sound that can be read and replaced."""

    def sound(self) -> bytes:
        """The content of a WAV file."""

    def replace_sound(self, wav: bytes) -> Transaction: ...


@runtime_checkable
class HasEncoding(Protocol):
    """A document whose text is all in one encoding."""

    def text_encoding(self) -> str:
        """Python's name for the encoding of the text in its bytes."""


@runtime_checkable
class HasTable(Protocol):
    """A document that can be shown as rows and columns."""

    def table_path(self) -> str:
        """The path of a list whose items are the rows: records that have the same fields."""


@runtime_checkable
class Repairable(Protocol):
    """A document that ``check --fix`` can mend."""

    def repair(self) -> Sequence[str]:
        """Mend the faults that have one safe cure, and say in a sentence each what changed."""
