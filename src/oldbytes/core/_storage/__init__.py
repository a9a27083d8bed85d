"""Bytes on disk: `sources` reads them, and `safe_writes` replaces files so that nothing is lost.

A change to several files is an `atomic_commit`, made of the steps in `disk`. Writers take turns by `locks`,
and wait for other programs with `patience`. `builds` remember what they wrote, and `backups` finds what
was replaced. `file_names` keeps names inside their folder, and `inflate` decompresses within the limits.
"""
