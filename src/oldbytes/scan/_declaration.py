"""A first declaration of an unknown file, as commented Python to go on from."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from ._directories import Directory, find_directory
from ._directories.directory import Cell, Meaning, Stated
from ._findings import Finding

_NAMES = (
    "AsMember", "At", "Between", "Bytes", "Count", "Pad", "Pointer", "Record", "Rest", "Text", "Transform",
    "Zlib", "derived", "end_of", "length_of", "parent", "root", "stream_size", "this", "u16", "u32",
)  # fmt: skip
_MOST_FIELDS = 200
Field = tuple[Cell, str, list[str], str]
"""Its place, its name, its type and specs, and what follows those on its line."""


def guess_declaration(data: bytes, findings: Sequence[Finding]) -> str:
    """Python source that declares ``data`` as a record called ``Guess``.

    If ``data`` is an archive, it has the members.
    """
    directory = find_directory(data) if any(each.kind == "table" for each in findings) else None
    if directory:
        about = [f"A guess: a {directory.finding().what}.", f"Why: {'; '.join(directory.evidence())}."]
        classes = list(_Archive(directory).classes())
    else:
        about = ["No directory was found, so this has only the parts that could be told apart."]
        classes = [_record("Guess", "little", list(_found_parts(findings)) or ["pass"])]
    about.append("Pad skips bytes that are not understood yet, and keeps them. Turn them into fields.")
    body = "\n\n\n".join(classes)
    words = set(body.translate(str.maketrans("()[].,:=-", " " * 9)).split())
    comment = "\n".join(f"# {line}" for sentence in about for line in wrap(repr(sentence)[1:-1], 100))
    imports = f"from oldbytes.layout import {', '.join(name for name in _NAMES if name in words)}"
    return f"{comment}\n\nfrom typing import Annotated\n\n{imports}\n\n\n{body}\n"


def _record(name: str, order: str, lines: Sequence[str], options: str = "") -> str:
    return "\n    ".join([f'class {name}(Record, endian="{order}"{options}):', *lines])


def _found_parts(findings: Sequence[Finding]) -> Iterator[str]:
    """A field for each file or stream whose size is sure, and a comment for the rest."""
    end = 0
    for finding in sorted(
        sorted(findings, key=lambda each: -each.size)[:_MOST_FIELDS], key=lambda each: each.offset
    ):
        yield f"# 0x{finding.offset:X}, {finding.size:,} bytes: {finding.what}"
        is_sure = finding.kind == "compressed" or finding.facts.get("size_is_known")
        if is_sure and finding.offset >= end:
            decoded = {"zlib": ", Transform(Zlib())", "gzip": ", Transform(Zlib(wbits=31))"}.get(
                str(finding.facts.get("codec")), ""
            )
            specs = f"At(0x{finding.offset:X}), Bytes({finding.size}){decoded}, AsMember()"
            yield f"part_{finding.offset:x}: Annotated[bytes, {specs}]"
            end = finding.offset + finding.size
    yield from ["pass"] * (not end and bool(findings))


def _lines(fields: Sequence[Field], start: int) -> list[str]:
    """The fields in order from ``start``, each after what must be skipped before it."""
    lines = []
    for cell, name, annotation, ending in sorted(fields):
        lines.append(_line(name, [*annotation, *_pad(cell.offset - start)], ending))
        start = cell.end
    return lines


def _line(name: str, annotation: Sequence[str], ending: str = "") -> str:
    return (
        f"{name}: {annotation[0]}{ending}"
        if len(annotation) == 1
        else f"{name}: Annotated[{', '.join(annotation)}]{ending}"
    )


def _pad(size: int) -> list[str]:
    return [f"Pad({size})"] * (size > 0)


def _plus(expression: str, number: int) -> str:
    amount = f"0x{abs(number):X}" if abs(number) > 4096 else abs(number)
    return f"{expression} {'+' if number > 0 else '-'} {amount}" if number else expression


class _Archive:
    def __init__(self, directory: Directory) -> None:
        self._directory, self._table = directory, directory.table
        self._first = int(self._table.starts[self._table.ends > self._table.starts].min())
        self._is_in_front = directory.start < self._first
        self._header = [
            each for each in directory.stated if each.cell.offset < min(self._first, directory.start)
        ]
        self._footer = [
            each for each in directory.stated if each.cell.offset >= max(self._first, directory.end)
        ]
        self._stated = {each.meaning: each for each in self._header + self._footer}

    def classes(self) -> Iterator[str]:
        order = self._table.order
        yield self._entry()
        if self._footer:
            start = min(each.cell.offset for each in self._footer)
            size = self._directory.file_bytes - start
            yield _record(
                "Footer",
                order,
                _lines(list(map(self._field, self._footer)), start),
                f", size={size}, padded=True",
            )
        if self._needs_body:
            yield _record("Body", order, [self._between("root", ', origin="file"')])
        yield _record("Guess", order, list(self._guess()))

    @property
    def _needs_body(self) -> bool:
        """Without sizes the last member ends where the table starts, so the members need a stream of their
        own.
        """
        return self._table.sizes is None and not self._is_in_front and not self._directory.has_closing_entry

    def _entry(self) -> str:
        directory, table = self._directory, self._table
        fields: list[Field] = [
            (cell, name, [f"u{8 * cell.size}"], " = derived()")
            for name, cell in (("offset", table.offsets), ("size", table.sizes))
            if cell
        ]
        if names := directory.names:
            spaces = ', pad=" "' * directory.pads_with_spaces
            fields.append((names, "name", ["str", f'Text({names.size}, "cp437"{spaces})'], ""))
        lines = _lines(fields, directory.start)
        rest = directory.start + table.stride - max(cell.end for cell, *_ in fields)
        if directory.is_chain:
            return _record(
                "Entry", table.order, [*lines, _line("data", ["bytes", *_pad(rest), "Bytes(this.size)"])]
            )
        lines += [_line("unknown", ["bytes", f"Bytes({rest})"], f" = bytes({rest})")] * (0 < rest <= 64)
        if table.offsets and table.sizes:
            lines.append(
                _line(
                    "data", ["bytes", f"Pointer({self._place('this.offset', 'parent')})", "Bytes(this.size)"]
                )
            )
        return _record("Entry", table.order, lines, f", size={table.stride}, padded=True" * (rest > 64))

    def _place(self, offset: str, owner: str) -> str:
        """The arguments that lead from a stored offset to a member."""
        table = self._table
        scaled = f"{offset} * {table.unit}" if table.unit > 1 else offset
        if table.base == self._directory.end:
            return f"{scaled}, origin=end_of({owner}.entries)"
        return _plus(scaled, table.base)

    def _between(self, owner: str, origin: str = "") -> str:
        to_end = ", to_end=True" * (not self._directory.has_closing_entry)
        place = self._place(f"{owner}.entries.each.offset", owner)
        return _line("members", ["list[bytes]", f"Between({place}{origin}{to_end})"])

    def _field(self, stated: Stated) -> Field:
        owner = "parent" if stated in self._footer else "this"
        count = f"length_of({owner}.entries)"
        formulas = {
            "count": _plus(count, stated.excess) if self._directory.is_chain else "",
            "directory_size": f"{count} * {self._table.stride}" if "count" in self._stated else "",
            "file_size": "stream_size",
            "data_offset": _plus(f"end_of({owner}.entries)", self._first - self._directory.end),
        }
        ending = f" = derived({formulas.get(stated.meaning, '')})"
        return stated.cell, stated.meaning, [f"u{8 * stated.cell.size}"], ending

    def _path(self, meaning: Meaning) -> str | None:
        stated = self._stated.get(meaning)
        return None if stated is None else f"this.{'footer.' * (stated in self._footer)}{meaning}"

    def _count(self) -> str:
        if path := self._path("count"):
            return _plus(path, -self._stated["count"].excess)
        if path := self._path("directory_size"):
            return f"{path} // {self._table.stride}"
        return str(self._table.count)

    def _guess(self) -> Iterator[str]:
        directory, table = self._directory, self._table
        yield from _lines(list(map(self._field, self._header)), 0)
        reached = max((each.cell.end for each in self._header), default=0)
        if self._footer:
            size = directory.file_bytes - min(each.cell.offset for each in self._footer)
            yield _line("footer", ["Footer", f'Pointer(-{size}, origin="end")'])
        if directory.is_chain:
            yield _line("entries", ["list[Entry]", *_pad(directory.start - reached), "Rest()"])
            return
        if self._count().isdecimal():
            yield "# No count was found, so members can be changed, but not added."
        if pointer := self._path("directory_offset"):
            place = [f"Pointer({pointer})"]
        elif self._is_in_front:
            place = _pad(directory.start - reached)
        else:
            place = [f'Pointer(-{directory.file_bytes - directory.start}, origin="end")']
        yield _line("entries", ["list[Entry]", *place, f"Count({self._count()})"])
        if table.offsets is None:
            yield "members: list[Annotated[bytes, Bytes(this.entries.each.size)]]"
        elif self._needs_body:
            end = pointer or _plus("stream_size", directory.start - directory.file_bytes)
            yield _line("body", ["Body", *_pad(self._first - reached), f"Bytes({_plus(end, -self._first)})"])
        elif table.sizes is None:
            yield self._between("this")
