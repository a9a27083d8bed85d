"""Where a scenario has text, and what that text is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from ..._bytecode import Variable
from ..markup import (
    END_SPEAKER,
    NEW_LINE,
    NEW_PAGE,
    NEW_PARAGRAPH,
    SPEAKER,
    Control,
    Token,
    is_visible,
    joined,
    speaker_span,
)

_AS_TEXT: dict[Token, str] = {SPEAKER: "【", END_SPEAKER: "】"}
_BREAKS = (NEW_LINE, NEW_PARAGRAPH, NEW_PAGE)


@dataclass
class Display:
    """A scenario's subroutine that has rlBabel show text. What is not known of it is None."""

    buffer: Variable
    slot: int | None = None
    starts: list[int] = field(default_factory=list)
    """The offsets at which it takes its text from the buffer."""
    loops: list[int] = field(default_factory=list)
    """The offsets at which it shows what the DLL has been given."""
    gosub: str = "gosub"
    """The name of the gosub that the scenario calls it with."""


@dataclass(frozen=True, slots=True)
class Passage:
    """A message for the text window: the elements from ``start`` up to ``stop``."""

    start: int
    stop: int
    tokens: Sequence[Token]
    display: Display | None = None
    """The rlBabel routine that shows it. Without one it is made of text elements."""
    wrapped: bool = False
    """Whether it has breaks that an import added."""

    @property
    def speaker(self) -> Sequence[Token]:
        """Without the brackets."""
        span = speaker_span(self.tokens)
        return self.tokens[span[0] + 1 : span[1] - 1] if span else ()

    @property
    def body(self) -> Sequence[Token]:
        """What is translated: all but a speaker at the very start, and spaces at the end."""
        start = self.tokens.index(END_SPEAKER) + 1 if self.tokens and self.tokens[0] == SPEAKER else 0
        return _unpadded(self.tokens[start:])


@dataclass(frozen=True, slots=True)
class Label:
    """A string that element ``index`` takes: its choice or argument number ``position``."""

    kind: Literal["choice", "title", "name", "text", "string"]
    index: int
    position: int
    tokens: Sequence[Token]
    variable: Variable | None = None
    """The variable that stands there, if commands just before the element put the text in it."""
    writers: Sequence[int] = ()
    """Those commands."""

    @property
    def body(self) -> Sequence[Token]:
        return _unpadded(self.tokens)


Place: TypeAlias = Passage | Label


def _unpadded(tokens: Sequence[Token]) -> Sequence[Token]:
    if tokens and isinstance(last := tokens[-1], str) and last.endswith(" "):
        return joined([*tokens[:-1], last.rstrip(" ")])
    return tokens


def padded(translation: Sequence[Token], place: Place) -> list[Token]:
    """Translators are not shown the spaces at the end of a text, so a translation gets them too."""
    match place.tokens[-1:], translation[-1:]:
        case [str(original)], [last] if not str(last).endswith(" ") and last not in _BREAKS:
            return joined([*translation, original[len(original.rstrip(" ")) :]])
    return list(translation)


def has_words(tokens: Sequence[Token]) -> bool:
    """Whether there is more here than values, which nobody can translate."""
    return any(is_visible(t) and not (isinstance(t, Control) and t.name in ("s", "i")) for t in tokens)


def balanced(tokens: Sequence[Token]) -> list[Token]:
    """The same with one token for each stretch of text, and name brackets without a partner as text."""
    result = list(tokens)
    opened: int | None = None
    unpaired = []
    for position, token in enumerate(result):
        if isinstance(token, str):
            continue
        closes = token.name.startswith("/")
        if closes and opened is not None and result[opened] == Control(token.name[1:]):
            opened = None
        elif token.name in ("name", "ruby", "g") and opened is None:
            opened = position
        elif closes or token.name in ("name", "ruby", "g"):
            unpaired.append(position)
    for position in unpaired if opened is None else [*unpaired, opened]:
        result[position] = _AS_TEXT.get(result[position], "")
    return joined(result)
