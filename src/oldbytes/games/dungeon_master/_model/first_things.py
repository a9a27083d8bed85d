"""The first-thing table, which holds the head of each square's list, and the column index into it."""

from collections.abc import Iterator
from itertools import accumulate

from .._format.things import NONE, Square
from .dungeon import Dungeon


def flagged_squares(dungeon: Dungeon) -> Iterator[Square]:
    """The squares that have a list, in the order of the first-thing table."""
    for number, map in enumerate(dungeon.maps):
        height = map.height
        yield from (Square(number, *divmod(at, height)) for at, flag in enumerate(map.flags()) if flag)


def computed_column_index(dungeon: Dungeon) -> list[int]:
    """For each column of each map, how many squares with a list come before it."""
    counts = []
    for map in dungeon.maps:
        flags, height = map.flags(), map.height
        counts += [flags.count(1, at, at + height) for at in range(0, len(flags), height)]
    return list(accumulate(counts, initial=0))[:-1]


def list_heads(dungeon: Dungeon) -> dict[Square, int]:
    """The first word of each square's list, as far as the table reaches."""
    return dict(zip(flagged_squares(dungeon), dungeon.first_things, strict=False))


def set_list_heads(dungeon: Dungeon, heads: dict[Square, int]) -> None:
    """Give lists to just these squares. The table keeps its length unless it has to grow."""
    flagged = set(flagged_squares(dungeon))
    for square in flagged ^ heads.keys():
        dungeon.maps[square.map].square(square.x, square.y).has_things = square in heads
    spare = max(0, len(dungeon.first_things) - len(heads))
    dungeon.first_things = [heads[square] for square in sorted(heads)] + [NONE] * spare
    dungeon.column_index = computed_column_index(dungeon)
