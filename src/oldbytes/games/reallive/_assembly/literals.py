"""String literals, in both directions: ``"quoted"`` and ``'bare'`` pieces, and the markup in text."""

import re
from collections.abc import Sequence

from oldbytes.core import InvalidValueError

from .._bytecode import Bare, Piece, Quoted, is_lead
from .._transforms import Transform, characters, escaped_byte

_MARKUP = re.compile("((?:[【】]|[＊％][Ａ-Ｚ]{1,2}[０-９]?)+)")
"""Speaker brackets and name variables. They are cp932 under every transform, and stand outside quotes."""
_UNSAFE = r"\\\x00-\x1f\x7f-\xa0\xad\u2028-\u202e\ud800-\uf8ff"
_TO_ESCAPE = {quote: re.compile(f"[{quote}{_UNSAFE}]") for quote in "\"'"}
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{2})|(.))")


def spell(text: str, transform: Transform, quote: str = '"') -> str:
    """A literal for text that `Transform.decode_exact` gave."""

    def escape(found: re.Match[str]) -> str:
        if found[0] in "\\\"'":
            return "\\" + found[0]
        return "".join(f"\\x{byte:02X}" for byte in transform.encode(found[0]))

    return quote + _TO_ESCAPE[quote].sub(escape, text) + quote


def unspell(literal: str) -> str:
    """The text of a literal, for `Transform.encode`."""
    return _ESCAPE.sub(_unescape, literal[1:-1]) if "\\" in literal else literal[1:-1]


def _unescape(found: re.Match[str]) -> str:
    if found[1]:
        return escaped_byte(int(found[1], 16))
    if found[2] not in "\\\"'":
        hint = "a line break is the command br" if found[2] == "n" else "a backslash is written \\\\"
        raise InvalidValueError(f"there is no escape {found[0]}; {hint}")
    return found[2]


def spell_piece(piece: Bare | Quoted, transform: Transform) -> str:
    return spell(transform.decode_exact(piece.text), transform, '"' if type(piece) is Quoted else "'")


def quoted(text: str, transform: Transform) -> Quoted:
    raw = transform.encode(text)
    if raw and (raw[-1] == 0x5C or is_lead(raw[-1])) and len(characters(raw)[-1]) == 1:
        raise InvalidValueError(
            "quoted text cannot end in a backslash or half a character, which would swallow the quote"
        )
    return Quoted(raw)


def text_pieces(text: str, transform: Transform) -> list[Piece]:
    """The pieces that a double-quoted literal stands for in a text element."""
    parts = _MARKUP.split(text)
    return [
        Bare(part.encode("cp932")) if position % 2 else quoted(part, transform)
        for position, part in enumerate(parts)
        if part or len(parts) == 1
    ]


def spell_text(pieces: Sequence[Piece], transform: Transform) -> str:
    """The literals of a text element. Markup joins the quoted pieces around it where that loses nothing."""
    literals: list[str] = []
    run: list[Bare | Quoted] = []
    for piece in pieces:
        assert isinstance(piece, Bare | Quoted)
        if piece.text and (type(piece) is Quoted or _MARKUP.fullmatch(Transform.NONE.decode(piece.text))):
            run.append(piece)
        else:
            literals += (*_spell_run(run, transform), spell_piece(piece, transform))
            run = []
    return " ".join([*literals, *_spell_run(run, transform)])


def _spell_run(run: Sequence[Bare | Quoted], transform: Transform) -> list[str]:
    if len(run) > 1:
        texts = [
            (transform if type(piece) is Quoted else Transform.NONE).decode_exact(piece.text) for piece in run
        ]
        parts = [part for part in _MARKUP.split("".join(texts)) if part]
        if parts == texts and all(
            bool(_MARKUP.match(text)) == (type(piece) is Bare) for text, piece in zip(texts, run, strict=True)
        ):
            return [spell("".join(texts), transform)]
    return [_spell_alone(piece, transform) for piece in run]


def _spell_alone(piece: Bare | Quoted, transform: Transform) -> str:
    if type(piece) is Bare:
        return spell(Transform.NONE.decode(piece.text), transform)
    # Markup inside quotes would be moved out of them, so it is written as bytes.
    text = transform.decode_exact(piece.text)
    return spell(
        _MARKUP.sub(lambda found: "".join(map(escaped_byte, transform.encode(found[0]))), text), transform
    )
