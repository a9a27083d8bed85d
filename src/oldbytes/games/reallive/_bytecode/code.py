"""A scenario's unpacked code: where its elements are, and their trees on demand."""

import struct
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from oldbytes.core import Error, LimitError

from .elements import Element, Kind
from .opcodes import SHAPE_TABLE, Opcode
from .parser import Parser
from .scanner import Scanner

_U32 = struct.Struct("<I").unpack_from


class Code:
    """Scanned code. ``code[i]`` parses element ``i``; equal bytes are parsed once.

    ``bang_markers`` says that ``!`` starts a marker from the outset, and not only after the first such one.
    Damaged code raises, unless ``partial`` is set: then it has the elements before `error`.
    """

    def __init__(self, data: bytes, *, bang_markers: bool = False, partial: bool = False) -> None:
        scanner = Scanner(data, SHAPE_TABLE, bang_markers)
        self.error: Error | None = scanner.run()
        if self.error:
            self.error.message = f"in the unpacked code, {self.error.message}"
            if not partial:
                raise self.error
        self.data = data
        self.bang_markers: bool = scanner.bang_markers
        self.offsets: Sequence[int] = scanner.offsets
        """Where each element starts, and then where the last one ends."""
        self.kinds = bytes(scanner.kinds)
        """The `Kind` of each element. Being bytes, it can be searched with ``find`` or a pattern."""
        self.jump_operands: Sequence[int] = scanner.jump_operands
        """The offset of every stored target."""
        self.markers: Sequence[int] = scanner.markers
        """The offset of every marker."""
        self._parser = Parser(data)
        self._parsed: dict[bytes, Element] = {}

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, index: int) -> Element:
        start, stop = self.offsets[index], self.offsets[index + 1]
        if index < 0:
            return self[range(len(self))[index]]
        raw = self.data[start:stop]
        element = self._parsed.get(raw)
        if element is None:
            try:
                element = self._parsed[raw] = self._parser.element(self.kinds[index], start, stop)
            except RecursionError:
                raise LimitError("this element is nested too deeply to be read", offset=start) from None
        return element

    def __iter__(self) -> Iterator[Element]:
        return map(self.__getitem__, range(len(self)))

    def raw(self, start: int, stop: int | None = None) -> bytes:
        """The bytes of element ``start``, or of the elements from there up to ``stop``."""
        return self.data[self.offsets[start] : self.offsets[start + 1 if stop is None else stop]]

    def index_at(self, offset: int) -> int:
        """The element that holds this byte; ``len(code)`` from the end on."""
        return bisect_right(self.offsets, offset) - 1

    def is_boundary(self, offset: int) -> bool:
        """Whether an element starts here, or the code ends."""
        return self.offsets[self.index_at(offset)] == offset

    def targets(self) -> list[int]:
        """The offset that each of `jump_operands` holds."""
        return [_U32(self.data, operand)[0] for operand in self.jump_operands]

    def marker_indices(self) -> list[int]:
        """The kidoku index that each of `markers` holds."""
        return [self.data[offset + 1] | self.data[offset + 2] << 8 for offset in self.markers]

    def keys(self, kidoku: Sequence[int]) -> list[Hashable]:
        """For each element, what stays the same when others are added or removed.

        A jump is known by what it lands on and how many such come before, and a marker by its value in
        ``kidoku``.
        """
        blanked, count = bytearray(self.data), len(self)
        for operand in self.jump_operands:
            blanked[operand : operand + 4] = bytes(4)
        keys: list[Hashable] = [bytes(blanked[start:stop]) for start, stop in pairwise(self.offsets)]
        for offset, index in zip(self.markers, self.marker_indices(), strict=True):
            if index < len(kidoku) and (at := self.index_at(offset)) < count:
                keys[at] = self.data[offset], kidoku[index]
        seen, landings = Counter[Hashable](), {}
        for offset, key in zip(self.offsets, [*keys, None], strict=True):
            seen[key] += 1
            landings[offset] = key, seen[key]
        jumps = defaultdict[int, list[Hashable]](list)
        for operand, target in zip(self.jump_operands, self.targets(), strict=True):
            jumps[self.index_at(operand)].append(landings.get(target, target))
        return [(key, *jumps[at]) if at in jumps else key for at, key in enumerate(keys)]

    def opcode(self, index: int) -> Opcode | None:
        """The opcode of a command, jump or selection, without parsing it."""
        if Kind.COMMAND <= self.kinds[index] <= Kind.SELECT:
            return Opcode(*struct.unpack_from("<xBBH", self.data, self.offsets[index]))
        return None

    @cached_property
    def uses(self) -> dict[Opcode, list[int]]:
        """The elements that have each opcode."""
        by_bytes: dict[bytes, list[int]] = {}
        data = self.data
        for index, offset in enumerate(self.offsets[:-1]):
            if data[offset] == 0x23:
                by_bytes.setdefault(data[offset + 1 : offset + 5], []).append(index)
        return {Opcode(*struct.unpack("<BBH", key)): indices for key, indices in by_bytes.items()}
