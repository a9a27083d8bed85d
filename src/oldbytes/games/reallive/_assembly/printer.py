"""One element, or one expression, as assembly."""

from collections.abc import Callable

from oldbytes.core import LimitError

from .._bytecode import (
    BANKS,
    EFFECTS,
    END_TEXT,
    Assignment,
    Bare,
    Call,
    Chain,
    Choice,
    Comma,
    Command,
    Constant,
    Effect,
    Element,
    Expression,
    Group,
    Jump,
    Line,
    Marker,
    Parameter,
    Print,
    Select,
    Shape,
    Special,
    Store,
    String,
    Text,
    Tuple,
    Unary,
    Variable,
    function_of,
    needs_comma,
    shape_of,
)
from .._transforms import Transform
from .literals import spell_piece, spell_text

INDENT = "    "
_WIDTH = 100
_END = String((Bare(END_TEXT),))


def format_expression(expression: Expression) -> str:
    """Infix, with RealLive's precedence. ``-5`` is a constant, and ``- 5`` is minus applied to 5."""
    if type(expression) is Constant:
        return str(expression.value)
    match expression:
        case Variable(bank=bank, index=index):
            return f"{BANKS[bank].name if bank in BANKS else f'bank{bank}'}[{format_expression(index)}]"
        case Chain(first=first, rest=rest):
            text = format_expression(first)
            for operator, operand in rest:
                text += f" {operator} {format_expression(operand)}"
            return text
        case Group(inner=inner):
            return f"({format_expression(inner)})"
        case Unary(operator=operator, operand=operand):
            gap = " " if isinstance(operand, Constant | Unary) else ""
            return operator + gap + format_expression(operand)
    assert isinstance(expression, Store)
    return "store"


def format_element(
    element: Element, transform: Transform = Transform.NONE, label: Callable[[int], str] = "0x{:X}".format
) -> str:
    """A statement, which takes several lines for a selection or a long table. ``label`` names a target."""
    try:
        return _format_element(element, transform, label)
    except RecursionError:
        raise LimitError("this element is nested too deeply to be printed") from None


def _format_element(element: Element, transform: Transform, label: Callable[[int], str]) -> str:
    match element:
        case Command():
            return _call(element, transform, None)
        case Assignment(target=target, operator=operator, value=value):
            return f"{format_expression(target)} {operator} {format_expression(value)}"
        case Line(number=number):
            return f"line {number}"
        case Text(string=string):
            return "seen_end" if string == _END else spell_text(string.pieces, transform)
        case Jump():
            return _jump(element, transform, label)
        case Select():
            return _select(element, transform)
        case Marker(index=index, sign=sign):
            return f'mark "{sign.decode()}" {index}'
    return "comma" if isinstance(element, Comma) else "halt"


def _call(call: Call, transform: Transform, counted: int | None) -> str:
    """``counted`` is the argc that the rest of the statement implies, if it implies one."""
    function = function_of(call.opcode, call.overload)
    arguments = call.arguments
    text = function.name if function else f"op<{call.opcode},{call.overload}>"
    if call.parameters:
        text += _tuple(call.parameters, transform)
    if function and function.overload_for(arguments) != call.overload:
        text += f" overload={call.overload}"
    if counted is None:
        counted = max(0, len(arguments) - (function.uncounted if function else 0))
    return text if call.argc == counted else f"{text} argc={call.argc}"


def _tuple(parameters: Tuple, transform: Transform) -> str:
    words: list[str] = []
    previous: Parameter | None = None
    is_after_comma = False
    for item in parameters.items:
        if isinstance(item, Comma | Line):
            words.append("comma" if isinstance(item, Comma) else f"line {item.number}")
            is_after_comma = previous is not None and not is_after_comma and isinstance(item, Comma)
            previous = previous if is_after_comma else None
            continue
        if previous is not None and needs_comma(previous, item):
            if is_after_comma:
                words.pop()
            else:
                words.append("no_comma")
        words.append(_parameter(item, transform))
        previous, is_after_comma = item, False
    return f"({', '.join(words)})"


def _parameter(parameter: Parameter, transform: Transform) -> str:
    if type(parameter) is Constant:
        return str(parameter.value)
    match parameter:
        case String():
            return _string(parameter, transform)
        case Tuple():
            return _tuple(parameter, transform)
        case Special(tag=tag, value=value):
            text = _parameter(value, transform)
            return f"special<{tag}>{'' if text[0] == '(' else ' '}{text}"
    return format_expression(parameter)


def _string(string: String, transform: Transform) -> str:
    return " ".join(
        f"print({format_expression(piece.value)})"
        if isinstance(piece, Print)
        else spell_piece(piece, transform)
        for piece in string.pieces
    )


def _jump(jump: Jump, transform: Transform, label: Callable[[int], str]) -> str:
    shape = shape_of(jump.opcode)
    targets = [label(target) for target in jump.targets]
    if shape not in (Shape.GOTO_ON, Shape.GOTO_CASE):
        return f"{_call(jump, transform, None)} {targets[0]}"
    if shape is Shape.GOTO_CASE:
        cases = [format_expression(case) if case else "default" for case in jump.cases]
        targets = [f"{case}: {target}" for case, target in zip(cases, targets, strict=True)]
    start = _call(jump, transform, len(targets))
    flat = f"{start} {{{', '.join(targets)}}}"
    if len(flat) <= _WIDTH:
        return flat
    return "\n".join([f"{start} {{", *(f"{INDENT}{target}," for target in targets), "}"])


def _select(select: Select, transform: Transform) -> str:
    first = (
        " no_line" if select.first_line is None else f" line {select.first_line}" if select.first_line else ""
    )
    inside = [_choice(choice, transform) for choice in select.choices]
    inside += [f"line {number}" for number in select.last_lines]
    start = _call(select, transform, len(select.choices))
    return "\n".join([f"{start} {{{first}", *(INDENT + line for line in inside), "}"])


def _choice(choice: Choice, transform: Transform) -> str:
    words = ["comma"] * choice.commas
    words += ["option", _string(choice.string, transform), *map(_effect, choice.effects)]
    return " ".join(filter(None, [*words, f"line {choice.line}" if choice.line else ""]))


def effect_name(digit: int) -> str:
    return EFFECTS[digit] if digit < len(EFFECTS) else f"effect{digit}"


def _effect(effect: Effect) -> str:
    argument = f"({format_expression(effect.argument)})" if effect.argument else ""
    condition = f" if ({format_expression(effect.condition)})" if effect.condition else ""
    return effect_name(effect.digit) + argument + condition
