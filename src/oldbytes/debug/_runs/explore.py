"""Trying a script's choices and clicks, to find what no route reaches and what goes wrong on some."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from oldbytes.core import Error, Problem, track

from .._machine.events import Said
from .._machine.opening import AnyMachine
from .._machine.program import Address
from .scripted import MAX_STEPS, problem_at
from .search import Finding, Search

MAX_ROUTES = 1000
MAX_TOTAL_STEPS = 200_000_000


class Coverage(NamedTuple):
    name: str
    reached: int
    instructions: int


@dataclass
class Exploration:
    """What `explore` found.

    A route ends where the script does, or at a choice that was met before with the same variables.
    """

    routes: int = 0
    endings: Counter[str] = field(default_factory=Counter)
    """How many routes ``halted``, ``merged``, ``stalled``, met a ``fault`` or the ``limit``, or were left
    ``waiting``."""
    stops: Counter[tuple[str, Address]] = field(default_factory=Counter)
    """The same by place, for those that could have gone on."""
    is_complete: bool = True
    """Whether every option was followed to its end. If not, more may be reachable."""
    scenes_started: int = 0
    """With ``every_scene``: how many entries were started apart from the routes."""
    coverage: list[Coverage] = field(default_factory=list)
    messages: int = 0
    """How many the script has."""
    unreached: list[Said] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def _messages_by_unit(machine: AnyMachine, findings: list[Finding]) -> dict[int, list[Said]]:
    found = {}
    for unit in track(machine.units(), "Counting"):
        try:
            found[unit] = list(machine.messages(unit))
        except Error as error:
            findings.append(Finding(Problem.from_error(error)))
    return found


def explore(
    machine: AnyMachine,
    *,
    max_routes: int = MAX_ROUTES,
    max_steps: int = MAX_STEPS,
    max_total_steps: int = MAX_TOTAL_STEPS,
    every_scene: bool = False,
) -> Exploration:
    """Follow the choices and clicks of a new machine, untried ones first. ``max_steps`` is for one route.

    ``every_scene`` then starts at each entry of every scene that still has messages to show.
    """
    result, search = Exploration(), Search(machine, max_steps, max_total_steps)
    for ending, address in track(search.from_start(max_routes), "Exploring"):
        result.routes += 1
        result.endings[ending] += 1
        if ending not in ("halted", "fault", "merged"):
            result.stops[ending, address] += 1
    result.is_complete = not (result.stops or search.has_more)
    messages = _messages_by_unit(machine, unreadable := list[Finding]())
    for address, route in search.dead_menus(are_messages_due=any(messages.values())):
        text = "no route got past this menu; find a way with run --click, or start behind it with --scene"
        result.findings.append(route.finding(problem_at(machine, address, "stuck-in-menu", "error", text)))
    for unit in track(messages, "Starting scenes") if every_scene else ():
        result.scenes_started += search.from_scene(unit, {said.address for said in messages[unit]})
    result.findings += [*search.findings.values(), *unreadable]
    visited = machine.visited()
    for unit, all_said in messages.items():
        addresses = set(machine.addresses(unit))
        result.coverage.append(Coverage(machine.unit(unit).name, len(addresses & visited), len(addresses)))
        result.messages += len(all_said)
        result.unreached += [said for said in all_said if said.address not in visited]
    return result
