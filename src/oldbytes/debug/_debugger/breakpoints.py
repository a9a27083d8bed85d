"""Breakpoints. They are kept beside the code, which is never patched."""

import operator
import re
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from typing import Literal, TypeAlias, TypedDict, Unpack

from oldbytes.core import Error, InvalidValueError, NotFoundError, did_you_mean

from .._machine.events import Said
from .._machine.opening import AnyMachine
from .._machine.program import Address, Instruction
from .._symbols.source_map import Code
from .._symbols.watch_expressions import parse, parse_template
from .channels import Channels
from .variables import Variables

Kind: TypeAlias = Literal["place", "opcode", "text", "write"]

_MOST_SEARCHED = 50_000
"""Instructions that are read in search of an opcode. A whole big game would take minutes."""

_HIT_TESTS: dict[str, Callable[[int, int], bool]] = {
    "": operator.eq,
    "=": operator.eq,
    "==": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "%": lambda count, every: count % every == 0,
}


class Options(TypedDict, total=False):
    condition: str | None
    """An expression that must hold for a hit to count."""
    hits: str | int | None
    """Which hits act: ``3`` is the third alone; also ``>=3``, ``<3``, and ``%3`` for every third."""
    log: str | None
    """A message to log in place of stopping, with ``{expressions}``."""


def _hit_test(text: str) -> Callable[[int], bool]:
    found = re.fullmatch(r"\s*+(==?|[<>]=?|%|)\s*([0-9]{1,18})\s*", text)
    if not found or (found[1] == "%" and not int(found[2])):
        raise InvalidValueError(f"expected a hit count such as 3, >=3 or %3, found {text!r}")
    test, number = _HIT_TESTS[found[1]], int(found[2])
    return lambda count: test(count, number)


class _Rule:
    """A breakpoint's options in the form in which they run, and its hits so far."""

    def __init__(self, condition: str | None, hits: str | None, log: str | None) -> None:
        self.condition = parse(condition) if condition else None
        self.hit_test = _hit_test(hits) if hits else None
        self.log = parse_template(log) if log else None
        # Hits are kept by their steps, so that going over the same ground again does not count twice.
        self.hit_steps = array("q")


class Breakpoint:
    """Made by `Breakpoints`. ``target`` is the place's name, the opcode, the text or the variable."""

    def __init__(self, id: int, kind: Kind, target: str, address: Address | None, options: Options) -> None:
        self.id, self.kind, self.target, self.address = id, kind, target, address
        self.condition = options.get("condition") or None
        self.hits = None if options.get("hits") in (None, "") else str(options["hits"])
        self.log = options.get("log") or None
        self.enabled = True
        self.rule = _Rule(self.condition, self.hits, self.log)

    @property
    def hit_count(self) -> int:
        """How often it was reached with its condition true."""
        return len(self.rule.hit_steps)

    def __str__(self) -> str:
        what = {"place": "at", "opcode": "on opcode", "text": "on text", "write": "on a write to"}[self.kind]
        clauses = {"if": self.condition, "hits": self.hits, "log": self.log}
        rest = "".join(f" {word} {text}" for word, text in clauses.items() if text)
        target = repr(self.target) if self.kind == "text" else self.target
        return f"{'Log point' if self.log else 'Breakpoint'} {self.id} {what} {target}{rest}"


def _stands_at(breakpoint: Breakpoint, instruction: Instruction) -> bool:
    if breakpoint.kind == "opcode":
        return breakpoint.target.casefold() == instruction.opcode.casefold()
    if breakpoint.kind == "text":
        return _holds(instruction.message or "", breakpoint.target)
    return breakpoint.address == instruction.address


def _holds(text: str, part: str) -> bool:
    return " ".join(part.casefold().split()) in " ".join(text.casefold().split())


