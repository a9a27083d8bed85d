"""Seven Kingdoms' parsers, each on its own and in memory, so that they run quickly."""

from fuzz.harness import Target
from oldbytes.core import to_wav
from oldbytes.games.seven_kingdoms._format.bitmaps import Bitmap
from oldbytes.games.seven_kingdoms._format.sounds import playable_sound


def picture(name, payload, scratch):
    bitmap = Bitmap.decode(payload)
    assert Bitmap.decode(bitmap.encode()).pixels == bitmap.pixels, "encoding a picture changed it"


TARGETS = {
    "kingdoms-picture": Target(
        lambda: {"runs": b"\x08\0\3\0a\xf8\x0db\xfa\xffcd", "plain": b"\2\0\2\0ab\xffd"}, picture
    ),
    "kingdoms-sound": Target(
        lambda: {"pcm": to_wav(bytes(9), rate=11_025, bits=8)},
        lambda name, data, scratch: playable_sound(data),
    ),
}
