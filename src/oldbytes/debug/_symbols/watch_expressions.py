"""Watch expressions, in C's notation. They are parsed here, and can do nothing but read variables."""

import operator
import re
from collections.abc import Callable
from typing import TypeAlias

from oldbytes.core import Error, FormatError, InvalidValueError

from .._machine.program import Value

Reader: TypeAlias = Callable[[str], Value]
Expression: TypeAlias = Callable[[Reader], Value]

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>[0-9]\w*)|(?P<name>\$?[^\W\d][\w.]*)|(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    r"|(?P<sign><<|>>|<=|>=|==|!=|&&|\|\||[-+*/%&|^~!<>()\[\],]))"
)
_NUMBER = re.compile(r"0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|[0-9]{1,20}")
_WORDS = {"and": "&&", "or": "||", "not": "!", "in": "in"}
_LEVELS = ("||", "&&", "|", "^", "&", "== != in", "< <= > >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_MOST_TOKENS = 200


def show_value(value: Value) -> str:
    """A value as an expression would spell it."""
    if isinstance(value, int):
        return str(value)
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _divide(left: int, right: int) -> int:
    if not right:
        raise InvalidValueError("it divides by zero")
    return abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)


def _shift_count(count: int) -> int:
    if not 0 <= count <= 64:
        raise InvalidValueError(f"expected a shift by 0 to 64 bits, found {count}")
    return count


_ON_NUMBERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": lambda left, right: left << _shift_count(right),
    ">>": lambda left, right: left >> _shift_count(right),
    "==": lambda left, right: 1 if left == right else 0,
    "!=": lambda left, right: 1 if left != right else 0,
    "<": lambda left, right: 1 if left < right else 0,
    "<=": lambda left, right: 1 if left <= right else 0,
    ">": lambda left, right: 1 if left > right else 0,
    ">=": lambda left, right: 1 if left >= right else 0,
}
_ON_STRINGS: dict[str, Callable[[str, str], Value]] = {
    "+": operator.add,
    "==": lambda left, right: int(left == right),
    "!=": lambda left, right: int(left != right),
    "in": lambda left, right: int(left in right),
}


def _number(value: Value) -> int:
    if isinstance(value, str):
        raise InvalidValueError(f"expected a number, found {show_value(value)}")
    return value


_UNARY: dict[str, Callable[[Value], Value]] = {
    "-": lambda value: -_number(value),
    "+": _number,
    "~": lambda value: ~_number(value),
    "!": lambda value: int(not value),
}
_FUNCTIONS: dict[str, Callable[[Value], Value]] = {
    "abs": lambda value: abs(_number(value)),
    "hex": lambda value: f"{_number(value):#x}",
    "len": lambda value: len(str(value)),
    "str": str,
}


