"""Parses one statement into an element."""

import re
from typing import NamedTuple

from oldbytes.core import did_you_mean

from .._bytecode import (
    ASSIGNMENTS,
    END_TEXT,
    FUNCTIONS,
    Assignment,
    Bare,
    Choice,
    Comma,
    Command,
    Effect,
    Element,
    Expression,
    Function,
    Halt,
    Jump,
    Line,
    Marker,
    Opcode,
    Select,
    Shape,
    Store,
    String,
    Text,
    Tuple,
    Variable,
    function_of,
    shape_of,
)
from .._transforms import Transform
from .operands import Operands
from .printer import effect_name
from .tokens import END, Place, Tokens, as_number

_WORDS: dict[str, Element] = {"halt": Halt(), "comma": Comma(), "seen_end": Text(String((Bare(END_TEXT),)))}
_KEYWORDS = (*_WORDS, "line", "marker", "entrypoint", "mark")
_EFFECT_DIGITS = {effect_name(digit): digit for digit in range(10)}
_NUMBERED = re.compile(
    r"op<\s*([0-9]{1,3})\s*:\s*([0-9]{1,3})\s*:\s*([0-9]{1,5})\s*(?:,\s*([0-9]{1,3})\s*)?>"
)


class Reference(NamedTuple):
    """A jump's target, as written. Without a label, ``offset`` counts from the start of the code."""

    label: str | None
    offset: int
    place: Place


class _Head(NamedTuple):
    opcode: Opcode
    overload: int
    argc: int
    parameters: Tuple | None


