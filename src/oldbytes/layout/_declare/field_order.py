"""Laying a record's fields out in order, and finding overlaps and wrong sizes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from oldbytes.core import plural

from .._errors import BuildError, DeclarationError, check_size, whole_number
from .._expr.operators import field_path, term_of
from .._expr.scope import Scope, Stream
from .._expr.terms import Constant
from .._kinds.amounts import RECORD_START, Amount
from .._kinds.base import ABSENT, Leaf
from .._kinds.computed import Argument, Formula
from .._kinds.frames import Frame
from .._kinds.gaps import Gap
from .._kinds.lazy import Lazy
from .._kinds.lists import Items
from .._kinds.numbers import Integer
from .._kinds.pointers import Peeked
from .._kinds.slices import Slices
from .._kinds.strings import Blob, Chars
from .._schema.derived import ALGORITHMS, DIGEST_BYTES, Derivation, FromTerm, Summed
from .._schema.layout import NO_DEFAULT, Field, Layout, Step
from .._schema.marks import AsMember, AsMessage, AsTable, Mark, NumberMark
from .._schema.records import Nested
from . import specs
from .annotations import Shape
from .field_kinds import Maker, is_lazy
from .references import check_paths

_LARGEST_TRIED_BYTES = 1 << 16  # Of a default; a larger one is first written by a build.


def define(layout: Layout, declared: Iterable[tuple[str, Any, Any]]) -> None:
    """Fill in ``layout`` from each field's name, annotation and default."""
    arrangement = Arrangement(layout)
    for name, annotation, default in declared:
        try:
            arrangement.add(name, annotation, default)
        except DeclarationError as error:
            raise error.locate(where=f"{layout.name}.{name}") from None
    try:
        arrangement.finish()
    except DeclarationError as error:
        raise error.locate(where=layout.name) from None
    check_paths(layout)


