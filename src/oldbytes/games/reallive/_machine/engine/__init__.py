"""What a running script acts on. Nothing here knows the opcodes or the stepper.

From the bottom up:

- `host`: the place in the program, and reporting events and faults. A part that needs these is given it.
- The parts: `memory` (variables), `clock` (time and random numbers), `assets` (the files), `windows` (text),
  `stage` (pictures), `mixer` (sound), `pointer` (mouse and keys) and `options` (the settings).
- `effects`: the jumps, calls and waits that an opcode may ask for, and the call stack's frames.
- `state`: all the parts as one value, for snapshots.
- `engine`: `Engine`, which holds the parts and is what an opcode is given.

A new part gets a module here, an attribute of `Engine`, and a field of `State` that `Engine` saves and loads.
"""

from .engine import Engine

__all__ = ["Engine"]
