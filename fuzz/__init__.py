"""Fuzzing every parser. See docs/internals/fuzzing.md."""
