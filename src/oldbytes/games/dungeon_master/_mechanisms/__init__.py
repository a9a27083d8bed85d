"""What a dungeon does.

A `world` is a dungeon as plain values, and `rules` says once how each of its parts behaves. Two things apply
the rules. The `simulator` follows one game exactly: the `player` acts in it, and a `walk` plays those actions
on the debugger's timeline. The `search` follows every game at once, optimistically, and `reach` reports what
it never came to. Both can tell whether `goals` are met.

The rules are those of ScummVM's ``engines/dm`` and of CSBwin. There is no combat, and no chance.
"""
