"""Compression and scrambling for ``Transform``: the `Codec` class, XOR, deflate, RLE and LZSS."""
