"""What every tool sees of a game.

A `workspace` holds files (`file_table`), and opens each in one of the `formats` as one of the `documents`. A
document describes its bytes as `parts` that have `types`; users hold `nodes`, found by `paths`. Every edit is
a splice in one of the `transactions`. `abilities`, `messages` and `operations` say what else a document can
do. `saving`, `diff` (with `changed_runs`), `merge` and `packing` work on whole workspaces.
"""
