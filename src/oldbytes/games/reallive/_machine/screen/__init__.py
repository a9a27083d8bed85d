"""The picture, as a pure function of the engine's state and the time.

`sprites` and `windows` lay the state out as `parts`, which have places and sizes but no pixels, and `frame`
puts them in order. Only the `painter` and its `transitions` draw.
"""
