"""A dungeon's bytes: records, text codes, compression, and the saved games that contain one."""
