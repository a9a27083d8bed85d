"""The play view's disassembly: a unit's instructions among their labels and source."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from oldbytes.debug import Address, Instruction, Value
from oldbytes.debug._symbols.source_map import Code

from ..._wire import Json

_MOST_BYTES = 32

_Constants = Callable[[Instruction], Sequence[Value | None]]
"""Gives what can be edited in an instruction, by operand."""


class _Heading(NamedTuple):
    """What stands above an instruction: a line of source or, with no ``line``, a label."""

    text: str
    line: int | None = None


class _Row(NamedTuple):
    start: int
    """The offset of the first hidden marker before it, or else its own."""
    instruction: Instruction
    heading: _Heading | None = None


def _headed(code: Code, unit: int) -> Iterator[tuple[Instruction, list[_Heading]]]:
    """Each instruction, with the source since the last one but for lines that would only repeat a row."""
    source, labels, previous = code.source(unit), code.labels(unit), 0
    lines = () if source.is_listing else source.lines
    for each in code.disassemble(Address(unit, 0), sys.maxsize):
        line, label = each.line or previous, labels.get(each.address.offset)
        first = line if line < previous else previous + 1
        headings = [
            _Heading(label) if label and text == f"{label}:" else _Heading(text, number)
            for number, text in enumerate(map(str.strip, lines[first - 1 : line]), first)
            if text not in ("", each.text)
        ]
        if label and _Heading(label) not in headings:
            headings.insert(0, _Heading(label))
        previous = line
        yield each, headings


class Listing:
    def __init__(self, code: Code, unit: int, *, markers: bool) -> None:
        """Without ``markers``, a marker counts as a part of the instruction after it."""
        self.key = unit, markers
        self._has_source = not code.source(unit).is_listing
        self._rows: list[_Row] = []
        start: int | None = None
        above: list[_Heading] = []
        for each, headings in _headed(code, unit):
            start = each.address.offset if start is None else start
            above += headings
            if markers or not each.is_marker:
                self._rows += [_Row(start, each, heading) for heading in (*above, None)]
                start, above = None, []
        if start is not None:
            self._rows += [_Row(start, each, heading) for heading in above]

    def row_of(self, offset: int) -> int:
        return max(bisect_right(self._rows, offset, key=lambda row: row.start) - 1, 0)

    def page(self, start: int, count: int, constants: _Constants) -> Json:
        rows = self._rows[start : start + count]
        return {"total": len(self._rows), "items": [self._describe(*row, constants) for row in rows]}

    def _describe(
        self, start: int, instruction: Instruction, heading: _Heading | None, constants: _Constants
    ) -> Json:
        if heading:
            kind = "source" if heading.line else "label"
            return {"address": instruction.address, "start": start, kind: heading.text, "line": heading.line}
        return {
            "address": instruction.address,
            "start": start,
            "text": instruction.text,
            "bytes": instruction.data[:_MOST_BYTES].hex(" "),
            "line": instruction.line if self._has_source else None,
            "marker": instruction.is_marker,
            "constants": [
                {"operand": at, "value": value}
                for at, value in enumerate(constants(instruction))
                if value is not None
            ],
        }
