"""What an archive holds besides its scenarios: their order, unused bytes and odd slots.

In an unpacked folder this is ``arrangement.json``, which has:

- ``version``: 1.
- ``order``: the scenarios and the ``unused-N.bin`` files, as they follow the index.
- ``aliases``: the scenarios that share another's body.
- ``odd_slots``: the ``[offset, length]`` of the slots that lead to no body of their own.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Self, TypeAlias

from msgspec import Meta

from oldbytes.core import (
    Error,
    FormatError,
    Source,
    UnpackedFolder,
    Unpacker,
    convert_json,
    located,
    versioned,
)

from .headers import Index, Slot
from .seen_txt import INDEX_BYTES, SLOT_COUNT, body_in, read_index, scenario_name, unused_slots

_FILE = "arrangement.json"
_VERSION = 1
_SCENARIO = re.compile("SEEN([0-9]{4})")
_UNUSED = re.compile(r"unused-[0-9]+\.bin")
_U32: TypeAlias = Annotated[int, Meta(ge=0, le=0xFFFFFFFF)]


@dataclass
class _Stored:
    order: list[str]
    aliases: dict[str, str]
    odd_slots: dict[str, tuple[_U32, _U32]]


@dataclass
class Arrangement:
    order: list[int | bytes] = field(default_factory=list)
    """Scenario numbers and unused bytes, as they follow the index."""
    aliases: dict[int, int] = field(default_factory=dict)
    """Scenarios whose slot is that of another. They share a body for as long as they are equal."""
    odd_slots: dict[int, tuple[int, int]] = field(default_factory=dict)
    """Slots that lead to no body of their own, and are written back as they were."""

    @classmethod
    def of(cls, archive: Source) -> tuple[Self, list[Error]]:
        """The arrangement, and what is wrong with the slots that are odd."""
        made, errors = cls(), []
        slots = read_index(archive)
        made.odd_slots = unused_slots(archive)
        end, previous = INDEX_BYTES, None
        for (offset, length), number in sorted((slot, number) for number, slot in slots.items()):
            try:
                body_in(archive, number, (offset, length))
                if previous is not None and slots[previous] == (offset, length):
                    made.aliases[number] = previous
                    continue
                if offset < end:
                    raise _overlap(number, previous or 0)
            except Error as error:
                made.odd_slots[number] = offset, length
                errors.append(error)
                continue
            made.order += [archive[end:offset], number] if offset > end else [number]
            end, previous = offset + length, number
        made.order += [archive[end:]] if end < len(archive) else []
        return made, errors

    def numbers(self) -> list[int]:
        return sorted([*(item for item in self.order if isinstance(item, int)), *self.aliases])

    def build(self, bodies: Mapping[int, bytes]) -> bytes:
        shared = {
            number: first
            for number, first in self.aliases.items()
            if first not in self.aliases and number in bodies and bodies[number] == bodies.get(first)
        }
        order = [item for item in self.order if not isinstance(item, int) or item in bodies]
        for number in sorted(bodies.keys() - shared - set(order)):
            order.insert(_place_for(number, order), number)
        slots = dict(self.odd_slots)
        pieces, end = [], INDEX_BYTES
        for item in order:
            piece = bodies[item] if isinstance(item, int) else item
            if isinstance(item, int):
                slots[item] = end, len(piece)
            pieces.append(piece)
            end += len(piece)
        index = Index(slots=[Slot(offset=0, length=0)] * SLOT_COUNT)
        for number, slot in (slots | {number: slots[first] for number, first in shared.items()}).items():
            index.slots[number] = Slot(offset=slot[0], length=slot[1])
        return b"".join([index.build(), *pieces])

    def write(self, folder: str, out: Unpacker) -> None:
        """The usual arrangement needs no file."""
        if self.order == self.numbers() and not self.odd_slots:
            return
        names = []
        for position, item in enumerate(self.order):
            names.append(scenario_name(item) if isinstance(item, int) else f"unused-{position}.bin")
            if isinstance(item, bytes):
                out.write(f"{folder}/{names[-1]}", item)
        stored = {
            "version": _VERSION,
            "order": names,
            "aliases": {
                scenario_name(number): scenario_name(first) for number, first in self.aliases.items()
            },
            "odd_slots": {scenario_name(number): slot for number, slot in self.odd_slots.items()},
        }
        out.write_json(f"{folder}/{_FILE}", stored)

    @classmethod
    def read(cls, name: str, folder: UnpackedFolder) -> Self:
        file = f"{name}/{_FILE}"
        if not folder.find(file):
            return cls()
        with located(file=file):
            stored = convert_json(versioned(folder.read_json(file), _VERSION), _Stored)
            return cls(
                [
                    folder.read(f"{name}/{item}") if _UNUSED.fullmatch(item) else _number(item)
                    for item in dict.fromkeys(stored.order)
                ],
                {_number(alias): _number(first) for alias, first in stored.aliases.items()},
                {_number(scenario): slot for scenario, slot in stored.odd_slots.items()},
            )


def _place_for(number: int, order: list[int | bytes]) -> int:
    """After the last scenario with a lower number."""
    for position in reversed(range(len(order))):
        if isinstance(item := order[position], int) and item < number:
            return position + 1
    return 0


def _overlap(number: int, earlier: int) -> Error:
    message = (
        f"{scenario_name(number)} starts inside {scenario_name(earlier)}, so one of their slots is wrong"
    )
    return FormatError(message, where=f"index.{scenario_name(number)}", offset=8 * number, code="overlap")


def _number(name: str) -> int:
    found = _SCENARIO.fullmatch(name)
    if found is None:
        raise FormatError(f"expected a name such as SEEN0001 or unused-1.bin, found {name[:60]!r}")
    return int(found[1])
