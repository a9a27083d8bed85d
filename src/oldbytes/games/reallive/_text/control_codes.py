"""The commands that control codes stand for, and the breaks that wrapping adds.

An added break is followed by two or more commas, which do nothing when run. Their number says what stood
there in the translation, so that the translation can be read back.
"""

from collections.abc import Sequence
from functools import lru_cache

from .._bytecode import (
    FUNCTIONS,
    Code,
    Command,
    Expression,
    Kind,
    Opcode,
    Parameter,
    String,
    Variable,
    function_of,
)
from .._transforms import Transform
from .markup import (
    END_SPEAKER,
    NEW_LINE,
    NEW_PAGE,
    NEW_PARAGRAPH,
    RUBY,
    SPEAKER,
    Control,
    Token,
    broken,
    control,
    expression,
    parse,
    spell,
)
from .strings import encode, literals

_FUNCTIONS = {
    "n": "br",
    "r": "par",
    "p": "spause",
    "c": "FontColour",
    "size": "FontSize",
    "wait": "wait",
    "shake": "shake",
    "ind": "SetIndent",
    "noind": "ClearIndent",
    "pos": "TextPos",
    "posx": "TextPosX",
    "posy": "TextPosY",
    "mv": "TextOffset",
    "mvx": "TextOffsetX",
    "mvy": "TextOffsetY",
    "s": "strout",
    "i": "intout",
    "ruby": "ruby",
}
_CODES = {function: code for code, function in _FUNCTIONS.items()}
CODE_OPCODES: frozenset[Opcode] = frozenset(FUNCTIONS[name].opcode for name in _CODES)

_REPLACED: tuple[Token, ...] = (" ", "", NEW_LINE, NEW_PARAGRAPH)
_FEWEST_COMMAS = 2


def soft_break(function: str, replaced: Token) -> Control:
    """A ``br`` or ``page`` that wrapping puts in place of a space, of nothing or of a line break."""
    return Control("soft", (function, "," * (_FEWEST_COMMAS + _REPLACED.index(replaced))))


def resumed(before: Sequence[Token]) -> list[Token]:
    """What is written again after an added page break: the speaker, and the colour if one is set."""
    speaker: list[Token] = []
    colour: list[Token] = []
    for position, token in enumerate(before):
        if token == SPEAKER and END_SPEAKER in before[position:]:
            speaker = list(before[position : before.index(END_SPEAKER, position) + 1])
        elif token == NEW_PAGE:
            speaker, colour = [], []
        elif isinstance(token, Control) and token.name == "c":
            colour = [token] if token.arguments else []
    return speaker + colour


def name_of(code: Code, index: int) -> str:
    """The name of the function that an element calls, if it calls one that has a name."""
    opcode = code.opcode(index)
    function = opcode and function_of(opcode, code.data[code.offsets[index] + 7])
    return function.name if function else ""


def added_break(code: Code, index: int) -> Token | None:
    """What the command stands for, if it is a break that was added."""
    commas = len(kinds := code.kinds[index + 1 : index + 8]) - len(kinds.lstrip(bytes([Kind.COMMA])))
    if not 0 <= commas - _FEWEST_COMMAS < len(_REPLACED):
        return None
    name = name_of(code, index)
    return (
        _REPLACED[commas - _FEWEST_COMMAS]
        if name in ("br", "page")
        else NEW_PAGE
        if name == "pause"
        else None
    )


@lru_cache(maxsize=4096)
def control_of(command: Command, transform: Transform) -> Control | None:
    """The code for a command, if it has one and `command_bytes` can make the command again."""
    function = function_of(command.opcode, command.overload)
    if function is None or function.name not in _CODES or function.overload_for(command.arguments) is None:
        return None
    name = _CODES[function.name]
    match command.arguments:
        case () if name == "ruby":
            return RUBY
        case (String() as reading,) if name == "ruby":
            return Control("/ruby", (spell([transform.decode(reading.text)], nested=True),))
        case (Variable() as reading,) if name == "ruby":
            return Control("/ruby", (str(control("s", reading)),))
    values = [value for value in command.arguments if isinstance(value, Expression)]
    return control(name, *values) if len(values) == len(command.arguments) else None


@lru_cache(maxsize=4096)
def command_bytes(code: Control, transform: Transform) -> bytes:
    if code.name == "soft":
        return Command.of(code.arguments[0]).encode() + code.arguments[1].encode()
    if code == NEW_PAGE:
        return Command.of("pause").encode() + b"," * _FEWEST_COMMAS
    if code.name == "/ruby":
        return Command.of("ruby", _reading(code.arguments[0], transform)).encode()
    if code.name not in _FUNCTIONS or code.digits:
        shown = {"g": "\\g{…}={…}", "/g": "\\g{…}={…}"}.get(code.name, code)
        raise broken(f"{shown} works only in a message that rlBabel shows, and this one is plain text")
    return Command.of(_FUNCTIONS[code.name], *map(expression, code.arguments)).encode()


def _reading(spelled: str, transform: Transform) -> Parameter:
    match parse(spelled) or [""]:
        case [Control("s", (variable,), _)]:
            return expression(variable)
        case [str(text)] if '"' not in text:
            raw = encode(text, transform)
            strings = literals(raw)
            return strings[0] if len(strings) == 1 else literals(raw + b" ")[0]
    raise broken("a ruby reading is plain text without double quotes, or one \\s{…}")
