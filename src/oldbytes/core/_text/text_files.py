"""Text files as editors really save them, and text that is safe to print."""

import codecs
import json
import re
from collections import Counter
from contextlib import suppress

from .._errors import FormatError
from .._wording import brief

_BOMS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_LINE_WIDTH = 140
_INTEGER = re.compile(r"[+-]?(?:0[xX]([0-9a-fA-F]{1,32})|[0-9]{1,40})")


def decode_text(data: bytes, fallback: str | None = None) -> str:
    """Decode UTF-8, UTF-16 or UTF-32; failing that ``fallback``, if given. Line ends are left alone."""
    mark, encoding = _encoding_of(data)
    body = data[len(mark) :]
    try:
        return body.decode(encoding)
    except UnicodeDecodeError as error:
        if fallback and encoding == "utf-8" and not mark:
            with suppress(UnicodeDecodeError):
                return data.decode(fallback)
        raise FormatError(
            f"byte 0x{body[error.start]:02X} is not {encoding.upper()}; "
            "save the file as UTF-8 (in a spreadsheet: CSV UTF-8)",
            line=unix_lines(body[: error.start].decode(encoding)).count("\n") + 1,
            code="encoding",
        ) from None


def encode_like(original: bytes, text: str) -> bytes:
    """``text`` in the encoding, and with the byte order mark, that `decode_text` finds in ``original``."""
    mark, encoding = _encoding_of(original)
    return mark + text.encode(encoding)


def _encoding_of(data: bytes) -> tuple[bytes, str]:
    mark = next(filter(data.startswith, _BOMS), b"")
    return mark, _BOMS[mark] if mark else _guess_unmarked(data)


def _guess_unmarked(data: bytes) -> str:
    """UTF-16 without a byte order mark shows by its zero bytes, since every file here starts in ASCII."""
    even, odd = data[0:64:2].count(0), data[1:64:2].count(0)
    if len(data) % 2 or max(even, odd) * 4 <= min(len(data), 64):
        return "utf-8"
    return "utf-16-be" if even > odd else "utf-16-le"


def unix_lines(text: str) -> str:
    """``text`` with ``\\n`` for every kind of line end, and without the end mark that DOS adds."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def refuse_merge_conflict(text: str) -> None:
    """Raise if git has left its markers in ``text``, which has `unix_lines`."""
    start = re.search(r"^<{7} ", text, re.MULTILINE)
    if start and re.compile(r"^={7}$", re.MULTILINE).search(text, start.end()):
        raise merge_conflict(text.count("\n", 0, start.start()) + 1)


def merge_conflict(line: int | None, file: str | None = None) -> FormatError:
    """The error for a parser that meets one of git's markers by itself."""
    return FormatError("it has an unresolved merge conflict", file=file, line=line, code="merge-conflict")


def parse_integer(text: str) -> int | None:
    """``12``, ``-3``, ``007`` or ``0x1F`` as a number; None for anything else, which ``int`` may take."""
    match = _INTEGER.fullmatch(text)
    return int(text, 16 if match[1] else 10) if match else None


def load_json(data: bytes) -> object:
    """Parse a JSON file, naming the line of a mistake."""
    text = unix_lines(decode_text(data))
    try:
        return json.loads(text, object_pairs_hook=_record)
    except json.JSONDecodeError as error:
        refuse_merge_conflict(text)
        raise _not_json(text, error) from None
    except FormatError:
        raise
    except (RecursionError, ValueError):
        raise FormatError("this JSON is nested too deeply or has an absurdly long number") from None


def _record(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A merge can leave a key twice, and one of the two values would be lost without a word."""
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise FormatError(f"the key {brief(key)} occurs more than once in one object; keep one")
    return record


def _not_json(text: str, error: json.JSONDecodeError) -> FormatError:
    before, rest = text[: error.pos].rstrip(), text[error.pos :]
    if not text.strip():
        return FormatError("expected JSON, and the file is empty")
    if rest.startswith(","):  # Where Python 3.13 points; earlier ones point at the bracket.
        before, rest = f"{text[: error.pos]},", rest[1:].lstrip()
    if before.endswith(",") and rest.startswith(("]", "}")):
        error = json.JSONDecodeError("no comma may follow the last item", text, len(before) - 1)
    reason = error.msg[:1].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
    if rest.startswith(("//", "/*", "#")):
        reason = "it has no comments"
    elif rest.startswith(("“", "”", "'")):
        reason = f'its quotation mark is ", not {rest[0]}'
    return FormatError(f"this is not JSON: {reason}", line=error.lineno, column=error.colno)


def dump_json(value: object) -> str:
    """JSON for people and git: what fits on a line stays on one, and longer things get one item a line."""
    return _layout(value, "", top=True) + "\n"


def _layout(value: object, indent: str, *, top: bool = False) -> str:
    flat = json.dumps(value, ensure_ascii=False)
    if not value or not isinstance(value, dict | list | tuple) or (len(flat) <= _LINE_WIDTH and not top):
        return _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", flat)
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{_layout(str(key), inner)}: {_layout(item, inner)}" for key, item in value.items()]
    else:
        lines = [inner + _layout(item, inner) for item in value]
    return flat[0] + "\n" + ",\n".join(lines) + f"\n{indent}{flat[-1]}"


def printable(text: str) -> str:
    """``text`` with whatever could steer a terminal written as an escape. Line feeds and tabs stay."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
