"""A record from its editable files: the reverse of `write_folder`."""

from __future__ import annotations

import copy
import re
import struct
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol
from urllib.parse import unquote

from oldbytes.core import (
    InvalidValueError,
    NamePool,
    NotFoundError,
    Problem,
    brief,
    cell_integer,
    check_relative,
    fold_name,
    from_image,
    join_path,
    limits,
    load_json,
    located,
    read_csv,
    restore_image,
    warn,
)

from .._engine.solver import store
from .._errors import BuildError, EvaluationError
from .._expr.scope import Scope, Stream
from .._expr.terms import Path, Term
from .._kinds.base import OPAQUE, Kind
from .._kinds.choices import Choice
from .._kinds.custom import Custom
from .._kinds.lazy import UNREAD
from .._kinds.lists import Items
from .._kinds.numbers import Real
from .._kinds.strings import Blob
from .._schema.layout import NO_DEFAULT, Field, Layout
from .._schema.marks import AsMember, AsPicture, AsSound
from .._schema.records import Nested
from .._tree import assets
from .._tree.edits import companions
from .._tree.values import to_python
from .kept_bytes import load_memo, origins_of
from .write_folder import EXTENSION, VALUES_IN, Notes, member_holders, memo_key


class Files(Protocol):
    """One unpacked file's folder."""

    def shown(self, name: str) -> str: ...
    def has(self, name: str) -> bool: ...
    def read(self, name: str) -> bytes: ...
    def entries(self, folder: str) -> list[str]: ...


@dataclass(frozen=True)
class Slot:
    """Where a value goes, and how it is named in errors."""

    holder: Any
    key: str | int
    field: Field
    scope: Scope
    where: str
    in_member: bool = False

    def put(self, value: object) -> None:
        store(self.holder, self.key, value)


