"""Writing in characters that a game lacks.

`spelling` puts a stand-in or one of the `substitutes` in the place of each. A build carries the stand-ins as
its `character_map`, and one of the `fonts` that draws them.
"""
