"""Turning what translators write into characters that a game can store."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import reduce
from typing import Protocol, TypeVar

from oldbytes.core import InvalidValueError

from .._contracts import Alphabet, Spares
from .character_map import CharacterMap

_DECOMPOSED = re.compile("[\u0300-\u036f\u1100-\u11ff\u3099\u309a]")
"""Only such a text is composed, since composing also turns some kanji into others."""
_DEEPEST_SUBSTITUTE = 4


class Speller(Protocol):
    """A file with messages."""

    alphabet: Alphabet | None
    characters: CharacterMap

    def lacks(self, character: str) -> bool: ...


S = TypeVar("S", bound=Speller)


def is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in "WF"


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text) if not text.isascii() and _DECOMPOSED.search(text) else text


class Spelling:
    """A character that the game lacks gets a stand-in if it is ``in_font``, or else its substitute.

    ``stand_ins`` only ever grows, so that a text keeps its codes from one build to the next.
    """

    def __init__(
        self,
        substitutes: Mapping[str, str] | None = None,
        in_font: Container[str] = (),
        stand_ins: Mapping[str, str] | None = None,
    ) -> None:
        self.stand_ins = dict(stand_ins or {})
        self._substitutes, self._in_font = substitutes or {}, in_font
        self._map = CharacterMap(dict(self.stand_ins))
        self._lacked: dict[tuple[Speller, str], bool] = {}

    def spell(
        self, texts: Mapping[S, Mapping[str, str]], alphabets: Sequence[Alphabet]
    ) -> dict[S, dict[str, str]]:
        """Each file's texts as it is to store them. A stand-in is spare in all the ``alphabets``."""
        spelled = {}
        for file, own in texts.items():
            composed = {id: _composed(text) for id, text in own.items()}
            whole = "".join(composed.values())
            characters = set(whole)
            if file.alphabet and self._in_font:
                characters.update(*(self._substitutes.get(each, "") for each in set(characters)))
                self._give_stand_ins(file, characters, whole, alphabets)
            # A character that the table lacks would cost translate() an exception.
            table = {ord(old): self._spelled(file, old) for old in characters}
            is_same = all(chr(point) == new for point, new in table.items())
            spelled[file] = (
                composed if is_same else {id: text.translate(table) for id, text in composed.items()}
            )
        return spelled

    def shown(self, file: Speller, text: str) -> str:
        """What players see of a text that `spell` gave."""
        return (self._map if file.alphabet and self._in_font else file.characters).shown(text)

    def _lacks(self, file: Speller, character: str) -> bool:
        if (file, character) not in self._lacked:
            self._lacked[file, character] = file.lacks(character)
        return self._lacked[file, character]

    def _spelled(self, file: Speller, character: str, depth: int = 0) -> str:
        if file.alphabet and character in self._in_font and character in self.stand_ins:
            return self.stand_ins[character]
        if not self._in_font and character in file.characters.stand_ins:
            return file.characters.stand_ins[character]
        if character in self._substitutes and depth < _DEEPEST_SUBSTITUTE and self._lacks(file, character):
            return "".join(self._spelled(file, each, depth + 1) for each in self._substitutes[character])
        return character

    def _give_stand_ins(
        self, file: Speller, characters: set[str], text: str, alphabets: Sequence[Alphabet]
    ) -> None:
        """A character whose own code stands for another needs one too. The commonest get the narrow ones."""
        taken = set(self.stand_ins.values())
        wanted = [
            each
            for each in characters - self.stand_ins.keys()
            if each in self._in_font and (each in taken or self._lacks(file, each))
        ]
        if not wanted:
            return
        counts = Counter(text)
        spares = reduce(_shared, (alphabet.spares() for alphabet in alphabets))
        taken |= characters.difference(wanted)
        narrow, wide = ([each for each in reversed(codes) if each not in taken] for codes in spares)
        for character in sorted(wanted, key=lambda each: (not each.islower(), -counts[each], each)):
            codes = wide if is_wide(character) or not narrow else narrow
            if not codes:
                raise InvalidValueError(
                    f"the game has no spare code for {character}: all {len(self.stand_ins):,} are taken",
                    code="unencodable",
                )
            self.stand_ins[character] = codes.pop(0 if is_wide(character) else -1)
        self._map = CharacterMap(dict(self.stand_ins))


def _shared(first: Spares, second: Spares) -> Spares:
    def common(codes: str, others: Iterable[str]) -> str:
        return "".join(filter(set(others).__contains__, codes))

    return Spares(*map(common, first, second))
