"""Save files: the wrappings that games put round a buffer, and the documents that see through them.

`detect` tells the wrappings, and `wrappings` takes them off and puts them back. `documents` opens a save,
with `json_parts` for JSON, and `declared` one that a user's record describes. `packer` unpacks and packs.
"""
