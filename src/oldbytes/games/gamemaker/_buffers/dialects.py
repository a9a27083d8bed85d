"""Every difference between GameMaker and ENIGMA. No other module asks which of the two it serves.

ENIGMA means the buffer code of its commit 67dd8dccf (July 2022), not its master branch. Its crashes,
endless loops and overruns are errors here. Three faults that give wrong bytes are not copied: the rotated
data in a small wrap buffer, the zeros that an unaligned fill leaves at the cursor, and the misplaced cursor
after a string is written to a wrap buffer that shrank under it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from oldbytes.core import InvalidValueError, UnsupportedError

Dialect: TypeAlias = Literal["gamemaker", "enigma"]
Purpose: TypeAlias = Literal["copy", "save", "crc32", "other"]
Feature: TypeAlias = Literal[
    "buffer_f16",
    "buffer_vbuffer",
    "used size",
    "copy_stride",
    "asynchronous calls",
    "vertex buffers",
    "growing poke",
]


@dataclass(frozen=True, slots=True)
class Placement:
    """How a run of bytes lands in a buffer. By default a grow buffer is extended to fit it exactly."""

    spare_byte: Literal["never", "if extended", "always"] = "never"
    """Whether a grow buffer ends up with a byte after the run."""
    must_start_inside: bool = False
    """Nothing is stored from the end on, even in a grow buffer."""
    whole_or_nothing: bool = False
    moves_wrap_cursor: bool = False


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Rules:
    """One dialect."""

    name: Dialect
    lacks: frozenset[Feature]
    has_error_codes: bool
    """Otherwise write and seek return nothing, and what would give a code or ``undefined`` is fatal."""
    wraps_arguments_to_int32: bool

    byte_order: Literal["little", "big"]
    integers_are_doubles: bool
    """They keep 53 bits and must be in range. Otherwise the low bits of any number are stored."""
    bool_is_u8: bool
    text_has_nul: bool
    fast_holds_only_bytes: bool

    alignment: Callable[[int], int]
    """From the one that was asked for."""
    padding_is_zero: bool
    """Writing zeroes it and reading checks it. Otherwise it is skipped."""
    cursor_needs_a_byte: bool
    """After a move it is on a byte, never at the end; a grow buffer is extended to make that so."""
    resize_caps_cursor: bool
    from_end: Callable[[int, int], int]
    """The target of a seek from the end, given the size and the offset."""
    grown_size: Callable[[int, int], int]
    """Given the size, and the end of a written item that does not fit."""
    overflow_is_cut: bool
    """A fixed buffer takes the part of a written item that fits."""
    numbers_cross_wrap_end: bool
    """When they are read."""
    string_needs_nul: bool
    """The cursor looks for it past the end of the buffer, and for ever if there is none."""

    fill_keeps_length: bool
    """Aligning the start moves the end too. There is no wrapping, and no part of a gap is written."""
    fill_rewinds: bool
    range_start: Callable[[int, int, bool, Purpose], int]
    """Where a source range starts, given its offset, the size and whether the buffer wraps."""
    ranges_that_wrap: frozenset[Purpose]
    copy: Placement
    load_partial: Placement
    base64_decode: Placement
    surface: Placement
    base64_skips_foreign: bool
    crc32_xor: int
    """Applied to zlib's value."""

    def require(self, feature: Feature) -> None:
        if feature in self.lacks:
            raise UnsupportedError(f"the {self.name} dialect has no {feature}")


def _power_of_two(alignment: int) -> int:
    return min(1 << (max(alignment, 1) - 1).bit_length(), 1024)


def _as_given(alignment: int) -> int:
    """Even 0, which is fatal only when it is used."""
    if not 0 <= alignment <= 65536:
        raise InvalidValueError(f"expected an alignment from 1 to 65536, found {alignment}")
    return alignment


def _doubled(size: int, end: int) -> int:
    size = max(size, 4)
    while size < end:
        size *= 2
    return size


def _nearest_byte(offset: int, size: int, wraps: bool, purpose: Purpose) -> int:
    return offset % size if wraps else min(max(offset, 0), size - 1)


def _start_or_nothing(offset: int, size: int, wraps: bool, purpose: Purpose) -> int:
    if wraps and (purpose in ("copy", "save") or (purpose == "crc32" and offset != size)):
        return offset % size
    return offset if 0 <= offset < size else size


GAMEMAKER = Rules(
    name="gamemaker",
    lacks=frozenset({"growing poke"}),
    has_error_codes=True,
    wraps_arguments_to_int32=True,
    byte_order="little",
    integers_are_doubles=False,
    bool_is_u8=False,
    text_has_nul=False,
    fast_holds_only_bytes=True,
    alignment=_power_of_two,
    padding_is_zero=False,
    cursor_needs_a_byte=False,
    resize_caps_cursor=True,
    from_end=lambda size, offset: size - offset,  # The manual adds the offset; the runner's tests do not.
    grown_size=_doubled,
    overflow_is_cut=False,
    numbers_cross_wrap_end=True,
    string_needs_nul=False,
    fill_keeps_length=False,
    fill_rewinds=False,
    range_start=_nearest_byte,
    ranges_that_wrap=frozenset({"copy", "save", "crc32", "other"}),
    copy=Placement(),
    load_partial=Placement(),
    base64_decode=Placement(),
    surface=Placement(),
    base64_skips_foreign=True,
    crc32_xor=0xFFFFFFFF,
)

ENIGMA = Rules(
    name="enigma",
    lacks=frozenset(
        {"buffer_f16", "buffer_vbuffer", "used size", "copy_stride", "asynchronous calls", "vertex buffers"}
    ),
    has_error_codes=False,
    wraps_arguments_to_int32=False,
    byte_order="big",
    integers_are_doubles=True,
    bool_is_u8=True,
    text_has_nul=True,
    fast_holds_only_bytes=False,
    alignment=_as_given,
    padding_is_zero=True,
    cursor_needs_a_byte=True,
    resize_caps_cursor=False,
    from_end=lambda size, offset: size - 1 + offset,
    grown_size=lambda size, end: end + 1,
    overflow_is_cut=True,
    numbers_cross_wrap_end=False,
    string_needs_nul=True,
    fill_keeps_length=True,
    fill_rewinds=True,
    range_start=_start_or_nothing,
    ranges_that_wrap=frozenset({"copy"}),
    copy=Placement(spare_byte="always", must_start_inside=True),
    load_partial=Placement(spare_byte="if extended", whole_or_nothing=True),
    base64_decode=Placement(spare_byte="always", moves_wrap_cursor=True),
    surface=Placement(must_start_inside=True, whole_or_nothing=True),
    base64_skips_foreign=False,
    crc32_xor=0,
)

DIALECTS: dict[str, Rules] = {rules.name: rules for rules in (GAMEMAKER, ENIGMA)}
BY_BYTE_ORDER = {rules.byte_order: rules for rules in DIALECTS.values()}


def rules_of(dialect: str) -> Rules:
    if dialect not in DIALECTS:
        raise InvalidValueError(f"expected the dialect {' or '.join(DIALECTS)}, found {dialect!r}")
    return DIALECTS[dialect]
