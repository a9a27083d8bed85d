"""Patches: a mod that holds only its changes.

`patch_file` is their format and `deltas` what they hold. `making` makes one. `patching` applies them and
takes them back, by working out the `states` of a game from its `undo_records`.
"""
