"""JSON: reading it, holding it against a type, and writing it."""

import dataclasses
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import TypeVar

from .._errors import FormatError
from .._wording import brief
from .text_files import CONTROLS, decode_text, refuse_merge_conflict, unix_lines

T = TypeVar("T")

_LINE_WIDTH = 140
_MANY_ITEMS = 100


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


def convert_json(value: object, shape: type[T], *, strict: bool = True) -> T:
    """``value``, as `load_json` gave it, made into ``shape``: a dataclass, or any type of msgspec's.

    A `FormatError` names the key that does not fit. Keys that ``shape`` lacks are passed over.
    Unless ``strict``, numbers and truth values may be given as text.
    """
    import msgspec

    try:
        return msgspec.convert(value, shape, strict=strict, str_keys=True)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        reason, _, where = str(error).replace("`", "").partition(" - at ")
        reason = reason[:1].lower() + reason[1:].replace(", got ", ", found ")
        raise FormatError(reason, where=where.partition("$")[2].lstrip(".") or None) from None


def dump_json(value: object, *, compact: bool = False) -> str:
    """JSON for people and git: what fits on a line stays on one, and longer things get one item a line.

    With ``compact`` it is a single line, with no line end. A dataclass is written as an object, any other
    iterable as a list, bytes as hex digits, and NaN and infinities as text. It cannot steer a terminal.
    """
    return _line(value) if compact else "".join([*_pieces(value, "\n", top=True), "\n"])


def _plain(value: object) -> object:
    if isinstance(value, bytes | bytearray | memoryview):
        return value.hex()
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be written as JSON")


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode


def _line(value: object) -> str:
    text = _encode(value)
    if "NaN" in text or "Infinity" in text:
        text = _encode(json.loads(text, parse_constant=lambda word: str(float(word))))
    return text if text.isprintable() else CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _pieces(value: object, margin: str, *, top: bool = False) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, Iterator):
        first = list(islice(value, _MANY_ITEMS + 1))
        if len(first) > _MANY_ITEMS:  # A listing of any length: a line for each item, however wide.
            yield f"[{inner}{f',{inner}'.join(map(_line, chain(first, value)))}{margin}]"
            return
        value = first
    if not isinstance(value, dict | list | tuple) or len(value) <= (0 if top else _MANY_ITEMS):
        line = _line(value)
        if len(line) <= _LINE_WIDTH or line[0] not in "[{":
            yield line
            return
        value = json.loads(line)  # Any iterators in it are used up.
    if isinstance(value, dict):
        for number, (key, item) in enumerate(value.items()):
            yield f"{',' if number else '{'}{inner}{_line(str(key))}: "
            yield from _pieces(item, inner)
        yield margin + "}"
    elif isinstance(value, list | tuple):
        for number, item in enumerate(value):
            yield f"{',' if number else '['}{inner}"
            yield from _pieces(item, inner)
        yield margin + "]"
