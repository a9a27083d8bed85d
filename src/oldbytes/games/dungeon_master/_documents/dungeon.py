"""A dungeon as a document."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Literal, Self

from oldbytes.core import (
    GAP,
    RECORD,
    Branch,
    Difference,
    Document,
    Error,
    InvalidValueError,
    Leaf,
    Location,
    Message,
    Part,
    Problem,
    Transaction,
    Type,
    UnsupportedError,
    Workspace,
    cached,
    located,
    operation,
)

from .._checks import find_faults
from .._edit.editor import Editor
from .._edit.messages import Passage, check_translations, passages, translate
from .._edit.repair import repair
from .._format import text_codes
from .._format.containers import EXTENDED, SEQUEL, checksum_of, wrap
from .._format.detect import CHECKSUM_BYTES, is_extended
from .._format.records import DISK_RECORDS, Text
from .._format.structure import StairsSquare
from .._format.things import NONE, Element, Square, Thing, ThingType
from .._model import vocabulary
from .._model.dungeon import MAX_MAPS, Dungeon, build_plain, is_mostly_japanese, most_records
from .._model.first_things import flagged_squares
from .._model.list_walk import Owner, Survey
from .._model.pools import free_indices
from .._textform import Fields, Setting, read_cell, read_champion, read_square, read_thing, thing_type
from .differences import differences
from .tree import Tree

if TYPE_CHECKING:
    from oldbytes.translate import Preview

ElementName = Literal["wall", "corridor", "pit", "stairs", "door", "teleporter", "fakewall"]
Cell = Annotated[
    int,
    Type(
        "enum",
        minimum=0,
        maximum=3,
        choices={
            name: number
            for names in (vocabulary.CORNERS, vocabulary.DIRECTIONS)
            for number, name in names.items()
        },
    ),
]


def _unreadable(document: Document, error: Error) -> Part:
    place = [Location.of_bytes(0, len(document.source))]
    return Branch("", RECORD, [Leaf("data", GAP, document.source, place)], place, error=error)


class DungeonDocument(Document):
    """A DUNGEON.DAT of any platform, or the dungeon in a saved game."""

    @cached
    def _survey(self) -> Survey:
        return Survey(Dungeon.parse(self.data))

    @cached
    def _plain(self) -> bytes:
        dungeon = self._survey.dungeon
        return build_plain(dungeon) if dungeon.compression else self.data

    def parse(self) -> Dungeon:
        """The dungeon, as a copy of your own. Change it, then `store` it."""
        with located(file=self.name):
            return Dungeon.parse(self.data)

    def store(self, dungeon: Dungeon) -> Transaction:
        """Build ``dungeon`` and make that the document's content."""
        with located(file=self.name):
            return self.replace(dungeon.build())

    def describe(self) -> Part:
        try:
            return Tree(self._write_plain, self._change, self._survey, self.source, self._plain).root()
        except Error as error:
            return _unreadable(self, error)

    def _write_plain(self, offset: int, size: int, data: bytes) -> None:
        """Change bytes of the uncompressed file, and with them the checksum and the compressed stream."""
        dungeon, plain = self._survey.dungeon, bytearray(self._plain)
        if plain[offset : offset + size] == data:
            return
        plain[offset : offset + size] = data
        if dungeon.has_checksum and offset < len(plain) - CHECKSUM_BYTES:
            total = checksum_of(bytes(plain[len(dungeon.saved_game) : -CHECKSUM_BYTES]))
            plain[-CHECKSUM_BYTES:] = total.to_bytes(CHECKSUM_BYTES, dungeon.byte_order)
        self.replace(wrap(dungeon.compression, bytes(plain)) if dungeon.compression else bytes(plain))

    def _change(self, edit: Callable[[Editor], object]) -> Transaction:
        editor = Editor(self.parse())
        edit(editor)
        return self.store(editor.dungeon)

    def summary(self) -> Mapping[str, object]:
        dungeon = self._survey.dungeon
        start, packed = dungeon.party_start, dungeon.compression
        return {
            "byte_order": dungeon.byte_order,
            "compressed": packed is not None,
            **({"dungeon_id": packed.dungeon_id} if packed else {}),
            "checksum": dungeon.stored.checksum,
            "saved_game": bool(dungeon.saved_game),
            **({"dungeon_offset": len(dungeon.saved_game)} if dungeon.saved_game else {}),
            "japanese": is_mostly_japanese(dungeon),
            "party_start": {"x": start.x, "y": start.y, "direction": start.direction},
            "map_count": len(dungeon.maps),
            "maps": [{"width": map.width, "height": map.height, "level": map.level} for map in dungeon.maps],
            "pools": {str(type): _pool_room(dungeon, type) for type in ThingType},
            "tables": _table_room(dungeon),
        }

    def check(self) -> Iterable[Problem]:
        return [fault.problem() for fault in find_faults(self._survey)]

    def differences(self, newer: Self) -> Iterable[Difference]:
        found = list(differences(self._survey, newer._survey))
        same = "the squares and things are the same; only numbering, free records or unused bytes differ"
        return found or [Difference("", "", "changed", detail=same)]

    def repair(self, *, put_back: bool = False) -> Sequence[str]:
        """Mend lists, tables, leaks and the checksum."""
        with located(file=self.name):
            dungeon = self.parse()
            changes = repair(dungeon, put_back=put_back)
            self.store(dungeon)
        return changes

    @cached
    def _passages(self) -> dict[str, Passage]:
        return passages(self._survey)

    def messages(self) -> Iterable[Message]:
        return [passage.message() for passage in self._passages.values() if passage.text.strip()]

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        return check_translations(self._survey, texts)

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        with located(file=self.name):
            return self._change(lambda editor: translate(editor.dungeon, texts))

    def preview(self, id: str, text: str) -> "Preview | None":
        """An inscription or a scroll in the room that it has."""
        from oldbytes.translate import Preview

        passage = self._passages.get(id)
        if passage is None or (window := passage.window) is None:
            return None
        return Preview(window[1], window[0], [passage.lettered(text).split("\n")])

    @operation
    def paint_square(self, map: int, x: int, y: int, element: ElementName, *, fields: str = "") -> None:
        """Make a square another element. fields are those of an at line, such as state=open; or up."""
        dungeon = self.parse()
        Editor(dungeon).paint(Square(map, x, y), Element[element.upper()])
        record, given = dungeon.maps[map].square(x, y), Fields(f"{element} {fields}")
        if isinstance(record, StairsSquare):
            record.up = given.flag("up", record.up)
        read_square(given, record, record)
        given.finish()
        self.store(dungeon)

    @operation
    def add_thing(
        self,
        thing: str,
        *,
        map: int | None = None,
        x: int | None = None,
        y: int | None = None,
        inside: str | None = None,
        text: str | None = None,
    ) -> None:
        """Add a thing, given as a line of the text form, to a square or inside a container or a group.

        In text, | also breaks lines.
        """
        dungeon, owner, fields = self.parse(), _owner(map, x, y, inside), Fields(thing)
        home = self._survey.home(owner) if isinstance(owner, Thing) else None
        square = owner if isinstance(owner, Square) else home.square if home else Square(0, 0, 0)
        record = DISK_RECORDS[thing_type(fields.keyword)]()
        text = None if text is None else text.replace("|", "\n")
        if fields.keyword == "champion" and isinstance(record, Text):
            text = read_champion(fields, text.split("\n") if text else [], record)
        else:
            names = [str(number) for number in range(len(dungeon.maps))]
            read_thing(fields, record, Setting(square, dungeon.map(square.map), names))
        cell = read_cell(fields)
        fields.finish()
        Editor(dungeon).add(record, owner, cell=cell, text=text)
        self.store(dungeon)

    @operation
    def move_thing(
        self,
        thing: str,
        *,
        map: int | None = None,
        x: int | None = None,
        y: int | None = None,
        cell: Cell | None = None,
        inside: str | None = None,
    ) -> None:
        """Move a thing, such as weapon:3, to a square or inside a container or a group."""
        self._change(lambda editor: editor.move(Thing.named(thing), _owner(map, x, y, inside), cell=cell))

    @operation
    def remove_thing(self, thing: str) -> None:
        """Remove a thing, such as weapon:3, with all that it holds."""
        self._change(lambda editor: editor.remove(Thing.named(thing)))

    @operation
    def reorder_thing(self, thing: str, places: int) -> None:
        """Move a thing so many places later in its list; a negative number moves it earlier."""
        self._change(lambda editor: editor.reorder(Thing.named(thing), places))

    @operation
    def set_count(self, thing: str, count: int) -> None:
        """Change how many creatures a group, such as group:0, has."""
        self._change(lambda editor: editor.set_count(Thing.named(thing), count))

    @operation
    def wire(self, thing: str, x: int, y: int, *, map: int | None = None, cell: Cell = 0) -> None:
        """Aim a sensor or a teleporter at a square, on its own map unless another is given."""
        home = self._survey.home(Thing.named(thing))
        target = Square(map if map is not None else home.square.map if home else 0, x, y)
        self._change(lambda editor: editor.wire(Thing.named(thing), target, cell=cell))

    @operation
    def add_map(self, width: int, height: int, *, level: int = 0) -> None:
        """Add a map of solid rock."""
        self._change(lambda editor: editor.add_map(width, height, level=level))

    @operation
    def remove_map(self, map: int) -> None:
        """Remove a map with all its things. Later maps move up."""
        self._change(lambda editor: editor.remove_map(map))

    @operation
    def repair_lists(self, *, put_back: bool = False) -> None:
        """Do what check --fix does. With put_back, lost items return to a square instead of being freed."""
        self.repair(put_back=put_back)


