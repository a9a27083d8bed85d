"""A whole dungeon in memory, and its way from and to bytes."""

from dataclasses import dataclass, field
from typing import Self

from oldbytes.core import InvalidValueError, NotFoundError
from oldbytes.layout import ByteOrder, read

from .._format import text_codes
from .._format.containers import Compression, checksum_of, unwrap, wrap
from .._format.detect import CHECKSUM_BYTES
from .._format.structure import DungeonFile, Header, PartyStart, Pools, content_bytes
from .._format.things import MAX_RECORDS, NONE, Element, Square, ThingType
from .maps import Map, MapData
from .pools import Things

MAX_MAPS = 255
_SURELY_JAPANESE_CHARACTERS = 3  # "IDEA" is one wide character, but no English text is three.
_SURELY_SHIFT_JIS_LETTERS = 24  # For a PC-98 dungeon that was translated, and has no wide characters left.


@dataclass
class Stored:
    """How a dungeon lay in its file when it was last parsed or built, faults included."""

    map_data: MapData = field(default_factory=MapData)
    checksum: int | None = None
    computed_checksum: int | None = None
    """What the bytes added up to. While that stays the same, so does a wrong checksum."""


class Dungeon:
    """A dungeon to read and change freely. Untouched, `build` gives back the bytes that were parsed.

    The lists of things are kept in step by `ThingDatabase` and `Editor`, not here.
    """

    def __init__(self, *, byte_order: ByteOrder = "little") -> None:
        """An empty dungeon, which needs a map before it can be built."""
        self.header = Header()
        """`build` sets its sizes and counts."""
        self.maps: list[Map] = []
        self.column_index: list[int] = []
        self.first_things: list[int] = []
        self.text_words: list[int] = []
        self.things = Things({}, byte_order)
        self.has_checksum = False
        self.compression: Compression | None = None
        self.saved_game = b""
        """In a saved game, what precedes the dungeon."""
        self.stored = Stored()

    @classmethod
    def parse(cls, data: bytes) -> Self:
        """Read a DUNGEON.DAT of any platform, compressed or not, or a saved game."""
        plain, outline, compression = unwrap(bytes(data))
        dungeon = cls(byte_order=outline.byte_order)
        file, end = read(DungeonFile, plain, outline.offset, endian=outline.byte_order)
        dungeon.header, dungeon.column_index = file.header, file.column_index
        dungeon.first_things, dungeon.text_words = file.first_things, file.text_words
        dungeon.things = Things(
            {type: getattr(file.things, str(type)) for type in ThingType}, outline.byte_order
        )
        dungeon.maps = [Map.read(descriptor, file.map_data) for descriptor in file.maps]
        dungeon.stored.map_data = MapData(file.map_data, [(it.offset, content_bytes(it)) for it in file.maps])
        dungeon.saved_game, dungeon.compression = plain[: outline.offset], compression
        if file.checksum is not None:
            dungeon.has_checksum, dungeon.stored.checksum = True, file.checksum
            dungeon.stored.computed_checksum = checksum_of(plain[outline.offset : end - CHECKSUM_BYTES])
        return dungeon

    def build(self) -> bytes:
        """The file, with its counts, offsets and checksum brought up to date."""
        plain = build_plain(self)
        return wrap(self.compression, plain) if self.compression else plain

    @property
    def byte_order(self) -> ByteOrder:
        """Assign to it to convert the dungeon."""
        return self.things.door.byte_order

    @byte_order.setter
    def byte_order(self, order: ByteOrder) -> None:
        if order != self.byte_order and self.saved_game:
            raise InvalidValueError("a saved game is scrambled, so its byte order cannot be changed")
        if order != self.byte_order:
            pools = {type: self.things.pool(type).converted(byte_order=order) for type in ThingType}
            self.things = Things({type: bytes(pool.data) for type, pool in pools.items()}, order)

    @property
    def party_start(self) -> PartyStart:
        return self.header.party_start

    def map(self, number: int) -> Map:
        if not 0 <= number < len(self.maps):
            raise NotFoundError(f"there is no map {number}; the maps are 0 to {len(self.maps) - 1}")
        return self.maps[number]

    def contains(self, square: Square) -> bool:
        return 0 <= square.map < len(self.maps) and self.maps[square.map].contains(square.x, square.y)

    def element(self, square: Square) -> Element:
        return self.map(square.map).element(square.x, square.y)

    def text(self, index: int) -> str:
        """What a text record says."""
        stored = stored_text(self, index).text
        return Script(self).read(index) if text_codes.from_japanese(stored) else stored


