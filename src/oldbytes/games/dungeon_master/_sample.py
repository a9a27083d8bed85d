"""The sample dungeon, a cellar under a toll house, written in the text form."""

from ._textform import assemble

_SETTINGS = """
version 1
byte_order little
checksum yes
seed 21
party_start 1,1 direction=east
"""

_TOLL_HOUSE = """
level 0
wall_ornaments 1 5 43 44 random=1
floor_ornaments 1

squares
| # # # # # # # # # # #
| # . . . . D . . . > #
| # . # # # # . # # # #
| # . # . . # . O . . #
| # . F . . # . # # T #
| # . # # # # # # # # #
| # # # # # # # # # # #

at 2,0
  text side=south
    "THE TOLL IS"
    "ONE IRON KEY."
at 4,0
  sensor lock item=iron_key target=5,1 effect=set ornament=5 once audible side=south
at 0,3
  sensor portrait portrait=3 ornament=43 side=east
  armour tunic side=east
  weapon dagger side=east
at 1,3
  champion female health=62 stamina=580 mana=24 luck=50 wisdom=52 skills=1,0,0,0,2,1,0,0,0,0,0,0,1,2,0,0
    "MAREN"
    "TOLLKEEPER"
at 2,4 imaginary
at 4,3
  container chest cell=ne
    junk iron_key
    scroll
      "THE LEVER"
      "SHUTS THE PIT."
at 1,5
  weapon torch charges=15 cell=sw
  junk apple cell=se
at 6,1
  text
    "SOMETHING SHUFFLES BELOW."
at 6,5
  sensor click target=7,3 effect=toggle ornament=44 audible side=north
at 9,4 visible
  teleporter target=2,4 map=01 scope=all audible
"""

_CELLAR = """
level 1
origin 4,0
difficulty 1
creatures mummy screamer
floor_ornaments 1

squares
| # # # # # # # #
| # . . . . < # #
| # . # # # # # #
| # . . . . D . #
| # T . . # # . #
| # # # # # # # #

at 2,1
  group screamer health=30,34
at 1,4 visible
  teleporter target=1,1 map=00 scope=items_and_party
at 3,4
  sensor anything target=5,3 effect=hold ornament=1 audible
at 4,3
  junk boulder cell=se
at 5,3
  door vertical
at 6,4
  group mummy health=45 direction=north
    junk gold_coin
  potion vi power=120 cell=se
  weapon falchion cell=sw
at 7,4
  sensor end_game side=west
  sensor lock item=gold_coin target=7,4 ornament=coin_slot once audible side=west
"""


def sample() -> dict[str, bytes]:
    texts = {"dungeon.txt": _SETTINGS, "maps/00.txt": _TOLL_HOUSE, "maps/01.txt": _CELLAR}
    return {"DUNGEON.DAT": assemble({name: text.encode() for name, text in texts.items()}).build()}