class Statements(Operands):
    def __init__(self, tokens: Tokens, transform: Transform) -> None:
        super().__init__(tokens, transform)
        self.references: list[Reference] = []
        """The targets of the latest jump. Its element holds only their offsets."""
        self.numbers_options = False
        """Give a selection the lines of this text, in place of those that it states."""

    def element(self) -> Element:
        tokens = self.tokens
        token = tokens.peek()
        if token in FUNCTIONS or token.startswith("op<"):
            return self._call()
        if self.at_literal():
            return Text(self.text())
        if token[-1:] == "]" or token == "store" or tokens.following() == "[":
            return self._assignment()
        if token in _WORDS:
            return _WORDS[tokens.next()]
        if tokens.take("line"):
            return Line(self.line_number())
        if tokens.take("mark"):
            sign = self.sign()
            return Marker(tokens.number("a kidoku index", 0xFFFF), sign)
        if token in _KEYWORDS:
            raise tokens.error(f'{token} needs a whole file to number it; here, write mark "@" INDEX')
        if not token.isidentifier():
            raise tokens.unexpected("a statement")
        hint = (
            did_you_mean(token, [*FUNCTIONS, *_KEYWORDS])
            or "; one without a name is op<type:module:number,overload>"
        )
        raise tokens.error(f"there is no command {token}{hint}")

    def sign(self) -> bytes:
        if self.tokens.peek() not in ('"@"', '"!"'):
            raise self.tokens.unexpected('"@" or "!"')
        return self.tokens.next()[1].encode()

    def _assignment(self) -> Assignment:
        tokens = self.tokens
        place = tokens.place
        target = self.term()
        if not isinstance(target, Variable | Store):
            raise tokens.error("only a variable can be assigned to", place)
        if tokens.peek() not in ASSIGNMENTS:
            raise tokens.unexpected("'=' or an operator such as '+='")
        operator = tokens.next()
        if self.at_literal():
            raise tokens.error("a string is assigned with strcpy(variable, string)")
        if tokens.peek() in FUNCTIONS:
            raise tokens.error(
                "a command gives its result in store; put it on the line before, and assign store"
            )
        return Assignment(target, operator, self.expression())

    def _call(self) -> Command | Jump | Select:
        tokens = self.tokens
        place = tokens.place
        head = self._head()
        shape = shape_of(head.opcode)
        if shape is Shape.PLAIN or (shape is Shape.MAYBE_OPTIONS and tokens.peek() != "{"):
            return Command(*head)
        if shape in (Shape.OPTIONS, Shape.MAYBE_OPTIONS):
            return self._select(head)
        items = head.parameters.items if head.parameters else None
        if shape is Shape.GOTO and items is not None:
            raise tokens.error("this jump takes a label, without brackets", place)
        if shape not in (Shape.GOTO, Shape.GOSUB_WITH) and not (
            items and len(items) == 1 and isinstance(items[0], Expression)
        ):
            raise tokens.error("this jump takes one expression in brackets", place)
        return self._jump(head, shape)

    def _head(self) -> _Head:
        tokens = self.tokens
        place = tokens.place
        function: Function | None = FUNCTIONS.get(tokens.peek())
        overload: int | None = None
        if function:
            opcode = function.opcode
        else:
            opcode, overload = self._numbered()
            function = function_of(opcode, overload)
        tokens.at += 1
        parameters = self.parameters() if tokens.peek() == "(" else None
        arguments = parameters.values if parameters else ()
        argc = max(0, len(arguments) - (function.uncounted if function else 0))
        while tokens.peek() in ("overload", "argc") and tokens.following() == "=":
            tokens.at += 2
            if tokens.items[tokens.at - 2] == "argc":
                argc = tokens.number("an argc", 0xFFFF)
            else:
                overload = tokens.number("an overload", 0xFF)
        if overload is None:
            assert function
            overload = function.overload_for(arguments)
            if overload is None:
                hint = "to pass something else, add overload=N after it"
                raise tokens.error(f"{function.name} takes {function.usage}; {hint}", place)
        if argc > 0xFFFF:
            raise tokens.error("a command has room for 65,535 parameters", place)
        return _Head(opcode, overload, argc, parameters)

    def _numbered(self) -> tuple[Opcode, int]:
        if found := _NUMBERED.fullmatch(self.tokens.peek()):
            type_, module, number, overload = map(int, found.groups("0"))
            if max(type_, module, overload) <= 0xFF and number <= 0xFFFF:
                return Opcode(type_, module, number), overload
        raise self.tokens.unexpected("op<type:module:number,overload>, at most op<255:255:65535,255>")

    def _jump(self, head: _Head, shape: Shape) -> Jump:
        tokens = self.tokens
        if shape not in (Shape.GOTO_ON, Shape.GOTO_CASE):
            self.references = [self._reference()]
            return Jump(*head, (self.references[0].offset,))
        self.references = []
        cases = []
        tokens.expect("{")
        while self._goes_on(len(self.references)):
            if shape is Shape.GOTO_CASE:
                cases.append(None if tokens.take("default") else self.expression())
                tokens.expect(":")
            self.references.append(self._reference())
            if not tokens.take(",") and tokens.peek() not in ("}", END):
                raise tokens.unexpected("',' or '}'")
        targets = tuple(reference.offset for reference in self.references)
        return Jump(*head._replace(argc=len(targets)), targets, tuple(cases))

    def _goes_on(self, count: int) -> bool:
        """Whether another item follows inside braces."""
        self.tokens.skip_line_ends()
        if count > 0xFFFF:
            raise self.tokens.error("a jump table or a selection has room for 65,535 items")
        if self.tokens.peek() == END:
            raise self.tokens.unexpected("'}'")
        return not self.tokens.take("}")

    def _reference(self) -> Reference:
        tokens = self.tokens
        place = tokens.place
        if as_number(tokens.peek()) is not None:
            return Reference(None, tokens.number("an offset", 0xFFFFFFFF), place)
        if not tokens.peek().isidentifier():
            raise tokens.unexpected("a label")
        label = tokens.next()
        return Reference(label, tokens.number("an offset", 0xFFFFFFFF) if tokens.take("+") else 0, place)

    def _select(self, head: _Head) -> Select:
        tokens = self.tokens
        tokens.expect("{")
        first_line = None if tokens.take("no_line") else self._stated_line()
        choices: list[Choice] = []
        last_lines: list[int] = []
        while self._goes_on(len(choices)):
            if tokens.peek() == "line":
                last_lines.append(self._stated_line())
            elif last_lines:
                raise tokens.unexpected("'}', since a line marker of its own can only follow the last option")
            else:
                choices.append(self._choice())
        return Select(*head._replace(argc=len(choices)), tuple(choices), first_line, tuple(last_lines))

    def _stated_line(self) -> int:
        stated = self.line_number() if self.tokens.take("line") else 0
        return min(self.tokens.row + 1, 0xFFFF) if self.numbers_options else stated

    def _choice(self) -> Choice:
        tokens = self.tokens
        commas = 0
        while tokens.take("comma"):
            commas += 1
        if not tokens.take("option"):
            raise tokens.unexpected("'option' or '}'")
        place = tokens.place
        string = self.string()
        effects: list[Effect] = []
        while tokens.peek() in _EFFECT_DIGITS:
            effects.append(self._effect(effects[-1] if effects else None))
        if not effects and string.encode()[:1] in (b"(", b","):
            raise tokens.error("an option that starts like this must be in double quotes", place)
        return Choice(string, tuple(effects), self._stated_line(), commas)

    def _effect(self, previous: Effect | None) -> Effect:
        tokens = self.tokens
        place = tokens.place
        digit = _EFFECT_DIGITS[tokens.next()]
        argument = self.bracketed() if _takes_argument(digit) and tokens.peek() == "(" else None
        condition = self.bracketed() if tokens.take("if") else None
        if condition and previous and _takes_argument(previous.digit) and not previous.argument:
            before = effect_name(previous.digit)
            raise tokens.error(
                f"the engine would take this condition as the argument of {before}; put {before} last", place
            )
        return Effect(digit, condition, argument)


def _takes_argument(digit: int) -> bool:
    return effect_name(digit) not in ("hide", "blank")


def _reader(text: str, transform: Transform) -> Statements:
    tokens = Tokens(text.split("\n"))
    tokens.start(0)
    return Statements(tokens, transform)


def parse_expression(text: str) -> Expression:
    reader = _reader(text, Transform.NONE)
    expression = reader.expression()
    reader.tokens.expect(END)
    return expression


def parse_element(text: str, transform: Transform = Transform.NONE) -> Element:
    """One statement, as `format_element` prints it: targets are offsets, and markers are ``mark``."""
    reader = _reader(text, transform)
    element = reader.element()
    reader.tokens.skip_line_ends()
    reader.tokens.expect(END)
    for reference in reader.references:
        if reference.label:
            raise reader.tokens.error("a single statement has no labels; give an offset", reference.place)
    return element
