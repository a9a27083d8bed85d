"""The dungeon's text: three 5-bit codes to a word, with two escapes, and Japanese spelled in letters."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from oldbytes.core import InvalidValueError

LAST_OFFSET_WORDS = 8191
LONGEST_WORDS = 512
"""Far more than the game can show. Without a bound, each record could run through all of the text data."""
ALPHABET = "A to Z, space and ."

_PLAIN = "ABCDEFGHIJKLMNOPQRSTUVWXYZ .\n"
_SMALL, _PHRASE, _END = 29, 30, 31
_ESCAPED = {
    _SMALL: list("abcdefghijklmnopqrstuvwx01234567"),
    _PHRASE: ["?", "!", "THE ", "YOU ", *(f"{{{number}}}" for number in range(4, 32))],
}
_CODES: dict[str, tuple[int, ...]] = {letter: (code,) for code, letter in enumerate(_PLAIN)} | {
    text: (escape, operand) for escape, texts in _ESCAPED.items() for operand, text in enumerate(texts)
}
_TOKEN = re.compile(r"THE |YOU |\{[0-9]+\}|.", re.DOTALL)

_HEX_LETTERS = "ABCDEFGHIJKLMNOP"
_TO_HEX = str.maketrans(_HEX_LETTERS, "0123456789abcdef")
_FROM_HEX = str.maketrans("0123456789abcdef", _HEX_LETTERS)
_LETTER_PAIRS = re.compile(r"(?:[A-P]{2}|\n)+")
_CHAMPION = re.compile(r"([^\n]*\n[^\n]*\n[^\n]*)\n([MF])\n([A-P]{12})\n([A-P]{14})\n([A-P]{16})")


class Decoded(NamedTuple):
    """A stored text, and the word after it. One that is not ``complete`` has no end."""

    text: str
    stop: int
    complete: bool


def decode(words: Sequence[int], start: int = 0) -> Decoded:
    pieces = []
    escape = 0
    stop = min(len(words), start + LONGEST_WORDS)
    for position in range(start, stop):
        word = words[position]
        for code in (word >> 10 & 31, word >> 5 & 31, word & 31):
            if escape:
                pieces.append(_ESCAPED[escape][code])
                escape = 0
            elif code < _SMALL:
                pieces.append(_PLAIN[code])
            elif code == _END:
                return Decoded("".join(pieces), position + 1, True)
            else:
                escape = code
    return Decoded("".join(pieces), max(start, stop), False)


def unwritable(text: str) -> list[str]:
    """The characters of ``text`` that have no code, each once."""
    return list(dict.fromkeys(token for token in _TOKEN.findall(text) if token not in _CODES))


def encode(text: str) -> list[int]:
    """The words that the original tools would have made of ``text``."""
    if missing := unwritable(text):
        raise InvalidValueError(
            f"the game has no {', '.join(map(repr, missing))}; write with {ALPHABET}", code="unencodable"
        )
    codes = [code for token in _TOKEN.findall(text) for code in _CODES[token]] + [_END]
    codes += [0] * (-len(codes) % 3)
    if len(codes) > 3 * LONGEST_WORDS:
        raise InvalidValueError(
            f"the text takes {len(codes) // 3:,} words, and one can have {LONGEST_WORDS}; "
            "shorten it (a word holds three letters)",
            code="text-space",
        )
    return [codes[at] << 10 | codes[at + 1] << 5 | codes[at + 2] for at in range(0, len(codes), 3)]


def from_japanese(stored: str) -> str | None:
    """What a PC-98 text says, or None if it is not Shift JIS written as two letters a byte."""
    if _LETTER_PAIRS.fullmatch(stored):
        with suppress(UnicodeDecodeError):
            lines = [bytes.fromhex(line.translate(_TO_HEX)).decode("cp932") for line in stored.split("\n")]
            if all(line.replace("\u3000", " ").isprintable() for line in lines):
                return "\n".join(lines)
    return None


def to_japanese(text: str) -> str:
    try:
        lines = [line.encode("cp932").hex().translate(_FROM_HEX) for line in text.split("\n")]
    except UnicodeEncodeError as error:
        found = error.object[error.start]
        raise InvalidValueError(f"Shift JIS has no {found!r}; choose another", code="unencodable") from None
    stored = "\n".join(lines)
    if text and from_japanese(stored) is None:
        raise InvalidValueError("it has a control character; take it out", code="unencodable")
    return stored


def wide_characters(stored: str) -> int:
    """How many two-byte characters ``stored`` has if it is read as Japanese."""
    return sum(len(letter.encode("cp932")) - 1 for letter in from_japanese(stored) or "")


class Champion(NamedTuple):
    """The text that a portrait gives to the party. ``names`` is its first three lines."""

    names: str
    gender: str
    vitals: Sequence[int]
    statistics: Sequence[int]
    skills: Sequence[int]

    @property
    def shown(self) -> str:
        """The name and the title, as people edit them."""
        return self.names.rstrip("\n")

    def stored(self) -> str:
        numbers = zip((self.vitals, self.statistics, self.skills), (4, 2, 1), strict=True)
        lines = ["".join(f"{value:0{digits}x}" for value in values) for values, digits in numbers]
        return "\n".join([self.names, self.gender, *(line.translate(_FROM_HEX) for line in lines)])


def as_champion(stored: str) -> Champion | None:
    found = _CHAMPION.fullmatch(stored)
    if not found:
        return None
    return Champion(found[1], found[2], _numbers(found[3], 4), _numbers(found[4], 2), _numbers(found[5], 1))


def _numbers(letters: str, digits: int) -> list[int]:
    text = letters.translate(_TO_HEX)
    return [int(text[at : at + digits], 16) for at in range(0, len(text), digits)]
