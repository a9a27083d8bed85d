"""Reading C and C++ with libclang.

`source_files` and `build_options` give the `parser` its input, with `known_types` in place of system headers.
`doubts` decides which errors touch a struct, and `diagnostics` words them. `translation_unit` has
`type_reader` lay the sound structs out, with `probes` and `sizeof`. `raw_uses` searches function bodies.
"""
