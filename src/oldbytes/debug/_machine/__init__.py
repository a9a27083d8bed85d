"""What a game's script machine implements.

The `protocol` speaks of `events`, the `program` and the `screen`. `opening` finds the machine for a
workspace, `json_state` saves its state for a dump, and `user_input` reads what people type for it.
"""
