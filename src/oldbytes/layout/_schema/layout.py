"""A named type: its fields, and the order in which they lie."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from itertools import pairwise
from operator import or_
from typing import Any

from oldbytes.core import Type, brief

from .._errors import DeclarationError
from .._expr.places import Measure
from .._expr.scope import WHOLE_RECORD, ByteOrder, Scope, Span, Stream
from .._expr.terms import Path, Term
from .._kinds.base import Kind, Leaf, Trait, Transparent, traits_of
from .._kinds.bit_streams import BitInteger
from .._kinds.choices import Conditional
from .._kinds.computed import Formula
from .._kinds.gaps import Padded
from .._kinds.lazy import Lazy
from .._kinds.lists import Items
from .._kinds.numbers import Integer
from .._kinds.pointers import Elsewhere
from .._kinds.slices import Slices
from .derived import Derivation
from .marks import Mark, NumberMark

NO_DEFAULT: Any = object()


@dataclass(eq=False)
class Field:
    """``constant`` is its only valid value. Building changes a tag or flag only if it ``is_derived``.

    ``declared`` is the annotation and the default as Python source gave them, if it did.
    """

    name: str
    kind: Kind
    doc: str = ""
    marks: tuple[Mark, ...] = ()
    default: Any = NO_DEFAULT
    constant: Any = None
    is_derived: bool = False
    derivation: Derivation | None = None
    declared: tuple[Any, Any] | None = None
    step: Step = field(init=False, repr=False)  # That it lies in.
    derivation_slot: int = field(default=0, init=False)
    placements: frozenset[tuple[str, ...]] = field(default=frozenset(), init=False)
    """What in it is worked out from other fields, by name; () is itself."""

    @property
    def stored(self) -> bool:
        return self.kind.stored

    @property
    def formula(self) -> Term | None:
        return self.kind.term if isinstance(self.kind, Formula) else None

    @property
    def live(self) -> bool:
        """Whether it is a property, which is worked out whenever it is asked for."""
        return isinstance(self.kind, Formula) and self.kind.live

    @property
    def follows(self) -> bool:
        """Whether building works the stored value out."""
        return self.is_derived or self.derivation is not None

    @property
    def is_supplied(self) -> bool:
        """Whether nobody has to give it a value."""
        return self.follows or self.constant is not None or not self.stored

    @property
    def is_optional(self) -> bool:
        """Whether a condition can leave it out."""
        return isinstance(self.kind.inner if isinstance(self.kind, Lazy) else self.kind, Conditional)

    def shown_type(self, kind: Kind) -> Type:
        """What the tools call a value of ``kind`` in it."""
        shown = kind.shown_type
        for mark in self.marks if kind.value_class is int else ():
            shown = mark.applied_to(shown) if isinstance(mark, NumberMark) else shown
        return shown

    def const_mismatch(self, value: object) -> str | None:
        if self.constant is not None and value != self.constant:
            return f"expected {brief(self.constant)}, found {brief(value)}"
        return None


@dataclass(eq=False)
class Step:
    """A stretch of the record: one field, a word of bit fields, or a gap, which has no fields."""

    kind: Kind
    fields: list[Field]
    name: str  # Of the field that an error here is laid at.
    offset: int | None = None  # From the record's start, if that is always the same.
    is_word: bool = False
    foreseen: bool = False  # Whether pointers inside it count from its own start or end.
    slot: int = 0  # Of its memo in the record's ``_kept_``; 0 if it has none.

    @cached_property
    def elsewhere(self) -> Elsewhere | None:
        """The pointer, if the value lies outside the sequence."""
        kind = self.kind
        while isinstance(kind, Conditional | Padded | Transparent):
            kind = kind.inner
        return kind if isinstance(kind, Elsewhere) else None

    @property
    def is_lazy(self) -> bool:
        return isinstance(self.kind, Lazy)

    @cached_property
    def is_passive(self) -> bool:
        """Whether reading and writing pass it by: an argument, or a live computed field."""
        return any(not member.stored and (member.live or member.formula is None) for member in self.fields)

    @property
    def bit_fields(self) -> list[tuple[str, Integer]]:
        return [(member.name, member.kind) for member in self.fields if isinstance(member.kind, Integer)]

    @property
    def keeps(self) -> bool:
        if not self.is_word:
            return self.kind.keeps
        kinds = [kind for _, kind in self.bit_fields]
        is_full = sum(kind.width for kind in kinds) == 8 * (self.kind.size or 0)
        return not is_full or any(kind.meaning is bool and kind.width > 1 for kind in kinds)

    def memo_in(self, record: Any) -> Any:
        return record._kept_[self.slot] if self.slot else None

    def word_of(self, record: Any, word: int) -> int:
        for name, kind in self.bit_fields:
            word = kind.into_word(getattr(record, name), word)
        return word

    def bytes_of(self, record: Any, endian: ByteOrder) -> bytes:
        """For a patch: what would be written now."""
        value, memo = getattr(record, self.name), record._kept_[self.slot] if self.slot else None
        if self.is_word:
            value, memo = self.word_of(record, memo or 0), None
        if isinstance(self.kind, Leaf):
            return self.kind.encode(value, memo, endian)
        return self.kind.write_apart(Scope(record, None, Stream(), None, endian), value, memo)


@dataclass(frozen=True)
class Options:
    """A record's class keywords."""

    endian: ByteOrder | None = None
    pinned: bool = False
    size: int | None = None
    padded: bool = False
    pad_to: int = 1
    align: int = 1


