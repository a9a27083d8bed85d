"""The show command: a hex dump, labelled by field."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import click

from oldbytes.core import Error, Location, Node, Problem, Source, Stream
from oldbytes.core._internal import plural, printable, to_json
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from ._completion_fields import complete_field

_ROW_BYTES = 16
_SHOWN_ROWS = 4
_SHOWN_ITEMS = 64
_COLOURS = ("cyan", "green", "yellow", "magenta", "blue")


@dataclass(frozen=True, slots=True)
class _Omitted:
    node: Node
    count: int


@command("show")
@click.argument("file", type=PATH)
@click.argument("field", default="", shell_complete=complete_field)
@click.option("--all", "everything", is_flag=True, help="Do not shorten long lists and long runs of bytes.")
@opens_files("show")
def show_command(file: Path, field: str, everything: bool, opener: Opener, out: Output) -> int:
    """Print the bytes of FILE, or of one FIELD or member, each beside the field that it belongs to.

    A damaged file is shown as far as it can be read, and the exit status is then 1.
    """
    node = opener(file, any_format=True).document()[field]
    if node.type.kind == "bytes" and node.document.member_format(node):
        node = node.open().root
    errors: list[Error] = []
    entries = _entries(node, errors, None if everything or out.as_json else _SHOWN_ITEMS)
    if out.as_json:
        fields = [_describe(entry) for entry in entries if isinstance(entry, Node)]
        out.json({"fields": fields, "problems": [Problem.from_error(error).to_json() for error in errors]})
    else:
        _print(entries, None if everything else _SHOWN_ROWS)
    for error in errors:
        out.say(f"oldbytes: {error}")
    return 1 if errors else 0


def _entries(node: Node, errors: list[Error], most_items: int | None) -> Iterator[Node | _Omitted]:
    children = node.children
    if not node.type.is_container:
        yield node
    for child in children[:most_items] if node.type.kind == "list" and most_items else children:
        yield from _entries(child, errors, most_items)
    if node.type.kind == "list" and most_items and len(children) > most_items:
        yield _Omitted(node, len(children) - most_items)
    if node.error and str(node.error) not in map(str, errors):
        errors.append(node.error)


def _describe(node: Node) -> dict[str, object]:
    locations = [
        {"bit_offset": at.bit_offset, "bit_count": at.bit_count, "stream": at.stream and at.stream.name}
        for at in node.locations
    ]
    first = node.locations[0] if node.locations else None
    is_long = node.type.kind in ("bytes", "gap") and len(node.content) > _ROW_BYTES * _SHOWN_ROWS
    return {
        "path": node.path,
        "kind": node.type.kind,
        "type": node.type.name,
        "offset": first and first.start,
        "size": first and first.stop - first.start,
        "locations": locations,
        "value": None if is_long or node.error else node.value,
        "label": None if node.error else node.label,
    }


def _print(entries: Iterator[Node | _Omitted], most_rows: int | None) -> None:
    colours = cycle(_COLOURS)
    stream: Stream | None = None
    for entry in entries:
        if isinstance(entry, _Omitted):
            click.secho(
                f"{'':10}… {plural(entry.count, 'more item')} of {entry.node.path} (--all shows them)",
                dim=True,
            )
            continue
        span = _span(entry)
        if span and (span.stream and span.stream.name) != (stream and stream.name):
            stream = span.stream
            click.secho(f"-- in {printable(stream.name) if stream else 'the file'} --", bold=True)
        source = span.stream.source if span and span.stream else entry.document.source
        colour = "bright_black" if entry.type.kind == "gap" else next(colours)
        _print_field(entry, span, source, colour, most_rows)


def _span(node: Node) -> Location | None:
    """The whole bytes of the node's first run of locations."""
    places = sorted(node.locations, key=lambda place: place.start)
    if not places:
        return None
    stop = places[0].stop
    for place in places[1:]:
        stop = max(stop, place.stop) if place.start <= stop else stop
    return Location.of_bytes(places[0].start, stop - places[0].start, places[0].stream)


def _print_field(
    node: Node, span: Location | None, source: Source, colour: str, most_rows: int | None
) -> None:
    width = _ROW_BYTES * 3 - 1
    caption = click.style(printable(node.path), fg=colour) + printable(_value_text(node))
    if span is None:
        click.echo(f"{'':10}{'':{width}}  {caption}")
        return
    offsets = range(span.start, span.stop, _ROW_BYTES) or range(span.start, span.start + 1)
    for offset in offsets[:most_rows]:
        row = source.read(offset, min(_ROW_BYTES, span.stop - offset))
        characters = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        right = caption if offset == span.start else click.style(characters, dim=True)
        click.echo(f"{offset:08x}  {click.style(row.hex(' ').ljust(width), fg=colour)}  {right}")
    if most_rows and len(offsets) > most_rows:
        click.secho(f"{'':10}… {plural(span.stop - offsets[most_rows], 'more byte')}", dim=True)


def _value_text(node: Node) -> str:
    if node.error:
        return " (unreadable)"
    if node.type.kind in ("bytes", "gap"):
        notes = [
            node.label or node.name if node.name not in node.path else node.label,
            "not parsed" * (node.type.kind == "gap"),
        ]
        return f" ({', '.join(filter(None, [*notes, plural(len(node.content), 'byte')]))})"
    text = json.dumps(to_json(node.value), ensure_ascii=False)
    bits = sum(place.bit_count for place in node.locations)
    notes = [node.label, plural(bits, "bit") if bits % 8 else None]
    said = ", ".join(filter(None, notes))
    return f" = {text[:200]}{'…' * (len(text) > 200)}{f' ({said})' if said else ''}"
