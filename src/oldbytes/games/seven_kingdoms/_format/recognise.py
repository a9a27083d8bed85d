"""Telling the families apart by content, since seven of them are called ``.RES``.

These tests run on every file of every game before the layouts are loaded, so they read the few numbers
that they need themselves. A file's name only decides which family's error a ruined file gets.
"""

import re
import struct
from itertools import pairwise
from typing import NamedTuple

from oldbytes.core import Match, Source

from .game_folder import base_name
from .rle import MOST_PIXELS_A_BYTE, expand

_PALETTE_HEADER = bytes.fromhex("0803000023b10000")
_PALETTE_BYTES = 776
_NAME_BYTES = 9
_LARGEST_GUESSED_BYTES = 4 << 20
"""More than this is not read through to see whether it is text or a compressed picture."""
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0c\x0e-\x19\x1b-\x1f\x7f]")
_TEXT_MARKS = re.compile(rb"\r\n~\r\n|\A.*\r\nDifficulty:")
_ENTRY_NAME = re.compile(rb"[!-~]{1,8}\0")
_COLUMN = re.compile(rb"[A-Za-z_]\w*\0[^\r]*", re.DOTALL)
_GAMES_MEDIA = re.compile(
    r"(?i:(.*/)?(SOUND|MUSIC|TUTORIAL|IMAGE)/[\w-]{1,8}\.\w{3})|[A-Z0-9_-]{1,8}\.[A-Z]{3}"
)
"""Nothing in a WAV or BMP file shows whose it is. The game's have DOS names, and lie in these folders."""

_KNOWN_NAMES = {
    "named-index": r"(I_(BUTTON|ICON|SPICT|IF|MENU2?|ENCYC|TPICT\d|TECH)|A_WAVE\d|TUT_(PICT|TEXT|INTR))\.RES",
    "set": r"STD\.SET",
    "unnamed-index": r"I_RAW\.RES",
    "records": r".*\.SPR|I_(FIRM(DI)?|TOWN|WALL|SNOW|RACE|UNIT.I|CURSOR|(HILL|PLANT|ROCK|TER[NA])\d)\.RES",
    "dbf": r"(CURSOR|LOCALE|TERSUB|TUT_LIST|(HILL|PLANT(BM)?|ROCK(ANI|BLK|BMP)?|TERRAIN|TERANM)\d)\.RES",
    "font": r"FNT_.*\.RES",
    "palette": r"PAL_.*\.RES|.*\.COL",
    "bitmap": r".*\.(ICN|SCP)",
    "text": r"HELP\.RES|.*\.SCT",
    "raw": r"EXP(LMASK|REMAP)\.BIN",
}


def family_by_name(name: str) -> str | None:
    """The family that the game expects of a file so called."""
    matching = (family for family, names in _KNOWN_NAMES.items() if re.fullmatch(names, base_name(name)))
    return next(matching, None)


def _by_name(family: str, name: str) -> Match:
    return Match.NAME if re.fullmatch(_KNOWN_NAMES[family], base_name(name)) else Match.NO


def _number(source: Source, offset: int, size: int) -> int:
    return int.from_bytes(source.read(offset, size), "little")


class IndexShape(NamedTuple):
    """How the slots of an archive's index are laid out."""

    name_bytes: int
    padding_bytes: int
    offset_bytes: int

    @property
    def slot_bytes(self) -> int:
        return self.name_bytes + self.padding_bytes + self.offset_bytes

    def index_bytes(self, count: int) -> int:
        return 2 + self.slot_bytes * (count + 1)

    def offset(self, source: Source, slot: int) -> int:
        return _number(source, self.index_bytes(slot) - self.offset_bytes, self.offset_bytes)

    def rises_to(self, source: Source, last_allowed: int) -> bool:
        count = _number(source, 0, 2)
        if self.index_bytes(count) > len(source) or self.offset(source, count) > last_allowed:
            return False
        return all(a <= b for a, b in pairwise(self.offset(source, slot) for slot in range(count + 1)))


_NAMED = IndexShape(_NAME_BYTES, 0, 4)
_UNNAMED = IndexShape(0, 0, 4)
_MISSHAPEN = [IndexShape(_NAME_BYTES, *shape) for shape in ((7, 8), (3, 4), (0, 8), (3, 8), (1, 4))]


def _index_match(source: Source, shape: IndexShape) -> Match:
    first = shape.offset(source, 0)
    if first == shape.index_bytes(_number(source, 0, 2)):
        return Match.LIKELY if shape.rises_to(source, len(source)) else Match.DAMAGED
    return Match.NO


def misshapen_index(source: Source) -> IndexShape | None:
    """The shape of an index that was written from a struct with padding, or with a 64-bit offset."""
    if _index_match(source, _NAMED) is Match.LIKELY:
        return None
    count = _number(source, 0, 2)
    for shape in _MISSHAPEN:
        # The faulty writer may have worked the offsets out with either size of slot.
        starts = (shape.index_bytes(count), _NAMED.index_bytes(count))
        if shape.offset(source, 0) in starts and shape.rises_to(source, len(source)):
            return shape
    return None


def named_index(source: Source, name: str) -> Match:
    if match := _index_match(source, _NAMED):
        return match
    if misshapen_index(source) or _has_wrong_count(source):
        return Match.DAMAGED
    return _by_name("named-index", name)


def _has_wrong_count(source: Source) -> bool:
    slots, odd_bytes = divmod(_NAMED.offset(source, 0) - 2, _NAMED.slot_bytes)
    if odd_bytes or slots < 2 or not _ENTRY_NAME.match(source.read(2, _NAME_BYTES)):
        return False
    return _NAMED.offset(source, slots - 1) == len(source)


