"""The state of a parse and of a build. Nothing here knows any kind.

`reader` and `writer` are what kinds work with. `remainder` keeps the bytes that no field accounts for,
`placement` puts pointed-to values among them, and `solver` changes the fields that a build works out.
"""
