"""A dungeon in memory.

A `dungeon` has `maps`, `pools` of records, and the table of `first_things` that joins the two. `list_walk`
follows every list, and `database` changes lists as the engine does. `vocabulary`, `sensors` and `creatures`
say what the numbers mean.
"""
