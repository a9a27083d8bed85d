"""Where the script may go next, whatever its variables hold."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..._archive.scenario import Scenario
from ..._bytecode import FUNCTIONS, Call, Code, Jump, Kind, constant_value
from ..control_codes import name_of

_PREFIX = re.compile("^(kinetic|alt)_")
_RETURNS = ("ret", "rtl", "ret_with", "rtl_with")
_FAR = ("jump", "farcall", "farcall_with")
_ENDS = ("end", "MenuReturn", "MenuReturn2", "ReturnMenu")
_OPCODES = {
    each.opcode for name, each in FUNCTIONS.items() if _PREFIX.sub("", name) in (*_RETURNS, *_FAR, *_ENDS)
}
_BRANCHES = re.compile(b"[%b]" % re.escape(bytes([Kind.JUMP, Kind.HALT])))


class Spot(NamedTuple):
    scenario: int
    element: int


class Step(NamedTuple):
    """What one element may do."""

    goes: Sequence[Spot] = ()
    """Within its routine, after any call has returned."""
    calls: Sequence[Spot] = ()
    leaves: bool = False
    """Whether its routine ends here: by returning, or by going on in the one that it `calls`."""


class ControlFlow:
    """``stops`` gives the elements of a scenario that matter besides its jumps."""

    def __init__(self, scenarios: Mapping[int, Scenario], stops: Callable[[int], Iterable[int]]) -> None:
        self._scenarios, self._more_stops = scenarios, stops
        self._stops: dict[int, list[int]] = {}
        self._steps: dict[Spot, Step] = {}

    def entry(self, scenario: int | None, entrypoint: int | None) -> list[Spot]:
        """Nothing if it is computed or missing."""
        found = None if scenario is None else self._scenarios.get(scenario)
        if scenario is None or found is None or entrypoint not in (*found.entrypoints, 0):
            return []
        return [Spot(scenario, found.code.index_at(found.entrypoints.get(entrypoint or 0, 0)))]

    def called_scenarios(self) -> set[int]:
        """Those that another one jumps to or calls by number."""
        spots = (
            Spot(number, index)
            for number, scenario in self._scenarios.items()
            for opcode in _OPCODES
            for index in scenario.code.uses.get(opcode, ())
        )
        return {to.scenario for spot in spots for to in self.step(spot).calls if to.scenario != spot.scenario}

    def next_stop(self, spot: Spot) -> Spot:
        """The first element from here on that matters, or else the end of the code."""
        if spot.scenario not in self._stops:
            code = self._scenarios[spot.scenario].code
            found = {match.start() for match in _BRANCHES.finditer(code.kinds)}
            found.update(self._more_stops(spot.scenario), *(code.uses.get(each, ()) for each in _OPCODES))
            self._stops[spot.scenario] = sorted({*found, len(code)})
        stops = self._stops[spot.scenario]
        return Spot(spot.scenario, stops[bisect_left(stops, spot.element)])

    def step(self, spot: Spot) -> Step:
        if spot not in self._steps:
            self._steps[spot] = self._step(spot, self._scenarios[spot.scenario].code)
        return self._steps[spot]

    def _step(self, spot: Spot, code: Code) -> Step:
        if spot.element >= len(code) or code.kinds[spot.element] == Kind.HALT:
            return Step()
        name, element = _PREFIX.sub("", name_of(code, spot.element)), code[spot.element]
        following = [Spot(spot.scenario, spot.element + 1)]
        if isinstance(element, Jump):
            targets = [Spot(spot.scenario, code.index_at(target)) for target in element.targets]
            return (
                Step(following, targets) if "gosub" in name else Step(targets + following * (name != "goto"))
            )
        if name in _FAR and isinstance(element, Call):
            scenario, entrypoint, *_ = *map(constant_value, element.arguments[:2]), 0, 0
            return Step(following * (name != "jump"), self.entry(scenario, entrypoint), name == "jump")
        return Step(leaves=True) if name in _RETURNS else Step(following * (name not in _ENDS))
