"""The core's abilities, for a document whose declaration has marks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from oldbytes.core import (
    Document,
    Error,
    HasMembers,
    HasMessages,
    HasPicture,
    HasSound,
    HasTable,
    Member,
    Message,
    NotFoundError,
    Picture,
    Problem,
    Transaction,
    from_image,
    located,
)

from .._engine import parse_and_build
from .._engine.writer import store
from .._errors import path_text
from .._expr.operators import term_of
from .._expr.scope import Scope, Stream
from .._expr.terms import Term
from .._kinds.choices import Choice, Nothing
from .._kinds.lists import Items
from .._kinds.strings import Chars, is_raw
from .._schema.marks import AsMember, AsMessage, AsPicture, AsSound, AsTable, Mark
from .._schema.record_layout import Field, Nested
from .._schema.references import innermost, value_kind
from . import assets
from .edits import Mount, Steps, descend
from .lazy_contents import RecordBody
from .lazy_nodes import Spot

if TYPE_CHECKING:
    from .documents import LayoutDocument

MarkOf = Callable[[Field], Mark | None]


@dataclass(frozen=True)
class Marked:
    """One value of a marked field."""

    steps: Steps
    field: Field
    mark: Any
    scope: Scope
    name: str

    @property
    def path(self) -> str:
        return path_text(self.steps)


class Search:
    """Finds marked values, going only into the fields that can hold one."""

    def __init__(self, mark_of: MarkOf, *, in_lists: bool) -> None:
        self.mark_of = mark_of
        self.in_lists = in_lists
        self._leads: dict[Field, bool] = {}

    def leads_to_mark(self, field: Field) -> bool:
        if field not in self._leads:
            records = (kind.layout for kind in innermost(field.kind) if isinstance(kind, Nested))
            inside = (
                own for record in records for inner in record.reachable for own in inner.fields.values()
            )
            self._leads[field] = any(self.mark_of(own) for own in (field, *inside))
        return self._leads[field]

    def in_record(self, body: RecordBody, name: str = "") -> Iterator[Marked]:
        layout = body.kind.layout
        fields = [field for field in layout.fields.values() if self.leads_to_mark(field)]
        for field in fields:
            own = f"{name}.{field.name}" if name and len(fields) > 1 else name
            yield from self._in_value(body.field(field.name), field, assets.item_name(layout, field), own)

    def _in_value(self, spot: Spot, field: Field, naming: Term | None, name: str) -> Iterator[Marked]:
        kind, mark = value_kind(spot.declared), self.mark_of(field)
        if isinstance(spot.frames.kind, Nothing):
            return
        if isinstance(kind, Choice):
            kind = spot.body.kind
        if isinstance(kind, Nested):
            assert isinstance(spot.body, RecordBody)
            yield from self.in_record(spot.body, name)
        elif isinstance(kind, Items) and not isinstance(mark, AsTable):
            for index, item in enumerate(spot.body.spots if self.in_lists else ()):
                own = assets.label(naming, spot.scope.at(index)) or (name and f"{name}.{index}")
                yield from self._in_value(item, field, None, own)
            if self.in_lists and spot.body.error:
                raise spot.body.error
        elif mark and (is_raw(kind) or not isinstance(mark, AsMember)):
            yield Marked(spot.steps, field, mark, spot.scope, assets.label(naming, spot.scope) or name)


class Abilities:
    """What a layout document can do. It lasts until the document's bytes change."""

    def __init__(self, document: LayoutDocument, mount: Mount, *, unmarked_members: bool) -> None:
        self.document = document
        self.mount = mount
        self._member_mark: MarkOf = assets.member_mark if unmarked_members else _marked_as(AsMember)

    def _declares(self, mark_of: MarkOf) -> bool:
        return any(
            mark_of(field) for layout in self.mount.layout.reachable for field in layout.fields.values()
        )

    def _find(self, mark_of: MarkOf, *, in_lists: bool = True) -> list[Marked]:
        body = self.mount.root.body
        assert isinstance(body, RecordBody)
        with located(file=self.document.name):
            return list(Search(mark_of, in_lists=in_lists).in_record(body))

    @cached_property
    def members(self) -> dict[str, Marked]:
        return {found.path: found for found in self._find(self._member_mark)}

    @cached_property
    def messages(self) -> dict[str, Marked]:
        return {found.path: found for found in self._find(_marked_as(AsMessage))}

    def _single(self, sort: type[Mark]) -> Marked | None:
        """The first value of that sort which is not in a list: what the document as a whole is."""
        if not self._declares(_marked_as(sort)):
            return None
        return next(iter(self._find(_marked_as(sort), in_lists=False)), None)

    def provide(self, protocol: object) -> object:
        if protocol is HasMembers:
            return _Members(self.document) if self._declares(self._member_mark) else None
        if protocol is HasMessages:
            return _Messages(self.document) if self._declares(_marked_as(AsMessage)) else None
        for wanted, sort in ((HasPicture, AsPicture), (HasSound, AsSound), (HasTable, AsTable)):
            if protocol is wanted and (found := self._single(sort)):
                return _Asset(self.document, found.path)
        return None


