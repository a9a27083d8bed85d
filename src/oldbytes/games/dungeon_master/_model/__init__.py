"""A dungeon in memory: its maps, its pools of things, the lists that join them, and what the numbers mean."""
