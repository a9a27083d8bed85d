"""A run's past.

The `journal` has its inputs and the `timeline` its checkpoints; a `script_timeline` also replays answers and
edits. `recordings` and `dumps` keep it in files, which find their game by `game_paths`.
"""
