"""The characters that the engine has, and those that a game leaves free to stand for others."""

import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from oldbytes.core import Workspace
from oldbytes.translate import Spares

from .._archive.scenario import Scenario
from .._bytecode import Kind
from .._gameexe import Gameexe
from .._transforms import Transform, characters
from .options import chosen_transform
from .passages.literals import spelled_in
from .word_wrap import width_of

_WESTERN = "af br ca co da de es et eu fi fo fr fy ga gd gl is it lb nb nl nn no oc pt rm sq sv wa"
_TRANSFORMS = {**dict.fromkeys(_WESTERN.split(), "western"), "zh": "chinese", "ko": "korean"}
_WRAP_ANYWHERE = ("ja", "ko", "zh")
_NAME_BRACKETS = "【】"
_HALF_WIDTH_KANA = [*range(0xB1, 0xDE), *range(0xA6, 0xB1), 0xDE, 0xDF, *range(0xA1, 0xA6)]
"""Last come those that engines keep from the start of a line."""
_WIDE_ROWS = [
    (0x83, 0x9F),
    (0x84, 0x40),
    *((lead, 0x80) for lead in (*range(0x89, 0xA0), *range(0xE0, 0xEB))),
]
"""Leads and first trails. Greek, Cyrillic and box drawing come before kanji, which lines are broken at."""


def options_for(language: str, *, has_font: bool) -> Mapping[str, object]:
    """A font needs no transform, so untranslated Japanese stays whole. rlBabel heeds its widths."""
    base = language.partition("-")[0]
    if has_font:
        return {"transform": "none", "rlbabel": base not in _WRAP_ANYWHERE}
    return {"transform": _TRANSFORMS[base], "rlbabel": True} if base in _TRANSFORMS else {}


class EngineAlphabet:
    """`oldbytes.translate.Alphabet`. ``used`` gives the characters that the game's files have."""

    code_page_bit = 17
    font_advice = (
        'Players need the font {file}: on Windows they install it and choose "{family}" in the game\'s font '
        "menu; rlvm takes it as --font {file}."
    )

    def __init__(self, workspace: Workspace, used: Callable[[Transform], str]) -> None:
        self._options, self._used = workspace.options, used

    @property
    def _transform(self) -> Transform:
        return chosen_transform(self._options) or Transform.NONE

    def lacks(self, character: str) -> bool:
        if character in _NAME_BRACKETS or self._transform.unencodable(character):
            return True
        is_narrow = unicodedata.east_asian_width(character) not in "WF"
        return (
            is_narrow
            and unicodedata.category(character)[0] in "LP"
            and width_of(character, self._transform) > 1
        )

    def spares(self) -> Spares:
        used = set(self._used(self._transform))
        return Spares(*("".join(c for c in codes if c not in used) for codes in _stand_ins(self._transform)))

    def has_fixed_cells(self) -> bool:
        return not self._options.get("rlbabel")


@cache
def _stand_ins(transform: Transform) -> Spares:
    narrow = (bytes([byte]) for byte in _HALF_WIDTH_KANA)
    wide = (
        bytes([lead, trail]) for lead, first in _WIDE_ROWS for trail in range(first, 0xFD) if trail != 0x5C
    )

    def sound(codes: Iterable[bytes]) -> str:
        return "".join(
            text for text in map(transform.decode_exact, codes) if len(text) == 1 and text.isprintable()
        )

    return Spares(sound(narrow), sound(wide))


def characters_in_code(scenarios: Iterable[Scenario], transform: Transform) -> str:
    """As ``transform`` reads their codes. A byte of something else may be among them."""
    units: set[bytes] = set()
    for scenario in scenarios:
        code = scenario.code
        pieces = {
            code.raw(index) if kind == Kind.TEXT else spelled_in(code, index)
            for index, kind in enumerate(code.kinds)
            if kind in (Kind.TEXT, Kind.COMMAND, Kind.SELECT)
        }
        units.update(characters(b"\0\0".join(piece for piece in pieces if not piece.isascii())))
    return "".join(sorted(map(transform.decode, units)))


def characters_in_settings(gameexe: Gameexe, transform: Transform) -> str:
    return transform.decode(b"\0\0".join(text for setting in gameexe.settings for text in setting.strings))
