"""Parses expressions, strings and parameter lists."""

import re

from oldbytes.core import InvalidValueError, did_you_mean, limits

from .._bytecode import (
    BANKS,
    OPERATORS,
    Bare,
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
    by_precedence,
    needs_comma,
)
from .._transforms import Transform
from .literals import quoted, text_pieces, unspell
from .tokens import END, Tokens, as_number

_BANK_BYTES = {bank.name: byte for byte, bank in BANKS.items()}
_ALL_BANK_BYTES = {f"bank{byte}": byte for byte in range(0xFF) if byte != 0xC8} | _BANK_BYTES
_PAIR = rb"[\x81-\x9f\xe0-\xfc]."
_BARE_PARAMETER = re.compile(rb"(?:%b|[A-Z0-9 ?_])(?:%b|[A-Za-z0-9 ?_\\])*" % (_PAIR, _PAIR), re.DOTALL)
_BARE_ELSEWHERE = re.compile(rb'(?:%b|[^\x81-\x9f\xe0-\xfc"\n])+' % _PAIR, re.DOTALL)
_QUOTES = "\"'"


class Operands:
    def __init__(self, tokens: Tokens, transform: Transform) -> None:
        self.tokens = tokens
        self.transform = transform
        self._terms: dict[str, Expression] = {"store": Store()}

    def expression(self, depth: int = 0, first: Expression | None = None) -> Expression:
        tokens = self.tokens
        first = first or self.term(depth)
        rest: list[tuple[str, Expression]] = []
        while True:
            token = tokens.items[tokens.at]
            if token in OPERATORS:
                tokens.at += 1
            elif token[:1] == "-" and token[1:2].isdigit():
                tokens.items[tokens.at], token = token[1:], "-"
            else:
                return by_precedence(first, rest) if rest else first
            rest.append((token, self.term(depth)))

    def term(self, depth: int = 0) -> Expression:
        tokens = self.tokens
        token = tokens.items[tokens.at]
        known = self._terms.get(token) or self._one_token_term(token)
        if known:
            tokens.at += 1
            return known
        if token == "(":
            return Group(self.bracketed(self._deeper(depth)))
        if token in ("+", "-"):
            return Unary(tokens.next(), self.term(self._deeper(depth)))
        if tokens.following() != "[":
            raise tokens.unexpected("a number, a variable such as intA[0], or an expression in brackets")
        bank = self._bank(token)
        tokens.at += 2
        index = self.expression(self._deeper(depth))
        tokens.expect("]")
        return Variable(bank, index)

    def _one_token_term(self, token: str) -> Expression | None:
        term: Expression
        if token[-1:] == "]" and token[0].isalpha():
            name, _, digits = token[:-1].partition("[")
            term = Variable(self._bank(name), self._constant(digits))
        elif token.removeprefix("-")[:1].isdigit():
            term = self._constant(token)
        else:
            return None
        self._terms[token] = term
        return term

    def _constant(self, token: str) -> Constant:
        value = as_number(token)
        if value is not None and 1 << 31 <= value < 1 << 32 and "x" in token.lower():
            value -= 1 << 32
        if value is None or not -(1 << 31) <= value < 1 << 31:
            raise self.tokens.unexpected("a whole number that fits in 32 bits")
        return Constant(value)

    def _bank(self, name: str) -> int:
        if name not in _ALL_BANK_BYTES:
            raise self.tokens.error(f"there is no variable bank {name}{did_you_mean(name, _BANK_BYTES)}")
        return _ALL_BANK_BYTES[name]

    def _deeper(self, depth: int) -> int:
        if depth >= limits.nesting:
            limits.require("nesting", depth + 1, "the nesting of this expression")
        return depth + 1

    def bracketed(self, depth: int = 0) -> Expression:
        self.tokens.expect("(")
        inner = self.expression(depth)
        self.tokens.expect(")")
        return inner

    def parameters(self, depth: int = 0) -> Tuple:
        tokens = self.tokens
        tokens.at += 1
        items: list[Parameter | Comma | Line] = []
        previous: Parameter | None = None
        while True:
            if tokens.items[tokens.at] == END:
                tokens.skip_line_ends()
            token = tokens.items[tokens.at]
            if token == ")":
                tokens.at += 1
                return Tuple(tuple(items))
            if token in ("comma", "no_comma", "line"):
                items += self._separator()
                previous = None
            else:
                value = self._parameter(depth)
                if previous is not None and needs_comma(previous, value):
                    items.append(Comma())
                items.append(value)
                previous = value
            if not tokens.take(",") and tokens.peek() != ")":
                raise tokens.unexpected("',' or ')'")

    def _separator(self) -> list[Comma | Line]:
        word = self.tokens.next()
        return [Line(self.line_number())] if word == "line" else [Comma()] if word == "comma" else []

    def line_number(self) -> int:
        return self.tokens.number("a line number", 0xFFFF)

    def _parameter(self, depth: int) -> Parameter:
        tokens = self.tokens
        token = tokens.items[tokens.at]
        if token in self._terms:
            return self.expression(depth)
        if self.at_string():
            return self.string(_BARE_PARAMETER, depth)
        if token.startswith("special<"):
            tag = as_number(token[8:-1].strip())
            if tag is None or not 0 <= tag <= 0xFF:
                raise tokens.unexpected("a tag from special<0> to special<255>")
            tokens.at += 1
            return Special(tag, self._parameter(self._deeper(depth)))
        if token != "(":
            return self.expression(depth)
        found = self.parameters(self._deeper(depth))
        if len(found.items) == 1 and isinstance(found.items[0], Expression):
            return self.expression(depth, Group(found.items[0]))
        return found

    def at_literal(self) -> bool:
        token = self.tokens.peek()
        return len(token) > 1 and token[0] in _QUOTES

    def at_string(self) -> bool:
        return self.at_literal() or self.tokens.peek() == "print"

    def string(self, bare: re.Pattern[bytes] = _BARE_ELSEWHERE, depth: int = 0) -> String:
        """A parameter's or an option's string. ``bare`` is what it can hold without quotes."""
        pieces: list[Piece] = []
        while self.at_string():
            if (
                bare is _BARE_PARAMETER
                and pieces
                and type(pieces[-1]) is Quoted
                and self.tokens.peek()[0] == '"'
            ):
                raise self.tokens.error(
                    "the engine would read a second parameter here; join them, or add a comma"
                )
            pieces += [Print(self.bracketed(depth))] if self.tokens.take("print") else self._literal(bare)
        return String(tuple(pieces))

    def text(self) -> String:
        pieces: list[Piece] = []
        while self.at_literal():
            pieces += self._literal(_BARE_ELSEWHERE, has_markup=True)
        return String(tuple(pieces))

    def plain_literal(self) -> bytes:
        """The bytes of a literal that is not part of the code."""
        try:
            raw = self.transform.encode(unspell(self.tokens.peek()))
        except InvalidValueError as error:
            raise self._error_in_literal(error) from None
        self.tokens.at += 1
        return raw

    def _literal(self, bare: re.Pattern[bytes], *, has_markup: bool = False) -> list[Piece]:
        token = self.tokens.peek()
        try:
            text = unspell(token)
            pieces: list[Piece]
            if token[0] == '"':
                pieces = text_pieces(text, self.transform) if has_markup else [quoted(text, self.transform)]
            elif bare.fullmatch(raw := self.transform.encode(text)):
                pieces = [Bare(raw)]
            else:
                raise InvalidValueError("the engine cannot read this without quotes; put it in double quotes")
        except InvalidValueError as error:
            raise self._error_in_literal(error) from None
        self.tokens.at += 1
        return pieces

    def _error_in_literal(self, error: InvalidValueError) -> Exception:
        if error.code != "unencodable":
            return self.tokens.error(error.message)
        located = self.tokens.error(error.message, code=error.code)
        token = self.tokens.peek()
        located.column = (located.column or 1) + token.find(self.transform.unencodable(token)[0])
        return located
