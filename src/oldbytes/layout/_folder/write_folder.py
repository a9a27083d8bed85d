"""A parsed record as editable files, and the notes that make packing exact."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from oldbytes.core import (
    FormatError,
    NamePool,
    dump_json,
    palette_mark,
    to_json,
    to_png,
    twin_indices,
    write_csv,
)

from .._expr.scope import Scope
from .._expr.terms import Term
from .._kinds.base import OPAQUE, Kind, Leaf
from .._kinds.bit_streams import BitInteger
from .._kinds.custom import Custom
from .._kinds.lazy import UNREAD
from .._kinds.lists import Items
from .._kinds.numbers import Real
from .._kinds.strings import Blob
from .._schema.layout import Field, Layout, Step
from .._schema.marks import AsMember, AsPicture, AsSound, AsTable
from .._schema.records import Nested
from .._schema.steps import stored_value
from .._tree import assets
from .._tree.values import plain
from .kept_bytes import dump_memo, fingerprints, is_needed

FIELDS, KEPT, KEPT_BYTES = "fields.json", "kept.json", "kept-bytes"
_SURROGATE = re.compile("[\ud800-\udfff]")
EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,4}\Z")
VALUES_IN = "values in"
_DEEPEST_PATH = 16
Notes = dict[str, Any]


@dataclass(frozen=True)
class Place:
    """Where a value's files go. ``stem`` is the name so far, and ``folder`` ends in a slash."""

    folder: str = ""
    stem: str = ""
    in_list: bool = False
    in_member: bool = False  # Then what is inside has no files of its own.

    def of_field(self, name: str, *, only_member: bool) -> Place:
        if self.in_list and only_member:
            return self
        return replace(self, stem=f"{self.stem}.{name}" if self.stem else name)


def is_flat(layout: Layout) -> bool:
    """Whether each field of a record fits in one cell."""
    return all(
        isinstance(field.kind, Leaf | BitInteger | Blob) and field.kind.shown_type is not OPAQUE
        for field in layout.fields.values()
        if field.stored
    )


