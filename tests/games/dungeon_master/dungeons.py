"""Small dungeons for the tests, and short ways to look at them."""

from functools import cache

from oldbytes.core import Workspace
from oldbytes.games.dungeon_master import Dungeon, check
from oldbytes.games.dungeon_master._drawing.plan import plan_of
from oldbytes.games.dungeon_master._manifest import GAME
from oldbytes.games.dungeon_master._model.list_walk import Survey
from oldbytes.games.dungeon_master._textform import assemble
from oldbytes.games.dungeon_master._textform.write import write_form

SETTINGS = "version 1\nbyte_order little\nchecksum yes\nparty_start 1,1\n"

# All 13 types and all 7 elements. Things of a type are numbered in the order of their lines,
# and the text of the scroll comes after the others.
HALL = """
creatures mummy
wall_ornaments 4 5
squares
| # # # # # # #
| # . . D . > #
| # T O . F . #
| # # # # # # #
at 2,0
  text side=south
    "KEEP OUT"
  sensor lock item=iron_key target=3,1 ornament=5 side=south
at 1,1
  champion male health=77
    "OSRIC"
    "THE PLAIN"
at 2,1
  container chest
    scroll
      "TWO"
      "LINES"
    potion vi power=200
  weapon sword cell=se
at 3,1
  door button
  projectile spell=fireball energy=9 attack=7 cell=ne
at 4,1
  group mummy health=30,40
    junk iron_key
  armour helmet
  explosion smoke
at 1,2
  teleporter target=17,1 map=01
at 3,2
  text
    "WHO GOES THERE?"
  sensor party target=2,2 effect=hold
  projectile
    weapon arrow
"""
CELLAR = """
level 1
squares
| # # # # # # # # # # # # # # # # # # #
| # . . . . < . . . . . . . . . . . . #
| # # . # # # # # # # # # # # # # # # #
at 16,1
  junk apple
"""


def from_text(*maps, settings=SETTINGS):
    files = {f"maps/{number:02}.txt": text.encode() for number, text in enumerate(maps)}
    return assemble({"dungeon.txt": settings.encode(), **files})


@cache
def small_bytes():
    return from_text(HALL, CELLAR).build()


def small():
    return Dungeon.parse(small_bytes())


def opened(data, name="any.bin"):
    return Workspace.in_memory({name: data}, GAME.formats).document()


def codes(dungeon):
    """The faults that the dungeon has once it is written and read again."""
    return [problem.code for problem in check(Dungeon.parse(dungeon.build()))]


def through_text(data):
    return assemble(write_form(Dungeon.parse(data))).build()


def as_text(dungeon):
    """What an author would see, which is the same for dungeons that differ only in their numbers."""
    return {name: text for name, text in write_form(dungeon).items() if not name.startswith("exact/")}


def plan_in(document, map):
    return plan_of(Survey(document.parse()), map)