def _binary(sign: str, first: Expression, second: Expression) -> Expression:
    if sign == "&&":
        return lambda read: 1 if first(read) and second(read) else 0
    if sign == "||":
        return lambda read: 1 if first(read) or second(read) else 0
    on_numbers, on_strings = _ON_NUMBERS.get(sign), _ON_STRINGS.get(sign)

    def evaluate(read: Reader) -> Value:
        left, right = first(read), second(read)
        if on_numbers and isinstance(left, int) and isinstance(right, int):
            return on_numbers(left, right)
        if on_strings and isinstance(left, str) and isinstance(right, str):
            return on_strings(left, right)
        raise InvalidValueError(f"{sign} cannot join {show_value(left)} and {show_value(right)}")

    return evaluate


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: {"n": "\n", "t": "\t"}.get(found[1], found[1]), text[1:-1])


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text = text.strip()
        self._tokens: list[tuple[str, str, int]] = []
        self._next = at = 0
        while at < len(text):
            found = _TOKEN.match(text, at)
            if not found or not (kind := found.lastgroup):
                rest = text[at:].lstrip()
                hint = {"=": " (compare with ==)", '"': " (the quotes are not closed)"}.get(rest[0], "")
                raise self._error(f"{rest[0]!r} has no meaning{hint}", len(text) - len(rest))
            word, at = found[kind], found.end()
            is_word = kind == "name" and word in _WORDS
            self._tokens.append(
                ("sign" if is_word else kind, _WORDS[word] if is_word else word, found.start(kind))
            )
            if len(self._tokens) > _MOST_TOKENS:
                raise self._error(f"there are more than {_MOST_TOKENS} parts", at)
        self._tokens.append(("end", "", len(text)))

    def _error(self, message: str, at: int) -> FormatError:
        return FormatError(f"in {self._text[:80]!r}, at column {at + 1}: {message}", code="bad-expression")

    def _expected(self, what: str) -> FormatError:
        _, word, at = self._tokens[self._next]
        return self._error(f"expected {what}, found {repr(word) if word else 'the end'}", at)

    def _takes(self, sign: str) -> bool:
        is_next = self._tokens[self._next][:2] == ("sign", sign)
        self._next += is_next
        return is_next

    def _closed(self, sign: str) -> Expression:
        inner = self._expression()
        if not self._takes(sign):
            raise self._expected(repr(sign))
        return inner

    def whole(self) -> Expression:
        expression = self._expression()
        if self._tokens[self._next][0] != "end":
            raise self._expected("an operator")
        return expression

    def _expression(self, level: int = 0) -> Expression:
        left = self._operand()
        while _PRECEDENCE.get(sign := self._tokens[self._next][1], -1) >= level:
            self._next += 1
            left = _binary(sign, left, self._expression(_PRECEDENCE[sign] + 1))
        return left

    def _operand(self) -> Expression:
        kind, word, _ = self._tokens[self._next]
        if self._takes("("):
            return self._closed(")")
        if kind == "sign" and word in _UNARY:
            self._next += 1
            inner, apply = self._operand(), _UNARY[word]
            return lambda read: apply(inner(read))
        if kind == "name":
            self._next += 1
            return self._named(word)
        if kind != "string" and not _NUMBER.fullmatch(word):
            raise self._expected("a number, a string or a variable")
        self._next += 1
        value = _unquoted(word) if kind == "string" else int(word, 10 if word.isdecimal() else 0)
        return lambda read: value

    def _named(self, name: str) -> Expression:
        at = self._tokens[self._next - 1][2]
        if self._takes("["):
            index = self._closed("]")
            return lambda read: read(f"{name}[{_number(index(read))}]")
        if not self._takes("("):
            return lambda read: read(name)
        if name not in _FUNCTIONS:
            raise self._error(f"there is no function {name}; there are {', '.join(_FUNCTIONS)}", at)
        argument, function = self._closed(")"), _FUNCTIONS[name]
        return lambda read: function(argument(read))


def parse(text: str) -> Expression:
    return _Parser(text).whole()


def variable_named(text: str, read: Reader) -> str:
    """The variable that ``text`` means now: ``a[i + 1]`` gives ``a[3]``."""
    found = re.fullmatch(r"\s*([^\W\d][\w.]*)\s*+(?:\[(.*)\])?\s*", text, re.DOTALL)
    if not found:
        raise InvalidValueError(f"expected a variable, found {text!r}")
    return found[1] if found[2] is None else f"{found[1]}[{_number(parse(found[2])(read))}]"


def parse_template(text: str) -> Callable[[Reader], str]:
    """A log point's message, in which each ``{expression}`` stands for its value."""
    parts = re.split(r"\{([^{}]+)\}", text)
    expressions = {at: parse(parts[at]) for at in range(1, len(parts), 2)}

    def piece(at: int, read: Reader) -> str:
        try:
            return str(expressions[at](read)) if at in expressions else parts[at]
        except Error as error:
            return f"<{error}>"

    return lambda read: "".join(piece(at, read) for at in range(len(parts)))
