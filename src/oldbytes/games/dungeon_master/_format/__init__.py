"""A dungeon's bytes.

`structure` declares the header, the maps and the squares, `records` the things, and `things` the references
to them. `text_codes` spells texts. `detect` finds a dungeon in a file, and `containers` takes it out of a
saved game or out of compression, whose code is `prefix_code`.
"""