class Packing:
    def __init__(self, files: Files, omitted: Collection[Field]) -> None:
        self.files = files
        self.omitted = omitted
        self._read_bytes = self._blank_bytes = 0
        self._used: set[str] = set()
        self._missing: dict[tuple[int, str | int], tuple[Slot, str]] = {}
        self._lists: list[tuple[Slot, Items, str | None]] = []
        self._sheets: dict[str, tuple[str, list[Any], list[tuple[object, int]]]] = {}
        """Each table's file, its items as members come and go, and the items as read, with their lines."""
        self._conversions: list[Callable[[], None]] = []

    def whole(self, layout: Layout, values: object, notes: Notes) -> Any:
        record = self._record(Nested(layout), values, notes, Scope(None, None, Stream()), "")
        self._convert()
        for slot, kind, folder in reversed(self._lists):
            names = _names(slot)
            self._drop_missing(slot, kind)
            if folder:
                self._add_new(slot, kind, folder, names)
        self._convert()
        for slot, name in self._missing.values():
            if isinstance(slot.key, str) and slot.field.kind.accepts(None):
                slot.put(None)
                continue
            raise NotFoundError(f"it names {self.files.shown(name)}, which is missing", where=slot.where)
        return record

    def blame(self, error: BuildError) -> BuildError:
        """A value that came from a table is named by that file and its line there."""
        where = error.where or ""
        for table, (name, items, read) in self._sheets.items():
            if row := re.match(rf"{re.escape(table)}(?:\[(\d+)\]|$)", where):
                item = items[int(row[1])] if row[1] and int(row[1]) < len(items) else None
                line = next((line for each, line in read if each is item), None)
                return error.locate(file=self.files.shown(name), line=line)
        return error

    def read(self, name: str) -> bytes:
        self._used.add(fold_name(check_relative(name)))
        return self._counted(self.files.read(name))

    def _counted(self, data: bytes) -> bytes:
        """A small folder could name one file over and over."""
        self._read_bytes += len(data)
        limits.require("file_bytes", self._read_bytes, "the size in bytes of the files that it names")
        return data

    def _blank(self, kind: Kind) -> Any:
        self._blank_bytes += kind.blank_bytes
        limits.require(
            "member_bytes", self._blank_bytes, "the size in bytes of the values that it leaves out"
        )
        return kind.blank()

    def _convert(self) -> None:
        """Pictures wait until every value is there, since a palette may come after them."""
        while self._conversions:
            self._conversions.pop()()

    def _record(self, kind: Nested, values: object, notes: Notes, outer: Scope, where: str) -> Any:
        layout = kind.layout
        if not isinstance(values, dict):
            raise InvalidValueError(
                f"expected the fields of {layout.name}, found {brief(values)}", where=where
            )
        for name in values.keys() - layout.fields.keys():
            known = ", ".join(layout.fields)
            raise InvalidValueError(f"{layout.name} has no field {name!r}; it has {known}", where=where)
        record = layout.record.__new__(layout.record)
        scope, inside = layout.scope(record, outer, None), notes.get("inside", {})
        record._scope_ = scope if layout.keeps_scope else None
        origins = {}
        # In the order in which they lie, since a tag comes before its union.
        for field in (field for step in layout.steps for field in step.fields if not field.live):
            slot = Slot(record, field.name, field, scope, join_path(where, field.name))
            if field.stored and field.name in values:
                origins[field.name] = self._value(
                    field.kind, values[field.name], inside.get(field.name, {}), slot
                )
            elif field.name in notes.get("unread", ()):
                slot.put(UNREAD)
            elif field.formula is not None and f"{field.name} as read" in notes.get("memos", ()):
                slot.put(load_memo(notes["memos"][f"{field.name} as read"], self.read))
            else:
                argument = kind.arguments.get(field.name)
                slot.put(_value_or_none(argument, outer) if argument else self._unstated(field, scope, where))
        self._restore_memos(record, notes, origins)
        return record

    def _unstated(self, field: Field, scope: Scope, where: str) -> object:
        if field.formula is not None:
            return _value_or_none(field.formula, scope)
        if field.constant is not None:
            return field.constant
        if field.default is not NO_DEFAULT:
            return copy.deepcopy(field.default)
        if field.is_supplied or field in self.omitted or field.is_optional:
            return self._blank(field.kind)
        raise InvalidValueError(f"the field {field.name} is missing", where=where)

    def _restore_memos(
        self, record: Any, notes: Notes, origins: dict[str, Sequence[int | None] | None]
    ) -> None:
        layout, memos = record._layout_, notes.get("memos", {})
        kept: list[Any] = list(layout.nothing_kept)
        for number, step in enumerate(layout.steps):
            if step.slot and (stored := memos.get(memo_key(step, number))) is not None:
                moved = origins.get(step.name) if step.fields else None
                items = None if moved is None else getattr(record, step.name)
                kept[step.slot] = load_memo(stored, self.read, items, moved or ())
        for field in layout.derived_fields:
            kept[field.derivation_slot] = load_memo(memos.get(f"{field.name} as read"), self.read)
        record._kept_, record._rest_ = tuple(kept), load_memo(notes.get("rest"), self.read)

    def _value(self, declared: Kind, value: Any, notes: Notes, slot: Slot) -> Sequence[int | None] | None:
        """Fill ``slot``. For a list, gives the position that each item had when it was unpacked."""
        if value is None and declared.accepts(None):
            slot.put(None)
            return None
        name = _file_of_typed_member(declared, value, slot)
        if name is not None and not self.files.has(name):
            slot.put(object())
            self._missing[id(slot.holder), slot.key] = slot, name
            return None
        if name is not None and VALUES_IN in value:
            with located(file=self.files.shown(name)):
                return self._value(declared, load_json(self.read(name)), notes, replace(slot, in_member=True))
        with located(where=slot.where):
            kind = assets.chosen(declared, slot.scope, partial(_suits, value))
            if isinstance(kind, Items):
                return self._list(kind, value, notes, slot)
            if isinstance(kind, Nested):
                slot.put(self._record(kind, value, notes, slot.scope, slot.where))
            elif kind.is_raw and isinstance(value, dict):
                self._member(value, notes, slot)
            else:
                shown = slot.field.shown_type(kind)
                slot.put(_single(kind, shown.accept(value) if shown.choices else value))
        return None

    def _list(self, kind: Items, rows: Any, notes: Notes, slot: Slot) -> Sequence[int | None]:
        name, lines = None, list[int]()
        item = kind.item.bare
        if isinstance(rows, dict) and isinstance(item, Nested) and isinstance(rows.get("file"), str):
            name = rows["file"]
            rows, lines = self._sheet(name, item.layout)
        if not isinstance(rows, list):
            raise InvalidValueError(f"expected a list, found {brief(rows)}")
        origins = origins_of(rows, notes.get("rows", ""))
        items: list[Any] = [None] * len(rows)
        slot.put(items)
        if (
            isinstance(slot.key, str)
            and name is None
            and not slot.in_member
            and assets.holds_members(slot.field)
        ):
            self._lists.append((slot, kind, notes.get("folder") or _folder(slot, kind, rows)))
        for index, row in enumerate(rows):
            own = Slot(items, index, slot.field, slot.scope.at(index, items), join_path(slot.where, index))
            with located(file=name and self.files.shown(name), line=lines[index] if lines else None):
                self._value(kind.each, row, notes.get("inside", {}).get(str(origins[index]), {}), own)
        if name:
            self._sheets[slot.where] = name, items, list(zip(items, lines, strict=True))
        return origins

    def _sheet(self, name: str, row: Layout) -> tuple[list[dict[str, str]], list[int]]:
        columns = [field.name for field in row.fields.values() if field.stored and field not in self.omitted]
        with located(file=self.files.shown(name)):
            rows = read_csv(self.read(name), columns).rows
        return [{column: row.cells[column] for column in columns} for row in rows], [row.line for row in rows]

    def _member(self, value: dict[str, object], notes: Notes, slot: Slot) -> None:
        mark = assets.member_mark(slot.field)
        form, name = next(iter(value.items()), ("", ""))
        if len(value) != 1 or not isinstance(name, str) or form not in ("file", _form_of(mark)):
            raise InvalidValueError(f'expected {{"file": "NAME"}}, found {brief(value)}')
        slot.put(object())  # Until it is read: something that tells this item from the others.
        if not self.files.has(check_relative(name)):
            self._missing[id(slot.holder), slot.key] = slot, name
        elif form == "file":
            slot.put(self.read(name))
        else:
            self._used.add(fold_name(name))
            self._conversions.append(partial(self._converted, mark, name, notes, slot))

    def _converted(self, mark: AsMember | None, name: str, notes: Notes, slot: Slot) -> None:
        with located(file=self.files.shown(name)):
            if isinstance(mark, AsPicture):
                twins, spare = (load_memo(notes.get(key), self.read) or b"" for key in ("twins", "spare"))
                image, palette = self.read(name), assets.palette_of(mark, slot.scope)
                restore = partial(
                    restore_image, transparent=mark.transparent, former_palette=notes.get("palette")
                )
                picture = restore(image, palette, twins=twins) if palette else from_image(image)
                data, settings = assets.from_picture(mark, slot.scope, picture, spare)
            else:
                assert isinstance(mark, AsSound)
                data, settings = assets.from_wav(mark, self.read(name))
            assets.update(settings, slot.scope)
        slot.put(self._counted(data))

    def _drop_missing(self, slot: Slot, kind: Items) -> None:
        """An item whose file was deleted goes, with its entries in the lists that run in step."""
        items, inner = getattr(slot.holder, str(slot.key)), _member_field(kind)
        for index in reversed(range(len(items)) if self._missing and _can_resize(kind) else ()):
            missing = self._missing.pop((id(items[index]), inner.name) if inner else (id(items), index), None)
            if missing:
                message = f"{self.files.shown(missing[1])} is gone, so {missing[0].where} is left out"
                warn(Problem("member-removed", "note", message))
                for name, _ in [(slot.field.name, kind), *companions(slot.holder._layout_, slot.field.name)]:
                    del (getattr(slot.holder, name) or [])[index : index + 1]

    def _add_new(self, slot: Slot, kind: Items, folder: str, names: list[str]) -> None:
        """A file that nothing refers to becomes the list's last item, named after the file."""
        layout, inner = slot.holder._layout_, _member_field(kind)
        if not _can_resize(kind) or not (inner or _may_be_raw(kind.item)):
            return
        items, naming = getattr(slot.holder, slot.field.name), assets.item_name(layout, slot.field)
        extensions = {found[0].lower() if (found := EXTENSION.search(name)) else "" for name in names}
        separator = "\\" if any("\\" in name for name in names) else "/"
        for name in self._files_under(folder):
            if fold_name(name) in self._used:
                continue
            index = len(items)
            for other, item in [(slot.field.name, kind.item), *companions(layout, slot.field.name)]:
                entries = getattr(slot.holder, other)
                if len(entries) >= index:  # A derived table of offsets is still empty.
                    entries.insert(index, self._blank(item))
            scope, where = slot.scope.at(index), join_path(slot.where, index)
            own = Slot(items, index, slot.field, scope, where)
            if inner:
                entry = items[index]
                own = Slot(entry, inner.name, inner, entry._layout_.scope(entry, scope, None), where)
            self._member({_form_of(assets.member_mark(own.field)): name}, {}, own)
            if isinstance(naming, Path) and isinstance(naming.evaluate(scope), str):
                store(*naming.slot(scope), separator.join(_entry_name(name[len(folder) + 1 :], extensions)))

    def _files_under(self, folder: str) -> Iterator[str]:
        """Not those in the folders of lists inside this one."""
        for name in self.files.entries(folder):
            if self.files.has(name):
                yield name
            elif not any(name == other for _, _, other in self._lists):
                yield from self._files_under(name)


