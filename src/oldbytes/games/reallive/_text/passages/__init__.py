"""Finding a scenario's text.

`places` has the types of what is found. There are three kinds: `plain` messages, those shown through
`rlbabel_calls`, and the `labels` that commands take. Any other of the code's `literals` may be text too.
`script` gathers them and gives each an id.
"""
