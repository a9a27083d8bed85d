"""Generates ``write(out, records, change)`` for one record in one byte order."""

from __future__ import annotations

import operator
import struct
from collections.abc import Callable, Iterator

from .._expr.terms import Constant, Operation, Path, Term
from .._kinds.base import Amount, Kind
from .._kinds.choices import Choice, Conditional, Nothing
from .._kinds.lists import Array
from .._kinds.numbers import PREFIXES, Integer, Number, Real
from .._kinds.sized import Gap
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Layout, Nested, Step
from .._schema.specs import ByteOrder, Const
from .read_source import Value, case_position, is_inlined
from .source_code import ByCount, Code, struct_code


class DeclinedError(Exception):
    """The values may be right, but take the plain writer: a subclass, a flag to be worked out."""


class WriteGenerator:
    """Values are checked and converted in turn, and gather in a run that one `struct` call packs."""

    def __init__(self, layout: Layout, order: ByteOrder | None) -> None:
        self.layout, self.order, self.endian = layout, order, layout.endian(order)
        self.code = Code()
        self.code.names.update(Declined=DeclinedError, index=operator.index)
        self.format = PREFIXES[self.endian]
        self.arguments: list[str] = []
        self.patches: list[tuple[str, str]] = []  # A test for NaN, and how to put its old bits back.

    def generate(self) -> Callable[..., None]:
        with self.code.block("def write(out, records, change)"), self.code.block("for record in records"):
            self._record(self.layout, self.order, "record")
            self._flush()
        function: Callable[..., None] = self.code.run(f"write {self.layout.name}")["write"]
        return function

    def _slot(self, letters: str, argument: str) -> None:
        self.format += letters
        self.arguments.append(argument)

    def _flush(self) -> None:
        if not self.arguments:
            return
        packing = struct.Struct(self.format)
        self.code.add(f"out += {self.code.refer(packing.pack, 'pack')}({', '.join(self.arguments)})")
        for test, patch in self.patches:
            self.code.add(f"if {test}: {patch.replace('RUN_START', f'len(out) - {packing.size}')}")
        self.format, self.arguments, self.patches = PREFIXES[self.endian], [], []

    def _decline_if(self, test: str) -> None:
        self.code.add(f"if {test}: raise Declined")

    def _named(self, expression: str) -> str:
        if expression.isidentifier() and expression != "None":
            return expression
        name = self.code.local("value")
        self.code.add(f"{name} = {expression}")
        return name

    def _record(self, layout: Layout, order: ByteOrder | None, record: str) -> None:
        code = self.code
        self._decline_if(f"type({record}) is not {code.refer(layout.record, 'Record')}")
        self._update_counts(layout, record)
        for step in layout.steps:
            memo = f"{record}._kept_[{step.slot}]" if step.slot else "None"
            for field in step.fields:
                if isinstance(field.role, Const):
                    self._decline_if(f"{record}.{field.name} != {code.refer(field.role.value, 'constant')}")
            if step.is_word:
                self._word(step, record, memo, layout.endian(order))
            elif not step.fields or step.fields[0].stored:
                value = f"{record}.{step.name}" if step.fields else "None"
                self._value(step.kind, (value, memo), record, layout.endian(order), order)

    def _update_counts(self, layout: Layout, record: str) -> None:
        """A count that is simply the length of a list or bytes is put right before it is written."""
        for step, name, offset, scale in _simple_counts(layout):
            kind, value = step.kind, f"{record}.{step.name}"
            if isinstance(kind, Chars):
                continue
            self._decline_if(f"type({value}) is not {'bytes' if isinstance(kind, Blob) else 'list'}")
            wanted = (
                f"len({value})" + (f" // {scale}" if scale != 1 else "") + (f" - {offset}" if offset else "")
            )
            self.code.add(f"if {record}.{name} != {wanted}: change({record}, {name!r}, {wanted})")

    def _word(self, step: Step, record: str, memo: str, endian: ByteOrder) -> None:
        code, word = self.code, self.code.local("word")
        kinds = {field.name: field.kind for field in step.fields if isinstance(field.kind, Integer)}
        unusual = {name for name, kind in kinds.items() if kind.meaning is bool and kind.width > 1}
        known = sum(kind.mask << kind.shift for name, kind in kinds.items() if name not in unusual)
        code.add(
            f"{word} = ({memo} or 0) & {~known & (1 << 8 * (step.kind.size or 0)) - 1}"
            if step.slot
            else f"{word} = 0"
        )
        for name, kind in kinds.items():
            value = self._named(f"index({record}.{name})" if kind.enum else f"{record}.{name}")
            if name in unusual:
                code.add(f"{word} = {code.refer(kind.into_word, 'into_word')}({value}, {word})")
            elif kind.meaning is bool:
                code.add(
                    f"if {value} is True: {word} += {1 << kind.shift}",
                    f"elif {value} is not False: raise Declined",
                )
            else:
                self._decline_if(f"type({value}) is not int or not {kind.low} <= {value} <= {kind.high}")
                bits = f"({value} - {kind.bias:d} & {kind.mask})" if kind.signed or kind.bias else value
                code.add(f"{word} += {bits}" + (f" * {1 << kind.shift}" if kind.shift else ""))
        assert isinstance(step.kind, Integer)
        self._integer(step.kind, (word, "None"), endian)

    def _value(
        self, kind: Kind, given: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        code, (value, memo) = self.code, given
        if isinstance(kind, Integer):
            self._integer(kind, given, endian)
        elif isinstance(kind, Real):
            self._real(kind, given, endian)
        elif isinstance(kind, Gap):
            self._slot(f"{kind.size}s", f"{memo} or b''")
        elif isinstance(kind, Blob):
            self._run(kind, given, record, endian)
        elif isinstance(kind, Nested) and is_inlined(kind.layout):
            self._record(kind.layout, kind.order(order), self._named(value))
        elif isinstance(kind, Nested):
            self._flush()
            code.add(f"{self._writer_of(kind, order)}(out, ({value},), change)")
        elif isinstance(kind, Array):
            self._array(kind, (self._named(value), memo), record, endian, order)
        elif isinstance(kind, Conditional):
            self._flush()
            with code.block(f"if {code.expression(kind.condition, record)}"):
                self._decline_if(f"{value} is None")
                self._value(kind.inner, given, record, endian, order)
                self._flush()
            code.add(f"elif {value} is not None: raise Declined")
        elif isinstance(kind, Choice):
            self._choice(kind, (self._named(value), self._named(memo)), record, endian, order)
        else:
            assert isinstance(kind, Nothing)

    def _writer_of(self, kind: Nested, order: ByteOrder | None) -> str:
        assert kind.layout.compiled is not None
        return self.code.refer(kind.layout.compiled.writers[kind.order(order)], "write")

    def _integer(self, kind: Integer, given: Value, endian: ByteOrder) -> None:
        letter = struct_code(kind, endian, self.endian)
        if letter and kind.meaning is not bool:
            self._slot(letter, given[0])
        else:
            self._encoded(kind, given, endian)

    def _encoded(self, kind: Integer | Real, given: Value, endian: ByteOrder) -> None:
        self._slot(
            f"{kind.size}s", f"{self.code.refer(kind.encode, 'encode')}({', '.join(given)}, {endian!r})"
        )

    def _real(self, kind: Real, given: Value, endian: ByteOrder) -> None:
        letter = struct_code(kind, endian, self.endian)
        if letter is None:
            self._encoded(kind, given, endian)
            return
        value, offset = self._named(given[0]), struct.calcsize(self.format)
        self._slot(letter, value)
        encoded = f"{self.code.refer(kind.encode, 'encode')}({value}, {given[1]}, {endian!r})"
        self.patches.append(
            (f"{value} != {value}", f"out[RUN_START + {offset}:RUN_START + {offset + kind.size}] = {encoded}")
        )

    def _amount(self, amount: Amount, length: str, record: str, endian: ByteOrder) -> None:
        if isinstance(amount.prefix, Integer):
            if amount.scale != 1:
                self._decline_if(f"{length} % {amount.scale:d}")
                length = f"{length} // {amount.scale:d}"
            self._integer(amount.prefix, (length, "None"), endian)
        else:
            assert amount.term is not None
            scale = f" * {amount.scale:d}" if amount.scale != 1 else ""
            self._decline_if(f"{length} != {self.code.expression(amount.term, record)}{scale}")

    def _run(self, kind: Blob, given: Value, record: str, endian: ByteOrder) -> None:
        code, raw = self.code, self._named(given[0])
        if isinstance(kind, Chars):
            raw = self._text(kind, raw, self._named(given[1]))
        else:
            self._decline_if(f"type({raw}) is not bytes")
        if kind.amount and not (isinstance(kind, Chars) and kind.size is not None):
            self._amount(kind.amount, f"len({raw})", record, endian)
        if kind.size is not None:
            self._slot(f"{kind.size}s", raw)
            return
        self._flush()
        if kind.terminator is not None:
            terminator = code.refer(kind.terminator, "terminator")
            code.add(f"{raw} = {raw} + {terminator}")
            self._decline_if(f"{raw}.index({terminator}) != len({raw}) - {len(kind.terminator)}")
        code.add(f"out += {raw}")

    def _text(self, kind: Chars, text: str, memo: str) -> str:
        code, raw = self.code, self.code.local("raw")
        code.add(f"if {memo} is not None and {text} == {memo}[0]: {raw} = {memo}[1]")
        if kind.pad in (None, b"\0") and not (kind.terminated and kind.size is None):
            with code.block(f"elif {memo} is None and type({text}) is str"):
                code.add(f"{raw} = {text}.encode({code.refer(kind.encoding, 'encoding')}, {kind.errors!r})")
                if kind.size is not None:
                    self._decline_if(f"len({raw}) > {kind.size - kind.terminated} or '\\0' in {text}")
        code.add(
            f"else: {raw} = {code.refer(kind.encode, 'encode')}({text}, {memo} and {memo}[1], {kind.size})"
        )
        return raw

    def _array(
        self, kind: Array, given: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        assert kind.count is not None
        code, item, (values, memo) = self.code, kind.item, given
        self._decline_if(f"type({values}) is not list")
        self._amount(kind.count, f"len({values})", record, endian)
        self._flush()
        if isinstance(item, Nested):
            code.add(f"{self._writer_of(item, order)}(out, {values}, change)")
            return
        letters = item.list_format(endian) if isinstance(item, Number) else None
        in_bulk = (
            letters and f"out += {code.refer(ByCount(letters, 'pack'), 'pack')}[len({values})](*{values})"
        )
        if in_bulk and not kind.keeps:
            code.add(in_bulk)
            return
        memo = self._named(memo)
        if letters:
            code.add(f"if {memo} is None: {in_bulk}")
        with code.block("else" if letters else "if True"):
            value, item_memo = code.local("item"), code.local("memo")
            memos = f"{memo}[1].match({values}) if {memo} else [None] * len({values})"
            with code.block(f"for {value}, {item_memo} in zip({values}, {memos})"):
                self._value(item, (value, item_memo), record, endian, order)
                self._flush()

    def _choice(
        self, kind: Choice, given: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        self._flush()
        code, (value, memo), case = self.code, given, self.code.local("case")
        code.add(f"{case} = {case_position(code, kind, record)}")
        self._decline_if(f"{case} is None")
        for position, inner in enumerate(kind.inner_kinds()):
            with code.block(f"if {case} == {position}"):
                self._decline_if(f"not {code.refer(inner.accepts, 'accepts')}({value})")
                own = (
                    f"({memo}[1] if {memo} and {memo}[0] == {position} else None)" if inner.keeps else "None"
                )
                self._value(inner, (value, own), record, endian, order)
                self._flush()


def _simple_counts(layout: Layout) -> Iterator[tuple[Step, str, int, int]]:
    """Each list or run whose amount is one field plus a constant: the step, that field, it, and the unit."""
    for step in layout.steps:
        amount = step.kind.amounts()[0] if isinstance(step.kind, Array | Blob) else None
        if amount is None:
            continue
        term: Term | None = amount.term
        offset = 0
        match term:
            case Operation("+" | "-" as sign, (inner, Constant(int(number)))):
                term, offset = inner, number if sign == "+" else -number
        if isinstance(term, Path) and len(term.steps) == 1:
            field = layout.fields[str(term.steps[0])]
            if not isinstance(field.role, Const):
                yield step, field.name, offset, amount.scale
