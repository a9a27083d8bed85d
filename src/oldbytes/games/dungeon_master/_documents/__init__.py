"""A dungeon as the tools see it: the document, its `tree` of parts, and the backend of the studio's Map."""
