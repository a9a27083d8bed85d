"""The show command: a hex dump, labelled by field."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import click

from oldbytes.core import (
    GAP,
    InvalidValueError,
    Location,
    Source,
    Stream,
    Value,
    dump_json,
    located,
    parse_integer,
    plural,
    printable,
)
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .field_completion import complete_field
from .leaves import Field, Omitted, walk_fields

_ROW_BYTES = 16
_SHOWN_ROWS = 4
_SHOWN_ITEMS = 64
_RANGE = re.compile(r"([0-9]\w*)(\+|\.\.)(\w*)|(0[xX][0-9a-fA-F]+)")
_USUAL_RANGE_BYTES = 256
_HEX_WIDTH = _ROW_BYTES * 3 - 1
_COLOURS = [click.style("{}", fg=name) for name in ("cyan", "green", "yellow", "magenta", "blue")]
_GAP, _DIM, _BOLD = (
    click.style("{}", fg="bright_black"),
    click.style("{}", dim=True),
    click.style("{}", bold=True),
)
_CHARACTERS = bytes(byte if 32 <= byte < 127 else ord(".") for byte in range(256))


@command("show")
@click.argument("file", type=PATH)
@click.argument("field", default="", shell_complete=complete_field)
@click.option("--all", "everything", is_flag=True, help="Do not shorten long lists and long runs of bytes.")
@opens_files("show")
def show_command(file: Path, field: str, everything: bool, opener: Opener, out: Output) -> None:
    """Print the bytes of FILE, or of one FIELD or member, each beside the field that it belongs to.

    In place of FIELD, a range of any file is START+SIZE, START..END or START.., as in 0x100+64.

    A damaged file is shown as far as it can be read, and the exit status is then 1.
    """
    document = opener(file, any_format=True).document()
    if typed := _RANGE.fullmatch(field):
        with located(file=document.name):
            _show_range(document.source, _range_of(typed, len(document.source)), out)
        return
    node = document[field]
    if node.type.kind == "bytes" and node.document.member_format(node):
        node = node.open().root
    entries = walk_fields(node, None if everything or out.as_json else _SHOWN_ITEMS)
    with located(file=node.document.name):
        if out.as_json:
            out.json({"fields": (_describe(entry) for entry in entries if isinstance(entry, Field))})
            return
        _echo(_lines(entries, node.document.source, None if everything else _SHOWN_ROWS))


def _echo(lines: Iterator[str]) -> None:
    while batch := list(islice(lines, 256)):
        click.echo("\n".join(batch))


def _range_of(typed: re.Match[str], size: int) -> range:
    """It may reach past the end. A hex offset alone stands for a screenful."""
    start = parse_integer(typed[1] or typed[4])
    other = parse_integer(typed[3]) if typed[3] else size if typed[2] else _USUAL_RANGE_BYTES
    if start is None or other is None:
        raise InvalidValueError(f"expected numbers such as 256 or 0x100 in the range, found {typed[0]}")
    if start >= size:
        raise InvalidValueError(f"{typed[0]} starts past its end, which is at 0x{size:X} ({size:,})")
    stop = other if typed[2] == ".." else start + other
    if stop <= start:
        raise InvalidValueError(f"{typed[0]} holds no bytes; a range is START+SIZE or START..END")
    return range(start, min(stop, size))


def _show_range(source: Source, span: range, out: Output) -> None:
    if out.as_json:
        data, place = source[span.start : span.stop], Location.of_bytes(span.start, len(span))
        field = Field(f"0x{span.start:X}+{len(span)}", "", GAP, [place], data, None)
        out.json({"fields": [_describe(field) | {"value": data}]})
        return
    rows = ((at, source.read(at, min(_ROW_BYTES, span.stop - at))) for at in span[::_ROW_BYTES])
    _echo(f"{at:08x}  {row.hex(' '):{_HEX_WIDTH}}  {_characters(row)}" for at, row in rows)


def _characters(row: bytes) -> str:
    return _DIM.format(row.translate(_CHARACTERS).decode())


def _describe(field: Field) -> dict[str, object]:
    value: Value | Source = field.value
    if isinstance(value, Source | bytes):
        value = bytes(value) if len(value) <= _ROW_BYTES * _SHOWN_ROWS else None
    first = field.locations[0] if field.locations else None
    return {
        "where": field.where,
        "kind": field.type.kind,
        "type": field.type.name,
        "offset": first and first.start,
        "size": first and first.stop - first.start,
        "locations": [
            {"bit_offset": at.bit_offset, "bit_count": at.bit_count, "stream": at.stream and at.stream.name}
            for at in field.locations
        ],
        "value": value,
        "label": field.label,
    }


def _lines(entries: Iterable[Field | Omitted], file: Source, most_rows: int | None) -> Iterator[str]:
    colours = cycle(_COLOURS)
    place = None
    for entry in entries:
        if isinstance(entry, Omitted):
            more = f"{plural(entry.items, 'more item')} of {printable(entry.where)}"
            if entry.gap_bytes:
                more = f"{plural(entry.items, 'more gap')}, {plural(entry.gap_bytes, 'byte')} in all"
            yield _DIM.format(f"{'':10}… {more} (--all shows them)")
            continue
        colour = _GAP if entry.type.kind == "gap" else next(colours)
        caption = colour.format(printable(entry.where)) + printable(_value_text(entry))
        if not entry.locations:
            yield f"{'':10}{'':{_HEX_WIDTH}}  {caption}"
            continue
        stream, start, stop = _span(entry.locations)
        if (stream and stream.name) != place:
            place = stream and stream.name
            yield _BOLD.format(f"-- in {printable(stream.name) if stream else 'the file'} --")
        source = stream.source if stream else file
        offsets = range(start, stop, _ROW_BYTES) or range(start, start + 1)
        for offset in offsets[:most_rows]:
            row = source.read(offset, min(_ROW_BYTES, stop - offset))
            right = caption if offset == start else _characters(row)
            yield f"{offset:08x}  {colour.format(row.hex(' ').ljust(_HEX_WIDTH))}  {right}"
        if most_rows and len(offsets) > most_rows:
            yield _DIM.format(f"{'':10}… {plural(stop - offsets[most_rows], 'more byte')}")


def _span(locations: Sequence[Location]) -> tuple[Stream | None, int, int]:
    """The whole bytes of the first run of locations."""
    first, *rest = sorted(locations, key=lambda place: place.start)
    stop = first.stop
    for place in rest:
        stop = max(stop, place.stop) if place.start <= stop else stop
    return first.stream, first.start, stop


def _value_text(field: Field) -> str:
    if not field.is_readable:
        return " (unreadable)"
    if isinstance(field.value, Source | bytes):
        notes = [
            field.label or field.name if field.name not in field.where else field.label,
            "not parsed" * (field.type.kind == "gap"),
            plural(len(field.value), "byte"),
        ]
        return f" ({', '.join(filter(None, notes))})"
    text = str(field.value) if type(field.value) is int else dump_json(field.value, compact=True)
    bits = sum(place.bit_count for place in field.locations)
    said = ", ".join(filter(None, [field.label, plural(bits, "bit") if bits % 8 else None]))
    return f" = {text[:200]}{'…' * (len(text) > 200)}{f' ({said})' if said else ''}"
