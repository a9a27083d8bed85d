"""Dungeon Master."""
