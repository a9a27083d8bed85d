"""What a game's script machine implements.

A `simulation` is the core, and `abilities` are what it may have besides. A script machine, in `protocol`, is
the core with code, variables and text. They speak of `events`, the `program` and the `screen`. `opening`
finds the machine for a workspace, `json_state` saves its state for a dump, and `user_input` reads what people
type for it.
"""
