"""Between tokens and the bytes of one string: names, bitmap characters and rlBabel's control bytes."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress

from oldbytes.core import InvalidValueError

from .._bytecode import Bare, Command, Piece, Quoted, String, Variable
from .._transforms import Transform, characters
from .markup import END_SPEAKER, NEW_LINE, NEW_PARAGRAPH, SPEAKER, Control, Token

OPEN_NAME, CLOSE_NAME = b"\x81\x79", b"\x81\x7a"
_NAME = rb"\x81(?P<scope>[\x93\x96])(?P<letters>(?:\x82[\x60-\x79]){1,2})(?:\x82(?P<position>[\x4f-\x58]))?"
_PAIR = rb"[\x81-\x9f\xe0-\xfc]."
BABEL_BYTES: dict[Control, bytes] = {
    NEW_PARAGRAPH: b"\x05\x03",
    SPEAKER: b"\x01",
    END_SPEAKER: b"\x02",
    NEW_LINE: b"\x03",
    Control("ind"): b"\x04",
    Control("noind"): b"\x05",
    Control("b"): b"\x09",
    Control("u"): b"\x0a",
    Control("g"): b"\x1f",
}
_FIXED: dict[bytes, Token] = {OPEN_NAME: SPEAKER, CLOSE_NAME: END_SPEAKER, b"\x08": '"'}
_FIXED |= {raw: code for code, raw in BABEL_BYTES.items()}


def _markup(pattern: bytes) -> re.Pattern[bytes]:
    """Matches the text before the next markup, stepping over pairs, and then that markup."""
    bare = re.sub(rb"\?P<[a-z]+>", b"?:", pattern)
    return re.compile(rb"(?P<text>(?>(?:(?!%b)(?:%b|.))*))(?:%b)?" % (bare, _PAIR, pattern), re.DOTALL)


IN_TEXT = _markup(
    rb"(?P<fixed>\x81[\x79\x7a])|%b|\x81\x94\x82(?P<picture>[\x60\x61](?:\x82[\x4f-\x58]){2})" % _NAME
)
IN_CHOICE = _markup(_NAME)
IN_BABEL = _markup(
    rb"(?P<fixed>\x05\x03|[\x01-\x05\x08-\x0a\x1f])|%b|(?P<picture>[\x06\x07][0-9]{2})" % _NAME
)
_MAYBE_MARKUP = re.compile(rb"[\x01-\x1f]|\x81[\x79\x7a\x93\x94\x96]")
_CONTROL_CHARACTER = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
_NEEDS_NO_QUOTES = re.compile(
    rb"(?!\x82[\x4f-\x79])(?:(?!\x81[\x79\x7a\x93\x94\x96])[\x81-\x9f\xe0-\xef].)+", re.S
)


def tokens_in(raw: bytes, transform: Transform, markup: re.Pattern[bytes] | None) -> Iterator[Token]:
    if markup is None or not _MAYBE_MARKUP.search(raw):
        yield transform.decode(raw)
        return
    for match in markup.finditer(raw):
        yield transform.decode(match["text"])
        if match.lastgroup == "fixed":
            yield _FIXED[match["fixed"]]
        elif match.lastgroup == "picture":
            spelled = match["picture"]
            digits = spelled[1:] if len(spelled) == 3 else bytes(byte - 0x1F for byte in spelled[2::2])
            yield Control("e" if spelled[0] in b"\x06\x60" else "em", (str(int(digits)),))
        elif match["scope"]:
            parts = (match["letters"][1::2], match["position"])
            arguments = tuple(bytes(byte - 0x1F for byte in part).decode() for part in parts if part)
            yield Control("m" if match["scope"] == b"\x96" else "l", arguments)


def _full_width(text: str) -> bytes:
    return b"".join(bytes([0x82, ord(character) + 0x1F]) for character in text)


def markup_bytes(code: Control) -> bytes | None:
    """How a text element spells this code, if it is not a command."""
    match code.name:
        case "m" | "l":
            return (b"\x81\x96" if code.name == "m" else b"\x81\x93") + _full_width("".join(code.arguments))
        case "e" | "em":
            return b"\x81\x94" + _full_width(("A" if code.name == "e" else "B") + code.arguments[0].zfill(2))
    return {SPEAKER: OPEN_NAME, END_SPEAKER: CLOSE_NAME}.get(code)


def babel_bytes(code: Control) -> bytes | None:
    """How a string for rlBabel spells this code, if it is not a command."""
    if code.name in ("e", "em"):
        return b"%c%02d" % (5 + len(code.name), int(code.arguments[0]))
    return BABEL_BYTES.get(code) or markup_bytes(code)


def encode(text: str, transform: Transform) -> bytes:
    """``text`` in the transform, or an error that lists every character that it lacks."""
    if control := _CONTROL_CHARACTER.search(text):
        raise InvalidValueError(
            f"it has the control character U+{ord(control[0]):04X}; remove it", code="unencodable"
        )
    if text.isascii():
        return text.encode()
    with suppress(InvalidValueError):
        return transform.encode(text)
    # Not before it is needed: composing also changes some of cp932's kanji.
    text = unicodedata.normalize("NFC", text)
    if lacking := transform.unencodable(text):
        listed = ", ".join(f"{character} (U+{ord(character):04X})" for character in lacking[:8])
        able = [other.name.lower() for other in Transform if not other.unencodable(text)]
        advice = "no transform suits all of this text, so start a project with a font (text init --font)"
        # The Chinese and Korean code pages have some European letters too, but only as wide ones.
        if "western" in able or (able and any(unicodedata.east_asian_width(each) == "W" for each in lacking)):
            advice = f"use --transform {'western' if 'western' in able else able[0]}"
        where = f"the {transform.name.lower()} transform" if transform else "Japanese text (cp932)"
        raise InvalidValueError(f"{where} has no {listed}; {advice}", code="unencodable")
    return transform.encode(text)


def with_curly_quotes(text: str) -> str:
    """For a place that cannot hold a straight double quote."""
    return re.sub(r'(?:^|(?<=[\s(\[]))"(?=\S)', "“", text).replace('"', "”")


def text_pieces(raw: bytes) -> list[Piece]:
    """Plain text for a text element. Backslashes go outside the quotes, where every engine agrees on them."""
    if _NEEDS_NO_QUOTES.fullmatch(raw):
        return [Bare(raw)]
    if b"\\" not in raw:
        return [Quoted(raw)]
    runs = [b""]
    for unit in characters(raw):
        if unit == b"\\":
            runs.append(b"")
        else:
            runs[-1] += unit
    pieces = [piece for run in runs for piece in (Bare(b"\\"), Quoted(run))][1:]
    return [piece for piece in pieces if piece != Quoted(b"")]


def literals(raw: bytes) -> list[String]:
    """``raw`` as string parameters to be joined: one, unless rlvm would take its last byte for an escape."""
    if not raw.endswith(b"\\"):
        return [String((Quoted(raw),))]
    units = characters(raw)
    tail = b""
    while units and len(units[-1]) == 2 and (units[-1][1] == 0x5C or _NEEDS_NO_QUOTES.fullmatch(units[-1])):
        tail = units.pop() + tail
    if units and units[-1] == b"\\":
        raise InvalidValueError("a string cannot end in a backslash here; add a space", code="unencodable")
    return [*([String((Quoted(b"".join(units)),))] if units else []), String((Bare(tail),))]


def assign(target: Variable, values: Sequence[String | Variable], *, append: bool = False) -> bytes:
    """The commands that put ``values``, joined, in ``target`` or after what it holds."""
    return b"".join(
        Command.of("strcat" if append or number else "strcpy", target, value).encode()
        for number, value in enumerate(values)
    )
