"""The containers of the code.

- `seen_txt` is the archive's index, and `arrangement` the order and the unused bytes of what follows it.
- `scenario` is one scenario's tables and code. `headers` has the declarations of both.
- `lzss` is the compression, `keys` the cipher of some games, and `key_search` works out a key.
- `relocation` replaces code and moves what points past it, and `stripping` removes debug data.
"""
