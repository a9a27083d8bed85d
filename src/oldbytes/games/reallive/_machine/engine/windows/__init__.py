"""Text windows.

`metrics` has their measures and `fonts` the characters. The `console` lays text out as RealLive
does, and `rlbabel_dll` as rlBabel does.
"""