def table_set(source: Source, name: str) -> Match:
    archive = named_index(source, name)
    if archive is Match.LIKELY:
        offsets = [_NAMED.offset(source, slot) for slot in range(_number(source, 0, 2) + 1)]
        tables = (dbf(source.window(a, b - a), "") is Match.LIKELY for a, b in pairwise(offsets))
        is_set = any(tables) if base_name(name).endswith(".SET") else len(offsets) > 1 and all(tables)
        return Match.CERTAIN if is_set else Match.NO
    return archive if archive is Match.DAMAGED and base_name(name).endswith(".SET") else _by_name("set", name)


def unnamed_index(source: Source, name: str) -> Match:
    return _index_match(source, _UNNAMED) or _by_name("unnamed-index", name)


def records(source: Source, name: str) -> Match:
    first_bytes = _number(source, 0, 4)
    if not 0 < first_bytes <= len(source) - 4:
        return _by_name("records", name)
    end = 0
    while end < len(source) and (length := _number(source, end, 4)):
        end += 4 + length
    starts_with_picture = is_bitmap(source.window(4, first_bytes))
    if end == len(source):
        return Match.LIKELY if starts_with_picture else Match.WEAK
    return Match.DAMAGED if starts_with_picture else _by_name("records", name)


def is_bitmap(source: Source) -> bool:
    """Whether this is a picture in either form."""
    pixel_count = _number(source, 0, 2) * _number(source, 2, 2)
    stored = len(source) - 4
    if not pixel_count or not pixel_count // MOST_PIXELS_A_BYTE <= stored <= pixel_count:
        return False
    if stored == pixel_count or stored > _LARGEST_GUESSED_BYTES:
        return stored == pixel_count
    try:
        return len(expand(source[4:], pixel_count)) == pixel_count
    except ValueError:
        return False


def bitmap(source: Source, name: str) -> Match:
    pixel_count = _number(source, 0, 2) * _number(source, 2, 2)
    return Match.LIKELY if pixel_count and len(source) == 4 + pixel_count else _by_name("bitmap", name)


def dbf(source: Source, name: str) -> Match:
    if source.read(0, 1) != b"\x03" or not _COLUMN.match(source.read(32, 11)):
        return _by_name("dbf", name)
    row_count, header_bytes, row_bytes = struct.unpack("<IHH", source.read(4, 8))
    descriptors = source[32:header_bytes]
    column_count = descriptors[::32].find(b"\r")
    adds_up = column_count > 0 and 1 + sum(descriptors[16::32][:column_count]) == row_bytes
    if adds_up and header_bytes + row_count * row_bytes <= len(source):
        return Match.LIKELY
    return Match.DAMAGED if adds_up or source.read(43, 1) in (b"C", b"N") else _by_name("dbf", name)


def font(source: Source, name: str) -> Match:
    first, last = _number(source, 6, 2), _number(source, 8, 2)
    index_bytes = 10 + 7 * (last - first + 1)
    if not first <= last <= 255 or index_bytes > len(source):
        return _by_name("font", name)
    sound = []
    for _, width, height, offset in struct.iter_unpack("<bBBI", source[10:index_bytes]):
        if width:
            start = index_bytes + offset
            fits = start + 4 + width * height <= len(source)
            sound.append(fits and source.read(start, 4) == struct.pack("<HH", width, height))
            if not any(sound) and len(sound) > 1:
                break
    if sound and all(sound):
        return Match.LIKELY
    return Match.DAMAGED if sum(sound) > 1 else _by_name("font", name)


def palette(source: Source, name: str) -> Match:
    header = source.read(0, len(_PALETTE_HEADER))
    if header == _PALETTE_HEADER:
        return Match.CERTAIN if len(source) == _PALETTE_BYTES else Match.DAMAGED
    return _by_name("palette", name)


def is_wave(source: Source) -> bool:
    return source.read(0, 4) == b"RIFF" and source.read(8, 4) == b"WAVE"


def any_wave(source: Source, name: str) -> Match:
    """Weak, like `any_bmp`: another game that knows these common formats has the better claim."""
    return Match.WEAK if is_wave(source) else Match.NO


def any_bmp(source: Source, name: str) -> Match:
    return Match.WEAK if source.read(0, 2) == b"BM" and _number(source, 2, 4) == len(source) else Match.NO


def wave(source: Source, name: str) -> Match:
    return any_wave(source, name) if _GAMES_MEDIA.fullmatch(name) else Match.NO


def bmp(source: Source, name: str) -> Match:
    return any_bmp(source, name) if _GAMES_MEDIA.fullmatch(name) else Match.NO


def savegame(source: Source, name: str) -> Match:
    return Match.CERTAIN if source.read(0, 6) == b"\x2e\x01\x2e\x01\0\0" else Match.NO


def is_text(source: Source) -> bool:
    if not 0 < len(source) <= _LARGEST_GUESSED_BYTES:
        return False
    return not _NOT_TEXT.search(source.read(0, 256)) and not _NOT_TEXT.search(bytes(source))


def text(source: Source, name: str) -> Match:
    """Plain text is claimed only with a name or a mark of this game's, since every game has some."""
    is_ours = base_name(name).endswith((".RES", ".SCT")) or base_name(name) == "CONFIG.TXT"
    return (
        Match.WEAK if (is_ours or _TEXT_MARKS.search(source.read(0, 4096))) and is_text(source) else Match.NO
    )


def raw(source: Source, name: str) -> Match:
    return _by_name("raw", name)