def _marked_as(sort: type[Mark]) -> MarkOf:
    return lambda field: assets.mark_of(field, sort)


@dataclass(frozen=True)
class _Members:
    document: LayoutDocument

    def members(self) -> Sequence[Member]:
        return [Member(found.name or path, path) for path, found in self.document.abilities.members.items()]


@dataclass(frozen=True)
class _Asset:
    document: LayoutDocument
    path: str

    def _found(self) -> tuple[Marked, bytes]:
        return self.document.abilities.members[self.path], bytes(self.document[self.path].content)

    def table_path(self) -> str:
        return self.path

    def picture(self) -> Picture:
        found, data = self._found()
        with located(file=self.document.name, where=self.path):
            return assets.picture_of(found.mark, found.scope, data)

    def replace_picture(self, image: bytes) -> Transaction:
        old, (found, _) = self.picture(), self._found()
        new = from_image(image, old.palette, transparent=old.transparent, original=old)
        return self._store(found, new.pixels, assets.picture_settings(found.mark, new))

    def sound(self) -> bytes:
        found, data = self._found()
        with located(file=self.document.name, where=self.path):
            return assets.wav_of(found.mark, found.scope, data)

    def replace_sound(self, wav: bytes) -> Transaction:
        found, _ = self._found()
        return self._store(found, *assets.from_wav(found.mark, wav))

    def _store(self, found: Marked, data: bytes, settings: list[tuple[str, object, int]]) -> Transaction:
        record, scope = self.document.parse(), None
        for depth, step in enumerate(found.steps):
            if isinstance(step, str):
                scope = Scope(
                    descend(record, found.steps[:depth]),
                    scope,
                    Stream(0, None),
                    None,
                    "little",
                    {},
                    scope.index if scope else None,
                )
            elif scope is not None:
                scope = scope.at(step)
        assert scope is not None
        with located(file=self.document.name, where=self.path):
            assets.update(settings, scope)
        store(descend(record, found.steps[:-1]), found.steps[-1], data)
        return self.document.store(record)


class AssetDocument(Document):
    """A member that its archive's declaration marks as a picture or a sound."""

    def ability(self, protocol: Callable[..., Any]) -> Any:
        assert self.holder is not None
        outer: Any = self.holder.document
        mark = outer.abilities.members[self.holder.path].mark
        wanted: object = HasPicture if isinstance(mark, AsPicture) else HasSound
        return _Asset(outer, self.holder.path) if protocol is wanted else None

    def check(self) -> list[Problem]:
        return []


@dataclass(frozen=True)
class _Messages:
    document: LayoutDocument

    def messages(self) -> Iterator[Message]:
        abilities = self.document.abilities
        for path, found in abilities.messages.items():
            speaker = found.mark.speaker
            who = "" if speaker is None else assets.label(term_of(speaker), found.scope)
            body = abilities.mount.find(found.steps).body
            assert isinstance(body.kind, Chars)
            room = f"At most {body.kind.size - body.kind.terminated} bytes." if body.kind.size else ""
            note = " ".join(filter(None, [found.field.doc, room]))
            yield Message(path, str(body.lazy_value()), speaker=who, note=note)

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        problems = [problem for path, text in texts.items() if (problem := self._check(path, text))]
        if not problems:
            try:
                parse_and_build.build(self._translated(texts), name="")
            except Error as error:
                problems.append(Problem.from_error(error))
        return problems

    def _check(self, path: str, text: str) -> Problem | None:
        try:
            body = self.document.abilities.mount.find(self._steps(path)).body
            body.kind.write_apart(body.scope, text, None)
        except Error as error:
            return Problem(error.code, "error", error.message, file=self.document.name, where=path)
        return None

    def _steps(self, path: str) -> Steps:
        found = self.document.abilities.messages.get(path)
        if found is None:
            raise NotFoundError("there is no such message", file=self.document.name, where=path)
        return found.steps

    def _translated(self, texts: Mapping[str, str]) -> Any:
        record = self.document.parse()
        for path, text in texts.items():
            steps = self._steps(path)
            store(descend(record, steps[:-1]), steps[-1], text)
        return record

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        return self.document.store(self._translated(texts))
