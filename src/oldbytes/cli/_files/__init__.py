"""The commands that look at a file or change it where it lies. Each has a module of its name.

`leaves` walks every value under a node, and `field_completion` is what Tab offers from inside a file.
"""
