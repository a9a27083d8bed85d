"""What the engine cannot take: `limits` lists it, as rules for `files` and for `tables`.

`references` looks for the files and entries that tables name, and `applying` runs it all.
"""
