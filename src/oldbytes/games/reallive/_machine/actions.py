"""The plain stepper's half of an element: a closure that does its work and returns its effect."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias, TypeVar

from oldbytes.debug import ScriptError

from .._assembly import format_expression
from .._bytecode import (
    EFFECTS,
    END_TEXT,
    Assignment,
    Call,
    Choice,
    Constant,
    Element,
    Halt,
    Jump,
    Marker,
    Parameter,
    Select,
    Text,
    function_of,
)
from .engine import Engine
from .engine.effects import Effect, Stop
from .leaves import tested_after
from .numbers import OPERATIONS
from .opcodes import (
    DECLARED,
    Declaration,
    Offer,
    Targets,
    announcer,
    media_kind,
    module_of,
    object_command,
    select,
    skip,
)
from .operands import Operands, is_string, words_for
from .program import Script

T = TypeVar("T")
Action: TypeAlias = Callable[[], Effect]


class Bound(NamedTuple):
    """A command's declaration, with the word of its signature for each of its parameters."""

    declaration: Declaration
    words: Sequence[str]


def opcode_name(call: Call) -> str:
    function = function_of(call.opcode, call.overload)
    return function.name if function else f"op<{call.opcode},{call.overload}>"


def bind(call: Call) -> Bound | None:
    """None if the opcode, or this overload of it, is not known."""
    name = opcode_name(call)
    if (declaration := DECLARED.get(name) or object_command(call.opcode)) is None:
        return None
    for signature in declaration.signatures:
        if (words := words_for(signature, call.arguments)) is not None:
            return Bound(declaration, words)
    if call.overload >= len(declaration.signatures):
        return None
    raise ScriptError(f"{name} does not take these arguments", code="bad-arguments")


def _nothing() -> None:
    pass


class Actions:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._memory = engine, engine.memory
        self._operands = Operands(engine.memory)

    def of(self, element: Element, script: Script) -> Action:
        match element:
            case Assignment():
                return self._assignment(element)
            case Call():
                return self._call(element, script)
            case Text(string) if not string.text.startswith(END_TEXT[:14]):
                text = self._operands.string(string)
                return lambda: self._engine.console.show(text())
            case Text() | Halt():
                return Stop
            case Marker(index) if not script.is_entrypoint(index):
                return partial(self._engine.pass_marker, script.number, index)
        return _nothing

    def _assignment(self, assignment: Assignment) -> Action:
        memory, target = self._memory, self._operands.reference(assignment.target)
        if is_string(assignment.target):
            raise ScriptError("a string variable cannot be assigned to; use strcpy", code="bad-arguments")
        value, operation = self._operands.integer(assignment.value), OPERATIONS.get(assignment.operator[:-1])

        def assign() -> None:
            bank, index = target()
            result = operation(memory.read_int(bank, index), value()) if operation else value()
            memory.write_int(bank, index, result)

        return assign

    def _call(self, call: Call, script: Script) -> Action:
        engine, name = self._engine, opcode_name(call)
        if module_of(call.opcode) in engine.switched_off:
            return partial(skip, engine, name)
        if isinstance(call, Select):
            offers = list(map(self._offer, call.choices))
            windows, kind = list(map(self._operands.integer, call.arguments[:1])), call.opcode.number
            return lambda: select(engine, [offer() for offer in offers], kind, *[each() for each in windows])
        if media_kind(call.opcode):
            return self._media(call, name, script)
        if (bound := bind(call)) is None:
            return self._unknown(name, script)
        if bound.declaration.is_pure:
            return self._pure(bound, call.arguments)
        function = partial(bound.declaration.function, engine)
        if isinstance(call, Jump):
            cases = [self._operands.integer(case) if case else None for case in call.cases]
            function = partial(function, Targets([script.start + at for at in call.targets], cases))
        return _applied(function, list(map(self._operands.of, bound.words, call.arguments)), call.arguments)

    def _unknown(self, name: str, script: Script) -> Action:
        tested = tested_after(script, script.index_of(self._engine.place))
        return partial(skip, self._engine, name, format_expression(tested) if tested else None)

    def _media(self, call: Call, name: str, script: Script) -> Action:
        """The command is told of, and carried out. A result that a renderer gives takes the place of ours."""
        announce, operands = announcer(self._engine, call.opcode, name), self._operands
        try:
            bound = bind(call)
        except ScriptError:  # These commands have more forms than are known.
            bound = None
        if bound is None:
            data, unknown = list(map(operands.datum, call.arguments)), self._unknown(name, script)
            return lambda: (
                result if (result := announce([datum() for datum in data])) is not None else unknown()
            )
        function = partial(bound.declaration.function, self._engine)
        getters: list[Callable[[], Any]] = list(map(operands.of, bound.words, call.arguments))

        def perform() -> Effect:
            data = [getter() for getter in getters]
            result = announce(data)
            effect: Effect = function(*data)
            return effect if result is None else result

        return perform

    def _pure(self, bound: Bound, parameters: Sequence[Parameter]) -> Action:
        pairs = list(zip(bound.words, parameters, strict=True))
        passed = [parameter for word, parameter in pairs if word != "O"]
        compute = _applied(bound.declaration.function, list(map(self._operands.datum, passed)), passed)
        for word, parameter in pairs:
            if word in "OU":
                target, write = self._operands.reference(parameter), self._memory.write_string
                return lambda: write(*target(), compute())
        return compute

    def _offer(self, choice: Choice) -> Callable[[], Offer]:
        integer, text = self._operands.integer, self._operands.string(choice.string)
        effects = [
            (
                EFFECTS[each.digit],
                integer(each.condition or Constant(1)),
                integer(each.argument or Constant(0)),
            )
            for each in choice.effects
            if each.digit < len(EFFECTS)
        ]
        return lambda: Offer(text(), {name: argument() for name, applies, argument in effects if applies()})


def _applied(
    function: Callable[..., T], operands: Sequence[Callable[[], object]], parameters: Sequence[Parameter]
) -> Callable[[], T]:
    if all(isinstance(parameter, Constant) for parameter in parameters):
        return partial(function, *[operand() for operand in operands])
    if len(operands) == 1:
        only = operands[0]
        return lambda: function(only())
    return lambda: function(*[operand() for operand in operands])
