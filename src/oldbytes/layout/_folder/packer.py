"""``unpack`` and ``pack`` for any declared format. docs/layouts.md describes the folder."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from oldbytes.core import (
    Error,
    FormatError,
    LimitError,
    Problem,
    UnpackedFolder,
    UnsupportedError,
    dump_json,
    load_json,
    located,
    require_version,
    warn,
)

from .._engine import parse_and_build
from .._errors import BuildError
from .._expr.terms import paths_in
from .._kinds.numbers import Integer
from .._kinds.strings import Chars
from .._record import Record
from .._schema.as_json import NeedsCodeError, dump_declaration, load_declaration
from .._schema.record_layout import Field, Layout
from .._tree.documents import LayoutDocument
from .._tree.edits import names_in
from .kept_bytes import dump_memo, load_memo
from .read_folder import Files, Packing
from .write_folder import FIELDS, KEPT, Place, Unpacking

_VERSION = 1
_DAMAGED = "it is not as unpack wrote it; restore it, or unpack again"
# What data of the wrong shape makes Python raise.
DAMAGE = (
    TypeError,
    ValueError,
    LookupError,
    AttributeError,
    AssertionError,
    ArithmeticError,
    RecursionError,
    SyntaxError,
)


class Folder:
    def __init__(self, folder: UnpackedFolder, name: str) -> None:
        self._folder, self._prefix = folder, name + "/"

    def shown(self, name: str) -> str:
        return self._prefix + name

    def has(self, name: str) -> bool:
        return self._folder.find(self.shown(name)) is not None

    def read(self, name: str) -> bytes:
        return self._folder.read(self.shown(name))

    def entries(self, folder: str) -> list[str]:
        return [name[len(self._prefix) :] for name in self._folder.entries(self.shown(folder))]


class Memory(dict[str, bytes]):
    def shown(self, name: str) -> str:
        return name

    def has(self, name: str) -> bool:
        return name in self

    def read(self, name: str) -> bytes:
        return self[name]

    def entries(self, folder: str) -> list[str]:
        return []


def unpack(document: LayoutDocument, *, pack_has_code: bool = False) -> dict[str, bytes]:
    """The leanest and most editable files that are seen to pack back to the same bytes."""
    record, layout = document.parse(), document.record._layout_
    header: dict[str, object] = {"version": _VERSION, "record": layout.name, "endian": document.endian}
    stored: type[Record] = document.record
    try:
        header["declaration"], stored = _storable(layout)
    except NeedsCodeError as error:
        header["needs"] = str(error)
        if not pack_has_code:
            message = f"{layout.name} uses your own code ({error}), so pack will need --layout too"
            warn(Problem("needs-layout", "note", message, file=document.name))
    omitted = _worked_out(layout)
    for convert, lean in ((True, True), (True, True), (True, False), (False, False)):
        omitted = omitted if lean else set()
        files = _files(
            record, header, document.source[: document.offset], Unpacking(omitted, convert=convert)
        )
        try:
            packed, data = pack(files, stored, rebuild=False)
        except LimitError:
            raise
        except Error:
            continue
        if data == document.data:
            return files
        omitted = omitted - set(_differing(record, packed))
    raise UnsupportedError("it would not pack back to the same bytes, so it is not unpacked")


def _storable(layout: Layout) -> tuple[object, type[Record]]:
    """The declaration as JSON, and the record that ``pack`` will make of that."""
    declaration = dump_declaration(layout)
    try:
        return declaration, load_declaration(load_json(dump_json(declaration).encode()))
    except (Error, *DAMAGE):
        raise NeedsCodeError(f"the declaration of {layout.name}") from None


def _files(record: Any, header: dict[str, object], before: bytes, unpacking: Unpacking) -> Memory:
    values, notes = unpacking.record(record, None, Place())
    omitted = [key for key, field in _fields(record._layout_).items() if field in unpacking.omitted]
    kept = {**header, "omitted": omitted, "before": dump_memo(before, unpacking.save_kept), "notes": notes}
    return Memory({FIELDS: dump_json(values).encode(), KEPT: dump_json(kept).encode(), **unpacking.files})


def _fields(root: Layout) -> dict[str, Field]:
    """Every field, by a name that is its own even where two records are called the same."""
    found: dict[str, Field] = {}
    for layout in root.reachable:
        for field in layout.fields.values():
            key = f"{layout.name}.{field.name}"
            found[key if key not in found else f"{key}~{len(found)}"] = field
    return found


def _worked_out(root: Layout) -> set[Field]:
    """The fields that building can probably supply: constants, checksums, counts, sizes and offsets."""
    fields = _fields(root).values()
    kinds = [kind for layout in root.reachable for step in layout.steps for kind in step.kind.walk()]
    solved: set[str] = set()
    consulted = {
        name for field in fields for mark in field.marks for term in mark.terms() for name in names_in(term)
    }
    for kind in kinds:
        amounts = [
            amount.term for amount in kind.amounts() if amount and not (isinstance(kind, Chars) and kind.pad)
        ]
        for term in kind.terms():
            simple = term in amounts and len(list(paths_in(term))) == 1
            (solved if simple else consulted).update(names_in(term))
    return {
        field
        for field in fields
        if field.stored
        and field.name not in consulted
        and (field.role or (field.name in solved and isinstance(field.kind, Integer)))
    }


def _differing(one: Any, other: Any, field: Field | None = None) -> Iterator[Field]:
    if isinstance(one, Record) and isinstance(other, Record):
        for own in one._layout_.fields.values():
            if own.stored:
                yield from _differing(getattr(one, own.name), getattr(other, own.name, None), own)
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from _differing(*pair, field)
    elif field and one != other:
        yield field


def pack(files: Files, given: type[Record] | None, *, rebuild: bool) -> tuple[Any, bytes]:
    with located(file=files.shown(KEPT)):
        kept = load_json(files.read(KEPT))
        if not isinstance(kept, dict):
            raise FormatError(_DAMAGED)
        require_version(kept.get("version"), _VERSION)
    try:
        return _rebuild(files, kept, given, rebuild=rebuild)
    except Error:
        raise
    except DAMAGE as error:
        raise FormatError(_DAMAGED, file=files.shown(KEPT)) from error


def _rebuild(
    files: Files, kept: dict[str, Any], given: type[Record] | None, *, rebuild: bool
) -> tuple[Any, bytes]:
    with located(file=files.shown(KEPT)):
        if given and given.__name__ != kept["record"]:
            raise UnsupportedError(f"it was unpacked as {kept['record']}, not as {given.__name__}")
        if not given and "needs" in kept:
            raise UnsupportedError(
                f"its layout uses your own code ({kept['needs']}), which an unpacked folder cannot hold; "
                f"pack it with --layout FILE.py:{kept['record']}"
            )
        layout = (given or load_declaration(kept["declaration"]))._layout_
    omitted = {field for key, field in _fields(layout).items() if key in kept["omitted"]}
    packing = Packing(files, omitted)
    before = load_memo(kept["before"], packing.read)
    with located(file=files.shown(FIELDS)):
        record = packing.whole(layout, load_json(files.read(FIELDS)), kept["notes"])
        record._rest_ = (len(before), record._rest_[1])
        try:
            # Generated code trusts its memos and watches no limit, and these come from a file.
            data = parse_and_build.build(record, kept["endian"], fast=False, name="", reencode=rebuild)
        except BuildError as error:
            raise packing.blame(error) from error.__cause__
    return record, before + data
