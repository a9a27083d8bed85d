"""A project as the engine reads it.

`project` is the Assets folder and the look-up of names in it, and `element_types` what each element holds.
`merge` lays a level's XML over its archetype's, which gives an `actor`; `overrides` writes values back.
`level_contents` has a level's actors, which it finds through `actor_index`. `references` lists the files
that they name, and `space` has the engine's rotations.
"""
