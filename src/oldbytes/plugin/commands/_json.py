"""Printing JSON of any size quickly, and with nothing in it that could steer a terminal."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain, islice

import click

from oldbytes.core import printable, to_json

_LONG = 100
"""The items of a longer list take a line each. Python's quick encoder cannot indent."""

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=to_json).encode


def print_json(value: object) -> None:
    """An iterator stands for a list. Nothing is printed until all of ``value`` has been worked out."""
    pieces = [*_pieces(value, "\n"), "\n"]
    for start in range(0, len(pieces), 4096):
        # Saying that colour is wanted spares click a search for escapes to strip.
        click.echo("".join(pieces[start : start + 4096]), nl=False, color=True)


def _pieces(value: object, margin: str) -> Iterator[str]:
    inner = margin + "  "
    if isinstance(value, Mapping) and value:
        for number, (key, item) in enumerate(value.items()):
            yield f"{',' if number else '{'}{inner}{_flat(str(key))}: "
            yield from _pieces(item, inner)
        yield margin + "}"
    elif isinstance(value, list | tuple | Iterator):
        items = iter(value)
        first = list(islice(items, _LONG + 1))
        for number, item in enumerate(chain(first, items)):
            lead = f"{',' if number else '['}{inner}"
            if len(first) > _LONG:
                yield lead + _flat(item)
            else:
                yield lead
                yield from _pieces(item, inner)
        yield margin + "]" if first else "[]"
    else:
        yield _flat(value)


def _flat(value: object) -> str:
    try:
        text = _encode(value)
    except ValueError:  # NaN or an infinity
        text = _encode(to_json(value))
    return text if text.isprintable() or printable(text) == text else json.dumps(to_json(value))
