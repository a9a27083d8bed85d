"""Seven Kingdoms' parsers, each on its own and in memory, so that they run quickly."""

from fuzz.harness import Target, must_succeed
from oldbytes.core import to_wav
from oldbytes.games.seven_kingdoms._format.bitmaps import Bitmap
from oldbytes.games.seven_kingdoms._format.sounds import playable_sound
from oldbytes.games.seven_kingdoms._tables.cells import Column

_COLUMNS = {
    "text": Column("NAME", "C", 12),
    "dos-text": Column("NAME", "C", 12, encoding="cp850"),
    "number": Column("SPEED", "N", 5),
    "pointer": Column("BITMAPPTR", "C", 4),
}


def picture(name, payload, scratch):
    bitmap = Bitmap.decode(payload)
    assert Bitmap.decode(bitmap.encode()).pixels == bitmap.pixels, "encoding a picture changed it"


def cell(name, content, scratch):
    column = _COLUMNS[name]
    stored = content[: column.width].ljust(column.width)
    with must_succeed("the spelling of a stored cell"):
        assert column.cell(column.text(stored)) == stored, "a cell does not come back from its text"
    assert len(column.cell(content.decode(errors="replace"))) == column.width


TARGETS = {
    "kingdoms-picture": Target(
        lambda: {"runs": b"\x08\0\3\0a\xf8\x0db\xfa\xffcd", "plain": b"\2\0\2\0ab\xffd"}, picture
    ),
    "kingdoms-sound": Target(
        lambda: {"pcm": to_wav(bytes(9), rate=11_025, bits=8)},
        lambda name, data, scratch: playable_sound(data),
    ),
    "kingdoms-cell": Target(
        lambda: {"text": rb"A\x00 b", "dos-text": "Zoé".encode(), "number": b"raw:007", "pointer": b"1,024"},
        cell,
    ),
}
