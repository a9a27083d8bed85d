"""The core's abilities, for a document whose declaration has marks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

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
    Node,
    NotFoundError,
    Picture,
    Problem,
    Transaction,
    from_image,
    located,
)

from .._engine.solver import fetch, store
from .._expr.operators import term_of
from .._expr.scope import Scope, Stream
from .._expr.terms import Term
from .._kinds.base import ABSENT, Kind, Nothing
from .._kinds.choices import Choice
from .._kinds.lists import Items
from .._kinds.strings import Chars
from .._schema import running
from .._schema.layout import Field, Layout
from .._schema.marks import AsMember, AsMessage, AsPicture, AsSound, AsTable, Mark
from .._schema.records import Nested
from . import assets
from .edits import Mount, Steps, descend

MarkOf = Callable[[Field], Mark | None]


class Marked(NamedTuple):
    """One value of a marked field."""

    path: str
    steps: Steps
    field: Field
    mark: Any
    name: str


class Search:
    """Finds marked values in a parsed or a lazy record, going only into the fields that can hold one."""

    def __init__(self, mark_of: MarkOf, *, in_lists: bool) -> None:
        self.mark_of = mark_of
        self.in_lists = in_lists
        self.found: list[Marked] = []
        self._leads: dict[Layout, list[tuple[Field, Mark | None, Term | None]]] = {}

    def _leads_to_mark(self, field: Field) -> bool:
        records = (kind.layout for kind in field.kind.innermost() if isinstance(kind, Nested))
        inside = (own for record in records for inner in record.reachable for own in inner.fields.values())
        return any(self.mark_of(own) for own in (field, *inside))

    def _leads_in(self, layout: Layout) -> list[tuple[Field, Mark | None, Term | None]]:
        if layout not in self._leads:
            fields = filter(self._leads_to_mark, layout.fields.values())
            self._leads[layout] = [
                (field, self.mark_of(field), assets.item_name(layout, field)) for field in fields
            ]
        return self._leads[layout]

    def in_record(self, record: Any, outer: Scope, steps: Steps = (), path: str = "", name: str = "") -> None:
        scope, leads = record._layout_.scope(record, outer, None), self._leads_in(record._layout_)
        for field, mark, naming in leads:
            own = f"{name}.{field.name}" if name and len(leads) > 1 else name
            place = Marked(
                f"{path}.{field.name}" if path else field.name, (*steps, field.name), field, mark, own
            )
            self._in_value(field.kind, record, place, scope, naming)

    def _promising(self, items: Any) -> Iterable[int]:
        """The positions in a list, without those of parsed records that plainly hold nothing to find."""
        layout = getattr(items[0], "_layout_", None) if type(items) is list and items else None
        if layout is None or any(mark for _, mark, _ in self._leads_in(layout)):
            return range(len(items))
        names, barren = [field.name for field, _, _ in self._leads_in(layout)], {int, type(None)}
        barren |= {inner.record for inner in layout.reachable if not self._leads_in(inner)}
        return [
            index
            for index, item in enumerate(items)
            if type(item) is not layout.record
            or not barren.issuperset([type(getattr(item, name)) for name in names])
        ]

    def _in_value(
        self, declared: Kind, holder: Any, place: Marked, scope: Scope, naming: Term | None
    ) -> None:
        (kind, value), mark = _outline(declared, holder, place.steps[-1], scope), place.mark
        if isinstance(kind, Nothing):
            return
        if isinstance(mark, AsMember) and assets.is_typed_member(declared, kind, mark):
            self.found.append(place._replace(name=assets.label(naming, scope) or place.name))
        elif isinstance(kind, Nested):
            self.in_record(value(), scope, place.steps, place.path, place.name)
        elif isinstance(kind, Items) and not isinstance(mark, AsTable):
            items = value() if self.in_lists else ()
            for index in self._promising(items):
                each = scope.at(index)
                name = assets.label(naming, each) or (place.name and f"{place.name}.{index}")
                own = Marked(f"{place.path}[{index}]", (*place.steps, index), place.field, mark, name)
                self._in_value(kind.each, items, own, each, None)
        elif mark and (kind.is_raw if isinstance(mark, AsMember) else isinstance(kind, Items | Chars)):
            self.found.append(
                place if naming is None else place._replace(name=assets.label(naming, scope) or place.name)
            )


def _outline(declared: Kind, holder: Any, key: str | int, scope: Scope) -> tuple[Kind, Callable[[], Any]]:
    """The kind of a value, and a way to get that. In a lazy record, nothing is read or decoded for it."""
    if hasattr(holder, "_spot_"):
        spot = holder._spot_(key)
        kind = spot.frames.kind.bare
        if isinstance(kind, Choice) and spot.frames.error is None:
            kind = spot.body.kind
        return kind, spot.lazy_value
    value = fetch(holder, key)
    kind = ABSENT if value is None else assets.chosen(declared, scope, lambda case: case.accepts(value))
    return kind, lambda: value


class Declared(Protocol):
    """What abilities need of a layout document."""

    name: str

    @property
    def abilities(self) -> Abilities: ...
    def __getitem__(self, path: str, /) -> Node: ...
    def parse(self) -> Any: ...
    def store(self, record: Any) -> Transaction: ...


class Abilities:
    """What a layout document can do. It lasts until the document's bytes change."""

    def __init__(self, document: Declared, mount: Mount, *, unmarked_members: bool) -> None:
        self.document = document
        self.mount = mount
        self._member_mark: MarkOf = assets.member_mark if unmarked_members else _marked_as(AsMember)

    def _declares(self, mark_of: MarkOf) -> bool:
        return any(
            mark_of(field) for layout in self.mount.layout.reachable for field in layout.fields.values()
        )

    def _find(self, mark_of: MarkOf, *, in_lists: bool = True) -> list[Marked]:
        body, search = self.mount.root.body, Search(mark_of, in_lists=in_lists)
        has_lazy = any(step.is_lazy for layout in self.mount.layout.reachable for step in layout.steps)
        is_sound = in_lists and body.is_cheap_to_parse and body.parsed and not has_lazy
        with located(file=self.document.name):
            search.in_record(body.parsed.value if is_sound and body.parsed else body.lazy_value(), body.scope)
        return search.found

    def scope_of(self, found: Marked) -> Scope:
        return self.mount.find(found.steps).scope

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
    document: Declared

    def members(self) -> Sequence[Member]:
        return [Member(found.name or path, path) for path, found in self.document.abilities.members.items()]


