"""What a game's script machine implements: the `protocol`, and the `events`, `program` and `screen` that it
speaks of.
"""
