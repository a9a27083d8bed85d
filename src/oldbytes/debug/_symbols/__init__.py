"""Names for code and data.

`sidecars` are the symbol files. `code_index` finds each unit's lines and routines, and the `source_map` turns
addresses into names and lines, and back. `watch_expressions` read variables.
"""
