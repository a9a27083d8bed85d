"""Fitting a message into a text window, breaking between words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .._transforms import Transform
from .control_codes import resumed, soft_break
from .markup import END_SPEAKER, NEW_LINE, NEW_PAGE, NEW_PARAGRAPH, RUBY, SPEAKER, Control, Token, joined

_WIDE = "\u2e80-\u312f\u3190-\u9fff\uf900-\ufaff\uff01-\uff60"
"""Scripts without spaces, which may be broken between any two characters."""
_PIECE = re.compile(f" |[{_WIDE}]|[^ {_WIDE}-]+-*|-+")
_IS_WIDE = re.compile(f"[{_WIDE}]").match
_OPENING = '「『（〈《【［｛“‘("['
_CLOSING = "、。，．・：；？！ー～…‥」』）〉》】］｝”’ぁぃぅぇぉっゃゅょァィゥェォッャュョ々.,!?:;)]\"'"
_STAND_INS = {"m": "◌" * 8, "l": "◌" * 8, "s": "◌" * 12, "i": "000", "e": "◌◌", "em": "◌◌"}
"""A guess at the width of what is known only when the game runs."""


@dataclass(frozen=True)
class Window:
    columns: int
    """In half-width cells."""
    rows: int
    font_size: int = 0
    name_inline: bool = True
    indents: bool = True
    names: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The first values of the name variables, by code and letters."""


class Layout(NamedTuple):
    tokens: list[Token]
    """With the added breaks."""
    pages: list[list[str]]
    added_lines: int
    added_pages: int


def width_of(text: str, transform: Transform) -> int:
    """In half-width cells."""
    if text.isascii():
        return len(text)
    narrow = len(text.encode("cp1252" if transform is Transform.WESTERN else "ascii", "ignore"))
    narrow += len(re.findall("[◌\uff61-\uff9f]", text))
    return 2 * len(text) - narrow


def shown_as(token: Token, window: Window) -> str:
    if isinstance(token, str):
        return token
    if token.name in ("m", "l"):
        name = window.names.get((token.name, token.arguments[0])) or _STAND_INS[token.name]
        return "◌◌" if token.arguments[1:] else name
    return _STAND_INS.get(token.name, "")


@dataclass(slots=True)
class _Word:
    """What stays together on a line. ``space`` is the space before it, if it has one."""

    space: str
    tokens: list[Token]


def _words(tokens: Sequence[Token]) -> Iterator[_Word]:
    word, last, unbreakable = _Word("", []), "", False
    for token in tokens:
        if isinstance(token, Control):
            stands_alone = token in (NEW_LINE, NEW_PARAGRAPH, NEW_PAGE, SPEAKER) and not unbreakable
            if stands_alone or (token == RUBY and _may_break(last, "一")):
                yield word
                word, last = _Word("", []), ""
            word.tokens.append(token)
            unbreakable = token in (SPEAKER, RUBY) or (unbreakable and token.name not in ("/name", "/ruby"))
            if (stands_alone and token != SPEAKER) or token == END_SPEAKER:
                yield word
                word, last = _Word("", []), ""
            continue
        for piece in [token] if unbreakable else _PIECE.findall(token):
            if not unbreakable and (piece == " " or _may_break(last, piece[0])):
                yield word
                word = _Word(" " * (piece == " "), [])
            if piece != " " or unbreakable:
                word.tokens.append(piece)
            last = piece
    yield word


def _may_break(before: str, following: str) -> bool:
    if not before or before == " " or before[-1] in _OPENING or following in _CLOSING:
        return False
    after_hyphen = before[-1] == "-" and before[0] != "-"
    return after_hyphen or bool(_IS_WIDE(before[-1]) or _IS_WIDE(following))


