"""A declared file as the tools see it: lazy nodes, in-place views, edits and documents."""
