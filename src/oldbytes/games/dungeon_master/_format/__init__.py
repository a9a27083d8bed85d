"""A dungeon's bytes.

`structure` declares the file, its maps and their squares, `records` the things, and `things` the references
to them. `names` has words for their numbers. `text_codes` spells texts. `detect` finds a dungeon in a file,
and `containers` takes it out of a saved game or out of compression, whose code is `prefix_code`.
"""
