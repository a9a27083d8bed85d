"""Changing a dungeon: the `editor`, `repair`, and its texts."""
