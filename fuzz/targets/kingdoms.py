"""Seven Kingdoms' parsers, each on its own and in memory, so that they run quickly."""

from fuzz.harness import Target, must_succeed
from oldbytes.core import to_wav
from oldbytes.games.seven_kingdoms._format.bitmaps import Bitmap
from oldbytes.games.seven_kingdoms._format.sounds import playable_sound
from oldbytes.games.seven_kingdoms._saves.copies import Copy, attach, detach
from tests.games.seven_kingdoms.plain import make_save

_SAVE = make_save(2, [100])
_TABLES_AT = _SAVE.rindex(b"\x01\x10")
"""Only what follows is changed, since nearly all before it is the map."""
_COPIES = {"UNIT": [Copy({}, {})] * 46, "FIRM": [Copy({"setup_cost": 100}, {})]}


def picture(name, payload, scratch):
    bitmap = Bitmap.decode(payload)
    assert Bitmap.decode(bitmap.encode()).pixels == bitmap.pixels, "encoding a picture changed it"


def save(name, tables, scratch):
    fitted = attach(_SAVE[:_TABLES_AT] + tables, _COPIES)
    with must_succeed("a save that was fitted to the tables"):
        assert attach(detach(fitted, _COPIES), _COPIES) == fitted, "fitting it again changed it"


TARGETS = {
    "kingdoms-save": Target(lambda: {"tables": _SAVE[_TABLES_AT:]}, save),
    "kingdoms-picture": Target(
        lambda: {"runs": b"\x08\0\3\0a\xf8\x0db\xfa\xffcd", "plain": b"\2\0\2\0ab\xffd"}, picture
    ),
    "kingdoms-sound": Target(
        lambda: {"pcm": to_wav(bytes(9), rate=11_025, bits=8)},
        lambda name, data, scratch: playable_sound(data),
    ),
}
