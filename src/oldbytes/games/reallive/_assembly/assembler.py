"""Assembly text to a scenario: the order of statements, labels, markers, and a last look at the result."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from oldbytes.core import Error, FormatError, LimitError, did_you_mean, located

from .._archive.headers import ENTRYPOINT_COUNT
from .._archive.relocation import MOST_MARKERS
from .._archive.scenario import ENTRYPOINT_BASE, Scenario, entry_table, find_entrypoints
from .._bytecode import Element, Jump, Kind, Line, Marker, Select, encode_line
from .._transforms import Transform
from .directives import Directives
from .statements import Reference, Statements
from .tokens import END, Tokens

_PLAIN_LINE_MARKER = re.compile(r" *line ([1-5]?[0-9]{1,4})")
"""Up to half the lines of a debug build are these, so they are spared the tokeniser."""


@dataclass(frozen=True)
class Assembled:
    scenario: Scenario
    labels: dict[str, int]
    """The offset of each label."""
    element_lines: list[int]
    """The line of the text, from 1, that each element came from."""

    @property
    def lines(self) -> dict[int, int]:
        """The same, by the element's offset."""
        return dict(zip(self.scenario.code.offsets, self.element_lines, strict=False))


def assemble(text: str, *, file: str | None = None, line_markers: bool = False) -> Assembled:
    """``file`` is for errors. With ``line_markers``, the text's own lines replace its ``line`` statements."""
    with located(file=file):
        if not text.strip():
            raise FormatError("it is empty; write a scenario in it, or remove it", line=1)
        return _Assembler(text, line_markers).run()


class _Statement(NamedTuple):
    element: Element
    piece: bytes
    references: Sequence[Reference]


