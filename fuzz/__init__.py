"""Fuzzing every parser. See docs/fuzzing.md."""
