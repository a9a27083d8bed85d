"""``unpack`` and ``pack`` for any declared format. docs/reference/layouts.md describes the folder."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from oldbytes.core import (
    Document,
    Error,
    Format,
    FormatError,
    LimitError,
    Match,
    Problem,
    UnpackedFolder,
    Unpacker,
    UnsupportedError,
    dump_json,
    listening,
    load_json,
    located,
    require_version,
    warn,
)

from .._engine.remainder import Remainder
from .._errors import BuildError
from .._expr.scope import ByteOrder, Scope, Stream
from .._kinds.numbers import Integer
from .._kinds.strings import Chars
from .._record import Record
from .._schema import running
from .._schema.layout import Field, Layout
from .._schema.plan import Plan
from .._schema.steps import stored_value
from .._tree.documents import LayoutDocument, document_class, file_beside
from .._tree.edits import report_moves
from .kept_bytes import dump_memo, load_memo
from .read_folder import Files, Packing
from .stored_declaration import NeedsCodeError, dump_declaration, load_declaration
from .write_folder import FIELDS, KEPT, Place, Unpacking

_VERSION = 2  # That of a folder with `descriptions` or `unread` fields; any other is written as version 1.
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


def layout_format(record: type[Record], *, offset: int = 0, endian: ByteOrder | None = None) -> Format:
    """The format of a file that is ``record``, from ``offset`` on. It claims every file."""
    return Format(
        f"layout/{record.__name__}",
        f"{record.__name__} record",
        lambda source, name: Match.CERTAIN,
        document_class(record, offset, endian, _is_ad_hoc=True),
        packer=partial(LayoutPacker, record),
    )


class LayoutPacker:
    """The packer for a layout: that of ``record``, or else the one that ``unpack`` stored."""

    def __init__(self, record: type[Record] | None = None) -> None:
        self._record = record

    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        """Write a folder for each document."""
        for document in documents:
            assert isinstance(document, LayoutDocument)
            with out.decoding(document) as folder:
                installed = self._record is not None and not document.format.name.startswith("layout/")
                for name, data in unpack(document, pack_has_code=installed).items():
                    out.write(f"{folder}/{name}", data)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterable[tuple[str, bytes]]:
        """Each file's name and bytes, from its folder."""
        for name in files:
            built = pack(Folder(folder, name), self._record, rebuild=folder.rebuild)[1]
            yield name, built.data
            yield from ((file_beside(name, other), data) for other, data in built.files.items())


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
    header: dict[str, object] = {"version": 1, "record": layout.name, "endian": document.endian}
    stored: type[Record] = document.record
    try:
        keys, stored = _as_stored(document.record)
        header |= keys
    except NeedsCodeError as error:
        header["needs"] = str(error)
        if not pack_has_code:
            message = f"{layout.name} uses your own code ({error}), so pack will need --layout too"
            warn(Problem("needs-layout", "note", message, file=document.name))
    omitted, rest = _worked_out(layout), getattr(record, "_rest_", None)
    others = {name: other.stream.data for name, other in rest.complete().beside.items()} if rest else {}
    for convert, lean in ((True, True), (True, True), (True, False), (False, False)):
        omitted = omitted if lean else set()
        unpacking = Unpacking(omitted, convert=convert, lean=lean)
        files = _files(record, header, document.source[: document.offset], unpacking)
        try:
            with listening(lambda problem: None):
                packed, built = pack(files, stored, rebuild=False)
        except LimitError:
            raise
        except Error:
            continue
        if built.data == document.data and built.files == others:
            for name in dict.fromkeys(unpacking.unread):
                message = (
                    f"{name} cannot be read everywhere, so its bytes stay as they are there; check says why"
                )
                warn(Problem("unread-field", "warning", message, file=document.name))
            return files
        omitted = omitted - set(_differing(record, packed))
    raise UnsupportedError("it would not pack back to the same bytes, so it is not unpacked")