class Unpacking:
    """Building has to work out the ``omitted`` fields. Only ``convert`` makes PNG, WAV and CSV.

    Unless it is ``lean``, it notes what was computed from places, which a build has only at its end.
    """

    def __init__(self, omitted: Collection[Field], *, convert: bool, lean: bool) -> None:
        self.omitted = omitted
        self.convert, self.lean = convert, lean
        self.unread: list[str] = []  # Lazy fields that cannot be read. Their bytes are kept like a gap's.
        self.files: dict[str, bytes] = {}
        self._pools: dict[str, NamePool] = defaultdict(NamePool, {"": NamePool(FIELDS, KEPT, KEPT_BYTES)})
        self._folders: dict[tuple[str, str], str] = {}  # For members whose names are paths.

    def save_kept(self, data: bytes) -> str:
        return self._save(Place(f"{KEPT_BYTES}/", "bytes"), ".bin", data)

    def _save(self, place: Place, suffix: str, data: bytes) -> str:
        folder, stem = place.folder, place.stem
        steps = re.split(r"[/\\]", stem) if place.in_list else []
        if 1 < len(steps) <= _DEEPEST_PATH and all(step.strip(".") for step in steps):
            for step in steps[:-1]:
                if (folder, step) not in self._folders:
                    self._folders[folder, step] = f"{folder}{self._pools[folder].take(step)}/"
                folder = self._folders[folder, step]
            stem = steps[-1]
        name = folder + self._pools[folder].take(stem, suffix)
        self.files[name] = data
        return name

    def record(self, record: Any, outer: Scope, place: Place, *, as_row: bool = False) -> tuple[Notes, Notes]:
        """The record's values, and what has to be kept beside them."""
        layout: Layout = record._layout_
        holders = member_holders(layout)
        scope, values, inside = layout.scope(record, outer, record._kept_[0]), {}, {}
        unread = [
            step.name for step in layout.steps if step.is_lazy and stored_value(record, step.name) is UNREAD
        ]
        memos = self._memos(layout, scope, unread)
        self.unread += [f"{layout.name}.{name}" for name in unread]
        for field in layout.fields.values():
            if not field.stored or field in self.omitted or field.name in unread:
                continue
            own = place.of_field(field.name, only_member=holders == [field])
            context = Context(field, None, None, field.name in memos)
            if field in holders:
                mark = None if as_row or place.in_member else assets.member_mark(field)
                context = replace(context, mark=mark, naming=assets.item_name(layout, field))
            values[field.name], inside[field.name] = self._value(
                field.kind, getattr(record, field.name), scope, own, context
            )
        rest = dump_memo(getattr(record, "_rest_", None), self.save_kept)
        return values, _without_empty(
            {"memos": memos, "inside": _without_empty(inside), "rest": rest, "unread": unread or None}
        )

    def _memos(self, layout: Layout, scope: Scope, unread: Collection[str]) -> Notes:
        kept, memos = scope.record._kept_, {}
        for number, step in enumerate(layout.steps):
            if step.slot and step.name not in unread:
                memos[memo_key(step, number)] = dump_memo(_needed_memo(step, scope), self.save_kept)
        for field in layout.derived_fields:
            if field not in self.omitted:
                memos[f"{field.name} as read"] = dump_memo(kept[field.derivation_slot], self.save_kept)
        for field in () if self.lean else layout.fields.values():
            is_placed = field.formula is not None and field.formula.is_placed and not field.live
            if is_placed and isinstance(value := getattr(scope.record, field.name), int | float | bytes):
                memos[f"{field.name} as read"] = dump_memo(value, self.save_kept)
        return {key: memo for key, memo in memos.items() if memo is not None}

    def _value(
        self, kind: Kind, value: Any, scope: Scope, place: Place, context: Context
    ) -> tuple[object, Notes]:
        if value is None:
            return None, {}
        declared, kind = kind, assets.chosen(kind, scope, lambda case: case.accepts(value))
        if context.mark and assets.is_typed_member(declared, kind, context.mark):
            place = replace(place, stem=assets.label(context.naming, scope) or place.stem, in_member=True)
            values, notes = self._value(kind, value, scope, place, replace(context, mark=None, naming=None))
            if isinstance(kind, Items) and isinstance(values, dict):  # A table has its file already.
                return values, notes
            return {VALUES_IN: self._save(place, ".json", dump_json(values).encode())}, notes
        if isinstance(kind, Nested):
            return self.record(value, scope, place)
        if isinstance(kind, Items):
            return self._list(kind, value, scope, place, context)
        if context.mark and kind.is_raw:
            place = replace(place, stem=assets.label(context.naming, scope) or place.stem)
            return self._member(context.mark, value, scope, place)
        if isinstance(kind, Custom) and kind.shown_type is OPAQUE:
            return kind.encode(value, None, "little").hex(), {}
        if isinstance(kind, Real):
            return to_json(kind.shortest(value)), {}
        shown = context.field.shown_type(kind)
        name = shown.label(value) if shown.choices else None
        return name if name and shown.accept(name) == value else to_json(plain(value)), {}

    def _list(
        self, kind: Items, values: list[Any], scope: Scope, place: Place, context: Context
    ) -> tuple[object, Notes]:
        item = kind.item.bare
        as_table = (
            self.convert
            and assets.mark_of(context.field, AsTable)
            and isinstance(item, Nested)
            and is_flat(item.layout)
            and all(map(_fits_a_row, values))
        )
        folder, folders = place.folder, len(self._folders)
        if not as_table and not place.in_member and assets.holds_members(context.field):
            folder += self._pools[folder].take(place.stem) + "/"
        rows: list[Any] = []
        inside, digits, inner = {}, len(str(len(values))), replace(context, naming=None)
        for index, value in enumerate(values):
            own = scope.at(index, values)
            where = Place(
                folder, assets.label(context.naming, own) or f"{index:0{digits}}", True, place.in_member
            )
            row, inside[str(index)] = (
                self.record(value, own, where, as_row=True)
                if as_table
                else self._value(kind.each, value, own, where, inner)
            )
            rows.append(
                {name: _cell(cell) for name, cell in row.items()}
                if as_table and isinstance(row, dict)
                else row
            )
        notes = _without_empty({"inside": _without_empty(inside)})
        if notes or context.has_memo:
            notes["rows"] = " ".join(fingerprints(rows))
        if len(self._folders) > folders:
            notes["folder"] = folder.rstrip("/")
        if not as_table or not isinstance(item, Nested):
            return rows, notes
        columns = [
            field.name for field in item.layout.fields.values() if field.stored and field not in self.omitted
        ]
        return {
            "file": self._save(place, ".csv", write_csv(columns, [list(row.values()) for row in rows]))
        }, notes

    def _member(self, mark: AsMember, data: bytes, scope: Scope, place: Place) -> tuple[object, Notes]:
        try:
            if self.convert and isinstance(mark, AsPicture):
                picture = assets.picture_of(mark, scope, data)
                notes = {
                    "spare": dump_memo(assets.spare_bits(mark, scope, picture, data) or None, self.save_kept)
                }
                if picture.is_indexed:
                    twins = dump_memo(twin_indices(picture) or None, self.save_kept)
                    notes |= {"palette": palette_mark(picture.palette, picture.transparent), "twins": twins}
                return {"picture": self._save(place, ".png", to_png(picture))}, _without_empty(notes)
            if self.convert and isinstance(mark, AsSound) and mark.rate is not None:
                return {"sound": self._save(place, ".wav", assets.wav_of(mark, scope, data))}, {}
        except FormatError:
            pass  # It is not what its mark says, an empty picture perhaps, so it stays as bytes.
        if (
            place.in_list
            and (own := EXTENSION.search(place.stem))
            and own.start()
            and not _is_field(own[0], scope)
        ):
            return {"file": self._save(replace(place, stem=place.stem[: own.start()]), own[0], data)}, {}
        suffix = ".wav" if assets.is_wav(data) else ".png" if data.startswith(b"\x89PNG") else ".bin"
        return {"file": self._save(place, suffix, data)}, {}


