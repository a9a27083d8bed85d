"""Merging files that people edit: CSV by cell, JSON by key, and other text by line."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from ..._conflicts import Conflict
from ..._errors import FormatError
from ..._text.csv_tables import read_cells
from ..._text.json_text import dump_json, load_json
from ..._text.text_files import decode_text, encode_like
from .values import ABSENT, Merger, Run, same

Versions = tuple[bytes, bytes, bytes]
"""The base, A and B."""
Result = tuple[bytes, list[Conflict]]

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NUMBERED_NAME = re.compile(r"\b[a-z]+_[0-9]+\b")


def is_text(data: bytes) -> bool:
    return not _BINARY.search(data)


def merge_text(file: str, versions: Versions, *, prefers_b: bool = False, is_form: bool = False) -> Result:
    """``is_form`` is for text that a packer wrote and will check, which can be joined more boldly."""
    base, a, b = versions
    if base in (a, b) or a == b:
        return b if a == base else a, []
    lines, conflicts = _merge_lines(_LineMerger(file, prefers_b=prefers_b, is_form=is_form), versions)
    with suppress(FormatError, RecursionError):  # What does not parse is still text.
        if merge := _BY_SUFFIX.get(PurePosixPath(file).suffix.lower()):
            return merge(Merger(file, prefers_b=prefers_b), versions, lines)
    if not all(map(is_text, versions)):
        return versions[1 + prefers_b], [Conflict(file, "", reason="both change it, in different ways")]
    return lines, conflicts


class _LineMerger(Merger):
    def __init__(self, file: str, *, prefers_b: bool, is_form: bool) -> None:
        super().__init__(file, prefers_b=prefers_b)
        self.is_form = is_form

    def merge_leaves(self, base: object, a: object, b: object, where: str) -> object:
        """In a form, a line of as many words as before is a row of cells."""
        if self.is_form and isinstance(base, str) and isinstance(a, str) and isinstance(b, str):
            rows = [tuple(line.split(" ")) for line in (base, a, b)]
            if len(set(map(len, rows))) == 1 and '"' not in base:
                words = (merger := Merger(self.file)).merge(*rows)  # type: ignore[arg-type]
                if not merger.conflicts and isinstance(words, tuple):
                    return " ".join(words)
        return self.conflict(base, a, b, where)

    def join_added(self, a: Run, b: Run, where: str) -> list[object]:
        if a.added == b.added:
            return a.added
        # Lines that are added among removed ones have lost what they belonged to.
        is_adrift = any(run.added and run.orphans for run in (a, b))
        if is_adrift or (a.added and b.added and not self.is_form):
            ours, theirs = ("\n".join(map(str, run.added)) or ABSENT for run in (a, b))
            kept = self.conflict(
                ABSENT, ours, theirs, where, "one side adds lines where the other removes some" * is_adrift
            )
            return a.added if kept is ours else b.added
        # An indented line belongs to the one above it.
        first, second = sorted((a.added, b.added), key=lambda lines: -_indent(lines))
        return first + second


def _indent(lines: Sequence[object]) -> int:
    return len(str(lines[0])) - len(str(lines[0]).lstrip()) if lines else 0


def _line_end(data: bytes) -> str:
    return "\r\n" if data.count(b"\n") == data.count(b"\r\n") > 0 else "\n"


def _lines(data: bytes) -> list[str]:
    """Any encoding that has ASCII's line ends passes through unchanged."""
    return data.decode(errors="surrogateescape").split(_line_end(data))


def _merge_lines(merger: _LineMerger, versions: Versions) -> Result:
    base, a, b = map(_lines, versions)
    merged = merger.merge(base, a, b)
    assert isinstance(merged, list)
    was, ours, theirs = map(_line_end, versions)
    conflicts = [
        replace(each, where=re.sub(r"^\[(\d+)\]", lambda at: f"line {int(at[1]) + 1}", each.where))
        for each in merger.conflicts
    ]
    if merger.is_form and not conflicts:
        conflicts += _renumbered(merger.file, base, a, b)
    return (theirs if ours == was else ours).join(merged).encode(errors="surrogateescape"), conflicts