def build_plain(dungeon: Dungeon) -> bytes:
    """The file as it is before compression."""
    if dungeon.saved_game and dungeon.compression:
        raise InvalidValueError("a saved game cannot be compressed")
    _place_maps(dungeon)
    file = DungeonFile(
        header=dungeon.header,
        maps=[map.descriptor for map in dungeon.maps],
        column_index=dungeon.column_index,
        first_things=dungeon.first_things,
        text_words=dungeon.text_words,
        things=Pools(**{str(type): dungeon.things.pool(type).data for type in ThingType}),
        map_data=dungeon.stored.map_data.data,
    )
    body = file.build(endian=dungeon.byte_order)
    if not dungeon.has_checksum:
        return dungeon.saved_game + body
    if dungeon.stored.checksum is None or checksum_of(body) != dungeon.stored.computed_checksum:
        dungeon.stored.checksum = dungeon.stored.computed_checksum = checksum_of(body)
    file.checksum = dungeon.stored.checksum
    return dungeon.saved_game + file.build(endian=dungeon.byte_order)


def _place_maps(dungeon: Dungeon) -> None:
    if not 1 <= len(dungeon.maps) <= MAX_MAPS:
        raise InvalidValueError(f"a dungeon has 1 to {MAX_MAPS} maps, found {len(dungeon.maps)}")
    map_data = dungeon.stored.map_data.holding([map.build() for map in dungeon.maps])
    if len(map_data.data) > 0xFFFF:
        raise InvalidValueError(
            f"the maps take {len(map_data.data):,} bytes, and there is room for 65,535; make one smaller"
        )
    dungeon.stored.map_data = map_data
    for map, (offset, _) in zip(dungeon.maps, map_data.spans, strict=True):
        map.descriptor.offset = offset


def start_square(dungeon: Dungeon) -> Square:
    return Square(0, dungeon.party_start.x, dungeon.party_start.y)


def most_records(dungeon: Dungeon, type: ThingType) -> int:
    """How many a pool may have, and still leave a new game the extra ones that it adds."""
    return type.cap - (0 if dungeon.saved_game else type.extra)


def across_levels(dungeon: Dungeon, square: Square, down: int) -> Square | None:
    """Where stairs or a pit lead: the same point of the first map, ``down`` levels lower, that has it."""
    here = dungeon.maps[square.map].descriptor
    for number, map in enumerate(dungeon.maps):
        there = map.descriptor
        if there.level == here.level + down:
            x, y = square.x + here.origin_x - there.origin_x, square.y + here.origin_y - there.origin_y
            if map.contains(x, y):
                return Square(number, x, y)
    return None


def stored_text(dungeon: Dungeon, index: int) -> text_codes.Decoded:
    """A text record's letters as they are stored, without reading them as Japanese."""
    # No reference can name a later record.
    return text_codes.decode(
        dungeon.text_words if index < MAX_RECORDS else (), dungeon.things.text[index].offset
    )


def is_mostly_japanese(dungeon: Dungeon) -> bool:
    """Whether most texts, champions aside, are Shift JIS as on the PC-98."""
    live = (index for index, record in enumerate(dungeon.things.text) if record.next != NONE)
    texts = [stored_text(dungeon, index).text for index in live]
    texts = [text for text in texts if text.strip() and not text_codes.as_champion(text)]
    spelled = [text for text in texts if text_codes.from_japanese(text)]
    sure = (
        sum(map(text_codes.wide_characters, spelled)) >= _SURELY_JAPANESE_CHARACTERS
        or sum(map(len, spelled)) >= _SURELY_SHIFT_JIS_LETTERS
    )
    return sure and 2 * len(spelled) > len(texts)


class Script:
    """Reads and spells many texts of one dungeon, in Japanese where that is due."""

    def __init__(self, dungeon: Dungeon) -> None:
        self._dungeon = dungeon
        self.japanese = is_mostly_japanese(dungeon)

    def is_japanese(self, stored: str) -> bool:
        if self.japanese:
            return not stored or text_codes.from_japanese(stored) is not None
        return text_codes.wide_characters(stored) >= _SURELY_JAPANESE_CHARACTERS

    def read(self, index: int) -> str:
        stored = stored_text(self._dungeon, index).text
        return (self.is_japanese(stored) and text_codes.from_japanese(stored)) or stored

    def spell(self, text: str, replacing: int | None = None) -> str:
        """The letters to store for ``text``, as a new text or in place of that of a record."""
        if text_codes.as_champion(text):
            return text
        old = "" if replacing is None else stored_text(self._dungeon, replacing).text
        japanese = self.is_japanese(old) if text.isascii() else self.japanese or self.is_japanese(old)
        # A lone Japanese text in a Latin dungeon stays Japanese only if its replacement is.
        return text_codes.to_japanese(text) if japanese and (self.japanese or not text.isascii()) else text
