"""Changing levels and archetypes.

`tree` shows merged elements as parts to get and set, and `values` turns a new value into a splice.
`elements` sets an actor's own attributes and adds components. `actors` adds, removes and changes a
level's actors.
"""