def _renumbered(file: str, base: list[str], a: list[str], b: list[str]) -> Iterator[Conflict]:
    """Names such as ``label_3`` are given out in order, so a side that adds one changes what others mean."""
    before, *after = ({*_NUMBERED_NAME.findall("\n".join(side))} for side in (base, a, b))
    known = set(base)
    for names, other in zip(after, (b, a), strict=True):
        if names != before and (
            line := next((x for x in other if x not in known and _NUMBERED_NAME.search(x)), "")
        ):
            yield Conflict(
                file, "", reason=f"one side numbers the labels anew, and the other adds {line.strip()!r}"
            )
            return


def _merge_json(merger: Merger, versions: Versions, by_line: bytes) -> Result:
    merged = merger.merge(*map(load_json, versions))  # type: ignore[arg-type]
    with suppress(FormatError):
        if same(load_json(by_line), merged):
            return by_line, merger.conflicts
    return dump_json(merged).encode(), merger.conflicts


def _table(data: bytes) -> tuple[list[str], list[dict[str, str]]]:
    """The header, and the rows that are not blank."""
    header, *rows = [cells for cells in read_cells(data)[1] if any(cells)] or [[]]
    if len(set(header)) < len(header) or any(any(cells[len(header) :]) for cells in rows):
        raise FormatError("its first row does not name its columns")
    return header, [dict(zip(header, cells, strict=False)) for cells in rows]


def _merge_csv(merger: Merger, versions: Versions, by_line: bytes) -> Result:
    headers, tables = zip(*map(_table, versions), strict=True)
    # A side that lacks a column has it empty, so that removing one conflicts with filling it in.
    names = list(dict.fromkeys(name for header in headers for name in header))
    base, a, b = ([{name: row.get(name, "") for name in names} for row in rows] for rows in tables)
    columns, rows = Merger("").merge(*headers), merger.merge(base, a, b, "rows")
    assert isinstance(columns, list)
    assert isinstance(rows, list)
    columns += [name for name in names if name not in columns and any(row[name] for row in rows)]
    cells = [columns, *([row[name] for name in columns] for row in rows)]
    conflicts = [replace(c, base=_typed(c.base), a=_typed(c.a), b=_typed(c.b)) for c in merger.conflicts]
    with suppress(FormatError):
        if read_cells(by_line)[1] == cells:
            return by_line, conflicts
    ours, text = versions[1], io.StringIO()
    line_end = "\r\n" if "\r\n" in decode_text(ours) else "\n"
    csv.writer(text, delimiter=read_cells(ours)[0], lineterminator=line_end).writerows(cells)
    return encode_like(ours, text.getvalue()), conflicts


def _typed(cell: object) -> object:
    return int(cell) if isinstance(cell, str) and re.fullmatch("0|-?[1-9][0-9]{0,17}", cell) else cell


_BY_SUFFIX: dict[str, Callable[[Merger, Versions, bytes], Result]] = {
    ".csv": _merge_csv,
    ".json": _merge_json,
}


def merge_for_git(file: str, versions: Versions) -> Result:
    """As git expects of a merge driver: with its markers around each conflict, and all else merged."""
    ours, conflicts = merge_text(file, versions)
    if not conflicts or not all(map(is_text, versions)):
        return ours, conflicts
    a, b = _lines(ours), _lines(merge_text(file, versions, prefers_b=True)[0])
    marked: list[str] = []
    for tag, a_start, a_stop, b_start, b_stop in SequenceMatcher(None, a, b).get_opcodes():
        marked += (
            a[a_start:a_stop]
            if tag == "equal"
            else ["<<<<<<< ours", *a[a_start:a_stop], "=======", *b[b_start:b_stop], ">>>>>>> theirs"]
        )
    return _line_end(ours).join(marked).encode(errors="surrogateescape"), conflicts
