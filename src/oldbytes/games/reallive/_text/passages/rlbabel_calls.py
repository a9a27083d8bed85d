"""Messages that rlBabel shows: strings that are handed to a subroutine, which has the DLL draw them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ..._bytecode import (
    BANKS,
    FUNCTIONS,
    Call,
    Chain,
    Code,
    Command,
    Constant,
    Expression,
    Group,
    Jump,
    Kind,
    Parameter,
    String,
    Variable,
    constant_value,
)
from ..._transforms import Transform
from ..control_codes import added_break, command_bytes, control_of, name_of
from ..markup import GLOSS, Control, Token, broken, control, expression, joined, parse, speaker_span, spell
from ..strings import IN_BABEL, assign, babel_bytes, encode, literals, tokens_in
from .places import Display, Passage, balanced
from .plain import read_passage

_START, _APPEND, _NEXT_STEP, _END_GLOSS = 10, 11, 12, 22
_ROUTINE_ELEMENTS = 60
"""How far into a subroutine its calls of the DLL are looked for."""
_SILENT = (Kind.LINE, Kind.COMMA)
_GOSUBS = ("gosub", "kinetic_gosub", "alt_gosub")
"""Some engines have their jumps in another module."""


def _address(variable: Variable) -> Constant | None:
    index = constant_value(variable.index)
    return (
        None
        if index is None or BANKS[variable.bank].name == "strK"
        else Constant(variable.bank << 16 | index)
    )


def string_at(address: Parameter) -> Variable | None:
    """The string variable that the DLL would find at this address."""
    found = None
    match address:
        case Group(inner):
            return string_at(inner)
        case _ if (number := constant_value(address)) is not None:
            found = Variable(number >> 16, Constant(number & 0xFFFF))
        case Chain(Constant(base), (("|" | "+", index),)) | Chain(index, (("|" | "+", Constant(base)),)):
            found = None if base & 0xFFFF else Variable(base >> 16, index)
    return found if found and found.is_string else None


def _arguments(code: Code, index: int) -> tuple[Parameter, ...]:
    element = code[index]
    return element.arguments if isinstance(element, Call) else ()


def _dll_call(code: Code, index: int) -> tuple[int | None, int | None, Parameter] | None:
    """The slot, the function and its first argument."""
    if name_of(code, index) == "CallDLL" and len(arguments := _arguments(code, index)) >= 3:
        return constant_value(arguments[0]), constant_value(arguments[1]), arguments[2]
    return None


def _target(code: Code, index: int) -> int:
    jump = code[index]
    assert isinstance(jump, Jump)
    return jump.targets[0]


def _route(code: Code, offset: int) -> Iterator[int]:
    """The elements that run from ``offset`` on, if no condition holds and no loop repeats."""
    index = code.index_at(offset)
    while index < len(code) and code.kinds[index] not in (Kind.HALT, Kind.MARKER, Kind.TEXT):
        yield index
        name = name_of(code, index).removeprefix("kinetic_").removeprefix("alt_")
        if name in ("ret", "rtl", "ret_with", "rtl_with"):
            return
        index = max(index + 1, code.index_at(_target(code, index)) if name == "goto" else 0)


def _before(code: Code, index: int) -> Iterator[int]:
    return (earlier for earlier in range(index - 1, -1, -1) if code.kinds[earlier] not in _SILENT)


def _routine_at(code: Code, offset: int, caller: int) -> Display | None:
    """A game's own DLL may have a function 10 too, so rlBabel is known by the loop or by how it is called."""
    started, gosub = None, name_of(code, caller)
    for index in islice(_route(code, offset), _ROUTINE_ELEMENTS):
        slot, function, address = _dll_call(code, index) or (None, None, Constant(0))
        buffer = string_at(address)
        if function == _START and buffer and started is None:
            started = Display(buffer, slot, [offset], [code.offsets[index + 1]], gosub)
        elif function == _NEXT_STEP and buffer:
            return started or Display(buffer, slot, [], [offset], gosub)
    match [code[index] for index in islice(_before(code, caller), 2)], list(islice(_before(code, caller), 3)):
        case [Command(arguments=(Variable() as buffer, String())), Command()], [copy, output, marker]:
            names = name_of(code, copy), name_of(code, output)
            if names == ("strcpy", "strout") and code.kinds[marker] == Kind.MARKER:
                return started or Display(buffer, None, [offset], [], gosub)
    return None


def _find_display(code: Code, calls: Sequence[int]) -> Display | None:
    callers = {_target(code, index): index for index in reversed(calls)}
    found = [routine for offset, index in callers.items() if (routine := _routine_at(code, offset, index))]
    display = next((routine for routine in found if routine.slot is not None), found[0] if found else None)
    for routine in found:
        if (
            display
            and routine is not display
            and (routine.buffer, routine.slot) == (display.buffer, display.slot)
        ):
            display.starts += routine.starts
            display.loops += routine.loops
    return display