@dataclass(eq=False)
class Layout:
    """A type whose values are of the class ``record``. Kinds may refer to it before it is defined.

    A record keeps ``_kept_``: the byte order it was read with, then a memo for each slot. If the type is
    ``scoped`` it also keeps ``_scope_``, by which expressions elsewhere find its stream and its parent.
    """

    record: Any
    options: Options = Options()
    scoped: bool = False
    may_generate: bool = True  # Not for a declaration that comes from an unpacked folder.
    parameters: tuple[str, ...] = ()  # The names of its `Argument` fields.
    fields: dict[str, Field] = field(default_factory=dict)
    steps: list[Step] = field(default_factory=list)
    size: int | None = None
    least_size: int = 0
    is_solid: bool = False
    greedy: bool = False
    nothing_kept: tuple[None, ...] = (None,)
    is_defined: bool = False
    why_undefined: str = "it has not been defined"
    outer_uses: list[Any] = field(default_factory=list)  # Of fields in the records around it, unchecked.
    view_classes: dict[ByteOrder | None, Any] = field(default_factory=dict)
    generated: dict[object, Any] = field(default_factory=dict)  # Functions, classes and plans, once used.

    @property
    def name(self) -> str:
        return str(self.record.__name__)

    def define(self, fields: Iterable[Field]) -> None:
        """Give it fields that simply follow each other."""
        steps, offset = [], 0
        for member in fields:
            self.fields[member.name] = member
            steps.append(Step(member.kind, [member], member.name, offset))
            offset = None if offset is None or member.kind.size is None else offset + member.kind.size  # type: ignore[assignment]
        self.arrange(steps)

    def arrange(self, steps: list[Step]) -> None:
        """Define it by the steps in which its ``fields`` lie."""
        self.steps, sizes = steps, [step.kind.size for step in steps]
        self.size = self.options.size if None in sizes else sum(size or 0 for size in sizes)
        self.least_size = self.size or sum(step.kind.least_size for step in steps)
        self.is_solid = self.least_size > 0 or any(step.kind.is_solid for step in steps)
        self.greedy = any(step.kind.greedy for step in steps)
        for step, following in pairwise(steps):
            if isinstance(step.kind, BitInteger) and isinstance(following.kind, BitInteger):
                step.kind.keeps = not (following.kind.is_solid and following.kind.order == step.kind.order)
        self.parameters = tuple(step.name for step in steps if step.is_passive and not step.fields[0].live)
        slots = 1
        for step in steps:
            for member in step.fields:
                member.step = step
            if step.keeps:
                step.slot, slots = slots, slots + 1
        for member in self.derived_fields:
            member.derivation_slot, slots = slots, slots + 1
        self.nothing_kept, self.is_defined = (None,) * slots, True
        self._mark_placements()
        self.record._add_accessors_()

    def _mark_placements(self) -> None:
        lists = [member.kind.bare for member in self.fields.values()]
        bounds = _own_names(kind.offset.term for kind in lists if isinstance(kind, Slices))
        for member in self.fields.values():
            itself = {()} if member.follows else set()
            member.placements = frozenset(itself | {names[1:] for names in bounds if names[0] == member.name})

    @cached_property
    def derived_fields(self) -> list[Field]:
        return [member for member in self.fields.values() if member.derivation]

    @cached_property
    def held_names(self) -> tuple[str, ...]:
        """The fields that a record has a value of its own for."""
        return tuple(name for name, member in self.fields.items() if not member.live)

    def kinds(self) -> Iterator[Kind]:
        return (kind for step in self.steps for kind in step.kind.walk())

    def terms(self) -> Iterator[Term]:
        """All the expressions that reading and building it evaluate."""
        yield from (term for kind in self.kinds() for term in kind.terms())
        yield from (
            term for member in self.fields.values() if member.derivation for term in member.derivation.terms()
        )

    @cached_property
    def inner_layouts(self) -> list[Layout]:
        if not self.is_defined:
            raise DeclarationError(self.why_undefined, where=self.name)
        return [*dict.fromkeys(inner for kind in self.kinds() if (inner := getattr(kind, "layout", None)))]

    @cached_property
    def reachable(self) -> list[Layout]:
        """This layout and all those inside it, outermost first."""
        found, seen = [self], {self}
        for layout in found:
            found += [inner for inner in layout.inner_layouts if inner not in seen]
            seen.update(layout.inner_layouts)
        return found

    @cached_property
    def is_recursive(self) -> bool:
        return any(self in layout.inner_layouts for layout in self.reachable)

    @cached_property
    def paths(self) -> list[Path]:
        return [path for term in self.terms() for path in term.paths()]

    @cached_property
    def reads_early(self) -> bool:
        """Whether an expression may ask for one of its lazy fields before the record is complete."""
        lazy = {step.name for step in self.steps if step.is_lazy}
        return bool(lazy) and (
            self.scoped
            or any(lazy.intersection(path.names) for layout in self.reachable for path in layout.paths)
        )

    @cached_property
    def keeps_scope(self) -> bool:
        formulas = (member.formula for member in self.fields.values() if member.live)
        return self.scoped or any(term and not term.is_local for term in formulas) or self.reads_early

    @cached_property
    def _own_traits(self) -> Trait:
        found = reduce(or_, (kind.shallow_traits() for kind in self.kinds()), Trait.NONE)
        if self.derived_fields or self.keeps_scope or self.parameters:
            found |= Trait.PLACED | Trait.OUTER | traits_of(*self.terms())
        return found

    @cached_property
    def traits(self) -> Trait:
        return reduce(or_, (layout._own_traits for layout in self.reachable))  # noqa: SLF001

    @cached_property
    def is_small(self) -> bool:
        """Whether it holds no list of records, of which there could be many."""
        return not any(
            isinstance(kind, Items) and kind.item.is_compound
            for layout in self.reachable
            for kind in layout.kinds()
        )

    @cached_property
    def has_pointers(self) -> bool:
        return Trait.POINTS in self.traits

    @cached_property
    def _measures(self) -> list[Measure]:
        return [node for term in self.terms() for node in term.walk() if isinstance(node, Measure)]

    @cached_property
    def measured(self) -> set[str]:
        """The names of the spans that an expression or a checksum may ask for."""
        outer = (node for layout in self.reachable for node in layout._measures if not node.path.is_own)  # noqa: SLF001
        return {(node.path.names or (WHOLE_RECORD,))[0] for node in (*self._measures, *outer)}

    def field_at(self, path: Path) -> tuple[Field | None, Kind | None]:
        """The field and the kind that a path from ``this`` leads to, if that is plain to see."""
        layout: Layout | None = self
        member = kind = None
        for step in path.steps:
            if isinstance(step, str):
                member = layout.fields.get(step) if layout else None
                kind = member.kind.bare if member else None
            else:
                kind = kind.item.bare if isinstance(kind, Items) else None
            layout = getattr(kind, "layout", None)
        return member, kind

    def type_of(self, path: Path) -> type | None:
        kind = self.field_at(path)[1] if path.is_own else None
        return kind.value_class if kind and kind.value_class in (bool, int, float, str, bytes) else None

    def order_for(self, endian: ByteOrder | None) -> ByteOrder | None:
        """The byte order that a caller imposes, or None where it is as declared."""
        return None if self.options.pinned or endian == self.options.endian else endian

    def endian(self, order: ByteOrder | None) -> ByteOrder:
        return order or self.options.endian or "little"  # With neither, no field has a byte order.

    def scope(self, record: Any, outer: Scope, order: ByteOrder | None, span: Span | None = None) -> Scope:
        """That of a record which starts at ``span``, in a field that sees ``outer``."""
        spans = {WHOLE_RECORD: span} if span else None
        depth, endian = outer.depth + 1, self.endian(order)
        return Scope(
            record, outer.as_parent, outer.stream, order, endian, depth, outer.index, outer.items, spans
        )

    def once(self, key: object, make: Callable[[], Any]) -> Any:
        if key not in self.generated:
            self.generated[key] = make()
        return self.generated[key]

    def blank(self) -> Any:
        """A record with every field empty."""
        needed = [
            member
            for member in self.fields.values()
            if member.default is NO_DEFAULT and not member.is_supplied
        ]
        return self.record(**{member.name: member.kind.blank() for member in needed})


def _own_names(terms: Iterable[Term | None]) -> set[tuple[str, ...]]:
    return {term.names for term in terms if isinstance(term, Path) and term.is_own and term.names}