@dataclass(frozen=True)
class _Asset:
    document: Declared
    path: str

    def _found(self) -> tuple[Marked, bytes]:
        return self.document.abilities.members[self.path], bytes(self.document[self.path].content)

    def table_path(self) -> str:
        return self.path

    def picture(self) -> Picture:
        found, data = self._found()
        with located(file=self.document.name, where=self.path):
            return assets.picture_of(found.mark, self.document.abilities.scope_of(found), data)

    def replace_picture(self, image: bytes) -> Transaction:
        old, (found, data) = self.picture(), self._found()
        scope = self.document.abilities.scope_of(found)
        new = from_image(image, old.palette or None, transparent=old.transparent, original=old)
        spare = assets.spare_bits(found.mark, scope, old, data)
        return self._store(found, *assets.from_picture(found.mark, scope, new, spare))

    def sound(self) -> bytes:
        found, data = self._found()
        with located(file=self.document.name, where=self.path):
            return assets.wav_of(found.mark, self.document.abilities.scope_of(found), data)

    def replace_sound(self, wav: bytes) -> Transaction:
        found, _ = self._found()
        return self._store(found, *assets.from_wav(found.mark, wav))

    def _store(self, found: Marked, data: bytes, settings: assets.Settings) -> Transaction:
        record, scope = self.document.parse(), Scope(None, None, Stream())
        for depth, step in enumerate(found.steps):
            holder = descend(record, found.steps[:depth])
            scope = holder._layout_.scope(holder, scope, None) if isinstance(step, str) else scope.at(step)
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
    document: Declared

    def messages(self) -> Iterator[Message]:
        abilities = self.document.abilities
        for path, found in abilities.messages.items():
            speaker = found.mark.speaker
            who = "" if speaker is None else assets.label(term_of(speaker), abilities.scope_of(found))
            body = abilities.mount.find(found.steps).body
            assert isinstance(body.kind, Chars)
            room = f"At most {body.kind.size - body.kind.terminated} bytes." if body.kind.size else ""
            note = " ".join(filter(None, [found.field.doc, room]))
            yield Message(path, str(body.lazy_value()), speaker=who, note=note)

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        problems = [problem for path, text in texts.items() if (problem := self._check(path, text))]
        if not problems:
            try:
                running.build_whole(self._translated(texts), name="")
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