def find_passages(code: Code, transform: Transform, landings: Collection[int]) -> Iterator[Passage]:
    calls = sorted(call for name in _GOSUBS for call in code.uses.get(FUNCTIONS[name].opcode, ()))
    display = _find_display(code, calls)
    done = 0
    for call in calls if display else ():
        if display and call >= done and _target(code, call) in (*display.starts, *display.loops):
            passage = _Reader(code, transform, display).passage_around(call, done, landings)
            done = max(passage.stop, call + 1)
            if passage.stop > passage.start:
                yield _with_plain_name(code, transform, passage, landings)


def _with_plain_name(
    code: Code, transform: Transform, passage: Passage, landings: Collection[int]
) -> Passage:
    """The speaker may stand just before the message, as a text element."""
    before = passage.start - 1
    if before >= 0 and passage.start not in landings and code.kinds[before] == Kind.TEXT:
        name = read_passage(code, transform, before, passage.start).tokens
        if speaker_span(name) == (0, len(name)):
            return replace(passage, start=before, tokens=[*name, *passage.tokens])
    return passage


class _Reader:
    """Follows what the commands of one message do to the buffer and to the DLL's text."""

    def __init__(self, code: Code, transform: Transform, display: Display) -> None:
        self._code, self._transform, self._display = code, transform, display
        self._held: dict[Variable, list[Token]] = {}
        self._given: list[Token] | None = None
        self._shown: list[Token] = []
        self._ends_gloss = False

    def passage_around(self, call: int, earliest: int, landings: Collection[int]) -> Passage:
        start = self._start(call, earliest, landings)
        stop, count = start, 0
        for index in range(start, len(self._code)):
            if index > start and index in landings:
                break
            if self._code.kinds[index] != Kind.LINE and not self._step(index):
                break
            if self._code.kinds[index] != Kind.LINE and not self._held and self._given is None:
                stop, count = index + 1, len(self._shown)
        return Passage(start, stop, balanced(self._shown[:count]), self._display)

    def _start(self, call: int, earliest: int, landings: Collection[int]) -> int:
        """The first of the commands that prepare the text for ``call``."""
        code, start = self._code, call
        wants_start = _target(code, call) in self._display.loops
        wanted = set() if wants_start else {self._display.buffer}
        for index in _before(code, call):
            if index < earliest or any(between in landings for between in range(index + 1, start + 1)):
                break
            name, arguments = name_of(code, index), _arguments(code, index)
            slot, function, address = _dll_call(code, index) or (None, None, Constant(0))
            if wants_start and slot == self._display.slot and function in (_START, _APPEND):
                wants_start = function != _START
                wanted = {variable} if (variable := string_at(address)) else set()
            elif name in ("strcpy", "strcat") and arguments[:1] == (self._display.buffer,) and wanted:
                wanted = wanted if name == "strcat" else set()
            elif name == "itoa" and wanted & set(arguments[1:2]):
                wanted = set()
            else:
                break
            start = index
        return start

    def _step(self, index: int) -> bool:
        """Take in one element. False if it is no part of the message."""
        code = self._code
        if code.kinds[index] == Kind.COMMA:
            return True
        name, arguments = name_of(code, index), _arguments(code, index)
        if name in _GOSUBS:
            return self._show(_target(code, index))
        if name == "CallDLL":
            slot, function, address = _dll_call(code, index) or (None, None, Constant(0))
            return slot is not None and slot == self._display.slot and self._give(function, address)
        if name in ("strcpy", "strcat", "itoa"):
            return self._hold(name, arguments)
        command = code[index]
        if self._held or self._given is not None or not isinstance(command, Command):
            return False
        found = added_break(code, index) or control_of(command, self._transform)
        if found and name not in ("strout", "intout") and not (self._ends_gloss and found == Control("c")):
            self._shown.append(found)
        self._ends_gloss = False
        return bool(found) and name != "intout" and (name != "strout" or self._starts_again(index))

    def _starts_again(self, index: int) -> bool:
        """rlc prints its empty variable before each call of function 10."""
        following = islice(_route(self._code, self._code.offsets[index + 1]), 6)
        return any((call := _dll_call(self._code, i)) and call[1] == _START for i in following)

    def _hold(self, name: str, arguments: tuple[Parameter, ...]) -> bool:
        tokens: list[Token]
        match name, arguments:
            case "itoa", (value, Variable() as target, *digits) if isinstance(value, Expression):
                self._held[target] = [number_code(value, digits)]
                return True
            case _, (Variable() as target, String() as string) if target == self._display.buffer:
                tokens = list(tokens_in(string.text, self._transform, IN_BABEL))
            case _, (Variable() as target, Variable() as source) if target == self._display.buffer:
                tokens = [control("s", source)]
            case _:
                return False
        if (name == "strcat") != (target in self._held):
            return False
        self._held.setdefault(target, []).extend(tokens)
        return True

    def _give(self, function: int | None, address: Parameter) -> bool:
        variable = string_at(address)
        if variable is None and constant_value(address) != -1:
            return False
        tokens = self._held.pop(variable, [control("s", variable)]) if variable else []
        if function == _END_GLOSS and GLOSS in self._shown:
            self._shown.append(Control("/g", (spell(joined(tokens), nested=True),)))
            self._ends_gloss = True
        elif function == _START and self._given is None:
            self._given = tokens
        elif function == _APPEND and self._given is not None:
            self._given += tokens
        else:
            return False
        return True

    def _show(self, offset: int) -> bool:
        if offset in self._display.starts and self._given is None and self._display.buffer in self._held:
            self._shown += self._held.pop(self._display.buffer)
        elif offset in self._display.loops:
            self._shown += self._given or []
            self._given = None
        else:
            return False
        return True