class _Typesetter:
    def __init__(self, window: Window, transform: Transform) -> None:
        self._window, self._transform = window, transform
        self.tokens: list[Token] = []
        self.pages = [[""]]
        self.added_lines = self.added_pages = 0
        self._x = self._indent = 0.0
        self._scale = 1.0
        self._after_name = False
        self._page_start = 0
        """In ``tokens``. What an added page resumes is written at its top, for the next to find."""

    def _width(self, tokens: Sequence[Token]) -> float:
        width, scale = 0.0, self._scale
        for token in tokens:
            if isinstance(token, Control) and token.name == "size":
                scale = self._scale_of(token)
            width += scale * width_of(shown_as(token, self._window), self._transform)
        return width

    def _scale_of(self, size: Control) -> float:
        is_known = self._window.font_size and size.arguments and size.arguments[0].isdecimal()
        return int(size.arguments[0]) / self._window.font_size if is_known else 1.0

    def add(self, word: _Word, *, is_last: bool) -> None:
        first = word.tokens[0] if word.tokens else ""
        if isinstance(first, str):
            if len(word.tokens) != 1 or not self._put_if_it_fits(word.space + first):
                self._text(word)
        elif first == SPEAKER:
            self._speaker(word.tokens)
        elif first in (NEW_LINE, NEW_PARAGRAPH, NEW_PAGE):
            self._own_break(first, is_last=is_last)
        else:
            self._text(word)

    def _put_if_it_fits(self, text: str) -> bool:
        """What `_text` would do with most words, in a fraction of the time."""
        x = self._x + self._scale * width_of(text, self._transform)
        if self._after_name or x >= self._window.columns:
            return False
        self.tokens.append(text)
        self.pages[-1][-1] += text
        self._x = x
        return True

    def _speaker(self, tokens: Sequence[Token]) -> None:
        if not self._window.name_inline:
            self.tokens += tokens
            return
        self._put(tokens, self._width(tokens))
        self._after_name = self._window.indents
        self._set_indent()

    def _set_indent(self) -> None:
        # A name that takes most of the line would leave no room under it.
        if self._after_name and self._x <= self._window.columns * 0.75:
            self._indent = self._x

    def _own_break(self, token: Token, *, is_last: bool) -> None:
        if token != NEW_LINE:
            self._indent = 0
        if token == NEW_PAGE:
            self.tokens.append(token)
            self.pages.append([""])
            self._x = 0
        elif len(self.pages[-1]) >= self._window.rows and not is_last:
            self._new_page(token)
        else:
            self.tokens.append(token)
            self._new_line()

    def _text(self, word: _Word) -> None:
        width = self._width(word.tokens)
        # An engine may want room for a full-width character before it draws a half-width one.
        last = word.tokens[-1] if word.tokens else ""
        columns = self._window.columns - (not (isinstance(last, str) and _IS_WIDE(last[-1:])))
        space = len(word.space) * self._scale
        if width > columns - self._indent and RUBY not in word.tokens and (letters := _letters(word))[1:]:
            for letter in letters:
                self._text(letter)
            return
        if width and self._x + space + width > columns and self._x > self._indent:
            self._break(word.space)
        elif word.space:
            self._put([word.space], space)
        if self._after_name and word.tokens:
            opening = word.tokens[0][0] if isinstance(word.tokens[0], str) else " "
            self._indent += width_of(opening, self._transform) if opening in _OPENING and self._indent else 0
            self._after_name = False
        self._put(word.tokens, width)

    def _put(self, tokens: Sequence[Token], width: float) -> None:
        self.tokens += tokens
        self._x += width
        for token in tokens:
            self.pages[-1][-1] += shown_as(token, self._window)
            if isinstance(token, Control) and token.name == "size":
                self._scale = self._scale_of(token)
            elif isinstance(token, Control) and token.name in ("ind", "noind"):
                self._indent = min(self._x, self._window.columns * 0.75) if token.name == "ind" else 0

    def _break(self, replaced: str) -> None:
        if len(self.pages[-1]) >= self._window.rows:
            self._new_page(replaced)
        else:
            self.tokens.append(soft_break("br", replaced))
            self.added_lines += 1
            self._new_line()

    def _new_line(self) -> None:
        self.pages[-1].append(" " * round(self._indent))
        self._x = self._indent

    def _new_page(self, replaced: Token) -> None:
        again = resumed(joined(self.tokens[self._page_start :]))
        self._page_start = len(self.tokens)
        self.tokens.append(soft_break("page", replaced))
        self.pages.append([""])
        self.added_pages += 1
        self._x = self._indent = 0
        name = again[: again.index(END_SPEAKER) + 1] if END_SPEAKER in again else []
        if name:
            self._speaker(name)
        self.tokens += again[len(name) :]


def _letters(word: _Word) -> list[_Word]:
    """A word that is wider than a line is broken anywhere."""
    parts = [part for token in word.tokens for part in (token if isinstance(token, str) else [token])]
    return [_Word("" if number else word.space, [part]) for number, part in enumerate(parts)]


def lay_out(tokens: Sequence[Token], window: Window, transform: Transform) -> Layout:
    setter = _Typesetter(window, transform)
    words = [word for word in _words(tokens) if word.tokens or word.space]
    for word in words:
        setter.add(word, is_last=word is words[-1])
    return Layout(joined(setter.tokens), setter.pages, setter.added_lines, setter.added_pages)