def _as_stored(record: type[Record]) -> tuple[dict[str, object], type[Record]]:
    """The declaration as keys of ``kept.json``, and the record that ``pack`` will make of those."""
    keys: dict[str, object]
    if "_sources_" in vars(record):
        from .._kaitai.loading import stored_sources

        keys = {"version": _VERSION, "descriptions": stored_sources(record)}
    else:
        keys = {"declaration": dump_declaration(record._layout_)}
    try:
        return keys, _stored_record(load_json(dump_json(keys).encode()))
    except (Error, *DAMAGE):
        raise NeedsCodeError(f"the declaration of {record._layout_.name}") from None


def _stored_record(kept: Any) -> type[Record]:
    if "descriptions" not in kept:
        return load_declaration(kept["declaration"])
    from .._kaitai.loading import load_stored

    return load_stored(kept["descriptions"])


def _files(record: Any, header: dict[str, object], before: bytes, unpacking: Unpacking) -> Memory:
    values, notes = unpacking.record(record, Scope(None, None, Stream()), Place())
    omitted = [key for key, field in _fields(record._layout_).items() if field in unpacking.omitted]
    header = header | {"version": _VERSION} if unpacking.unread else header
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
    plan, solved, consulted = Plan.of(root), set[Field](), set[Field]()
    for layout in root.reachable:
        terms = [
            (term, False) for field in layout.fields.values() for mark in field.marks for term in mark.terms()
        ]
        for kind in (kind for kind in layout.kinds() if kind.stored):
            amounts = [
                amount.term
                for amount in kind.amounts()
                if amount and not (isinstance(kind, Chars) and kind.pad)
            ]
            terms += [(term, term in amounts and len(list(term.paths())) == 1) for term in kind.terms()]
        for term, is_simple in terms:
            (solved if is_simple else consulted).update(
                *(plan.fields_at(layout, path) for path in term.value_paths())
            )
    return {
        field
        for field in _fields(root).values()
        if field.stored
        and field not in consulted
        and (field.is_supplied or (field in solved and isinstance(field.kind, Integer)))
    }


def _differing(one: Any, other: Any, field: Field | None = None) -> Iterator[Field]:
    if isinstance(one, Record) and isinstance(other, Record):
        for own in one._layout_.fields.values():
            if own.stored:
                yield from _differing(stored_value(one, own.name), getattr(other, own.name, None), own)
    elif isinstance(one, list) and isinstance(other, list) and len(one) == len(other):
        for pair in zip(one, other, strict=True):
            yield from _differing(*pair, field)
    elif field and one != other:
        yield field


def pack(files: Files, given: type[Record] | None, *, rebuild: bool) -> tuple[Any, running.Built]:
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
) -> tuple[Any, running.Built]:
    with located(file=files.shown(KEPT)):
        if given and given.__name__ != kept["record"]:
            raise UnsupportedError(f"it was unpacked as {kept['record']}, not as {given.__name__}")
        if not given and "needs" in kept:
            raise UnsupportedError(
                f"its layout uses your own code ({kept['needs']}), which an unpacked folder cannot hold; "
                f"pack it with --layout FILE.py:{kept['record']}"
            )
        layout = (given or _stored_record(kept))._layout_
    omitted = {field for key, field in _fields(layout).items() if key in kept["omitted"]}
    packing = Packing(files, omitted)
    before = load_memo(kept["before"], packing.read)
    with located(file=files.shown(FIELDS)):
        record = packing.whole(layout, load_json(files.read(FIELDS)), kept["notes"])
        record._rest_ = record._rest_ or Remainder(0)
        record._rest_.base = len(before)
        try:
            # Generated code trusts its memos and watches no limit, and these come from a file.
            built = running.build_whole(
                record, kept["endian"], fast=False, name="", reencode=rebuild, keep_places=bool(before)
            )
        except BuildError as error:
            raise packing.blame(error) from error.__cause__
        report_moves(built, is_embedded=bool(before))
    return record, built._replace(data=before + built.data)
