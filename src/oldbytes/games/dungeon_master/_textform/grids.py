"""A map's squares as rows of signs."""

from collections.abc import Iterator, Sequence

from oldbytes.core import FormatError

from .._format.structure import (
    SQUARE_RECORDS,
    CorridorSquare,
    SquareRecord,
    StairsSquare,
    WallSquare,
    usual_square,
)
from .._format.things import Element
from .._model.maps import MAX_SIDE, Map
from .syntax import Line

LEGEND = "# wall  . corridor  D door  O pit  > stairs down  < stairs up  T teleporter  F fake wall"
_SIGNS = dict(zip(Element, "#.O>DTF?", strict=True))
_ELEMENTS = {sign: element for element, sign in _SIGNS.items()} | {"<": Element.STAIRS}
_SIDES = ("random_west", "random_south", "random_east", "random_north")
_ALL_SIDES = 15


def _sign(record: SquareRecord) -> str:
    return "<" if isinstance(record, StairsSquare) and record.up else _SIGNS[Element(record.element)]


def _random_sign(record: SquareRecord) -> str:
    if isinstance(record, WallSquare):
        sides = sum(getattr(record, side) << bit for bit, side in enumerate(_SIDES))
        return {0: ".", _ALL_SIDES: "*"}.get(sides, f"{sides:x}")
    return "*" if isinstance(record, CorridorSquare) and record.random_ornament else "."


def write_grids(map: Map) -> Iterator[str]:
    rows = [[map.square(x, y) for x in range(map.width)] for y in range(map.height)]
    yield f"squares  # {LEGEND}"
    yield from _ruled([[_sign(record) for record in row] for row in rows])
    random = [[_random_sign(record) for record in row] for row in rows]
    if any(sign != "." for row in random for sign in row):
        yield ""
        yield "random_ornaments  # . never  * anywhere; or a wall's sides added in hex: 1 W, 2 S, 4 E, 8 N"
        yield from _ruled(random)


def _ruled(rows: list[list[str]]) -> Iterator[str]:
    columns = range(len(rows[0]))
    if len(columns) > 10:
        yield ("#    " + " ".join(str(x // 10) if x and not x % 10 else " " for x in columns)).rstrip()
    yield "#    " + " ".join(str(x % 10) for x in columns)
    yield from (f"{y:2} | {' '.join(row)}" for y, row in enumerate(rows))


def read_grid(rows: Sequence[Line]) -> Map:
    """A map whose squares are as `usual_square` has them."""
    width = len(rows[0].content)
    if len(rows) > MAX_SIDE:
        raise rows[MAX_SIDE].error(f"a map has at most {MAX_SIDE} rows, and this one has {len(rows)}")
    with rows[0].blamed():
        map = Map.solid(width, len(rows))
    blank = {element: SQUARE_RECORDS[element](element=int(element)).build()[0] for element in Element}
    for y, row in enumerate(rows):
        if len(row.content) != width:
            raise row.error(f"this row has {len(row.content)} squares, but the first has {width}")
        for x, sign in enumerate(row.content.upper()[:width]):
            if sign not in _ELEMENTS:
                raise row.error(f"{row.content[x]!r} at x {x} is no kind of square; use {LEGEND}")
            map.squares[map.position(x, y)] = blank[_ELEMENTS[sign]]
    for x, y, element in map.features():
        record = usual_square(element, north_south=map.runs_north_south(x, y))
        if isinstance(record, StairsSquare):
            record.up = rows[y].content[x] == "<"
        map.squares[map.position(x, y)] = record.build()[0]
    return map


def read_random_grid(rows: Sequence[Line], map: Map) -> None:
    """It may be smaller or larger than the map, so that a map can be resized without touching it."""
    for y, row in enumerate(rows[: map.height]):
        for x, sign in enumerate(row.content[: map.width].lower()):
            if sign not in ".*0123456789abcdef":
                message = f"{sign!r} at x {x} should be . for never, * for anywhere, or a hex digit for sides"
                raise FormatError(message, file=row.file, line=row.number)
            sides = 0 if sign == "." else _ALL_SIDES if sign == "*" else int(sign, 16)
            record = map.square(x, y) if sides else None
            if isinstance(record, WallSquare):
                for bit, side in enumerate(_SIDES):
                    setattr(record, side, bool(sides >> bit & 1))
            elif isinstance(record, CorridorSquare):
                record.random_ornament = True