def number_code(value: Expression, digits: Sequence[Parameter]) -> Control:
    """The code for the result of ``itoa``."""
    return control("i", value)._replace(digits=str(constant_value(digits[0]) or "") if digits else "")


def itoa(code: Control, target: Variable) -> bytes:
    digits = [Constant(int(code.digits))] if code.digits else []
    return Command.of("itoa", expression(code.arguments[0]), target, *digits).encode()


def string_bytes(token: Token, transform: Transform) -> bytes | None:
    """How a token is spelled inside a string for rlBabel, if it can be."""
    if isinstance(token, Control):
        return babel_bytes(token)
    return b"\x08".join(encode(part, transform) for part in token.split('"'))


def write_passage(tokens: Sequence[Token], transform: Transform, display: Display) -> bytes:
    """Its jumps hold offsets in the scenario's code as it is now."""
    elements: list[bytes] = []
    parts: list[bytes | Control] = []
    for token in tokens:
        if (raw := string_bytes(token, transform)) is not None:
            if parts and isinstance(last := parts[-1], bytes):
                parts[-1] = last + raw
            else:
                parts.append(raw)
        elif isinstance(token, Control) and token.name in ("s", "i"):
            parts.append(token)
        elif isinstance(token, Control):
            # Even with nothing to show, a message starts with a call: that is how it is found again.
            elements += [_shown(parts, display)] if parts or not elements else []
            is_gloss = token.name == "/g"
            elements.append(
                _gloss(token, transform, display) if is_gloss else command_bytes(token, transform)
            )
            parts = []
    return b"".join([*elements, _shown(parts, display) if parts else b""])


def _gosub(display: Display, offset: int) -> bytes:
    return _jump(display.gosub, offset)


@lru_cache(maxsize=64)
def _jump(name: str, offset: int) -> bytes:
    return Jump(FUNCTIONS[name].opcode, 0, 0, None, (offset,)).encode()


def _call(display: Display, function: int, variable: Variable) -> bytes:
    address = _address(variable)
    if display.slot is None or address is None:
        raise broken("this scenario's rlBabel routine is not rldev's, so it can be given only plain strings")
    return Command.of("CallDLL", Constant(display.slot), Constant(function), address).encode()


def _shown(parts: Sequence[bytes | Control], display: Display) -> bytes:
    buffer = display.buffer
    match parts or [b""]:
        case [bytes(raw)] if display.starts:
            return assign(buffer, literals(raw)) + _gosub(display, display.starts[0])
    elements = []
    for number, part in enumerate(parts or [b""]):
        given = buffer
        if isinstance(part, bytes):
            elements.append(assign(buffer, literals(part)))
        elif part.name == "i":
            elements.append(itoa(part, buffer))
        elif isinstance(variable := expression(part.arguments[0]), Variable):
            given = variable if _address(variable) else buffer
            elements.append(b"" if given is variable else assign(buffer, [variable]))
        elements.append(_call(display, _APPEND if number else _START, given))
    return b"".join([*elements, _gosub(display, display.loops[0])])


def _gloss(code: Control, transform: Transform, display: Display) -> bytes:
    spelled = [string_bytes(token, transform) for token in parse(code.arguments[0])]
    if None in spelled:
        raise broken("a gloss's note can hold only text, names and line breaks")
    note = assign(display.buffer, literals(b"".join(filter(None, spelled))))
    return note + _call(display, _END_GLOSS, display.buffer) + command_bytes(Control("c"), transform)
