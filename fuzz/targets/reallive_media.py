"""RealLive's pictures and sounds, mutated both as they are stored and inside their packing."""

from fuzz.harness import Target
from oldbytes.games.reallive import _lz as lz
from oldbytes.games.reallive._media.layouts import G00File
from tests.games.reallive.media.making import small_files

from .binary import alone
from .examining import examine


def picture_block(name, block, scratch):
    file = G00File.parse(small_files()[name])
    file.packed, file.unpacked_bytes = lz.compress(block, lz.G00_BYTES), len(block)
    examine({name: file.build()}, name, scratch)


def _blocks():
    files = {name: G00File.parse(data) for name, data in small_files().items() if name.endswith(".g00")}
    return {
        name: lz.expand(file.packed, file.unpacked_bytes, lz.G00_BYTES)
        for name, file in files.items()
        if file.type
    }


TARGETS = {"media-files": alone(small_files), "media-picture-block": Target(_blocks, picture_block)}
