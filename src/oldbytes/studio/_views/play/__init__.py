"""The play view.

`backend` is what the page calls. It holds one `run`, which `routes` can take to a message or carry over to an
edited script. `live` plays that run in real time, and `frames` tells a window what changed in its picture.
`panes` and `listing` say what the page shows beside the game.
"""