class Breakpoints:
    """A debugger's breakpoints. Each way to add one takes ``condition``, ``hits`` and ``log``."""

    def __init__(self, machine: AnyMachine, code: Code, variables: Variables, channels: Channels) -> None:
        self._machine, self._code, self._variables = machine, code, variables
        self._channels = channels
        self._opcodes: dict[str, str] = {}
        """Those of the units that have been searched, by their case-folded names."""
        self._searched: set[int] = set()
        self._all: dict[int, Breakpoint] = {}
        self._last_id = 0

    def __iter__(self) -> Iterator[Breakpoint]:
        return iter(list(self._all.values()))

    def __len__(self) -> int:
        return len(self._all)

    def __getitem__(self, id: int) -> Breakpoint:
        if id not in self._all:
            raise NotFoundError(f"there is no breakpoint {id}")
        return self._all[id]

    def at(self, place: str | Address, **options: Unpack[Options]) -> Breakpoint:
        """Stop before the instruction at an address, line or label; see `Code.locate`."""
        address = self._code.locate(place)
        return self._add("place", self._code.name_of(address), address, options)

    def on_opcode(self, opcode: str, **options: Unpack[Options]) -> Breakpoint:
        """Stop before every instruction with this `Instruction.opcode`. The script must have one."""
        if opcode := opcode.strip():
            self._require_opcode(opcode)
        return self._add("opcode", opcode, None, options)

    def _require_opcode(self, opcode: str) -> None:
        is_certain = self._search_for(wanted := opcode.casefold())
        if wanted in self._opcodes:
            return
        hint = did_you_mean(opcode, self._opcodes.values())
        if is_certain:
            raise NotFoundError(f"the script has no instruction with the opcode {opcode!r}{hint}")
        self._channels.warn(
            f"the breakpoint may never stop: there is no opcode {opcode!r} in the {len(self._searched):,} "
            f"of {len(self._machine.units()):,} units that were searched{hint}"
        )

    def _search_for(self, wanted: str) -> bool:
        """Read units until one has the opcode. False if it gave up first."""
        count = 0
        for unit in (self._machine.address.unit, *self._machine.units()):
            if wanted in self._opcodes or unit in self._searched:
                continue
            if count >= _MOST_SEARCHED:
                return False
            self._searched.add(unit)
            with suppress(Error):  # A damaged unit cannot run either.
                instructions = self._machine.instructions(unit)
                self._opcodes |= {each.opcode.casefold(): each.opcode for each in instructions}
                count += len(instructions)
        return True

    def on_text(self, text: str, **options: Unpack[Options]) -> Breakpoint:
        """Stop before an instruction that holds these words, or after a message that was put together so."""
        return self._add("text", text, None, options)

    def on_write(self, variable: str, **options: Unpack[Options]) -> Breakpoint:
        """Stop just after the script writes a variable; going backwards, just before."""
        return self._add("write", self._machine.cell_of(self._variables.resolve(variable)), None, options)

    def _add(self, kind: Kind, target: str, address: Address | None, options: Options) -> Breakpoint:
        if not target.strip():
            raise InvalidValueError(f"expected the {kind} to stop on, found nothing")
        made = Breakpoint(self._last_id + 1, kind, target, address, options)
        self._last_id, self._all[made.id] = made.id, made
        return made

    def remove(self, id: int) -> None:
        """Take a `Breakpoint`'s ``id``."""
        del self._all[self[id].id]


class Triggers:
    """Decides which breakpoints act, quickly enough to be asked after every step."""

    def __init__(
        self, breakpoints: Breakpoints, machine: AnyMachine, variables: Variables, channels: Channels
    ) -> None:
        self._breakpoints, self._machine = breakpoints, machine
        self._variables, self._channels = variables, channels
        self._enabled: list[Breakpoint] = []
        self.by_position: dict[Hashable, tuple[Breakpoint, ...]] = {}
        """Filled as instructions are reached, so that a big game need not be read first."""
        self.by_cell: dict[str, list[Breakpoint]] = {}
        self.units_reached = {machine.address.unit}

    def update(self, *, code_changed: bool = False) -> None:
        enabled = [each for each in self._breakpoints if each.enabled]
        if code_changed or enabled != self._enabled:
            self._enabled, self.by_position, self.by_cell = enabled, {}, {}
            for each in enabled:
                if each.kind == "write":
                    self.by_cell.setdefault(each.target, []).append(each)

    def here(self) -> tuple[Breakpoint, ...]:
        """Those that stand at the next instruction."""
        position = self._machine.position
        if position not in self.by_position:
            address = self._machine.address
            self.units_reached.add(address.unit)
            needs_code = any(each.kind in ("opcode", "text") for each in self._enabled)
            instruction = self._instruction(address) if needs_code else Instruction(address, "")
            self.by_position[position] = tuple(
                each for each in self._enabled if _stands_at(each, instruction)
            )
        return self.by_position[position]

    def _instruction(self, address: Address) -> Instruction:
        try:
            return self._machine.instruction(address)
        except Error:
            return Instruction(address, "")

    def for_message(self, said: Said) -> list[Breakpoint]:
        """Those whose words are in a message, and were in none of the instructions that made it."""
        found = [each for each in self._enabled if each.kind == "text"]
        found = [each for each in found if _holds(f"{said.speaker}: {said.text}", each.target)]
        makers = {said.address, *(span.address for span in said.spans)} if found else set()
        return [each for each in found if not any(_stands_at(each, self._instruction(at)) for at in makers)]

    def fires(self, breakpoint: Breakpoint, *, is_backwards: bool = False) -> bool:
        """Count a hit, log it if that is its job, and tell whether to stop."""
        rule = breakpoint.rule
        try:
            if rule.condition and not rule.condition(self._variables.read):
                return False
        except Error as error:
            if not is_backwards:
                self._channels.warn(f"the condition of breakpoint {breakpoint.id} failed: {error}")
            return True
        steps, now = rule.hit_steps, self._machine.steps
        index = bisect_left(steps, now) if steps and steps[-1] >= now else len(steps)
        is_counted = index < len(steps) and steps[index] == now
        if not is_counted and not is_backwards:
            steps.insert(index, now)
        if rule.hit_test and (is_counted or not is_backwards) and not rule.hit_test(index + 1):
            return False
        if rule.log and not is_backwards:
            self._channels.say("logpoint", rule.log(self._variables.read))
        return not rule.log

    def forget_future(self) -> None:
        for each in self._breakpoints:
            del each.rule.hit_steps[bisect_right(each.rule.hit_steps, self._machine.steps) :]
