"""The commands that say what a dungeon does: ``dungeon walk`` and ``dungeon reach``."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import click

from oldbytes.core import InvalidValueError, Problem, abridged, located, plural, read_file
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files

from .._documents.dungeon import DungeonDocument
from .._mechanisms.goals import Goal, usual_goal
from .._mechanisms.reach import Reach, reach
from .._mechanisms.search import ABILITIES
from .._mechanisms.simulator import Event
from .._mechanisms.walk import ASSUMPTIONS, Walk
from .._mechanisms.world import World, place
from .._model import vocabulary
from .._model.list_walk import Survey
from .._textform.routes import read_goal, read_lack, read_route
from .._textform.syntax import Line
from .opening import open_dungeon


def _world(document: DungeonDocument) -> World:
    with located(file=document.name):
        return World.playable(Survey(document.parse()))


def _play(walk: Walk, route: Path, after_each: Callable[[Line, list[Event]], object]) -> Problem | None:
    """Play a route until something stops it."""
    number = None
    for line, action in read_route(str(route), read_file(route), walk.simulator.world.dungeon):
        if _faults(walk):
            break
        number = line.number
        try:
            after_each(line, walk.do(action))
        except InvalidValueError as refusal:
            return Problem.from_error(refusal.locate(file=line.file, line=number))
    return next(
        (Problem("endless", "error", text, file=str(route), line=number) for text in _faults(walk)), None
    )


def _faults(walk: Walk) -> list[str]:
    return [event.text for event in walk.events[-1] if event.kind == "fault"]


@command("walk")
@click.argument("file", type=PATH)
@click.argument("route", type=PATH)
@opens_files("dungeon walk", layout=False)
def walk_command(file: Path, route: Path, opener: Opener, out: Output) -> int:
    """Play ROUTE, a text file of actions, in the dungeon FILE, and say what fired and why.

    The exit status is 1 if an action cannot be done or an expectation is not met.
    """
    walk, told = Walk(_world(open_dungeon(opener, file))), list[dict[str, object]]()

    def tell(line: Line | None, events: list[Event]) -> None:
        if events:
            out.line(f"line {line.number}: {line.content}" if line else "at the start")
        for event in events:
            out.line(f"  tick {event.tick}: {event.text}")
            told.append(
                {
                    "line": line and line.number,
                    **vars(event),
                    "sensor": event.sensor and event.sensor.path,
                }
            )

    tell(None, walk.events[0])
    problem, state = _play(walk, route, tell), walk.simulator.state
    facing, pack = vocabulary.DIRECTIONS[state.facing], [str(item) for item in state.pack]
    out.json(
        {
            "events": told,
            "party": {**state.party._asdict(), "facing": facing, "items": pack},
            "ticks": state.clock,
            "won": state.has_won,
            "problems": [problem.to_json()] if problem else [],
            "assumptions": list(ASSUMPTIONS),
        }
    )
    if problem:
        out.line(f"{problem.place}: error: {problem.message} [{problem.code}]")
    where = f"the party is at {place(state.party)}, facing {facing}, with {', '.join(pack) or 'nothing'}"
    ending = "Stopped" if problem else "Won" if state.has_won else "Walked to the end"
    out.line(f"{ending} after {plural(state.clock, 'tick')}: {where}.")
    out.line(f"Assuming that {'; '.join(ASSUMPTIONS)}.")
    return 1 if problem else 0


@command("reach")
@click.argument("file", type=PATH)
@click.option(
    "--goal",
    "goals",
    multiple=True,
    metavar="GOAL",
    help="What finishing means: ending, a square such as 0:5,1, an item to hold or a creature to meet. "
    "Several must all be met. By default the dungeon's ending.",
)
@click.option("--route", type=PATH, metavar="ROUTE", help="A route that may show the goal to be met.")
@click.option(
    "--without",
    "lacks",
    multiple=True,
    metavar="NAME",
    help=f"Do without a kind of item, or without {', '.join(ABILITIES)}.",
)
@opens_files("dungeon reach", layout=False)
def reach_command(
    file: Path, goals: Sequence[str], route: Path | None, lacks: Sequence[str], opener: Opener, out: Output
) -> int:
    """List the squares and items of FILE that can never be reached, and say whether it can be finished.

    The exit status is 1 if the goal is impossible, or if the route does not meet it.
    """
    if route and lacks:
        raise click.UsageError("--route does not go with --without, which only limits the search")
    world = _world(open_dungeon(opener, file))
    goal = [read_goal(text, world.dungeon) for text in goals] or usual_goal(world)
    if route and not goal:
        raise click.UsageError("the dungeon has no ending, so --route needs a --goal")
    found = reach(world, goal, [read_lack(text) for text in lacks])
    failure = _failure(world, route, goal) if route else None
    if route and not failure:
        found = replace(found, verdict="finished by this route", assumptions=list(ASSUMPTIONS))
    out.json({**asdict(found), "route_failure": failure})
    _print(found, failure, out)
    return 1 if failure or found.verdict == "impossible" else 0


def _failure(world: World, route: Path, goal: list[Goal]) -> str | None:
    """Why a route is no proof of the goal."""
    walk, met = Walk(world), list[int]()

    def look(line: Line, _: list[Event]) -> None:
        if all(part.is_met(walk.simulator) for part in goal):
            met.append(line.number)

    if problem := _play(walk, route, look):
        return f"{problem.place}: {problem.message}"
    if any(action.verb == "start" for action in walk.actions):
        return f"{route} has a start line, so it is not a game that a player could have"
    return None if met else f"{route} ends at {place(walk.simulator.state.party)} without having met the goal"


def _print(found: Reach, failure: str | None, out: Output) -> None:
    for area in found.unreached_areas:
        squares = abridged(map(place, area.squares), 4)
        out.line(f"{plural(len(area.squares), 'square')} never reached ({squares})")
        for missing in area.missing:
            out.line(f"  {missing}")
    for item in found.unreached_items:
        out.line(f"The {item.name} at {place(item.square)} is never held: {item.missing}")
    out.line(
        f"The party may reach {found.squares_reached:,} of {plural(found.squares, 'square')} "
        f"and hold {found.items_reached:,} of {plural(found.items, 'item')}."
    )
    if failure:
        out.line(f"The route proves nothing: {failure}")
    if found.verdict:
        unmet = f", for want of {' and '.join(found.unmet)}" if 0 < len(found.unmet) < len(found.goal) else ""
        out.line(f"Goal ({' and '.join(found.goal)}): {found.verdict}{unmet}.")
    else:
        out.line("No verdict: the dungeon has no ending, so name a goal with --goal.")
    out.line("Assuming that:")
    for assumption in found.assumptions:
        out.line(f"  {assumption}")
