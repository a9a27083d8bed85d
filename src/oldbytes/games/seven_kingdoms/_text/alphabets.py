"""The code page and the fonts in which the game shows a language."""

import posixpath
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from oldbytes.core import FormatError, Workspace, located

from .._format.fonts import CODE_PAGES, FACES, Font, codes_in, face_of, font_encoding, font_file
from .._format.game_folder import base_name, locate
from .._tables.dbase import Row, Table
from .catalogues import put_file
from .passages import Box

_LANGUAGES = {
    "88592": "bs cs hr hu pl sk sl sq",
    "88593": "eo mt",
    "88595": "be bg mk ru sr uk",
    "88597": "el",
    "88599": "ku tr",
    "885913": "lt lv",
    "885914": "cy",
    "885915": "et",
    "885916": "ro",
}
"""By the suffix of their fonts, for those that ``LOCALE.RES`` does not list."""
_COLUMNS = ("LANG", "FONTSET", "CODESET")


class _Face(NamedTuple):
    font: Font
    letters: frozenset[str]


@lru_cache(maxsize=4 * len(FACES))
def _face(encoding: str, sources: tuple[tuple[str, bytes], ...], truetype: bytes) -> _Face:
    """A font in ``encoding`` with the letters of these files, and then those of a TrueType font."""
    fonts = []
    for name, data in sources:
        with located(file=name):
            fonts.append((Font.decode(data), font_encoding(name)))
    (font, its_encoding), codes = fonts[0], codes_in(encoding)
    if len(fonts) > 1 or codes_in(its_encoding) != codes:
        known = {
            letter: glyph for each, page in reversed(fonts) for letter, glyph in each.letters(page).items()
        }
        glyphs = {code: known[letter] for letter, code in codes.items() if letter in known}
        font = Font(font.line_height, font.codes, glyphs)
    if truetype and (missing := codes.keys() - (letters := font.letters(encoding))):
        from .._format.truetype import draw_glyphs

        font.glyphs |= {
            codes[letter]: glyph for letter, glyph in draw_glyphs(truetype, missing, letters).items()
        }
    return _Face(font, frozenset(font.letters(encoding)))


class Alphabet:
    """What the game will have for ``locale`` once it is `install`ed. ``near`` is one of the game's files."""

    def __init__(self, workspace: Workspace, near: str, locale: str, truetype: bytes) -> None:
        self._workspace, self._near, self._truetype = workspace, near, truetype
        self._table = self._read_table()
        self._language = locale.partition("_")[0]
        rows = self._table.rows if self._table and locale else []
        self._row = next((row for row in rows if locale.upper().startswith(row["LANG"].upper())), None)
        if self._row:
            self._suffix, self.encoding = self._row["FONTSET"], self._row["CODESET"]
        else:
            usual = (suffix for suffix, codes in _LANGUAGES.items() if self._language in codes.split())
            self._suffix = next(usual, "") if self._table else ""
            self.encoding = f"ISO-8859-{self._suffix[4:] or 1}"
        try:
            self.codes = codes_in(self.encoding)
        except (LookupError, ValueError):
            raise FormatError(f"LOCALE.RES gives {locale} the unknown code page {self.encoding!r}") from None

    def _read_table(self) -> Table | None:
        if (name := locate(self._workspace, self._near, "LOCALE.RES")) is None:
            return None
        with located(file=name):
            table = Table.decode(bytes(self._workspace.source(name)), "LOCALE", name)
        return table if table.has(*_COLUMNS) else None

    def _sources(self, face: str) -> list[str]:
        """A missing font is made from the other languages', which are spaced alike, or from the English.

        A new code page needs every face, so the first stands in for one that is nowhere.
        """
        for suffixes in ([self._suffix], [each for each in CODE_PAGES if each], [""]):
            found = (locate(self._workspace, self._near, font_file(face, suffix)) for suffix in suffixes)
            if names := list(filter(None, found)):
                return names
        return self._sources(FACES[0]) if self._suffix and face != FACES[0] else []

    @cached_property
    def _faces(self) -> Mapping[str, _Face]:
        faces = {}
        for face in FACES:
            if names := self._sources(face):
                file = posixpath.join(posixpath.dirname(names[0]), font_file(face, self._suffix))
                sources = tuple((name, bytes(self._workspace.source(name))) for name in names)
                faces[file] = _face(self.encoding, sources, self._truetype)
        return faces

    def lines_in(self, box: Box, text: str) -> tuple[int, int]:
        """How many lines the text takes, and how many the box shows. Both are 0 without its font."""
        for file, (font, _) in self._faces.items():
            if face_of(file) == box.face:
                room = (box.height + box.line_space) // (font.line_height + box.line_space)
                return font.count_lines(text.encode(self.encoding, "replace"), box.width, file), room
        return 0, 0

    def lacking(self, letters: str) -> dict[str, list[str]]:
        """For each letter that some fonts lack, their files."""
        found = {
            letter: [base_name(file) for file, face in self._faces.items() if letter not in face.letters]
            for letter in letters
        }
        return {letter: files for letter, files in found.items() if files}

    def install(self) -> None:
        for file, face in self._faces.items():
            found = self._workspace.find(file)
            if not found or (
                self._truetype and Font.decode(bytes(self._workspace.source(found))) != face.font
            ):
                put_file(self._workspace, file, face.font.encode())
        if self._table and self._suffix and not self._row:
            cells = zip(_COLUMNS, (self._language, self._suffix, self.encoding), strict=True)
            self._table.rows.append(Row(self._table.blank_row() | dict(cells)))
            put_file(self._workspace, self._table.file, self._table.encode())
