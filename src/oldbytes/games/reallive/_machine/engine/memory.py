"""The banks of variables."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

from oldbytes.core import NotFoundError, limits

from ..._bytecode import BANKS, Bank
from ..numbers import field_of, with_field
from .host import Host

Cell: TypeAlias = int | bytes
Pages: TypeAlias = tuple[tuple[Cell, ...], ...]
"""A bank in pieces that snapshots share. A piece that is all blank is empty."""

STR_K, INT_L, STORE = 0x0A, 0x0B, 0xC8
NAMES, LOCAL_NAMES = 0x100, 0x101
"""No bank byte is this large, so only opcodes reach the name variables."""
ALL_BANKS = BANKS | {
    STORE: Bank("store", STORE, 1, 32),
    NAMES: Bank("name", NAMES, 702, 0),
    LOCAL_NAMES: Bank("localName", LOCAL_NAMES, 702, 0),
}
SAVED_BANKS = (0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x12)
GLOBAL_BANKS = (0x06, 0x19, 0x0C)
SHARED_BANKS = (*SAVED_BANKS, *GLOBAL_BANKS, NAMES, LOCAL_NAMES, STORE)
"""All but those of a frame."""
FRESH_INTS, FRESH_STRINGS = (0,) * 40, (b"",) * 3

_PAGE_CELLS = 100
_BY_NAME = {bank.name.lower(): byte for byte, bank in ALL_BANKS.items()}


class Reference(NamedTuple):
    """A variable whose index has been worked out."""

    bank: int
    position: int

    def moved(self, by: int) -> Reference:
        return Reference(self.bank, self.position + by)

    @property
    def cell(self) -> Reference:
        """The whole cell that holds this variable, which may be a field of a packed view."""
        _, base, _, bits = ALL_BANKS[self.bank]
        return Reference(base, self.position * (bits or 32) >> 5)

    def __str__(self) -> str:
        return name_of(*self)


def name_of(bank: int, index: int) -> str:
    return "store" if bank == STORE else f"{ALL_BANKS[bank].name}[{index}]"


def parse_name(name: str) -> Reference:
    found = re.fullmatch(r"\s*(\w+)\s*(?:\[\s*([0-9]{1,9})\s*\]\s*)?", name)
    bank = _BY_NAME.get(found[1].lower()) if found else None
    if found is None or bank is None or (found[2] is None) != (bank == STORE):
        raise NotFoundError(
            f"expected a variable such as intA[0], intB8b[3], strS[1] or store, found {name!r}"
        )
    if (index := int(found[2] or 0)) >= ALL_BANKS[bank].size:
        raise NotFoundError(_out_of_range(bank, index))
    return Reference(bank, index)


def _out_of_range(bank: int, index: int) -> str:
    return f"there is no {name_of(bank, index)}: the indices are 0 to {ALL_BANKS[bank].size - 1}"


def blank_of(bank: int) -> Cell:
    return 0 if ALL_BANKS[bank].bits else b""


def fits(bank: int, cells: Iterable[Cell]) -> bool:
    """Whether these values, from a file, could be in this bank."""
    if ALL_BANKS[bank].bits:
        return all(isinstance(cell, int) and -(1 << 31) <= cell < 1 << 31 for cell in cells)
    return all(isinstance(cell, bytes) for cell in cells)


class Memory:
    """``cells`` holds a list for each bank, and compiled code keeps hold of those lists.

    A frame's banks are tuples until they are written, so a call or a snapshot need not copy them.
    """

    def __init__(self, host: Host[Any]) -> None:
        self._host = host
        self.cells: dict[int, Any] = {bank: [blank_of(bank)] * ALL_BANKS[bank].size for bank in SHARED_BANKS}
        self.cells |= {INT_L: FRESH_INTS, STR_K: FRESH_STRINGS}
        self._watched_names: Set[str] | None = None
        self._watched_cells: Set[tuple[int, int]] = frozenset()
        self._last_saved: dict[int, tuple[list[Cell], Pages]] = {}
        self.unwritten: dict[int, Pages] = {}
        """The banks that are as they were last saved. Whatever writes to ``cells`` itself must empty this."""

    def read_int(self, bank: int, index: int) -> int:
        _, base, size, bits = ALL_BANKS[bank]
        if not 0 <= index < size:
            self._host.complain("bad-index", _out_of_range(bank, index), "read as 0")
            return 0
        if self._host.on_read:
            self._host.on_read(name_of(base, index * bits >> 5))
        cell: int = self.cells[base][index * bits >> 5]
        return cell if bits == 32 else field_of(cell, index, bits)

    def read_string(self, bank: int, index: int) -> bytes:
        if not 0 <= index < ALL_BANKS[bank].size:
            self._host.complain("bad-index", _out_of_range(bank, index), "read as empty")
            return b""
        if self._host.on_read:
            self._host.on_read(name_of(bank, index))
        text: bytes = self.cells[bank][index]
        return text

    def write_int(self, bank: int, index: int, value: int) -> None:
        _, base, size, bits = ALL_BANKS[bank]
        if not 0 <= index < size:
            self._host.complain("bad-index", _out_of_range(bank, index), "not written")
        elif bits == 32:
            self._put(base, index, value)
        else:
            at = index * bits >> 5
            self._put(base, at, with_field(self.cells[base][at], index, bits, value))

    def write_string(self, bank: int, index: int, text: bytes) -> None:
        if not 0 <= index < ALL_BANKS[bank].size:
            self._host.complain("bad-index", _out_of_range(bank, index), "not written")
        elif len(text) > limits.string_bytes:
            self._put(bank, index, self.limited(text, name_of(bank, index)))
        else:
            self._put(bank, index, text)

    def limited(self, text: bytes, what: str) -> bytes:
        """``text``, if it is within the limit on strings."""
        if len(text) > (most := limits.string_bytes):
            message = (
                f"{what} would be {len(text):,} bytes long, over the limit of {most:,}; "
                "if that is right, raise it with --limit string-bytes=N"
            )
            self._host.complain("string-limit", message, "cut short")
        return text[:most]

    def _put(self, base: int, index: int, value: Cell) -> None:
        cells = self.cells[base]
        if type(cells) is tuple:
            cells = self.cells[base] = list(cells)
        old, cells[index] = cells[index], value
        self.unwritten.pop(base, None)
        if (host := self._host).on_write:
            if (names := host.watched) is not self._watched_names:
                self._watched_names, self._watched_cells = names, set(map(parse_name, names or ()))
            if names is None or (base, index) in self._watched_cells:
                host.on_write(name_of(base, index), host.shown(old), host.shown(value))

    def peek(self, reference: Reference) -> Cell:
        """Read without telling any hook."""
        _, base, _, bits = ALL_BANKS[reference.bank]
        cell: Cell = self.cells[base][reference.position * (bits or 32) >> 5]
        return cell if isinstance(cell, bytes) or bits == 32 else field_of(cell, reference.position, bits)

    def poke(self, reference: Reference, value: Cell) -> None:
        """Write without telling any hook."""
        hook, self._host.on_write = self._host.on_write, None
        try:
            if isinstance(value, bytes):
                self.write_string(*reference, value)
            else:
                self.write_int(*reference, value)
        finally:
            self._host.on_write = hook

    def save(self, banks: Sequence[int]) -> dict[int, Pages]:
        known = self.unwritten
        return {bank: known.get(bank) or known.setdefault(bank, self._pages(bank)) for bank in banks}

    def _pages(self, bank: int) -> Pages:
        cells = self.cells[bank]
        known, known_pages = self._last_saved.get(bank, ([], ()))
        if cells == known:
            return known_pages
        pages = []
        for number, start in enumerate(range(0, len(cells), _PAGE_CELLS)):
            page = cells[start : start + _PAGE_CELLS]
            is_same = page == known[start : start + _PAGE_CELLS]
            pages.append(known_pages[number] if is_same else tuple(page) if any(page) else ())
        self._last_saved[bank] = cells.copy(), tuple(pages)
        return self._last_saved[bank][1]

    def load(self, banks: Mapping[int, Pages]) -> None:
        self.unwritten.clear()
        for bank, pages in banks.items():
            self.cells[bank][:] = joined(bank, pages)

    def overwrite(self, banks: Mapping[int, Pages]) -> None:
        """As `load`, but as the script's own doing, which the hook hears."""
        for bank, pages in banks.items():
            for index, (old, new) in enumerate(zip(self.cells[bank], joined(bank, pages), strict=True)):
                if old != new:
                    self._put(bank, index, new)


def joined(bank: int, pages: Pages) -> list[Cell]:
    cells = [blank_of(bank)] * ALL_BANKS[bank].size
    for number, page in enumerate(pages):
        cells[number * _PAGE_CELLS : number * _PAGE_CELLS + len(page)] = page
    return cells


def in_use(bank: int, cells: Sequence[Cell]) -> Iterator[tuple[str, Cell]]:
    return ((name_of(bank, index), cells[index]) for index in compress(range(len(cells)), cells))