class Arrangement:
    """Steps whose offsets are known may come in any order, and are sorted. The rest follow in turn."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.maker = Maker(layout)
        self.placed: list[Step] = []
        self.following: list[Step] = []
        self.cursor = self.furthest = 0
        self.greedy: Step | None = None  # The first that runs to the end of the stream.
        self.words: dict[int, Step] = {}
        self.last_step: Step | None = None

    def add(self, name: str, annotation: Any, default: Any) -> None:
        shape = Shape(annotation)
        doc = " ".join(spec.text for spec in shape.take_all(specs.Doc))
        member = Field(name, ABSENT, doc, tuple(shape.take_all(Mark)), declared=(annotation, default))
        self.layout.fields[name] = member
        if isinstance(default, specs.Computed | specs.Parameter):
            term = term_of(default.value) if isinstance(default, specs.Computed) else None
            member.kind = Formula(annotation, term=term, live=term.is_local) if term else Argument(annotation)
            self.put(Step(member.kind, [member], name))
            return
        member.default = NO_DEFAULT if isinstance(default, specs.Role) else default
        member.constant = default.value if isinstance(default, specs.Const) else None
        member.is_derived = isinstance(default, specs.Derived)
        if bits := shape.take(specs.Bits):
            self.add_bits(member, shape, bits)
        else:
            self.add_whole(member, shape, default)
        member.marks += tuple(self.maker.hoisted[:1])
        self.maker.hoisted.clear()
        member.derivation = _derivation(member, default)
        _check_default(self.layout, member)
        _check_marks(member)

    def add_whole(self, member: Field, shape: Shape, role: object) -> None:
        if shape.base is bytes and not shape.specs:
            if isinstance(member.constant, bytes):
                shape.specs.append(specs.Bytes(len(member.constant)))
            elif isinstance(role, specs.Checksum) and role.algorithm in DIGEST_BYTES:
                shape.specs.append(specs.Bytes(DIGEST_BYTES[str(role.algorithm)]))
        has_formula = isinstance(role, specs.Derived) and role.value is not None
        waits = is_lazy(shape) and not has_formula  # A formula is held against the value as it was read.
        gaps, member.kind = self.maker.placed(shape)
        if isinstance(member.kind, Nested) and member.kind.layout is self.layout:
            raise DeclarationError("a record can contain itself only in a list, under If or behind a Pointer")
        for kind in member.kind.walk():
            check_size(kind.least_size)
            if isinstance(kind, Peeked):
                kind.follows = member.is_derived
        if waits and isinstance(role, specs.Const | specs.Checksum):
            raise DeclarationError("it is checked when the record is read, so its pointer cannot be lazy")
        member.kind = Lazy(member.kind, member.name) if waits else member.kind
        self.skip(gaps, member.name)
        self.last_step = Step(member.kind, [member], member.name)
        self.put(self.last_step)

    def add_bits(self, member: Field, shape: Shape, spec: specs.Bits) -> None:
        gaps = self.maker.gaps(shape)
        kind = member.kind = self.maker.bits(shape, spec)
        shape.finish()
        word = Integer(kind.size, pin=kind.pin)
        if spec.at is not None:
            step = self.words.get(whole_number(spec.at, "at"))
            gaps.append(Gap(to=Amount(Constant(spec.at)), anchor=RECORD_START))
        else:
            step = None if gaps or spec.new_word else self.last_step
            if step and not (step.is_word and _same_word(step, word) and not _is_full(step)):
                step = None
        if step is None:
            step = Step(word, [], member.name, is_word=True)
            multiple = self.layout.options.align
            self.skip(
                [*gaps, *([Gap(multiple=multiple)] if multiple > 1 and spec.at is None else [])], member.name
            )
            self.put(step)
            if (offset := spec.at if step.offset is None else step.offset) is not None:
                self.words[offset] = step
        elif not _same_word(step, word):
            raise DeclarationError(
                f"it overlaps {step.name}, whose word at byte {spec.at} is of another type"
            )
        _check_bits(step, kind, spec)
        step.fields.append(member)
        self.last_step = step

    def skip(self, gaps: list[Gap], name: str) -> None:
        for gap in gaps:
            in_record = gap.anchor == RECORD_START and not self.following
            if gap.size is not None and not self.following:
                self.cursor += gap.size
            elif in_record and gap.to is None:
                self.cursor += -self.cursor % gap.multiple
            elif in_record and gap.to and gap.to.constant is not None:
                self.cursor = gap.to.constant
            else:
                self.put(Step(gap, [], name))

    def put(self, step: Step) -> None:
        if self.following:
            if step.kind.is_solid and self.greedy:
                raise DeclarationError(
                    f"nothing can follow {self.greedy.name}, which runs to the end of the stream; "
                    "for a footer, write Rest(leave=...)"
                )
            self.follow(step)
            return
        if (
            step.kind.size == 0
            and not step.kind.least_size
            and step.fields
            and not isinstance(step.kind, Blob)
        ):
            is_here = isinstance(step.elsewhere, Peeked)
            step.offset = self.cursor if is_here else max(self.cursor, self.furthest)  # After its inputs.
            self.placed.append(step)
            self.furthest = max(self.furthest, step.offset)
            return
        step.offset = self.cursor
        if step.kind.size is None:
            self.follow(step)
        else:
            self.placed.append(step)
            self.cursor += step.kind.size
            self.furthest = max(self.furthest, self.cursor)

    def follow(self, step: Step) -> None:
        self.following.append(step)
        self.greedy = self.greedy or (step if step.kind.greedy else None)

    def finish(self) -> None:
        layout = self.layout
        steps: list[Step] = []
        end = 0
        for step in [*sorted(self.placed, key=lambda step: step.offset or 0), *self.following[:1]]:
            assert step.offset is not None
            if step.offset < end and step.kind.size != 0:
                other = next(before for before in reversed(steps) if before.kind.size)
                raise DeclarationError(
                    f"{step.name} at byte {step.offset} overlaps {other.name}, "
                    f"which takes bytes {other.offset} to {end - 1}"
                )
            if step.offset > end:
                steps.append(Step(Gap(step.offset - end), [], step.name, end))
            steps.append(step)
            end = max(end, _end(step))
        steps += self.following[1:]
        self.check_explicit_offsets(steps)
        steps += self.closing(None if self.following else end, sum(step.kind.least_size for step in steps))
        layout.arrange(steps)
        check_size(layout.least_size)

    def check_explicit_offsets(self, steps: list[Step]) -> None:
        least = 0
        for step in steps:
            gap = step.kind
            if isinstance(gap, Gap) and gap.anchor == RECORD_START and gap.to and gap.to.constant is not None:
                if gap.to.constant < least:
                    raise DeclarationError(
                        f"{step.name} at byte {gap.to.constant} overlaps the fields before it"
                    )
                least = gap.to.constant
            least += step.kind.least_size

    def closing(self, end: int | None, least: int) -> list[Step]:
        """The padding after the last field. ``end`` is None if the fields vary in size."""
        options, name = self.layout.options, "(padding)"
        if options.size is None:
            if end is None and options.pad_to > 1:
                return [Step(Gap(multiple=options.pad_to, anchor=RECORD_START, closing=True), [], name)]
            size = -(end or 0) % options.pad_to
        elif least > options.size or not (
            options.padded or (end is not None and end + -end % options.pad_to == options.size)
        ):
            taken = f"{'at least ' if end is None else ''}{plural(least, 'byte')}"
            hint = "; if the rest is unused, add padded=True" if least <= options.size else ""
            raise DeclarationError(
                f"it is declared with size={options.size}, and its fields take {taken}{hint}"
            )
        elif end is None:
            return [Step(Gap(to=Amount(Constant(options.size)), anchor=RECORD_START), [], name)]
        else:
            size = options.size - end
        return [Step(Gap(size), [], name, end)] if size else []


def _end(step: Step) -> int:
    return (step.offset or 0) + (step.kind.size or 0)


def _same_word(step: Step, word: Integer) -> bool:
    return isinstance(step.kind, Integer) and (step.kind.size, step.kind.pin) == (word.size, word.pin)


def _is_full(step: Step) -> bool:
    widths = [member.kind.width for member in step.fields if isinstance(member.kind, Integer)]
    return sum(widths) == 8 * (step.kind.size or 0)


def _check_bits(step: Step, kind: Integer, spec: specs.Bits) -> None:
    for other in step.fields:
        assert isinstance(other.kind, Integer)
        shared = kind.mask << kind.shift & other.kind.mask << other.kind.shift
        if shared:
            hint = "; if it is in the next word, add at= or new_word=True" if spec.at is None else ""
            raise DeclarationError(
                f"it overlaps {other.name} in bit {(shared & -shared).bit_length() - 1}{hint}"
            )


def _derivation(member: Field, role: object) -> Derivation | None:
    kind = member.kind.bare
    if isinstance(role, specs.Derived) and role.value is not None:
        if any(isinstance(inner, Items | Nested) for inner in member.kind.walk()):
            raise DeclarationError("an expression gives a single value, not a list or a record")
        return FromTerm(member.name, term_of(role.value))
    if not isinstance(role, specs.Checksum):
        return None
    function = ALGORITHMS.get(role.algorithm) if isinstance(role.algorithm, str) else role.algorithm
    if function is None:
        raise DeclarationError(f"there is no checksum {role.algorithm!r}; there are {', '.join(ALGORITHMS)}")
    is_number = isinstance(kind, Integer) and kind.meaning is int
    if role.algorithm in DIGEST_BYTES and not kind.is_raw:
        raise DeclarationError(f"a checksum by {role.algorithm} is bytes, so annotate it as bytes")
    if isinstance(role.algorithm, str) and role.algorithm not in DIGEST_BYTES and not is_number:
        raise DeclarationError(f"a checksum by {role.algorithm} is a number, so give it a type such as u32")
    summed = Summed(member.name, function, kind if isinstance(kind, Integer) else None)
    if role.decoded and isinstance(role.over, str | tuple):
        raise DeclarationError("a checksum of decoded bytes is over one field, as in over=this.data")
    if isinstance(role.over, str):
        if role.over not in ("before", "after"):
            raise DeclarationError(f'a checksum is over fields, "before" or "after", not {role.over!r}')
        return replace(summed, after=role.over == "after")
    first, last = (
        field_path(end, "a checksum")
        for end in (role.over if isinstance(role.over, tuple) else (role.over,) * 2)
    )
    if any(
        path.base == "this" and not path.up and path.steps in ((), (member.name,)) for path in (first, last)
    ):
        raise DeclarationError('a checksum cannot cover itself; write over="before" or over="after"')
    return replace(summed, first=first, last=last, decoded=role.decoded)


def _check_default(layout: Layout, member: Field) -> None:
    """A constant or default that could never be written is a mistake."""
    kind, value = member.kind, member.default if member.constant is None else member.constant
    if value is NO_DEFAULT or not isinstance(kind, Leaf | Blob) or kind.least_size > _LARGEST_TRIED_BYTES:
        return
    try:
        if all(isinstance(term, Constant) for inner in kind.walk() for term in inner.terms()):
            kind.write_apart(Scope(None, None, Stream(), None, layout.endian(None)), value, None, verify=True)
    except BuildError as error:
        what = "default" if member.constant is None else "constant"
        raise DeclarationError(f"its {what} will not do: {error.message}") from None


def _check_marks(member: Field) -> None:
    kinds = member.kind.innermost()
    for mark in member.marks:
        if isinstance(mark, AsTable):
            lists = (kind for kind in member.kind.walk() if isinstance(kind, Items))
            fits, wanted = any(isinstance(kind.item.bare, Nested) for kind in lists), "a list of records"
        elif isinstance(mark, NumberMark):
            fits, wanted = all(kind.value_class is int for kind in kinds), "a whole number or a list of them"
        elif isinstance(mark, AsMessage):
            fits, wanted = all(isinstance(kind, Chars) for kind in kinds), "text or a list of texts"
        elif type(mark) is AsMember:
            is_framed = any(isinstance(kind, Frame | Slices) for kind in member.kind.walk())
            fits, wanted = (
                is_framed or any(kind.is_raw for kind in kinds),
                "bytes, a value with a size, or a list of those",
            )
        else:
            fits, wanted = any(kind.is_raw for kind in kinds), "bytes or a list of bytes"
        if not fits:
            raise DeclarationError(f"{type(mark).__name__} marks {wanted}")
