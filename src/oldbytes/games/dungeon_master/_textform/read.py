"""Reading the files of the text form into drafts, whose things have no numbers yet."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from oldbytes.core import FormatError, parse_integer, require_version, suggestion

from .._format.containers import Compression
from .._format.things import HOLDERS, TYPES_BY_NAME, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import Dungeon
from .._model.maps import LISTS, MAX_LISTED, MAX_SIDE, Map
from . import grids
from .exact_records import VERSION, short_hash
from .record_lines import most_of, read_square
from .syntax import Fields, Line, quoted, slug, to_number, to_numbers

_PAIR = range(2, 3)
_ORDERS = {0: "little", 1: "big"}
_YES_NO = {0: "no", 1: "yes"}
_SETTINGS = (
    "version",
    "byte_order",
    "checksum",
    "compressed",
    "saved_game",
    "japanese",
    "seed",
    "party_start",
)
_NUMBERS = ("level", "difficulty", "floor_set", "wall_set")
_GRIDS = ("squares", "random_ornaments")
_MAP_SETTINGS = (*_NUMBERS, "origin", "door_sets", *LISTS)
_TYPES = {**TYPES_BY_NAME, "champion": ThingType.TEXT}


@dataclass(eq=False)
class Draft:
    """A thing as its line has it. ``thing`` is its record, once it has one."""

    line: Line
    type: ThingType
    square: Square
    text: list[str] = field(default_factory=list)
    contents: list["Draft"] = field(default_factory=list)
    thing: Thing | None = None

    @property
    def hash(self) -> str:
        return short_hash(" ".join([self.line.content, *map(quoted, self.text)]).lower())


@dataclass
class Place:
    """An ``at`` line, and the things directly under it."""

    line: Line
    contents: list[Draft] = field(default_factory=list)


@dataclass
class MapDraft:
    map: Map
    rows: list[Line]
    places: dict[Square, Place]
    drafts: list[Draft]
    """Every thing, in the order of the file."""

    def line_of(self, square: Square) -> Line:
        return self.places[square].line if square in self.places else self.rows[square.y]


@dataclass
class Settings:
    """``dungeon`` has all that the settings say, and no maps yet."""

    dungeon: Dungeon
    lines: dict[str, Line]
    saved_game: bool = False
    japanese: bool = False


def _once(line: Line, keyword: str, seen: dict[str, Line], known: Iterable[str]) -> None:
    if line.kind != "statement":
        place = "under squares" if line.kind == "row" else "under a text, a scroll or a champion"
        raise line.error(f"a {'row of a grid' if line.kind == 'row' else 'quoted line'} belongs {place}")
    if keyword not in known:
        raise line.error(f"{keyword!r} is not a setting here; {suggestion(keyword, known)}")
    if keyword in seen:
        raise line.error(f"{keyword} is on line {seen[keyword].number} already; keep one")
    seen[keyword] = line


def read_settings(file: str, lines: Iterable[Line]) -> Settings:
    settings = Settings(Dungeon(), {})
    for line in lines:
        fields = Fields(line.content)
        _once(line, fields.keyword, settings.lines, _SETTINGS)
        with line.blamed():
            _read_setting(fields, settings)
            fields.finish()
    for needed in ("version", "byte_order", "party_start"):
        if needed not in settings.lines:
            raise FormatError(f"it has no {needed} line; put it back", file=file)
    return settings


def _read_setting(fields: Fields, settings: Settings) -> None:
    dungeon, name = settings.dungeon, fields.keyword
    if name == "compressed":
        little = fields.number("header", 1, 1, _ORDERS) == 0
        dungeon.compression = Compression(fields.number("id", 0xFFFF), "little" if little else "big")
        return
    value = fields.word("a value")
    if name == "version":
        require_version(parse_integer(value) or value, VERSION)
    elif name == "byte_order":
        dungeon.byte_order = "big" if to_number(value, name, 1, _ORDERS) else "little"
    elif name == "seed":
        dungeon.header.seed = to_number(value, name, 0xFFFF)
    elif name == "party_start":
        start = dungeon.party_start
        start.x, start.y = to_numbers(value, name, MAX_SIDE - 1, _PAIR)
        start.direction = fields.number("direction", 3, 0, vocabulary.DIRECTIONS)
    elif name == "checksum":
        dungeon.has_checksum = bool(to_number(value, name, 1, _YES_NO))
    else:
        setattr(settings, name, bool(to_number(value, name, 1, _YES_NO)))


def _sections(lines: Iterable[Line]) -> list[tuple[Line, list[Line]]]:
    """Each setting, grid or ``at`` line, with the rows or things that follow it."""
    sections: list[tuple[Line, list[Line]]] = []
    above = ""
    for line in lines:
        keyword = Fields(line.content).keyword if line.kind == "statement" else ""
        is_thing = above == "at" and line.kind != "row" and keyword not in ("at", *_GRIDS, *_MAP_SETTINGS)
        if is_thing or (above in _GRIDS and line.kind == "row"):
            sections[-1][1].append(line)
        else:
            sections.append((line, []))
            above = keyword
    return sections


def read_map(file: str, lines: Iterable[Line], number: int) -> MapDraft:
    seen: dict[str, Line] = {}
    rows: dict[str, list[Line]] = {}
    places = []
    for head, body in _sections(lines):
        keyword = Fields(head.content).keyword
        if head.kind == "statement" and keyword == "at":
            places.append((head, body))
        elif head.kind == "statement" and keyword in _TYPES:
            raise head.error(f"a {keyword} belongs under a line that names its square, such as: at 3,1")
        else:
            _once(head, keyword, seen, (*_MAP_SETTINGS, *_GRIDS, "at"))
            rows[keyword] = body
    if not rows.get("squares"):
        at = seen["squares"].number if "squares" in seen else None
        raise FormatError("a map needs a line squares, then rows such as: | # . #", file=file, line=at)
    draft = MapDraft(grids.read_grid(rows["squares"]), rows["squares"], {}, [])
    grids.read_random_grid(rows.get("random_ornaments", []), draft.map)
    for line in seen.values():
        with line.blamed():
            _read_map_setting(Fields(line.content), draft.map)
    for head, body in places:
        _read_things(draft, _read_place(draft, head, number), body)
    return draft


def _read_map_setting(fields: Fields, map: Map) -> None:
    it, name = map.descriptor, fields.keyword
    if name in _NUMBERS:
        setattr(it, name, to_number(fields.word("a number"), name, most_of(it, name)))
    elif name == "origin":
        it.origin_x, it.origin_y = to_numbers(",".join(fields.rest()), name, 255, _PAIR)
    elif name == "door_sets":
        it.door_set_0, it.door_set_1 = to_numbers(
            ",".join(fields.rest()), name, 15, _PAIR, vocabulary.DOOR_SETS
        )
    elif name in LISTS:
        if name in ("wall_ornaments", "floor_ornaments"):
            setattr(
                it, f"random_{name.removesuffix('_ornaments')}_count", fields.number("random", MAX_LISTED)
            )
        names = vocabulary.LISTED[name]
        listed = [to_number(word, f"each of the {name}", 255, names) for word in fields.rest()]
        if len(listed) > MAX_LISTED:
            raise FormatError(f"a map lists at most {MAX_LISTED} {name}, found {len(listed)}")
        setattr(map, name, listed)
    fields.finish()


def _read_place(draft: MapDraft, line: Line, number: int) -> Square:
    fields, map = Fields(line.content), draft.map
    with line.blamed():
        x, y = to_numbers(fields.word("a square, as in: at 3,1"), "at", 255, _PAIR)
        record = map.square(x, y)
        fields.keyword = f"{map.element(x, y)} square"
        read_square(fields, record, record)
        fields.finish()
    square = Square(number, x, y)
    # A merge can leave two blocks for one square; their things are simply joined.
    draft.places.setdefault(square, Place(line))
    return square


def _read_things(draft: MapDraft, square: Square, body: list[Line]) -> None:
    above: list[Draft] = []
    for line in body:
        if line.kind == "text":
            if not above or above[-1].type not in (ThingType.TEXT, ThingType.SCROLL):
                raise line.error("a quoted line belongs under a text, a scroll or a champion")
            above[-1].text.append(line.content)
            continue
        with line.blamed():
            type = thing_type(Fields(line.content).keyword)
        while above and above[-1].line.indent >= line.indent:
            above.pop()
        if above and above[-1].type not in HOLDERS:
            raise line.error(
                f"it is indented under the {above[-1].type} on line {above[-1].line.number}, which holds "
                "nothing; line it up with that, or put it under a container or a group"
            )
        thing = Draft(line, type, square)
        (above[-1] if above else draft.places[square]).contents.append(thing)
        draft.drafts.append(thing)
        above.append(thing)


def thing_type(keyword: str) -> ThingType:
    """The type that a line starts with."""
    if keyword in _TYPES:
        return _TYPES[keyword]
    hints = [
        f"write {type} {keyword}"
        for type, kinds in vocabulary.KINDS.items()
        if keyword in map(slug, kinds.values())
    ]
    raise FormatError(
        f"{keyword!r} is no type of thing; {hints[0] if hints else suggestion(keyword, _TYPES)}"
    )
