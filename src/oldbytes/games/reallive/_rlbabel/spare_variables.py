"""Finding variables that a game leaves alone."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

from .._archive.scenario import Scenario
from .._bytecode import BANKS, FUNCTIONS, Call, Constant, Parameter, Tuple, Variable, constant_value

_VARIABLE = re.compile(rb"\$([^\xff\xc8])\[(?:\$\xff(..)\0\0\])?", re.DOTALL)
_BETWEEN_ENDS = ("setrng", "sum", "sums", "strclear")
_FROM_A_START = ("setarray", "setarray_stepped", "setrng_stepped", "cpyrng", "cpyvars")


class Use(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """The game computes some index into its bank."""
    IN_RANGE = 2
    NAMED = 3


class Usage:
    def __init__(self, scenarios: Iterable[Scenario]) -> None:
        self._uses: defaultdict[tuple[int, int], Use] = defaultdict(lambda: Use.NONE)
        self._computed: set[int] = set()
        self._seen: set[tuple[bytes, bytes]] = set()
        for scenario in scenarios:
            self._read(scenario)

    def _read(self, scenario: Scenario) -> None:
        found = set(_VARIABLE.findall(scenario.data)) - self._seen
        self._seen |= found
        for bank, index in found:
            if bank[0] in BANKS and index:
                self.mark(bank[0], [int.from_bytes(index, "little")], Use.NAMED)
            elif bank[0] in BANKS:
                self._computed.add(BANKS[bank[0]].base)
        for name in (*_BETWEEN_ENDS, *_FROM_A_START, "CallDLL"):
            for call in {scenario.code[at] for at in scenario.code.uses.get(FUNCTIONS[name].opcode, ())}:
                if isinstance(call, Call):
                    for bank, indices in _reach(name, call.arguments):
                        self.mark(bank, indices, Use.NAMED if name == "CallDLL" else Use.IN_RANGE)

    def mark(self, bank: int, indices: Sequence[int], use: Use) -> None:
        _, base, size, bits = BANKS[bank]
        for cell in {index * (bits or 32) >> 5 for index in indices[:size]}:
            self._uses[base, cell] = max(use, self._uses[base, cell])

    def take(self, banks: Sequence[int]) -> tuple[Variable, Use]:
        """The least used variable of these banks. Arrays grow upward, so among equals it is the last."""
        cells = [(bank, index) for bank in banks for index in reversed(range(BANKS[bank].size))]
        uses = [max(self._uses[cell], Use(cell[0] in self._computed)) for cell in cells]
        bank, index = cells[uses.index(min(uses))]
        self.mark(bank, [index], Use.NAMED)
        return Variable(bank, Constant(index)), min(uses)


def _reach(name: str, arguments: Sequence[Parameter]) -> Iterator[tuple[int, Sequence[int]]]:
    """The variables that a command touches without naming them."""
    numbers = [constant_value(argument) for argument in arguments]
    named = [
        (each.bank, index)
        for each in arguments
        if isinstance(each, Variable)
        and each.bank in BANKS
        and (index := constant_value(each.index)) is not None
    ]
    match name, named, numbers:
        case "CallDLL", _, _:
            yield from ((at >> 16, [at & 0xFFFF]) for at in numbers[2:] if at and at >> 16 in BANKS)
        case "sums", _, _:
            for pair in arguments:
                yield from _reach("sum", pair.values if isinstance(pair, Tuple) else ())
        case _, [(bank, first), (_, last), *_], _ if name in _BETWEEN_ENDS:
            yield bank, range(first, last + 1)
        case "strclear", _, [_]:
            pass
        case "setarray", [(bank, first), *_], _:
            yield bank, range(first, first + len(arguments) - 1)
        case "cpyrng", _, [_, _, int(count)]:
            yield from ((bank, range(first, first + count)) for bank, first in named)
        case "setarray_stepped", [(bank, first), *_], [_, int(step), *values]:
            yield bank, [first + step * at for at in range(len(values))]
        case "setrng_stepped", [(bank, first), *_], [_, int(step), int(count), *_] if step:
            yield bank, range(first, first + step * count, step)
        case _:
            yield from ((bank, range(first, BANKS[bank].size)) for bank, first in named)
