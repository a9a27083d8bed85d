"""JSON as parts that know where they lie, so that an edit leaves all the other text as it was."""

import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from oldbytes.core import (
    LIST,
    RECORD,
    Branch,
    FormatError,
    InvalidValueError,
    LazyList,
    Leaf,
    LimitError,
    Location,
    Part,
    Stream,
    Type,
    Value,
    brief,
    limits,
)

from .._buffers.enums import DataType
from .._buffers.values import decode, encode
from .detect import BOM

_DECODER = json.JSONDecoder(strict=False)
_BETWEEN = re.compile(r"[ \t\r\n,:]*")
_NUMBER = Type("float", "number")
_LONG = Type("integer", "number")
_BOOL = Type("bool")
_STRING = Type("text", "string")
_NULL = Type("text", "null", help="Give any JSON value, or plain text.")


@dataclass(frozen=True, slots=True)
class _Span:
    start: int
    end: int


class JsonTree:
    def __init__(
        self, data: bytes, stream: Stream | None, write: Callable[[int, int, bytes], object]
    ) -> None:
        self._data = data
        self._text = data.decode("latin-1")  # One character a byte, so that positions are offsets.
        self._stream = stream
        self._write = write

    def root(self) -> Part:
        """Raises if any of it is not JSON."""
        if 0 in self._data:
            raise FormatError("this is not JSON: a zero byte ends a text", offset=self._data.index(0))
        start = len(self._data) - len(self._data.removeprefix(BOM).lstrip())
        try:
            span = self._span_at(start)
        except json.JSONDecodeError as error:
            raise FormatError(f"this is not JSON: {error.msg.lower()}", offset=error.pos) from None
        except (RecursionError, ValueError):
            raise LimitError("this JSON is nested too deeply or has an absurdly long number") from None
        if self._data[span.end :].strip():
            raise FormatError("expected the end of the JSON, found more text", offset=span.end)
        return self._part("", span, 1)

    def _span_at(self, start: int) -> _Span:
        return _Span(start, _DECODER.raw_decode(self._text, start)[1])

    def _inside(self, span: _Span) -> list[_Span]:
        """The items of an array; or the keys and values of an object, in turn."""
        spans, at = [], span.start + 1
        while (between := _BETWEEN.match(self._text, at)) and between.end() < span.end - 1:
            spans.append(self._span_at(between.end()))
            at = spans[-1].end
        return spans

    def _value(self, span: _Span) -> Value:
        value: Value = _DECODER.decode(str(decode(DataType.TEXT, self._data[span.start : span.end])))
        return value

    def _part(self, name: str, span: _Span, depth: int) -> Part:
        places = [Location.of_bytes(span.start, span.end - span.start, self._stream)]
        if self._text[span.start] == "{":
            return Branch(name, RECORD, partial(self._fields, span, depth), places)
        if self._text[span.start] == "[":
            items = partial(self._items, span, depth)
            insert, remove = partial(self._insert, span), partial(self._remove, span)
            return Branch(name, LIST, items, places, insert=insert, remove=remove)
        value = self._value(span)
        return Leaf(name, _type_of(value), value, places, store=partial(self._set, span, value))

    def _fields(self, span: _Span, depth: int) -> list[Part]:
        limits.require("nesting", depth, "the depth of the JSON")
        spans = self._inside(span)
        pairs = zip(spans[::2], spans[1::2], strict=True)
        return [self._part(str(self._value(key)), value, depth + 1) for key, value in pairs]

    def _items(self, span: _Span, depth: int) -> LazyList[Part]:
        limits.require("nesting", depth, "the depth of the JSON")
        spans = self._inside(span)
        return LazyList(len(spans), lambda index: self._part("", spans[index], depth + 1))

    def _set(self, span: _Span, old: Value, new: Value) -> None:
        if old is None:
            new = _json_or_text(str(new))
        elif isinstance(old, int) and isinstance(new, float) and new.is_integer() and abs(new) < 1 << 53:
            new = int(new)  # Some runners write 5 and some 5.0; keep to the file's way.
        if new != old:
            self._write(span.start, span.end - span.start, _spelled(new))

    def _insert(self, span: _Span, index: int, value: Value) -> None:
        items = self._inside(span)
        comma = self._data[items[0].end : items[1].start] if len(items) > 1 else b","
        if index < len(items):
            self._write(items[index].start, 0, _spelled(value) + comma)
        elif items:
            self._write(items[-1].end, 0, comma + _spelled(value))
        else:
            self._write(span.start + 1, 0, _spelled(value))

    def _remove(self, span: _Span, index: int) -> None:
        items = self._inside(span)
        start, end = items[index].start, items[index].end
        if index + 1 < len(items):
            end = items[index + 1].start
        elif index:
            start = items[index - 1].end
        self._write(start, end - start, b"")


def _type_of(value: Value) -> Type:
    if isinstance(value, bool):
        return _BOOL
    if isinstance(value, int | float):
        return _LONG if isinstance(value, int) and abs(value) > 1 << 53 else _NUMBER
    return _NULL if value is None else _STRING


def _json_or_text(text: str) -> Value:
    try:
        value: Value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return text if isinstance(value, float) and not math.isfinite(value) else value


def _spelled(value: Value) -> bytes:
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    except (TypeError, ValueError):
        raise InvalidValueError(f"expected a value that JSON can hold, found {brief(value)}") from None
    return encode(DataType.TEXT, text)