class _Assembler:
    def __init__(self, text: str, line_markers: bool) -> None:
        self._tokens = Tokens(re.split("\r\n|\r|\n", text.removeprefix("\ufeff")))
        self._reader = Statements(self._tokens, Transform.NONE)
        self._reader.numbers_options = self._line_markers = line_markers
        self._directives = Directives(self._reader)
        self._pieces: list[bytes] = []
        """One for each element. Labels, jumps and markers refer to it by position."""
        self._lines: list[int] = []
        self._labels: dict[str, int] = {}
        self._jumps: list[tuple[int, _Statement]] = []
        self._markers: list[tuple[int, int]] = []
        self._kidoku: list[int] = []
        self._known: dict[str, _Statement] = {}
        """Lines that mean the same wherever they stand."""

    def run(self) -> Assembled:
        lines, row = self._tokens.lines, 0
        try:
            while row < len(lines):
                if known := self._known.get(lines[row]):
                    self._emit(known, row)
                elif found := _PLAIN_LINE_MARKER.fullmatch(lines[row]):
                    if not self._line_markers:
                        self._append(encode_line(int(found[1])), row)
                else:
                    self._read_line(row)
                    row = self._tokens.row
                row += 1
        except RecursionError:
            raise LimitError("this is nested too deeply to be read", line=row + 1) from None
        except Error as error:
            raise error.locate(line=self._tokens.row + 1) from None
        return self._finish()

    def _emit(self, statement: _Statement, row: int) -> None:
        if self._line_markers:
            if isinstance(statement.element, Line):
                return
            # Compilers put nothing between a marker and the text that it marks.
            is_marked = self._markers and self._markers[-1][0] == len(self._pieces) - 1
            if not (is_marked and self._kidoku[-1:] < [ENTRYPOINT_BASE]):
                self._append(encode_line(min(row + 1, 0xFFFF)), row)
        if statement.references:
            self._jumps.append((len(self._pieces), statement))
        self._append(statement.piece, row)

    def _append(self, piece: bytes, row: int) -> None:
        self._pieces.append(piece)
        self._lines.append(row + 1)

    def _read_line(self, row: int) -> None:
        tokens = self._tokens
        tokens.start(row)
        while tokens.following() == ":" and tokens.peek().isidentifier():
            self._define_label()
        first = tokens.peek()
        if first == END:
            return
        if first in ("marker", "entrypoint"):
            self._numbered_marker(row)
        elif first[0] != ".":
            self._statement(row)
        elif self._pieces:
            raise tokens.error("directives must come before the first statement")
        else:
            self._directives.read()
        tokens.expect(END)

    def _define_label(self) -> None:
        name = self._tokens.peek()
        if name in self._labels:
            raise self._tokens.error(f"the label {name} is defined twice")
        self._labels[name] = len(self._pieces)
        self._tokens.at += 2

    def _statement(self, row: int) -> None:
        has_label = self._tokens.at > 0
        element = self._reader.element()
        statement = _Statement(
            element, element.encode(), self._reader.references if type(element) is Jump else ()
        )
        if type(element) is Marker and self._kidoku:
            raise self._tokens.error("mark cannot be mixed with marker and entrypoint", (row, 0))
        self._emit(statement, row)
        if type(element) is Marker:
            self._markers.append((len(self._pieces) - 1, element.index))
        elif self._tokens.row == row and not has_label and type(element) is not Select:
            self._known[self._tokens.lines[row]] = statement

    def _numbered_marker(self, row: int) -> None:
        tokens = self._tokens
        place = tokens.place
        if self._directives.kidoku or len(self._markers) != len(self._kidoku):
            raise tokens.error("a scenario that uses .kidoku or mark must write every marker as mark")
        if len(self._kidoku) == MOST_MARKERS:
            raise tokens.error(f"a scenario has room for {MOST_MARKERS:,} markers; split this one")
        if tokens.next() == "entrypoint":
            value = ENTRYPOINT_BASE + tokens.number("an entrypoint", ENTRYPOINT_COUNT - 1)
            if value in self._kidoku:
                raise tokens.error(f"entrypoint {value - ENTRYPOINT_BASE} is defined twice", place)
            self._append(Marker(len(self._kidoku), self._directives.entry_sign).encode(), row)
        else:
            value = tokens.number("a line number", ENTRYPOINT_BASE - 1) if tokens.peek() != END else 0
            if self._line_markers:
                value = min(row + 1, 0xFFFF)
                self._append(encode_line(value), row)
            self._append(Marker(len(self._kidoku)).encode(), row)
        self._markers.append((len(self._pieces) - 1, len(self._kidoku)))
        self._kidoku.append(value)

    def _finish(self) -> Assembled:
        offsets = list(accumulate(map(len, self._pieces), initial=0))
        labels = {name: offsets[position] for name, position in self._labels.items()}
        resolved: dict[int, bytes] = {}
        for position, statement in self._jumps:
            if id(statement) not in resolved:
                assert isinstance(statement.element, Jump)
                targets = tuple([self._resolve(reference, labels) for reference in statement.references])
                resolved[id(statement)] = replace(statement.element, targets=targets).encode()
            self._pieces[position] = resolved[id(statement)]
        stated = self._directives
        kidoku = tuple(stated.kidoku or self._kidoku)
        entrypoints = find_entrypoints(
            ((offsets[position], index) for position, index in self._markers), kidoku
        )
        table = entry_table(entrypoints, repeat_first=stated.repeats_first_entry)
        scenario = replace(
            stated.scenario.with_transform(self._reader.transform),
            data=b"".join(self._pieces),
            kidoku=kidoku,
            names=tuple(stated.names),
            entry_offsets=tuple(stated.entry_offsets.get(number, at) for number, at in enumerate(table)),
        )
        self._verify(scenario, offsets)
        return Assembled(scenario, labels, self._lines)

    def _resolve(self, reference: Reference, labels: dict[str, int]) -> int:
        name = reference.label
        if name is not None and name not in labels:
            raise self._tokens.error(f"there is no label {name}{did_you_mean(name, labels)}", reference.place)
        return ((labels[name] if name else 0) + reference.offset) & 0xFFFFFFFF

    def _verify(self, scenario: Scenario, offsets: list[int]) -> None:
        """The engine must find the elements that were written: nothing marks where one of them ends."""
        code = scenario.readable_code
        if code.offsets == offsets:
            return
        pairs = enumerate(zip(offsets, code.offsets, strict=False))
        wrong = next((index - 1 for index, (ours, found) in pairs if ours != found), len(code))
        row = self._lines[min(wrong, len(self._lines) - 1)] - 1
        if wrong >= len(code) and isinstance(code.error, LimitError):
            raise LimitError(code.error.message, line=row + 1)
        if wrong >= len(code):
            message = "the engine could not read this statement; check its bare strings and separators"
        elif code.offsets[wrong + 1] < offsets[wrong + 1]:
            message = "the engine would end this statement early; put its text in double quotes"
        else:
            cure = "join them, or put a marker" if code.kinds[wrong] == Kind.TEXT else "put comma"
            message = f"the engine would read this statement and the next as one; {cure} between them"
        raise self._tokens.error(message, (row, 0))
