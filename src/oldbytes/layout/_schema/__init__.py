"""What a format is, as plain data: `layout` has named types, whose fields have kinds.

`records` is the kind that such a type makes, `derived` has checksums and `marks` what fields are for.
`running` parses and builds, with the outermost type's `plan`. docs/internals/layout-engine.md says how to
make a schema from data.
"""
