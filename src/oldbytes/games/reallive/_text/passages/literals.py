"""The other strings that commands spell out. Most name files; `flow.string_uses` tells which are text."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from ..._archive.relocation import Replacement
from ..._bytecode import Call, Code, Command, Jump, Kind, Parameter, Print, Quoted, Special, String, Tuple
from ..._transforms import Transform
from ..markup import Token, broken, joined
from ..strings import IN_CHOICE, encode, markup_bytes, tokens_in, with_curly_quotes
from .places import Label

_NOT_SPELLED = re.compile(rb"\$\xff....|\$\xc8|\$.\[|\\[\0-\x3d]|\n..|a[\0-\x1f]", re.DOTALL)
_SPELLED = re.compile(rb'["0-9?A-Z_\x80-\xff]')
_HEAD_BYTES = 8


def spelled_in(code: Code, index: int) -> bytes:
    """A command's strings and brackets, without parsing it."""
    return _NOT_SPELLED.sub(b"", code.data[code.offsets[index] + _HEAD_BYTES : code.offsets[index + 1]])


def has_literal(code: Code, index: int) -> bool:
    """Whether a command may have one. A jump's targets can look like one."""
    return bool(_SPELLED.search(spelled_in(code, index)))


def parameters_of(values: Sequence[Parameter]) -> Iterator[Parameter]:
    """With those inside tuples and specials in their place."""
    for value in values:
        if isinstance(value, Special | Tuple):
            yield from parameters_of(value.values if isinstance(value, Tuple) else [value.value])
        else:
            yield value


def find_literals(code: Code, transform: Transform, taken: Collection[int]) -> Iterator[Label]:
    """In the order of the code. A label's position counts `parameters_of`."""
    for index, kind in enumerate(code.kinds):
        if kind in (Kind.COMMAND, Kind.JUMP) and index not in taken and has_literal(code, index):
            call = code[index]
            for position, value in enumerate(parameters_of(call.arguments) if isinstance(call, Call) else ()):
                if isinstance(value, String) and Print not in map(type, value.pieces):
                    yield Label(
                        "string", index, position, joined(tokens_in(value.text, transform, IN_CHOICE))
                    )


def literal(tokens: Sequence[Token], transform: Transform) -> String:
    """It stays one string in its one command, since nothing is known of the variables that are free there."""
    raw = b""
    for token in tokens:
        if not isinstance(token, str) and token.name not in ("m", "l"):
            raise broken(f"{token} cannot be used in a string that a variable holds; only \\m and \\l can")
        raw += (
            encode(with_curly_quotes(token), transform)
            if isinstance(token, str)
            else markup_bytes(token) or b""
        )
    return String((Quoted(raw + b" " * raw.endswith(b"\\")),))


def write_literals(code: Code, index: int, strings: Mapping[int, String]) -> Replacement:
    """Give new strings, by position, to one command."""
    position = -1

    def changed(value: Parameter) -> Parameter:
        nonlocal position
        if isinstance(value, Special):
            return replace(value, value=changed(value.value))
        if isinstance(value, Tuple):
            return Tuple(
                tuple(changed(item) if isinstance(item, Parameter) else item for item in value.items)
            )
        position += 1
        return strings.get(position, value)

    call = code[index]
    assert isinstance(call, Command | Jump)
    parameters = changed(call.parameters or Tuple(()))
    assert isinstance(parameters, Tuple)
    return Replacement(index, index + 1, replace(call, parameters=parameters).encode())