def hazards(workspace: Workspace, names: Iterable[str]) -> Iterator[Problem]:
    """Every error that ``check`` knows crashes, freezes or garbles the game."""
    for name in filter(workspace.find, names):
        yield from (problem for problem in workspace.document(name).problems() if problem.severity == "error")


def _owner(map: int | None, x: int | None, y: int | None, inside: str | None) -> Owner:
    if inside is not None and (map, x, y) == (None, None, None):
        return Thing.named(inside)
    if inside is None and map is not None and x is not None and y is not None:
        return Square(map, x, y)
    raise InvalidValueError("say where: either map, x and y, or inside, as in inside=container:0")


def _pool_room(dungeon: Dungeon, type: ThingType) -> dict[str, int]:
    """``room`` is how many more an author can add, and still leave a new game its extra records."""
    pool = dungeon.things.pool(type)
    free = len(free_indices(pool))
    most = most_records(dungeon, type)
    return {
        "records": len(pool),
        "used": len(pool) - free,
        "free": free,
        "room": free + max(0, most - len(pool)),
    }


def _table_room(dungeon: Dungeon) -> dict[str, dict[str, int]]:
    def room(used: int, most: int) -> dict[str, int]:
        return {"used": used, "room": max(0, most - used)}

    slots = len(dungeon.first_things)
    used = min(slots, sum(1 for _ in flagged_squares(dungeon)))
    return {
        "first_thing_slots": {"total": slots, "used": used, "spare": dungeon.first_things[used:].count(NONE)},
        "text_words": room(len(dungeon.text_words), text_codes.LAST_OFFSET_WORDS + 1),
        "map_data_bytes": room(len(dungeon.stored.map_data.data), 0xFFFF),
        "maps": room(len(dungeon.maps), MAX_MAPS),
    }


class RelativeDocument(Document):
    """A file of Dungeon Master II or CSBwin, which is named so that it is not taken for what it resembles."""

    @property
    def _reason(self) -> str:
        return EXTENDED if is_extended(self.source) else SEQUEL

    def describe(self) -> Part:
        return _unreadable(self, UnsupportedError(self._reason))

    def summary(self) -> Mapping[str, object]:
        return {"supported": False, "note": self._reason}

    def check(self) -> Iterable[Problem]:
        return [Problem("unsupported", "warning" if self.workspace.is_folder else "error", self._reason)]
