"""Finding the way to a place in a script, and the same place again after the script was edited."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from oldbytes.debug import Address, Answer, Click, Control, Instruction, Value
from oldbytes.debug._machine.opening import AnyMachine
from oldbytes.debug._machine.simulation import Snapshot

_SEARCH_STEPS = 50_000
_STEPS_FOR_A_WAIT = 20
"""What a wait costs a search, which may have to take a snapshot there."""


class Assignment(NamedTuple):
    name: str
    value: Value


@dataclass(frozen=True, slots=True)
class Input:
    """What the user did at a step, in a form that can be done again in another build."""

    step: int
    wait: str | None
    """The kind of wait that the script was in."""
    action: Answer | Control | Assignment | Address | None = None
    """An address is a jump. None only marks the moment."""


def find_route(machine: AnyMachine, target: Address) -> list[Input] | None:
    """The answers that lead to ``target`` with the fewest choices, if a short search finds any."""
    budget = _SEARCH_STEPS
    forks: deque[tuple[Snapshot[object], list[Input], int | None]] = deque([(machine.snapshot(), [], None)])
    while forks and budget > 0:
        snapshot, route, choice = forks.popleft()
        machine.restore(snapshot)
        if choice is not None:
            route = [*route, Input(machine.steps, "choice", choice)]
            machine.answer(choice)
        while budget > 0:
            if machine.status == "ready" and machine.address == target:
                return [*route, Input(machine.steps, None)]
            budget -= _STEPS_FOR_A_WAIT if machine.waiting else 1
            if machine.status == "ready":
                machine.step()
            elif machine.waiting and machine.waiting.kind != "choice":
                route.append(Input(machine.steps, machine.waiting.kind, Click()))
                machine.answer(Click())
            else:
                break
        if machine.waiting:
            here = machine.snapshot()
            forks += [(here, route, each.number) for each in machine.waiting.choices if each.enabled]
    return None


class Relocation:
    """Maps one build's addresses to another's. An edit of text moves instructions, and keeps their order."""

    def __init__(self, old: AnyMachine, new: AnyMachine) -> None:
        self._old, self._new = old, new
        self._units: dict[int, dict[Address, Address]] = {}

    def __call__(self, address: Address) -> Address | None:
        """None if the instruction is gone, or lies among the changes."""
        if address.unit not in self._units:
            self._units[address.unit] = self._pair(address.unit) if address.unit in self._new.units() else {}
        return self._units[address.unit].get(address)

    def _pair(self, unit: int) -> dict[Address, Address]:
        old, new = self._old.instructions(unit), self._new.instructions(unit)
        return _common_start(old[::-1], new[::-1]) | _common_start(old, new)


def _common_start(old: Sequence[Instruction], new: Sequence[Instruction]) -> dict[Address, Address]:
    pairs = takewhile(lambda pair: pair[0].opcode == pair[1].opcode, zip(old, new, strict=False))
    return {before.address: after.address for before, after in pairs}
