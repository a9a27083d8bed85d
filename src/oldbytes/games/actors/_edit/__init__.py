"""Changing a level: single `values`, whole `actors`, and the `tree` of parts that the tools edit."""