@dataclass(frozen=True)
class Context:
    """What a field says about each value inside it."""

    field: Field
    mark: AsMember | None
    naming: Term | None
    has_memo: bool = False


def member_holders(layout: Layout) -> list[Field]:
    """The fields that have members in them."""
    fields = layout.fields.values()
    holders: list[Field] = layout.once(member_holders, lambda: [*filter(assets.holds_members, fields)])
    return holders


def _fits_a_row(record: Any) -> bool:
    """Unlike JSON, CSV cannot hold an absent record, or the lone surrogates of undecodable text."""
    if record is None:
        return False
    cells = (getattr(record, name) for name in record._layout_.fields)
    return not any(isinstance(cell, str) and _SURROGATE.search(cell) for cell in cells)


def _is_field(extension: str, scope: Scope) -> bool:
    return extension[1:] in scope.record._layout_.fields


def memo_key(step: Step, number: int) -> str:
    return step.name if step.fields else f"gap {number}"


def _needed_memo(step: Step, scope: Scope) -> object:
    memo = scope.record._kept_[step.slot]
    if not step.is_word:
        value = getattr(scope.record, step.name) if step.fields else None
        return memo if is_needed(step.kind, scope, value, memo) else None
    return None if step.word_of(scope.record, 0) == memo else memo


def _cell(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _without_empty(notes: Notes) -> Notes:
    return {key: value for key, value in notes.items() if value is not None and value != {}}
