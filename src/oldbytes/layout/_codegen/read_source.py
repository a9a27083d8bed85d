"""Generates ``read(data, pos, end, count) -> (records, pos)`` for one record in one byte order."""

from __future__ import annotations

import struct
from collections.abc import Callable
from typing import Any

from .._kinds.base import Amount, Kind
from .._kinds.choices import Choice, Conditional
from .._kinds.lists import Array, ItemMemos
from .._kinds.numbers import PREFIXES, Integer, Number, Real
from .._kinds.sized import Gap
from .._kinds.strings import Blob, Chars
from .._schema.record_layout import Layout, Nested
from .._schema.specs import ByteOrder, Const
from .source_code import ByCount, Code, bits_of, meaning_of, struct_code

Value = tuple[str, str]  # Expressions for a value and its memo.
_INLINED_STEPS = 16


def is_inlined(layout: Layout) -> bool:
    """Whether a nested record's fields join the `struct` call of the record around it."""
    return len(layout.steps) <= _INLINED_STEPS and all(
        step.kind.size is not None and isinstance(step.kind, Integer | Real | Blob | Gap)
        for step in layout.steps
    )


class ReadGenerator:
    """Fixed-size values gather in a run, which one `struct` call unpacks when something needs them."""

    def __init__(self, layout: Layout, order: ByteOrder | None) -> None:
        self.layout, self.order, self.endian = layout, order, layout.endian(order)
        self.code = Code()
        self.code.names.update(
            new=object.__new__, from_bytes=int.from_bytes, unpack_from=struct.unpack_from, ItemMemos=ItemMemos
        )
        self.format = PREFIXES[self.endian]
        self.targets: list[str] = []
        self.waiting: list[str] = []  # Statements that use the run's values.

    def generate(self) -> Callable[..., tuple[list[Any], int]]:
        code, layout = self.code, self.layout
        with code.block("def read(data, pos, end, count)"):
            code.add("out = []", "append = out.append")
            if layout.size and all(self._joins_run(step.kind) for step in layout.steps):
                self._fixed_loop(layout.size)
            else:
                self._general_loop()
        function: Callable[..., tuple[list[Any], int]] = code.run(f"read {layout.name}")["read"]
        return function

    def _joins_run(self, kind: Kind) -> bool:
        if isinstance(kind, Nested):
            return is_inlined(kind.layout)
        return kind.size is not None and isinstance(kind, Integer | Real | Blob | Gap)

    def _fixed_loop(self, size: int) -> None:
        code = self.code
        record = self._record(self.layout, self.order)
        packing = struct.Struct(self.format)
        code.add(f"stop = end if count is None else pos + count * {size}", "if stop > end: raise EOFError")
        one, many = code.refer(packing.unpack_from, "unpack"), code.refer(packing.iter_unpack, "rows")
        rows = f"[{one}(data, pos)] if count == 1 else {many}(memoryview(data)[pos:stop])"
        with code.block(f"for {', '.join(self.targets)}, in ({rows})"):
            code.add(
                *(line.replace("RUN_START", f"pos + len(out) * {size}") for line in self.waiting),
                f"append({record})",
            )
        code.add("return out, stop")

    def _general_loop(self) -> None:
        code = self.code
        code.add(f"if count is not None and count * {self.layout.least_size} > end - pos: raise EOFError")
        with code.block("for _ in range(end - pos if count is None else count)"):
            record = self._record(self.layout, self.order)
            self._flush()
            code.add(f"append({record})", "if pos >= end and count is None: break")
        code.add("if pos > end: raise EOFError", "return out, pos")

    def _then(self, *lines: str) -> None:
        if self.targets:
            self.waiting += lines
        else:
            self.code.add(*lines)

    def _slot(self, letters: str) -> str:
        self.format += letters
        self.targets.append(self.code.local("raw"))
        return self.targets[-1]

    def _flush(self) -> None:
        if self.targets:
            packing = struct.Struct(self.format)
            self.code.add(
                f"{', '.join(self.targets)}, = {self.code.refer(packing.unpack_from, 'unpack')}(data, pos)"
            )
            self.code.add(
                *(line.replace("RUN_START", "pos") for line in self.waiting), f"pos += {packing.size}"
            )
            self.format, self.targets, self.waiting = PREFIXES[self.endian], [], []

    def _record(self, layout: Layout, order: ByteOrder | None) -> str:
        record, code = self.code.local("record"), self.code
        self.waiting.append(f"{record} = new({code.refer(layout.record, 'Record')})")
        if not self.targets and not (layout.steps and self._joins_run(layout.steps[0].kind)):
            code.add(self.waiting.pop())
        memos = [repr(order)]
        for step in layout.steps:
            if step.fields and not step.fields[0].stored:
                continue
            value, memo = self._value(step.kind, record, layout.endian(order), order)
            for field in step.fields:
                own = value
                if step.is_word and isinstance(field.kind, Integer):
                    own, memo = meaning_of(code, field.kind, bits_of(field.kind, value)), value
                self._then(f"{record}.{field.name} = {own}")
                if isinstance(field.role, Const):
                    constant = code.refer(field.role.value, "constant")
                    self._then(f"if {record}.{field.name} != {constant}: raise ValueError")
            if step.slot:
                memos.append(memo)
        self._then(f"{record}._kept_ = ({', '.join(memos)},)")
        return record

    def _value(self, kind: Kind, record: str, endian: ByteOrder, order: ByteOrder | None) -> Value:
        if isinstance(kind, Integer):
            return self._integer(kind, endian)
        if isinstance(kind, Real):
            return self._real(kind, endian)
        if isinstance(kind, Gap):
            return "None", self._slot(f"{kind.size}s")
        if isinstance(kind, Blob):
            return self._run(kind, record, endian)
        if isinstance(kind, Nested) and is_inlined(kind.layout):
            return self._record(kind.layout, kind.order(order)), "None"
        value, memo = self.code.local("value"), self.code.local("memo")
        if isinstance(kind, Array):
            self._array(kind, (value, memo), record, endian, order)
            return value, memo if kind.keeps else "None"
        self._flush()
        if isinstance(kind, Nested):
            self.code.add(f"({value},), pos = {self._reader_of(kind, order)}(data, pos, end, 1)")
            return value, "None"
        self.code.add(f"{value} = {memo} = None")
        if isinstance(kind, Conditional):
            with self.code.block(f"if {self.code.expression(kind.condition, record)}"):
                self._assign(kind.inner, (value, memo), record, endian, order)
        elif isinstance(kind, Choice):
            self._choice(kind, (value, memo), record, endian, order)
        return value, memo

    def _assign(
        self, kind: Kind, into: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        value, memo = self._value(kind, record, endian, order)
        self._flush()
        self.code.add(f"{into[0]} = {value}", f"{into[1]} = {memo}")

    def _reader_of(self, kind: Nested, order: ByteOrder | None) -> str:
        assert kind.layout.compiled is not None
        return self.code.refer(kind.layout.compiled.readers[kind.order(order)], "read")

    def _integer(self, kind: Integer, endian: ByteOrder) -> Value:
        letter = struct_code(kind, endian, self.endian)
        raw = self._slot(letter or f"{kind.size}s")
        if letter is None:
            self._then(f"{raw} = from_bytes({raw}, {kind.pin or endian!r}, signed={bool(kind.signed)})")
        return meaning_of(self.code, kind, raw), f"{raw} & {kind.mask}" if kind.keeps else "None"

    def _real(self, kind: Real, endian: ByteOrder) -> Value:
        offset, letter = struct.calcsize(self.format), struct_code(kind, endian, self.endian)
        raw, memo, endian = self._slot(letter or f"{kind.size}s"), self.code.local("nan"), kind.pin or endian
        if letter is None:
            self._then(f"{raw}, = unpack_from('{PREFIXES[endian]}{kind.letter}', {raw})")
        bits = f"from_bytes(data[RUN_START + {offset}:RUN_START + {offset + kind.size}], {endian!r})"
        self._then(f"{memo} = None if {raw} == {raw} else {bits}")
        return raw, memo

    def _amount(self, amount: Amount, record: str, endian: ByteOrder) -> str:
        number = self.code.local("amount")
        if isinstance(amount.prefix, Integer):
            source, may_be_negative = self._integer(amount.prefix, endian)[0], amount.prefix.signed
        else:
            assert amount.term is not None
            source, may_be_negative = self.code.expression(amount.term, record), True
        self._flush()
        self.code.add(f"{number} = {source}" + (f" * {amount.scale:d}" if amount.scale != 1 else ""))
        if may_be_negative:
            self.code.add(f"if {number} < 0: raise ValueError")
        return number

    def _run(self, kind: Blob, record: str, endian: ByteOrder) -> Value:
        code = self.code
        if kind.size is not None:
            raw = self._slot(f"{kind.size}s")
        elif kind.amount:
            raw, size = code.local("raw"), self._amount(kind.amount, record, endian)
            code.add(f"{raw} = data[pos:pos + {size}]", f"pos += {size}")
        else:
            assert kind.terminator is not None
            self._flush()
            raw = code.local("raw")
            code.add(f"stop = data.index({code.refer(kind.terminator, 'terminator')}, pos, end)")
            code.add(f"{raw} = data[pos:stop]", f"pos = stop + {len(kind.terminator)}")
        if not isinstance(kind, Chars):
            return raw, "None"
        text, decode = code.local("text"), f"{code.refer(kind.decode, 'decode')}({raw})"
        if kind.step == 1 and kind.pad in (None, kind.nul):
            cut = f"{raw}.partition({code.refer(kind.nul, 'nul')})[0]" if kind.ends_at_nul else raw
            quick = f"{cut}.decode({code.refer(kind.encoding, 'encoding')})"
            self._then(f"try: {text} = {quick}", f"except UnicodeError: {text} = {decode}")
        else:
            self._then(f"{text} = {decode}")
        return text, f"({text}, {raw})"

    def _array(
        self, kind: Array, into: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        assert kind.count is not None
        code, item, (values, memo) = self.code, kind.item, into
        count = self._amount(kind.count, record, endian)
        if isinstance(item, Nested):
            code.add(f"{values}, pos = {self._reader_of(item, order)}(data, pos, end, {count})")
            return
        code.add(f"if {count} * {item.least_size} > end - pos: raise EOFError")
        if not isinstance(item, Number) or (letters := item.list_format(endian)) is None:
            self._loop(item, count, into, record, endian, order)
            return
        unpack = code.refer(ByCount(letters, "unpack_from"), "unpack")
        code.add(f"{values} = [*{unpack}[{count}](data, pos)]")
        if isinstance(item, Integer):
            code.add(f"pos += {count} * {item.size}")
            return
        with code.block(f"if (total := sum({values})) == total"):
            code.add(f"{memo} = None", f"pos += {count} * {item.size}")
        with code.block("else"):  # There may be a NaN, whose bits have to be kept.
            self._loop(item, count, into, record, endian, order)

    def _loop(
        self, item: Kind, count: str, into: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        code, (values, memo), memos = self.code, into, self.code.local("memos")
        code.add(f"{values}, {memos} = [], []")
        with code.block(f"for _ in range({count})"):
            value, item_memo = self._value(item, record, endian, order)
            self._flush()
            code.add(f"{values}.append({value})", f"{memos}.append({item_memo})")
        code.add(f"{memo} = ItemMemos.of({values}, {memos})", f"{memo} = {memo} and (None, {memo})")

    def _choice(
        self, kind: Choice, into: Value, record: str, endian: ByteOrder, order: ByteOrder | None
    ) -> None:
        code, case = self.code, self.code.local("case")
        code.add(f"{case} = {case_position(code, kind, record)}", f"if {case} is None: raise ValueError")
        for position, inner in enumerate(kind.inner_kinds()):
            with code.block(f"if {case} == {position}"):
                self._assign(inner, into, record, endian, order)
        code.add(f"if {into[1]} is not None: {into[1]} = ({case}, {into[1]})")


def case_position(code: Code, kind: Choice, record: str) -> str:
    positions = {tag: position for position, tag in enumerate(kind.cases)}
    default = len(positions) if kind.default else None
    return f"{code.refer(positions.get, 'case_of')}({code.expression(kind.tag, record)}, {default})"
