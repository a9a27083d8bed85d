"""Finding the text windows that each message may be shown in."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..._archive.scenario import Scenario
from ..._bytecode import FUNCTIONS, Call, constant_value
from ..passages.script import script_of, start_of
from .control_flow import ControlFlow, Spot

_TEXT_WINDOW = FUNCTIONS["TextWindow"].opcode
_INHERITED = -1
"""In a routine, the window that was current when it was called."""
_DEEPEST_CALL = 100


def windows_of(scenarios: Mapping[int, Scenario], first: int) -> dict[int, dict[int, list[int]]]:
    """By scenario and by the element at which a text starts, its windows, unless that is only window 0."""
    if not any(_TEXT_WINDOW in scenario.code.uses for scenario in scenarios.values()):
        return {}
    search = _Search(scenarios)
    for number in (first, *sorted(scenarios, key=search.flow.called_scenarios().__contains__)):
        # A scenario that only a computed jump or the engine's menu leads to starts as a game does.
        for entrypoint in (0, *scenarios[number].entrypoints) if number in scenarios else ():
            search.start_at(number, entrypoint)
    spans: dict[Spot, list[tuple[int, int]]] = defaultdict(list)
    for stop, start, window in search.spans():
        spans[stop].append((start, window))
    found: dict[int, dict[int, list[int]]] = {}
    for number in {stop.scenario for stop, own in spans.items() if any(window for _, window in own)}:
        stops = sorted(stop.element for stop in spans if stop.scenario == number)
        for at in map(start_of, script_of(scenarios[number]).places.values()):
            stop = Spot(number, stops[min(bisect_left(stops, at), len(stops) - 1)])
            windows = {window for start, window in spans[stop] if start <= at <= stop.element}
            if any(windows):
                found.setdefault(number, {})[at] = sorted(windows)
    return found


class _Routine:
    """What happens from one entry until it returns, whichever window it was called with."""

    def __init__(self) -> None:
        self.spans: list[tuple[Spot, int, int]] = []
        """Where each straight stretch stops and starts, and its window."""
        self.calls: set[tuple[Spot, int]] = set()
        self.exits = {_INHERITED}
        self.called_with: set[int] = set()


class _Search:
    def __init__(self, scenarios: Mapping[int, Scenario]) -> None:
        self._scenarios = scenarios
        self.flow = ControlFlow(scenarios, lambda number: scenarios[number].code.uses.get(_TEXT_WINDOW, ()))
        self._routines: dict[Spot, _Routine] = {}
        self._reached: set[Spot] = set()

    def start_at(self, scenario: int, entrypoint: int) -> None:
        """Unless the script is known to come there by another way."""
        entries = self.flow.entry(scenario, entrypoint)
        waiting = [(entry, 0) for entry in entries if self.flow.next_stop(entry) not in self._reached]
        while waiting:
            entry, window = waiting.pop()
            routine = self._routine(entry, 0)
            if window not in routine.called_with:
                routine.called_with.add(window)
                self._reached.update(stop for stop, _, _ in routine.spans)
                waiting += ((callee, window if own == _INHERITED else own) for callee, own in routine.calls)

    def spans(self) -> Iterator[tuple[Spot, int, int]]:
        for routine in self._routines.values():
            for stop, start, own in routine.spans:
                yield from ((stop, start, each if own == _INHERITED else own) for each in routine.called_with)

    def _routine(self, entry: Spot, depth: int) -> _Routine:
        if entry in self._routines or depth > _DEEPEST_CALL:
            return self._routines.get(entry) or _Routine()
        routine = self._routines[entry] = _Routine()
        waiting, seen, exits = [(entry, _INHERITED)], set(), set()
        while waiting:
            if (state := waiting.pop()) in seen:
                continue
            seen.add(state)
            spot, window = state
            step = self.flow.step(stop := self.flow.next_stop(spot))
            routine.spans.append((stop, spot.element, window))
            routine.calls.update((callee, window) for callee in step.calls)
            after = {self._window_after(stop, window)}
            if step.leaves:
                exits.add(window)
            elif step.calls:
                left = {each for callee in step.calls for each in self._routine(callee, depth + 1).exits}
                after = {window if each == _INHERITED else each for each in left} or after
            waiting += ((following, each) for following in step.goes for each in after)
        routine.exits = exits
        return routine

    def _window_after(self, spot: Spot, window: int) -> int:
        """A number that is computed is taken to change nothing."""
        code = self._scenarios[spot.scenario].code
        if spot.element >= len(code) or code.opcode(spot.element) != _TEXT_WINDOW:
            return window
        call = code[spot.element]
        number = constant_value(call.arguments[0]) if isinstance(call, Call) and call.arguments else 0
        return window if number is None or number < 0 else number
