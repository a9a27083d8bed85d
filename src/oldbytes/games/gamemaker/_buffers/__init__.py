"""Buffers themselves, in GameMaker's and ENIGMA's `dialects`.

`Buffer` is built in layers: `storage` has the bytes, `cursor` reads and writes single items, `bulk` fills
and copies, and `buffer` adds files, hashes and compression. `enums` has the constants, and `values` turns
a typed value into bytes. `vertices`, `surfaces` and `base64_text` are other forms of a buffer's content.
"""
