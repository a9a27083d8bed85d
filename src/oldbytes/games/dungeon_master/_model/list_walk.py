"""One walk over every list, which finds who owns each thing and where a list is broken."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from .._format.things import (
    END,
    FIRST_SPELL,
    FIXTURES,
    HOLDERS,
    IDENTITY_MASK,
    MAX_RECORDS,
    NONE,
    OWN_RECORD,
    Element,
    Square,
    Thing,
    ThingType,
)
from .dungeon import Dungeon
from .first_things import list_heads

ListFault = Literal["cycle", "shared", "dangling-ref", "free-in-list", "free-marker-in-list"]
Owner = Square | Thing
"""What a list hangs from: a square, or the slot of a group, container or projectile."""

_LONGEST_SHOWN_CHAIN = 24


@dataclass(slots=True)
class Chain:
    """A list as far as it is sound. ``end`` is the word after ``things``; ``depth`` is 0 on a square."""

    owner: Owner
    square: Square
    depth: int
    end: Thing
    things: list[Thing] = field(default_factory=list)
    fault: ListFault | None = None

    @property
    def is_single(self) -> bool:
        """A projectile's slot is one item, whose ``next`` means nothing."""
        return isinstance(self.owner, Thing) and self.owner.type is ThingType.PROJECTILE

    @property
    def place(self) -> str:
        return str(self.square) if self.owner == self.square else f"{self.square}, inside {self.owner}"

    def cell_of(self, thing: Thing) -> int:
        """In which cell one of its things lies."""
        return next(listed.cell for listed in self.things if listed.identity == thing.identity)

    def spelled(self) -> str:
        """``door 0 -> projectile 0 -> door 0``."""
        names = [str(thing) for thing in (*self.things, *([self.end] if self.fault else []))]
        if len(names) > _LONGEST_SHOWN_CHAIN:
            half = _LONGEST_SHOWN_CHAIN // 2
            names[half:-half] = [f"({len(names) - 2 * half} more)"]
        return " -> ".join(names)


def _advance(dungeon: Dungeon, chain: Chain, homes: dict[int, Chain]) -> Thing | None:
    """Take the chain's next thing into it and into ``homes``. At its end or at a fault, give None."""
    thing = chain.end
    if thing == END or (chain.is_single and FIRST_SPELL <= thing < END):
        return None
    home = homes.get(thing & IDENTITY_MASK)
    if thing == NONE:
        chain.fault = "free-marker-in-list"
    elif (record := dungeon.things.get(thing)) is None:
        chain.fault = "dangling-ref"
    elif (following := record.next) == NONE:
        chain.fault = "free-in-list"
    elif home:
        chain.fault = "cycle" if home is chain else "shared"
    else:
        chain.things.append(thing)
        homes[thing & IDENTITY_MASK] = chain
        chain.end = Thing(END if chain.is_single else following)
        return thing
    return None


def follow(dungeon: Dungeon, owner: Owner, head: int) -> Chain:
    """One list by itself, without entering slots. The chain's square means nothing for a slot."""
    chain = Chain(owner, owner if isinstance(owner, Square) else Square(0, 0, 0), 0, Thing(head))
    homes: dict[int, Chain] = {}
    while _advance(dungeon, chain, homes):
        pass
    return chain


class Survey:
    """Squares are walked in table order, and slots as they are met. A list stops at its first fault.

    A thing belongs to the first list that reaches it, unless ``claims`` gives it to a square.
    """

    def __init__(self, dungeon: Dungeon, claims: Mapping[int, Square] | None = None) -> None:
        self.dungeon = dungeon
        self.chains: dict[Owner, Chain] = {}
        self.homes: dict[int, Chain] = {}
        """By identity, the list of each thing that is on one."""
        self._claims = claims or {}
        for square, head in list_heads(dungeon).items():
            self._walk(Chain(square, square, 0, Thing(head)))

    def _walk(self, first: Chain) -> None:
        self.chains[first.owner] = first
        pending = [first]
        while pending:
            chain = pending[-1]
            if self._claims.get(chain.end & IDENTITY_MASK, chain.owner) != chain.owner and chain.end < END:
                chain.fault = "shared"
            thing = None if chain.fault else _advance(self.dungeon, chain, self.homes)
            if thing is None:
                pending.pop()
            elif thing.type in HOLDERS:
                head = Thing(self.dungeon.things.holder(thing).slot)
                pending.append(Chain(thing.identity, chain.square, chain.depth + 1, head))
                self.chains[thing.identity] = pending[-1]

    def on(self, owner: Owner) -> list[Thing]:
        """The things directly on a square or in a slot."""
        chain = self.chains.get(owner.identity if isinstance(owner, Thing) else owner)
        return chain.things if chain else []

    def below(self, owner: Owner) -> Iterator[Thing]:
        """The things on a square or in a slot, each followed by what it holds."""
        pending = self.on(owner)[::-1]
        while pending:
            yield (thing := pending.pop())
            pending += self.on(thing)[::-1]

    def home(self, thing: Thing) -> Chain | None:
        return self.homes.get(thing & IDENTITY_MASK)

    def scroll_texts(self) -> dict[int, Thing]:
        """By the index of a text record, the first scroll that names it."""
        scrolls = self.dungeon.things.scroll[:MAX_RECORDS]
        return {
            record.text: Thing.of(ThingType.SCROLL, index)
            for index, record in reversed(list(enumerate(scrolls)))
            if record.next != NONE
        }

    def leaks(self) -> list[Thing]:
        """The things that are neither free nor owned."""
        owned = self.homes.keys() | {Thing.of(ThingType.TEXT, index) for index in self.scroll_texts()}
        return [thing for thing in self.dungeon.things if thing not in owned]


def in_order(things: Iterable[Thing], element: Element) -> list[Thing]:
    """As a square must list them: its own door or teleporter, the other fixtures, then the rest."""
    own = OWN_RECORD.get(element)
    return sorted(things, key=lambda thing: (thing.type is not own, thing.type not in FIXTURES))
