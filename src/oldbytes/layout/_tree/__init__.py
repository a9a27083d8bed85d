"""A declared file as the tools see it.

`spots` and `list_bodies` find a value without reading what lies around it. `parts`, `documents` and
`abilities` show those to the core, `edits` changes them, and `views` and `fixed_views` work on a buffer
in place.
"""
