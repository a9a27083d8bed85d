"""Kaitai Struct descriptions as layouts. See docs/guide/kaitai.md.

`yaml_nodes` reads a file's YAML with its line numbers, and `description` checks that into the types of
`model`. `syntax` parses an expression, and `expressions` gives it a type and a term, with `methods` and
`terms`. `layouts` turns each type into a record for the engine, and `loading` does all this for a file and
its imports.
"""
