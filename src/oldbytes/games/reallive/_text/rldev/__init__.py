"""rldev's resource files, as one more kind of translation file.

`syntax` is how they are written, `numbering` gives strings rldev's keys, and `resources` fits them to ours.
"""
