"""Changing a dungeon.

The `editor` makes an author's changes, and `repair` mends faults. `messages` are the texts as a translator
sees them, and `text_data` stores a changed one.
"""