def _value_or_none(term: Term, scope: Scope) -> Any:
    """Building works it out again, and says what is wrong with it."""
    with suppress(EvaluationError):
        return term.evaluate(scope)
    return None


def _suits(value: object, case: Kind) -> bool:
    """Whether a value in JSON can be of a union's case."""
    kind = case.bare
    if isinstance(kind, Nested):
        return isinstance(value, dict) and value.keys() <= kind.layout.fields.keys()
    if isinstance(value, dict | list):
        return isinstance(kind, Items) or (kind.is_raw and isinstance(value, dict))
    return case.accepts(value) or (isinstance(value, str) and (kind.is_raw or bool(kind.shown_type.choices)))


def _single(kind: Kind, value: object) -> object:
    if isinstance(kind, Custom) and kind.shown_type is OPAQUE:
        return kind.value_of(to_python(Blob(), value), "little")
    if kind.shown_type.kind == "integer" and isinstance(value, str) and "x" not in value.lower():
        value = cell_integer(value)
    value = to_python(kind, value)
    if isinstance(kind, Real) and isinstance(value, float):
        with suppress(OverflowError):  # Expressions must see the number that is stored, not its short form.
            (value,) = struct.unpack(f"={kind.letter}", struct.pack(f"={kind.letter}", value))
    return value


