"""Text that a command takes as a string: choices, window titles, names and text drawn on pictures.

What one quoted string cannot hold is built in a variable just before the command, as rlc does too.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ..._archive.relocation import Replacement
from ..._bytecode import (
    FUNCTIONS,
    Bare,
    Call,
    Code,
    Command,
    Constant,
    Expression,
    Kind,
    Line,
    Opcode,
    Parameter,
    Print,
    Select,
    String,
    Tuple,
    Variable,
)
from ..._transforms import Transform
from ..control_codes import name_of
from ..markup import VARIABLES, Control, Token, broken, control, expression, joined
from ..strings import IN_CHOICE, assign, encode, literals, tokens_in
from .places import Label
from .rlbabel_calls import itoa, number_code

TAKERS: dict[Opcode, tuple[Literal["title", "name", "text"], int]] = {
    FUNCTIONS["title"].opcode: ("title", 0),
    FUNCTIONS["SetName"].opcode: ("name", 1),
    FUNCTIONS["SetLocalName"].opcode: ("name", 1),
    FUNCTIONS["grpTextout"].opcode: ("text", 0),
    **{Opcode(1, module, 1200): ("text", 1) for module in (71, 72)},
    **{Opcode(1, module, 1024): ("text", 1) for module in (81, 82)},
    **{Opcode(1, module, 1024): ("text", 2) for module in (90, 91)},
    **{Opcode(2, module, 1200): ("text", 2) for module in (71, 72)},
    **{Opcode(2, module, 1024): ("text", 2) for module in (81, 82)},
}
"""The kind of text that each command takes, and which argument that is."""

_WIDE_QUOTE = String((Bare(b"\x81\x68"),))
"""The original engine has no way to write a double quote in a string, but ``zentohan`` makes one of this."""
_BUILDERS = ("strcpy", "strcat", "zentohan", "itoa", "GetName", "GetLocalName", "strsub")
_BETWEEN = ("strout", "DisableAutoSavepoints", "CallDLL")
"""What rlBabel does between building the choices and offering them."""
_LOOK_BACK = 400
_NOTHING = Line(0).encode()
"""Takes the place of a command that is dropped, and keeps its neighbours apart."""


class _Built(NamedTuple):
    tokens: list[Token]
    writers: list[int]
    is_piece: bool
    """Whether it is a quote, a number or a name, made only to be added to a longer string."""


def _name_code(name: str, number: int) -> Control:
    letters = (chr(64 + number // 26) if number >= 26 else "") + chr(65 + number % 26)
    return Control("m" if name == "GetName" else "l", (letters,))


def _piece(name: str, arguments: tuple[Parameter, ...]) -> tuple[Variable, Token] | None:
    match name, arguments:
        case "zentohan", (String(text=b"\x81\x68"), Variable() as target):
            return target, '"'
        case "itoa", (value, Variable() as target, *digits) if isinstance(value, Expression):
            return target, number_code(value, digits)
        case "GetName" | "GetLocalName", (Constant(number), Variable() as target) if 0 <= number < 702:
            return target, _name_code(name, number)
    return None


def _built_before(
    code: Code, transform: Transform, index: int, landings: Collection[int]
) -> dict[Variable, _Built]:
    """The strings that the commands just before an element are certain to have built."""
    start = index
    while start > max(0, index - _LOOK_BACK) and start not in landings:
        is_silent = code.kinds[start - 1] in (Kind.LINE, Kind.COMMA, Kind.MARKER)
        if not is_silent and name_of(code, start - 1) not in (*_BUILDERS, *_BETWEEN):
            break
        start -= 1
    built: dict[Variable, _Built] = {}
    for step in range(start, index):
        if isinstance(command := code[step], Command) and (name := name_of(code, step)) in _BUILDERS:
            _follow(built, name, command.arguments, step, transform)
    return built


def _follow(
    built: dict[Variable, _Built],
    name: str,
    arguments: tuple[Parameter, ...],
    step: int,
    transform: Transform,
) -> None:
    if piece := _piece(name, arguments):
        built[piece[0]] = _Built([piece[1]], [step], True)
        return
    match name, arguments:
        case "strcpy", (Variable() as target,) if target in built:
            # rlc ends some choices for rlBabel with this copy of nothing.
            built[target] = _Built(built[target].tokens, [*built[target].writers, step], False)
            return
        case "strcpy" | "strcat", (Variable() as target, String() | Variable() as value):
            before = built.get(target) if name == "strcat" else _Built([], [], False)
            if before and value != target:
                tokens = before.tokens + _tokens(value, transform, built, markup=False)
                built[target] = _Built(tokens, [*before.writers, step], False)
                return
        case "strsub", (Variable() as target, source, Constant(position), Constant(1)) if source == target:
            match built.get(target):
                case _Built([Control("m" | "l" as scope, (letters,), _)], writers, True) if (
                    0 <= position <= 9
                ):
                    built[target] = _Built([Control(scope, (letters, str(position)))], [*writers, step], True)
                    return
    for argument in arguments:
        if isinstance(argument, Variable):
            built.pop(argument, None)


def _tokens(
    value: String | Expression, transform: Transform, built: dict[Variable, _Built], *, markup: bool
) -> list[Token]:
    if isinstance(value, String):
        return [
            token
            for piece in value.pieces
            for token in (
                _tokens(piece.value, transform, built, markup=markup)
                if isinstance(piece, Print)
                else tokens_in(piece.text, transform, IN_CHOICE if markup else None)
            )
        ]
    if isinstance(value, Variable) and value.is_string:
        return built[value].tokens if value in built and built[value].is_piece else [control("s", value)]
    return [control("i", value)]


def find_labels(code: Code, transform: Transform, landings: Collection[int]) -> Iterator[Label]:
    """In the order of the code. Every choice and every command of `TAKERS` gives one, even without text."""
    selections = [index for index, kind in enumerate(code.kinds) if kind == Kind.SELECT]
    takers = [index for opcode in TAKERS for index in code.uses.get(opcode, ())]
    claimed: set[int] = set()
    for index in sorted([*selections, *takers]):
        call = code[index]
        assert isinstance(call, Call)
        values = _values(call)
        is_literal = all(isinstance(v, String) and Print not in map(type, v.pieces) for _, _, v in values)
        built = {} if is_literal else _built_before(code, transform, index, landings)
        for kind, position, value in values:
            variable = _sole_variable(value)
            if variable in built and variable and claimed.isdisjoint(writers := built[variable].writers):
                claimed.update(writers)
                yield Label(kind, index, position, joined(built[variable].tokens), variable, writers)
            elif isinstance(value, String):
                tokens = _tokens(value, transform, built, markup=kind == "choice")
                yield Label(kind, index, position, joined(tokens))
            else:
                yield Label(kind, index, position, ())


def _values(call: Call) -> list[tuple[Literal["choice", "title", "name", "text"], int, Parameter | None]]:
    if isinstance(call, Select):
        return [("choice", position, choice.string) for position, choice in enumerate(call.choices)]
    kind, position = TAKERS[call.opcode]
    arguments = call.arguments
    # rlBabel draws a letter on the last object, only to make the engine load its font.
    loads_font = (
        kind == "text" and arguments[:1] == (Constant(255),) and arguments[1:2] == (String((Bare(b"A"),)),)
    )
    return [(kind, position, arguments[position] if position < len(arguments) and not loads_font else None)]


def _sole_variable(value: Parameter | None) -> Variable | None:
    match value:
        case Variable(is_string=True):
            return value
        case String((Print(Variable(is_string=True) as variable),)):
            return variable
    return None


def write_labels(
    code: Code,
    labels: Sequence[tuple[Label, Sequence[Token]]],
    transform: Transform,
    landings: Collection[int],
    scratch: Callable[[int], Variable],
) -> list[Replacement]:
    """Give new texts to labels of one element. ``scratch(n)`` is a variable that the game does not use."""
    index = labels[0][0].index
    call = code[index]
    assert isinstance(call, Command | Select)
    replacements: list[Replacement] = []
    building = b""
    for label, tokens in labels:
        if label.variable:
            *earlier, last = label.writers
            replacements += [Replacement(writer, writer + 1, _NOTHING) for writer in earlier]
            replacements.append(
                Replacement(last, last + 1, _build(tokens, label.variable, transform, scratch))
            )
            continue
        value: String | Variable | None = _one_string(label, tokens, transform)
        if value is None:
            value = scratch(1 + label.position)
            building += _build(tokens, value, transform, scratch)
        call = _with_value(call, label.position, value)
    # The read flag of a selection stays next to it. The element after an entrypoint is a landing.
    has_flag = isinstance(call, Select) and code.kinds[index - 1 : index] == bytes([Kind.MARKER])
    at = index - (has_flag and index not in landings)
    return [*replacements, Replacement(at, index + 1, building + code.raw(at, index) + call.encode())]


def _one_string(label: Label, tokens: Sequence[Token], transform: Transform) -> String | None:
    """Not even for a name: rlvm would show its marker in a choice, and not the name."""
    codes = [token for token in tokens if isinstance(token, Control)]
    for code in codes:
        if code.name not in VARIABLES:
            raise broken(f"{code} cannot be used in a {label.kind}; only \\m, \\l, \\i and \\s can")
    text = "".join(token for token in tokens if isinstance(token, str))
    if codes or '"' in text:
        return None
    strings = literals(encode(text, transform))
    return strings[0] if len(strings) == 1 else None


def _build(
    tokens: Sequence[Token], target: Variable, transform: Transform, scratch: Callable[[int], Variable]
) -> bytes:
    elements = []
    parts = [
        part
        for token in tokens
        for part in (filter(None, re.split('(")', token)) if isinstance(token, str) else [token])
    ]
    for number, part in enumerate(parts):
        values: list[String | Variable]
        if isinstance(part, str) and part != '"':
            values = [*literals(encode(part, transform))]
        elif isinstance(part, Control) and isinstance(value := _string_variable(part), Variable):
            values = [value]
        else:
            values = [scratch(0)]
            elements.append(_make_piece(part, scratch(0)))
        elements.append(assign(target, values, append=number > 0))
    return b"".join(elements)


def _string_variable(code: Control) -> Expression | None:
    return expression(code.arguments[0]) if code.name == "s" else None


def _make_piece(part: Token, target: Variable) -> bytes:
    if isinstance(part, str):
        return Command.of("zentohan", _WIDE_QUOTE, target).encode()
    if part.name == "i":
        return itoa(part, target)
    if part.name not in ("m", "l"):
        raise broken(f"{part} cannot be used outside a message; only \\m, \\l, \\i and \\s can")
    letters, *position = part.arguments
    number = ord(letters[-1]) - 65 + (26 * (ord(letters[0]) - 64) if letters[1:] else 0)
    commands = [Command.of("GetName" if part.name == "m" else "GetLocalName", Constant(number), target)]
    commands += [Command.of("strsub", target, target, Constant(int(at)), Constant(1)) for at in position]
    return b"".join(command.encode() for command in commands)


def _with_value(call: Command | Select, position: int, value: String | Variable) -> Command | Select:
    if isinstance(call, Select):
        string = value if isinstance(value, String) else String((Print(value),))
        choices = list(call.choices)
        choices[position] = replace(choices[position], string=string)
        return replace(call, choices=tuple(choices))
    arguments = list(call.arguments)
    arguments[position] = value
    return replace(call, parameters=Tuple.of(*arguments))


def string_tokens(string: String, transform: Transform) -> list[Token]:
    return joined(_tokens(string, transform, {}, markup=True))
