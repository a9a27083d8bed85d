"""Save files: the wrappings that games put round a buffer, and the documents that see through them.

`detect` tells the wrappings, and `wrappings` takes them off and puts them back; `frames` is for a header or a
hash. `documents` opens a save, with `json_parts` for JSON and `ds_parts` for ``ds_map_write``'s form, and
`declared` one that a user's record describes. `recognising` says which files are saves.
`packer` unpacks and packs.
"""
