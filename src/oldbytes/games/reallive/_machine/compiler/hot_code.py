"""Hot code as Python functions.

A *trace* is the straight run of elements from one place on, through gotos, calls and their returns. A
*region* is one function that holds a hot place's trace and the traces that it leads to. It has only elements
which the plain stepper has met and which touch nothing but variables and the call stack; at any other it
returns. So does a fault: the line that raised tells which element was at fault.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

from oldbytes.core import Error, limits
from oldbytes.debug import ScriptError

from ..._bytecode import (
    Assignment,
    Call,
    Comma,
    Constant,
    Expression,
    Jump,
    Line,
    Marker,
    Parameter,
    Special,
    Store,
    Tuple,
    constant_value,
)
from ..actions import bind, opcode_name
from ..engine import Engine
from ..engine.memory import FRESH_INTS, FRESH_STRINGS, INT_L, SHARED_BANKS, STR_K
from ..opcodes import module_of
from ..operands import is_string
from ..program import Script
from .python_source import NotCompiledError, Python, bank_name

Entry: TypeAlias = Callable[[int], tuple[int, int]]
"""Given how many steps it may take, it returns the place that it came to and how many are left."""

_LONGEST_TRACE = 64
_MOST_TRACES = 48
_LONGEST_ELEMENT_BYTES = 600
_MOST_BRACKETS = 150
"""On one line. Python refuses to nest 200."""

_FRAME = """\
def region(trace, left{banks}):
    ints = cells[{ints}]; strings = cells[{strings}]
    try:
        while left >= {longest}:
"""
_ENDING = """\
        return starts[trace], left
    except (IndexError, ScriptError) as error:
        place, done = origins[error.__traceback__.tb_lineno]
        return place, left - done
    finally:
        cells[{ints}] = ints; cells[{strings}] = strings
"""


class _Line(NamedTuple):
    text: str
    origin: tuple[int, int] = (0, 0)
    """The element's place, and how many elements of the trace come before it."""


class _Branch(NamedTuple):
    """A way out of an element."""

    condition: str | None
    lines: Sequence[str]
    place: int | None
    """None for the place after the call that ``lines`` have returned from."""


class _Step(NamedTuple):
    lines: Sequence[str]
    branches: Sequence[_Branch]
    """The last has no condition."""
    is_call: bool = False


