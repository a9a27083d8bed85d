"""The files and folders of an unpacked dungeon."""

SETTINGS = "dungeon.txt"
MAPS = "maps"
EXACT_RECORDS = "exact/records.json"
SAVED_GAME = "exact/saved-game.bin"
COMPRESSED = "exact/compressed.bin"
