"""A font as a document, whose members are its glyphs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Self

from oldbytes.core import (
    Difference,
    Format,
    InvalidValueError,
    Member,
    Node,
    NotFoundError,
    Picture,
    Problem,
    Transaction,
    Type,
    join_path,
    located,
    operation,
    warn,
)

from .. import _manifest as formats
from .._format.bitmaps import Bitmap, Form
from .._format.fonts import (
    CODE_PAGES,
    CODES,
    Y_OFFSETS,
    Font,
    codes_in,
    face_of,
    font_encoding,
    font_file,
    glyph_name,
    visible_letters,
)
from .._format.layouts import FontFile
from .base import Decoded, colouring_of

Code = Annotated[int, Type("integer", minimum=CODES[0], maximum=CODES[-1])]
YOffset = Annotated[int, Type("integer", minimum=Y_OFFSETS[0], maximum=Y_OFFSETS[-1])]


class FontDocument(Decoded[Font]):
    record = FontFile

    def decode(self, data: bytes) -> Font:
        return Font.decode(data)

    def summary(self) -> Mapping[str, object]:
        font = self.content
        return {
            "glyphs": len(font.glyphs),
            "first_code": font.codes[0],
            "last_code": font.codes[-1],
            "line_height": font.line_height,
            "code_page": font_encoding(self.file),
        }

    def check(self) -> Iterator[Problem]:
        for name, needed in zip(("max_width", "max_height"), self.content.largest, strict=True):
            if isinstance(stated := self.get(name), int) and stated < needed:
                message = f"expected at least {needed}, which the glyphs need, found {stated}; set it"
                yield Problem("wrong-font-size", "warning", message, where=name)

    def members(self) -> Sequence[Member]:
        font = self.content
        return [Member(glyph_name(code), f"pictures[{code - font.codes[0]}]") for code in font.glyphs]

    def member_format(self, holder: Node) -> Format | None:
        return formats.BITMAP

    def differences(self, newer: Self) -> Iterator[Difference]:
        """By glyph, since the file has a slot for every code between the first glyph and the last."""
        for name in ("max_width", "max_height", "line_height"):
            if self.get(name) != newer.get(name):
                yield Difference("", name, "changed", self.get(name), newer.get(name))
        before, after = self.content.glyphs, newer.content.glyphs
        for code in sorted(before.keys() | after.keys()):
            old, new, where = before.get(code), after.get(code), join_path("", glyph_name(code))
            if old is None or new is None:
                yield Difference("", where, "added" if old is None else "removed")
                continue
            if old.bitmap != new.bitmap:
                yield Difference("", where, "changed", detail="repainted")
            if old.y_offset != new.y_offset:
                slot = f"glyphs[{code - newer.content.codes[0]}].y_offset"
                yield Difference("", slot, "changed", old.y_offset, new.y_offset)

    def render_text(self, text: str) -> Picture:
        line = self.content.render(text.encode(font_encoding(self.file), "replace"), self.file)
        return colouring_of(self).picture(line)

    def store_picture(self, path: str, bitmap: Bitmap) -> Transaction:
        paths = [member.path for member in self.members()]
        return self._place(list(self.content.glyphs)[paths.index(path)], bitmap, None)

    def _place(self, code: int, bitmap: Bitmap, y_offset: int | None) -> Transaction:
        font = replace(self.content, glyphs=dict(self.content.glyphs))
        font.place(code, bitmap, y_offset)
        return self._store(font)

    def _store(self, font: Font) -> Transaction:
        before, stated = self.content, FontFile.parse(self.data)
        with self.workspace.edit(f"Edit {self.name}") as transaction:
            if font != before:
                unchanged = font.largest == before.largest
                self.replace(font.encode((stated.max_width, stated.max_height) if unchanged else None))
            for _ in range(self.content.codes[0], before.codes[0]):
                self.shifted("glyphs", 0, inserted=True)
                self.shifted("pictures", 0, inserted=True)
        return transaction

    @operation
    def set_glyph(self, code: Code, image: bytes, y_offset: YOffset | None = None) -> None:
        """Add or replace the glyph of a character code. A new one stands on the baseline unless told."""
        if code not in CODES:
            raise InvalidValueError(f"expected a character code from 0 to 255, found {code}")
        colouring, old = colouring_of(self), self.content.glyphs.get(code)
        original = colouring.picture(old.bitmap) if old else None
        self._place(code, colouring.bitmap(image, Form.PLAIN, original=original), y_offset)

    def missing_letters(self, text: str | None = None) -> str:
        encoding = font_encoding(self.file)
        wanted, present = (
            codes_in(encoding) if text is None else visible_letters(text),
            self.content.letters(encoding),
        )
        return "".join(letter for letter in wanted if letter not in present)

    def _code_of(self, letter: str) -> int:
        if (code := codes_in(encoding := font_encoding(self.file)).get(letter)) is not None:
            return code
        suffix = next((each for each, page in CODE_PAGES.items() if letter in codes_in(page)), None)
        cure = "the game has one byte for a letter, and no code page with this one"
        if suffix is not None:
            cure = f"it belongs in {font_file(face_of(self.file), suffix)}"
        raise InvalidValueError(
            f"{letter} has no place in this font's code page, {encoding}; {cure}", code="unencodable"
        )

    @operation
    def add_glyph(self, letter: str, image: bytes, y_offset: YOffset | None = None) -> None:
        """Add or replace a letter from a picture. A new one stands on the baseline unless told."""
        with located(where="letter"):
            if len(typed := visible_letters(letter)) != 1:
                raise InvalidValueError(f"expected one letter, found {letter!r}")
            code = self._code_of(typed)
        self.set_glyph(code, image, y_offset)

    @operation
    def add_glyphs(self, font: bytes, letters: str | None = None) -> None:
        """Draw letters from a TrueType font, in this one's size and colours.

        Those that you name replace the ones that are there. If you name none, it adds all the missing ones.
        """
        from .._format.truetype import draw_glyphs

        with located(where="letters"):
            codes = {each: self._code_of(each) for each in visible_letters(letters or self.missing_letters())}
        with located(where="font"):
            drawn = draw_glyphs(font, codes, self.content.letters(font_encoding(self.file)))
            if lacked := " ".join(letter for letter in codes if letter not in drawn):
                if letters:
                    raise NotFoundError(
                        f"that TrueType font lacks {lacked}; choose another", code="missing-glyph"
                    )
                warn(
                    Problem(
                        "missing-glyph", "warning", f"that TrueType font lacks {lacked} too", file=self.file
                    )
                )
        glyphs = {codes[letter]: glyph for letter, glyph in drawn.items()}
        self._store(replace(self.content, glyphs=self.content.glyphs | glyphs))

    @operation
    def remove_glyph(self, code: Code) -> None:
        """Take out the glyph of a character code."""
        if code not in self.content.glyphs:
            raise NotFoundError(f"there is no glyph for code {code}")
        glyphs = {other: glyph for other, glyph in self.content.glyphs.items() if other != code}
        self._store(replace(self.content, glyphs=glyphs))