class Region:
    def __init__(self, engine: Engine, following: Mapping[int, int], after: Callable[[int], int]) -> None:
        self._engine, self._following, self._after = engine, following, after
        self._python = Python(engine.memory.cells)
        self._steps: dict[int, _Step | None] = {}
        self._longest = 0
        """The most steps that one of the traces takes."""
        self._traces: dict[int, int] = {}
        self._returns: dict[int, int] = {}
        """By the place of a call: the trace that goes on after it."""

    @property
    def places(self) -> list[int]:
        return [place for place, step in self._steps.items() if step]

    def compile(self, start: int) -> dict[int, Entry]:
        """The entries of the region that starts here; none if this element cannot be compiled."""
        if self._trace_at(start) is None:
            return {}
        bodies: list[list[_Line]] = []
        while len(bodies) < len(self._traces):
            bodies.append(list(self._trace(list(self._traces)[len(bodies)])))
        lines = list(_dispatch(bodies, range(len(bodies)), " " * 12))
        body = "".join(f"{line.text}\n" for line in lines)
        # As parameters the banks are local variables, which are quicker to read.
        banks = "".join(f", {name}={name}" for name in map(bank_name, SHARED_BANKS) if f"{name}[" in body)
        source = (_FRAME + body + _ENDING).format(
            ints=INT_L, strings=STR_K, longest=self._longest, banks=banks
        )
        engine = self._engine
        names = self._python.names | {bank_name(bank): engine.memory.cells[bank] for bank in SHARED_BANKS}
        names |= {
            "origins": dict(zip(count(_FRAME.count("\n") + 1), (line.origin for line in lines))),
            "starts": list(self._traces),
            "returns": self._returns,
            "cells": engine.memory.cells,
            "stack": engine.stack,
            "after": self._after,
            "ScriptError": ScriptError,
        }
        functions: dict[str, Callable[[int, int], tuple[int, int]]] = {}
        exec(compile(source, "<compiled RealLive code>", "exec"), names, functions)
        return {place: partial(functions["region"], trace) for place, trace in self._traces.items()}

    def _trace_at(self, place: int) -> int | None:
        if place not in self._traces and len(self._traces) < _MOST_TRACES and self._step(place):
            self._traces[place] = len(self._traces)
        return self._traces.get(place)

    def _trace(self, start: int) -> Iterator[_Line]:
        place, seen = start, set[int]()
        calls: list[int] = []
        while place not in seen and len(seen) < _LONGEST_TRACE and (step := self._step(place)):
            origin = (place, len(seen))
            seen.add(place)
            self._longest = max(self._longest, len(seen))
            *sides, main = step.branches
            lines = list(step.lines)
            for side in sides:
                lines += [
                    f"if {side.condition}:",
                    *_indented([*side.lines, *self._go(side.place, start, len(seen))]),
                ]
            yield from (_Line(text, origin) for text in (*lines, *main.lines))
            if step.is_call and (trace := self._trace_at(self._following[place])) is not None:
                self._returns[place] = trace
            if step.is_call and main.lines:
                calls.append(place)
            if main.place is None and not calls:
                yield from map(_Line, self._go(None, start, len(seen)))
                return
            place = self._following[calls.pop()] if main.place is None else main.place
        yield from map(_Line, self._go(place, start, len(seen)))

    def _go(self, place: int | None, start: int, done: int) -> list[str]:
        spent = f"left -= {done}"
        if place is None:
            return [spent, "trace = returns.get(call)", "if trace is None: return after(call), left", "break"]
        if (trace := self._trace_at(place)) is None:
            return [f"return {place:d}, left - {done}"]
        if place == start:
            return [f"if (left := left - {done}) >= {{longest}}: continue", "break"]
        return [spent, f"trace = {trace}", "break"]

    def _step(self, place: int) -> _Step | None:
        if place not in self._steps:
            try:
                step = self._translate(place)
                texts = [*step.lines, *(f"{each.condition} {each.lines}" for each in step.branches)]
                self._steps[place] = (
                    step if all(text.count("(") <= _MOST_BRACKETS for text in texts) else None
                )
            except (NotCompiledError, Error, RecursionError):
                self._steps[place] = None
        return self._steps[place]

    def _translate(self, place: int) -> _Step:
        if place not in self._following:
            raise NotCompiledError
        script = self._engine.program.at(place)
        index = script.index_of(place)
        element, onward = script.element(index), [_Branch(None, (), self._following[place])]
        match element:
            case _ if len(script.code.raw(index)) > _LONGEST_ELEMENT_BYTES:
                pass
            case Line() | Comma():
                return _Step((), onward)
            case Marker(flag) if script.is_entrypoint(flag):
                return _Step((), onward)
            case Assignment():
                return _Step(self._python.assignment(element), onward)
            case Call() if module_of(element.opcode) not in self._engine.switched_off and (
                bound := bind(element)
            ):
                if bound.declaration.is_pure:
                    return _Step(self._python.pure_call(bound, element.arguments), onward)
                name = opcode_name(element).removeprefix("kinetic_").removeprefix("alt_")
                if isinstance(element, Jump):
                    return self._jump(place, script, name, element)
                return self._transfer(place, name, element.arguments)
        raise NotCompiledError

    def _jump(self, place: int, script: Script, name: str, jump: Jump) -> _Step:
        verb, _, manner = name.partition("_")
        targets = [script.start + offset for offset in jump.targets]
        if not all(map(self._engine.program.holds, targets)):
            raise NotCompiledError
        is_call = verb == "gosub"
        push = self._push(place, False, jump.arguments if manner == "with" else ()) if is_call else []
        if manner in ("", "with"):
            return _Step((), [_Branch(None, push, targets[0])], is_call)
        onward = _Branch(None, (), self._following[place])
        if manner in ("if", "unless"):
            condition = "not " * (manner == "unless") + self._python.condition(jump.arguments[0])
            return _Step((), [_Branch(condition, push, targets[0]), onward], is_call)
        lines, branches = [f"value = {self._python.integer(jump.arguments[0])}"], []
        cases = jump.cases if manner == "case" else map(Constant, count())
        for case, target in zip(cases, targets, strict=False):
            branches.append(_Branch(f"value == {self._python.integer(case)}" if case else None, push, target))
            if case is None:
                return _Step(lines, branches, is_call)
        if manner == "case":
            branches.append(_Branch("True", ["raise IndexError"], place))
        return _Step(lines, [*branches, onward], is_call)

    def _transfer(self, place: int, name: str, arguments: Sequence[Parameter]) -> _Step:
        match name, arguments[:2]:
            case "ret" | "ret_with" | "rtl" | "rtl_with", _:
                lines = [f"if stack[-1][1] is not {name.startswith('rtl')}: raise IndexError"]
                lines += [
                    self._python.assignment(Assignment(Store(), "=", each))[0]
                    for each in _expressions(arguments)
                ]
                return _Step(lines, [_Branch(None, ["call, _, ints, strings, _ = stack.pop()"], None)])
            case "jump" | "farcall" | "farcall_with", (Constant(scene), *entry) if all(
                isinstance(each, Constant) for each in entry
            ):
                target = self._engine.program.entry(scene, constant_value(entry[0]) or 0 if entry else 0)
                push = [] if name == "jump" else self._push(place, True, arguments[2:])
                return _Step((), [_Branch(None, push, target)], bool(push))
        raise NotCompiledError

    def _push(self, place: int, is_far: bool, specials: Sequence[Parameter]) -> list[str]:
        values = [value for special in specials for value in _passed(special)]
        lines = [f"if len(stack) >= {limits.call_frames - 1:d}: raise IndexError"]
        if values:
            lines.append(f"passed = ({''.join(f'{self._python.value(value)}, ' for value in values)})")
        checks, banks = [], []
        for name, fresh, are_strings in (("ints", FRESH_INTS, False), ("strings", FRESH_STRINGS, True)):
            items = [f"passed[{at}]" for at, value in enumerate(values) if is_string(value) == are_strings]
            if len(items) > len(fresh):
                raise NotCompiledError
            checks += [
                f"if len({item}) > {limits.string_bytes:d}: raise IndexError" for item in items * are_strings
            ]
            rest = self._python.name_for(fresh[len(items) :])
            banks.append(f"{name} = ({', '.join(items)},) + {rest}" if items else f"{name} = {rest}")
        frame = f"({place:d}, {is_far}, ints, strings, {'passed' if values else '()'})"
        return [*lines, *checks, f"stack.append({frame})", *banks]


def _passed(special: Parameter) -> Sequence[Parameter]:
    if not isinstance(special, Special):
        return [special]
    return special.value.values if isinstance(special.value, Tuple) else [special.value]


def _expressions(arguments: Sequence[Parameter]) -> list[Expression]:
    return [each for each in arguments if isinstance(each, Expression)]


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _dispatch(bodies: Sequence[Sequence[_Line]], traces: range, indent: str) -> Iterator[_Line]:
    """A binary search for the trace, each of which is a loop so that it can repeat without one."""
    if len(traces) == 1:
        yield _Line(f"{indent}while True:")
        yield from (_Line(f"{indent}    {line.text}", line.origin) for line in bodies[traces[0]])
        return
    middle = len(traces) // 2
    yield _Line(f"{indent}if trace < {traces[middle]}:")
    yield from _dispatch(bodies, traces[:middle], indent + "    ")
    yield _Line(f"{indent}else:")
    yield from _dispatch(bodies, traces[middle:], indent + "    ")
