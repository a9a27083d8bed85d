"""Short ways to walk and search a dungeon that is given as text."""

from oldbytes.core import listening
from oldbytes.games.dungeon_master._mechanisms.reach import reach
from oldbytes.games.dungeon_master._mechanisms.walk import Walk
from oldbytes.games.dungeon_master._mechanisms.world import World
from oldbytes.games.dungeon_master._model.list_walk import Survey
from oldbytes.games.dungeon_master._textform.routes import read_action, read_goal, read_lack
from tests.games.dungeon_master.dungeons import from_text

SETTINGS = "version 1\nbyte_order little\nparty_start 0,1 direction=east\n"


def hall(row, things="", settings="creatures mummy ghost"):
    """A map of one corridor, at y 1. The party starts at its west end, and faces east."""
    walls = "|" + "#" * len(row)
    return f"{settings}\nsquares\n{walls}\n|{row}\n{walls}\n" + things.replace("; ", "\n  ").replace(
        " | ", "\n"
    )


def world_of(*maps):
    with listening(lambda problem: None):
        return World.playable(Survey(from_text(*maps, settings=SETTINGS)))


def walked(route, *maps):
    """``route`` has semicolons between its lines."""
    walk = Walk(world_of(*maps))
    for line in filter(None, route.split("; ")):
        walk.do(read_action(line, walk.simulator.world.dungeon))
    return walk


def fired(walk):
    return [event.text for events in walk.events for event in events if event.kind == "fired"]


def searched(*maps, goal=(), without=()):
    world = world_of(*maps)
    return reach(world, [read_goal(it, world.dungeon) for it in goal], [read_lack(it) for it in without])
