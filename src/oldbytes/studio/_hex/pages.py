"""A page of the hex view: some bytes, and the fields that they belong to, found without reading the rest."""

import time
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from oldbytes.core import Document, Error, Location, Node, NotFoundError, Source, Stream

from .._wire import Json
from .text import text_column

_FEW_CHILDREN = 32
_QUICK_SECONDS = 1.0
_THOROUGH_SECONDS = 0.06
_SEARCH_BYTES = 4 << 20
_LEAD_BYTES = 64
"""Text is read from this far before a page, so that a character across its edge is seen as one."""


def stream_of(document: Document, anchor: str | None) -> tuple[Node, Stream | None]:
    """The decoded stream that the node ``anchor`` lies in, and the node below which all its fields are."""
    if anchor is None:
        return document.root, None
    node = document[anchor]
    stream = next((at.stream for at in node.locations if at.stream), None)
    if stream is None:
        raise NotFoundError("it is not in a decoded stream", file=document.name, where=anchor)
    while node.parent and all(_same(at.stream, stream) for at in node.locations):
        node = node.parent
    return node, stream


def source_at(document: Document, anchor: str | None) -> Source:
    """The bytes of the stream that ``anchor`` lies in, or else the document's."""
    _, stream = stream_of(document, anchor)
    return stream.source if stream else document.source


def _same(ours: Stream | None, theirs: Stream | None) -> bool:
    if ours is None or theirs is None:
        return ours is theirs
    return ours.name == theirs.name and len(ours.source) == len(theirs.source)


def hex_page(document: Document, anchor: str | None, offset: int, size: int, encoding: str = "") -> Json:
    top, stream = stream_of(document, anchor)
    source = stream.source if stream else document.source
    data = source.read(offset, size)
    finder = _Finder(stream, offset, offset + len(data))
    complete = finder.search(top, _QUICK_SECONDS, thorough=False)
    if len(finder.covered) < len(data):
        # A pointer can lead outside its record, and a list can be out of order.
        complete = finder.search(top, _THOROUGH_SECONDS, thorough=True)
    if complete:
        finder.add_list_overheads()
    return {
        "size": len(source),
        "bytes": data,
        "text": _text(source, offset, len(data), encoding) if encoding else None,
        "spans": list(finder.spans.values()),
        "complete": complete,
    }


def _text(source: Source, offset: int, size: int, encoding: str) -> list[str]:
    lead = min(offset, _LEAD_BYTES)
    return text_column(source.read(offset - lead, lead + size + _LEAD_BYTES), encoding)[lead : lead + size]


def share_a_value(document: Document, first: int, second: int) -> bool:
    """Whether the bytes at these two offsets may belong to one number or text."""
    finder = _Finder(None, max(first, 0), first + 1)
    return not finder.search(document.root, _QUICK_SECONDS, thorough=False) or any(
        document[path].type.kind not in ("bytes", "gap")
        and any(at.start <= second < at.stop for at in document[path].locations)
        for path, _ in finder.spans
    )


def field_within(document: Document, start: int, stop: int) -> str | None:
    """The path of a field that holds some of these bytes. None if they all lie in gaps."""
    while start < stop:
        finder = _Finder(None, start, start + 1)
        finder.search(document.root, _QUICK_SECONDS, thorough=False)
        if not finder.spans:
            finder.search(document.root, _QUICK_SECONDS, thorough=True)
        for (path, _), span in finder.spans.items():
            if not span["gap"]:
                return path
        if not finder.spans:
            return "a list's count or end mark"
        start = min(span["stop"] for span in finder.spans.values())
    return None


class _Finder:
    def __init__(self, stream: Stream | None, start: int, stop: int) -> None:
        self._stream = stream
        self._start = start
        self._stop = stop
        self.spans: dict[tuple[str, int], dict[str, Any]] = {}
        self.covered: set[int] = set()
        self._containers: list[tuple[Node, int, list[Location]]] = []

    def search(self, top: Node, seconds: float, *, thorough: bool) -> bool:
        """Add the fields below ``top``; return whether there was time to finish."""
        deadline = time.thread_time() + seconds
        self._containers.clear()
        pending: list[Iterator[tuple[int, Node]]] = [iter([(0, top)])]
        while pending and time.thread_time() < deadline:
            try:
                position, node = next(pending[-1])
            except (StopIteration, Error):
                pending.pop()
                continue
            with suppress(Error):
                places = self._places(node)
                inside = [at for at in places if at.start < self._stop and at.stop > self._start]
                if not node.type.is_container:
                    self._add(node, position, inside)
                elif inside:
                    self._containers.append((node, position, inside))
                if thorough or inside or not node.locations or node is top:
                    pending.append(self._candidates(node.children, thorough))
        return not pending

    def add_list_overheads(self) -> None:
        """Give a list the bytes that it holds beside its items, such as a count or an end mark."""
        for node, position, places in reversed(self._containers):
            held = {
                byte for at in places for byte in range(max(at.start, self._start), min(at.stop, self._stop))
            }
            if node.type.kind == "list":
                self._add(
                    node, position, (Location.of_bytes(byte, 1) for byte in sorted(held - self.covered))
                )
            self.covered |= held

    def _places(self, node: Node) -> list[Location]:
        return [at for at in node.locations if _same(at.stream, self._stream)]

    def _add(self, node: Node, position: int, places: Iterable[Location]) -> None:
        for at in places:
            path, gap = node.path, node.type.kind == "gap"
            self.spans[path, at.start] = {
                "start": at.start,
                "stop": at.stop,
                "path": path,
                "gap": gap,
                "position": position,
            }
            self.covered.update(range(max(at.start, self._start), min(at.stop, self._stop)))

    def _candidates(self, children: Sequence[Node], thorough: bool) -> Iterator[tuple[int, Node]]:
        """Of a long list, only the items that would be in range if it is in order."""
        positions = range(len(children))
        if not thorough and len(children) > _FEW_CHILDREN:

            def start_of(position: int) -> int:
                return min((at.start for at in self._places(children[position])), default=-1)

            first = max(bisect_right(positions, self._start, key=start_of) - 1, 0)
            while first and start_of(first - 1) == start_of(first) >= 0:  # Bit fields of one word.
                first -= 1
            positions = positions[first : bisect_right(positions, self._stop - 1, first, key=start_of)]
        return ((position, children[position]) for position in positions)


def find_bytes(source: Source, wanted: Collection[bytes], start: int) -> Iterator[tuple[int, bytes] | None]:
    """Look for any of ``wanted`` from ``start`` to the end, and on from the beginning.

    Yields the first in each piece with its offset, or None if the piece has none.
    """
    start = min(start, len(source))
    for offset in (*range(start, len(source), _SEARCH_BYTES), *range(0, start, _SEARCH_BYTES)):
        piece = source.read(offset, _SEARCH_BYTES + max(map(len, wanted)) - 1)
        yield min(((offset + at, data) for data in wanted if (at := piece.find(data)) >= 0), default=None)


def offset_of_line(source: Source, line: int, column: int) -> int:
    """Where a place in a text file is, taking each character for one byte."""
    offset, ends, column = 0, max(line - 1, 0), max(column, 1)
    for chunk in source.chunks():
        if chunk.count(b"\n") >= ends:
            rest = chunk.split(b"\n", ends)[-1]
            return min(offset + len(chunk) - len(rest) + column - 1, len(source) - 1)
        offset, ends = offset + len(chunk), ends - chunk.count(b"\n")
    return 0
