"""Builds the tree of an element that the scanner has accepted, so nothing here checks the grammar."""

import struct

from .._transforms import characters
from .elements import Assignment, Choice, Command, Effect, Element, Halt, Jump, Kind, Marker, Select, Text
from .expressions import (
    ASSIGNMENTS,
    OPERATOR_LEVELS,
    OPERATORS,
    Bare,
    Chain,
    Comma,
    Constant,
    Expression,
    Group,
    Line,
    Parameter,
    Piece,
    Print,
    Quoted,
    Special,
    Store,
    String,
    Tuple,
    Unary,
    Variable,
)
from .opcodes import SHAPE_TABLE, Opcode, Shape, shape_of
from .scanner import Scanner, is_lead, starts_string

_SYMBOLS = {code: symbol for symbol, code in OPERATORS.items()}
_ASSIGNMENT_SYMBOLS = {code: symbol for symbol, code in ASSIGNMENTS.items()}
_HEAD = struct.Struct("<xBBHHB").unpack_from
_I32 = struct.Struct("<i").unpack_from


class Parser:
    def __init__(self, code: bytes) -> None:
        self._code = code
        self._scanner = Scanner(code, SHAPE_TABLE, False)
        self._at = 0
        self._stop = 0

    def element(self, kind: int, start: int, stop: int) -> Element:
        self._at, self._stop = start, stop
        match kind:
            case Kind.COMMAND | Kind.JUMP | Kind.SELECT:
                return self._call(kind)
            case Kind.LINE:
                return Line(self._line())
            case Kind.ASSIGNMENT:
                return self._assignment()
            case Kind.MARKER:
                return Marker(self._line(), self._code[start : start + 1])
            case Kind.TEXT:
                return Text(self._text())
        return Comma() if kind == Kind.COMMA else Halt()

    def _take(self, byte: int) -> bool:
        found = self._at < self._stop and self._code[self._at] == byte
        self._at += found
        return found

    def _slice_to(self, stop: int) -> bytes:
        start, self._at = self._at, stop
        return self._code[start:stop]

    def _line(self) -> int:
        return int.from_bytes(self._slice_to(self._at + 3)[1:], "little")

    def _assignment(self) -> Assignment:
        target = self._term()
        assert isinstance(target, Variable | Store)
        operator = _ASSIGNMENT_SYMBOLS[self._slice_to(self._at + 2)[1]]
        return Assignment(target, operator, self._expression())

    def _term(self) -> Expression:
        code, at = self._code, self._at
        if code[at] == 0x28:
            return Group(self._bracketed())
        second = code[at + 1]
        if code[at] == 0x5C:
            self._at += 2
            return Unary(_SYMBOLS[second], self._term())
        if second == 0xFF:
            self._at += 6
            return Constant(_I32(code, at + 2)[0])
        self._at += 2
        return Store() if second == 0xC8 else Variable(second, self._bracketed())

    def _bracketed(self) -> Expression:
        self._at += 1
        inner = self._expression()
        self._at += 1
        return inner

    def _expression(self, first: Expression | None = None) -> Expression:
        code = self._code
        first = first or self._term()
        rest = []
        while self._at < self._stop and code[self._at] == 0x5C and code[self._at + 1] in _SYMBOLS:
            self._at += 2
            rest.append((_SYMBOLS[code[self._at - 1]], self._term()))
        return by_precedence(first, rest) if rest else first

    def _tuple(self) -> Tuple:
        code = self._code
        items: list[Parameter | Comma | Line] = []
        self._at += 1
        while (byte := code[self._at]) != 0x29:
            if byte == 0x2C:
                self._at += 1
                items.append(Comma())
            else:
                items.append(Line(self._line()) if byte == 0x0A else self._parameter())
        self._at += 1
        return Tuple(tuple(items))

    def _parameter(self) -> Parameter:
        byte = self._code[self._at]
        if byte in b"$\\":
            return self._expression()
        if byte == 0x61:
            return Special(self._slice_to(self._at + 2)[1], self._parameter())
        if byte != 0x28:
            return self._string()
        found = self._tuple()
        if len(found.items) == 1 and isinstance(found.items[0], Expression):
            return self._expression(Group(found.items[0]))
        return found

    def _string(self) -> String:
        pieces = []
        while starts_string(self._code[self._at]) or self._scanner.starts_print(self._at):
            pieces.append(self._marked_piece() or Bare(self._slice_to(self._scanner.bare(self._at))))
            # The official compiler puts no comma between two quoted parameters.
            if type(pieces[-1]) is Quoted and self._code[self._at] == 0x22:
                break
        return String(tuple(pieces))

    def _marked_piece(self) -> Piece | None:
        if self._code[self._at] == 0x22:
            return self._quoted()
        if self._scanner.starts_print(self._at):
            self._at += len("###PRINT")
            return Print(self._bracketed())
        return None

    def _quoted(self) -> Quoted:
        text = self._slice_to(self._scanner.quoted(self._at))[1:-1]
        if b'\\"' not in text:
            return Quoted(text)
        units = characters(text)
        pairs = zip(units, [*units[1:], b""], strict=True)
        return Quoted(b"".join(unit for unit, following in pairs if (unit, following) != (b"\\", b'"')))

    def _text(self) -> String:
        code = self._code
        pieces: list[Piece] = []
        while self._at < self._stop:
            stop = self._at if code.find(b'"', self._at, self._stop) >= 0 else self._stop
            while stop < self._stop and code[stop] != 0x22:
                stop += 2 if is_lead(code[stop]) else 1
            pieces.append(Bare(self._slice_to(stop)) if stop > self._at else self._quoted())
        return String(tuple(pieces))

    def _call(self, kind: int) -> Command | Jump | Select:
        type_, module, number, argc, overload = _HEAD(self._code, self._at)
        opcode = Opcode(type_, module, number)
        self._at += 8
        if kind == Kind.JUMP:
            return self._jump(opcode, overload, argc)
        parameters = self._tuple() if self._at < self._stop and self._code[self._at] == 0x28 else None
        if kind == Kind.COMMAND:
            return Command(opcode, overload, argc, parameters)
        self._at += 1
        first_line = self._line() if self._code[self._at] == 0x0A else None
        choices = tuple(self._choice() for _ in range(argc))
        last_lines = tuple(self._line() for _ in range((self._stop - self._at) // 3))
        return Select(opcode, overload, argc, parameters, choices, first_line, last_lines)

    def _jump(self, opcode: Opcode, overload: int, argc: int) -> Jump:
        parameters = self._tuple() if self._stop - self._at > 4 else None
        shape = shape_of(opcode)
        is_table = shape in (Shape.GOTO_ON, Shape.GOTO_CASE)
        self._at += is_table
        cases: list[Expression | None] = []
        targets = []
        for _ in range(argc if is_table else 1):
            if shape is Shape.GOTO_CASE:
                self._at += 1
                cases.append(None if self._code[self._at] == 0x29 else self._expression())
                self._at += 1
            targets.append(int.from_bytes(self._slice_to(self._at + 4), "little"))
        return Jump(opcode, overload, argc, parameters, tuple(targets), tuple(cases))

    def _choice(self) -> Choice:
        commas = 0
        while self._take(0x2C):
            commas += 1
        effects = []
        if self._take(0x28):
            while not self._take(0x29):
                effects.append(self._effect())
        pieces = []
        while self._code[self._at] != 0x0A:
            pieces.append(self._marked_piece() or Bare(self._slice_to(self._scanner.bare_option(self._at))))
        return Choice(String(tuple(pieces)), tuple(effects), self._line(), commas)

    def _effect(self) -> Effect:
        condition = self._bracketed() if self._code[self._at] == 0x28 else None
        digit = int(self._slice_to(self._at + 1))
        has_argument = digit not in (2, 3) and self._code[self._at] in b"$(\\"
        return Effect(digit, condition, self._expression() if has_argument else None)


def by_precedence(first: Expression, rest: list[tuple[str, Expression]]) -> Expression:
    """Fold a flat run of operators into chains, the tightest level first."""
    if len(rest) == 1:
        return Chain(first, tuple(rest))
    run = [("", first), *rest]
    for level in OPERATOR_LEVELS:
        groups: list[list[tuple[str, Expression]]] = []
        for pair in run:
            if pair[0] in level:
                groups[-1].append(pair)
            else:
                groups.append([pair])
        run = [(sign, Chain(head, tuple(tail)) if tail else head) for (sign, head), *tail in groups]
    return run[0][1]
