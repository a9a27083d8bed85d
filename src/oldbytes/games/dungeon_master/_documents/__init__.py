"""A dungeon as the tools see it: the `dungeon` document, its `tree` of parts, and `differences`."""