def _form_of(mark: AsMember | None) -> str:
    if isinstance(mark, AsPicture):
        return "picture"
    return "sound" if isinstance(mark, AsSound) and mark.rate is not None else "file"


def _may_be_raw(kind: Kind) -> bool:
    bare = kind.bare
    return any(map(_may_be_raw, bare.kinds)) if isinstance(bare, Choice) else bare.is_raw


def _file_of_typed_member(declared: Kind, value: object, slot: Slot) -> str | None:
    """Of JSON, or for a list of CSV."""
    mark = assets.member_mark(slot.field) if isinstance(value, dict) and len(value) == 1 else None
    if (
        mark is None
        or not isinstance(value, dict)
        or not isinstance(name := value.get(VALUES_IN, value.get("file")), str)
    ):
        return None
    if VALUES_IN not in value:
        kind = assets.chosen(declared, slot.scope, partial(_suits, value))
        if not (isinstance(kind, Items) and assets.is_typed_member(declared, kind, mark)):
            return None
    return check_relative(name)


def _can_resize(kind: Items) -> bool:
    return kind.fixed_length is None


def _member_field(kind: Items) -> Field | None:
    """For a list of records that hold one member each, the field that holds it."""
    item = kind.item.bare
    holders = member_holders(item.layout) if isinstance(item, Nested) else []
    return holders[0] if len(holders) == 1 and _may_be_raw(holders[0].kind) else None


def _folder(slot: Slot, kind: Items, rows: list[Any]) -> str | None:
    """Where a list's members lie. Inside another list that follows from names, so its members tell."""
    if "[" not in slot.where:
        return NamePool().take(slot.where)
    first, inner = next(iter(rows), None), _member_field(kind)
    if inner and isinstance(first, dict):
        first = first.get(inner.name)
    name = next(iter(first.values()), None) if isinstance(first, dict) else None
    return name.rpartition("/")[0] if isinstance(name, str) else None


def _names(slot: Slot) -> list[str]:
    """Those of a list's items."""
    naming, items = assets.item_name(slot.holder._layout_, slot.field), getattr(slot.holder, slot.field.name)
    return [assets.label(naming, slot.scope.at(at)) for at in range(len(items))]


def _entry_name(file: str, extensions: set[str]) -> list[str]:
    """The steps of the name for a file's entry. It has an extension only if other entries do.

    ``extensions`` has theirs in lower case, and "" if one has none.
    """
    extension = EXTENSION.search(file)
    stem, suffix = (file[: extension.start()], extension[0]) if extension else (file, "")
    # Unpacking gives .bin to the names that have no extension.
    supplied = suffix == ".bin" and "" in extensions and ".bin" not in extensions
    *folders, last = (unquote(re.sub(r"~[0-9]+\Z", "", step)) for step in stem.split("/"))
    return [*folders, last + suffix * (any(extensions) and not supplied)]
