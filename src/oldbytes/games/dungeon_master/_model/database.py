"""The thing database as the game's engine runs it."""

from collections.abc import Iterator

from oldbytes.core import FormatError, InvalidValueError, NotFoundError

from .._format.records import Armour, Group, Junk, Potion, Sensor, Weapon
from .._format.things import END, EXTRA_FIRST_THINGS, HOLDERS, NONE, Square, Thing, ThingType
from .dungeon import Dungeon, start_square
from .first_things import flagged_squares
from .list_walk import Owner, follow
from .pools import clear_record

_RESERVED_FOR_BONES = 3
_SPARED_DISTANCE = 5


class ThingDatabase:
    """Walks, allocates, links, unlinks and frees things as the engine does. Nothing grows.

    Where the engine would loop for ever or write out of bounds, this raises and changes nothing.
    An *owner* is a `Square`, or the `Thing` whose slot holds the list.
    """

    def __init__(self, dungeon: Dungeon) -> None:
        self.dungeon = dungeon
        self.party = start_square(dungeon)
        """Where the party stands. Things near it are never discarded."""
        self._last_discard_map: dict[ThingType, int] = {}

    def start_new_game(self) -> None:
        """Add the free records and table slots that a new game has, and a loaded one already counts."""
        self.dungeon.first_things += [NONE] * EXTRA_FIRST_THINGS
        for type in ThingType:
            pool = self.dungeon.things.pool(type)
            pool.grow(max(0, min(type.extra, type.cap - len(pool))))

    def walk(self, owner: Owner) -> list[Thing]:
        """The things of a list, in order. A broken list raises `FormatError` with the chain."""
        chain = follow(self.dungeon, owner, self._head(owner))
        if chain.fault:
            raise FormatError(
                f"the list of {owner} is broken: {chain.spelled()}; check --fix mends it", code=chain.fault
            )
        return chain.things

    def allocate(self, type: ThingType, *, bones: bool = False) -> Thing | None:
        """The lowest free record, zeroed and on no list; from a full pool, a discarded one, or None.

        A zeroed ``slot`` names door 0 until you set it. Only a champion's ``bones`` get the last junk.
        Discarding spares the 11 by 11 squares around `party`, things marked ``keep``, things behind an
        enabled sensor, groups that carry items, and explosions.
        """
        pool = self.dungeon.things.pool(type)
        usable = min(len(pool), type.cap) - (
            _RESERVED_FOR_BONES if type is ThingType.JUNK and not bones else 0
        )
        index = next((index for index in range(usable) if pool[index].next == NONE), None)
        thing = self._discard(type) if index is None else Thing.of(type, index)
        if thing is not None:
            clear_record(pool, thing.index)
        return thing

    def link(self, thing: Thing, owner: Owner) -> None:
        """Append a thing to a list. Its cell is that of the reference."""
        self._relink(owner, [*self._list_without(thing, owner), thing])

    def unlink(self, thing: Thing, owner: Owner) -> Thing:
        """Take a thing off a list and return it with the cell that it had. It leaks until it is freed."""
        things = self.walk(owner)
        found = next((listed for listed in things if listed.identity == thing.identity), None)
        if found is None:
            raise NotFoundError(f"{thing} is not in the list of {owner}")
        things.remove(found)
        self._relink(owner, things)
        self.dungeon.things[found].next = END
        return found

    def move(self, thing: Thing, source: Owner, target: Owner) -> None:
        """Unlink a thing and link it, in the cell of the reference, at the end of another list."""
        if source != target:
            self._list_without(thing, target)
            if not (isinstance(source, Square) and len(self.walk(source)) == 1):
                self._require_slot(target)
        self.unlink(thing, source)
        self.link(thing, target)

    def free(self, thing: Thing) -> None:
        """Give a record back to its pool. Unlink it first."""
        self.dungeon.things[thing].next = NONE

    def _list_without(self, thing: Thing, owner: Owner) -> list[Thing]:
        things = self.walk(owner)
        if self.dungeon.things[thing].next == NONE:
            raise InvalidValueError(f"{thing} is free; allocate a record before linking it")
        if any(listed.identity == thing.identity for listed in things):
            raise InvalidValueError(f"{thing} is in the list of {owner} already, and would make it loop")
        if things and isinstance(owner, Thing) and owner.type is ThingType.PROJECTILE:
            raise InvalidValueError(f"{owner} carries {things[0]} already, and can carry only one thing")
        return things

    def _column(self, square: Square) -> int:
        return sum(map.width for map in self.dungeon.maps[: square.map]) + square.x

    def _slot(self, square: Square) -> int:
        """Where the square's head is, or would go, in the first-thing table."""
        map = self.dungeon.map(square.map)
        above = map.flags().count(1, map.position(square.x, 0), map.position(square.x, square.y))
        return self.dungeon.column_index[self._column(square)] + above

    def _has_list(self, square: Square) -> bool:
        return self.dungeon.map(square.map).square(square.x, square.y).has_things

    def _head(self, owner: Owner) -> int:
        if isinstance(owner, Thing):
            return self.dungeon.things.holder(owner).slot
        if not self._has_list(owner):
            return END
        slot = self._slot(owner)
        if slot >= len(self.dungeon.first_things):
            raise FormatError(
                f"the head of {owner} lies beyond the first-thing table; check --fix mends it",
                code="column-index",
            )
        return self.dungeon.first_things[slot]

    def _require_slot(self, owner: Owner) -> None:
        if isinstance(owner, Square) and not self._has_list(owner):
            table = self.dungeon.first_things
            if not table or table[-1] != NONE:
                self._table_is_full(owner)

    def _table_is_full(self, square: Square) -> None:
        raise InvalidValueError(f"the first-thing table is full, so {square} cannot be given a list")

    def _relink(self, owner: Owner, things: list[Thing]) -> None:
        if things:
            self._require_slot(owner)
        words = [*things, END]
        for thing, following in zip(things, words[1:], strict=True):
            self.dungeon.things[thing].next = int(following)
        if isinstance(owner, Thing):
            self.dungeon.things.holder(owner).slot = int(words[0])
        else:
            self._set_head(owner, int(words[0]))

    def _set_head(self, square: Square, head: int) -> None:
        table, slot = self.dungeon.first_things, self._slot(square)
        change = (head != END) - self._has_list(square)
        if change > 0:
            table.insert(slot, head)
            table.pop()
        elif change < 0:
            del table[slot]
            table.append(NONE)
        elif head != END:
            table[slot] = head
        if change:
            self.dungeon.maps[square.map].square(square.x, square.y).has_things = change > 0
            self._shift_columns(square, change)

    def _shift_columns(self, square: Square, change: int) -> None:
        columns, later = self.dungeon.column_index, self._column(square) + 1
        columns[later:] = [count + change & 0xFFFF for count in columns[later:]]

    def _discard(self, type: ThingType) -> Thing | None:
        """Take a placed thing away: maps in turn from the last one searched, and the party's last."""
        if type is ThingType.EXPLOSION:
            return None
        count, first = len(self.dungeon.maps), self._last_discard_map.get(type, 0)
        others = [
            number % count for number in range(first, first + count) if number % count != self.party.map
        ]
        for number in (*others, self.party.map):
            self._last_discard_map[type] = number
            for square, thing in self._discardable(type, number):
                self._drop_contents(thing, square)
                return self.unlink(thing, square).identity
        return None

    def _discardable(self, type: ThingType, number: int) -> Iterator[tuple[Square, Thing]]:
        for square in flagged_squares(self.dungeon):
            distance = max(abs(square.x - self.party.x), abs(square.y - self.party.y))
            if square.map != number or (number == self.party.map and distance <= _SPARED_DISTANCE):
                continue
            for thing in self.walk(square):
                record = self.dungeon.things[thing]
                if isinstance(record, Sensor) and record.kind:
                    break
                kept = isinstance(record, Group | Weapon | Armour | Potion | Junk) and record.keep
                # The original spares creatures that carry something; ScummVM does not.
                if thing.type is type and not kept and not (isinstance(record, Group) and record.slot != END):
                    yield square, thing

    def _drop_contents(self, thing: Thing, square: Square) -> None:
        for held in self.walk(thing) if thing.type in HOLDERS else ():
            self.move(held.in_cell(thing.cell), thing, square)
