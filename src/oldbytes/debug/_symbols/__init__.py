"""Names for code and data: symbol `sidecars`, the `source_map` from addresses to lines, and
`watch_expressions`.
"""
