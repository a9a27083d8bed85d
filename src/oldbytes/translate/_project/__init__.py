"""A translation project: the one place where the work lives. The game is only read.

`project` puts the folder's parts together: its `settings`, the `sheets` of text/, and the `tables` beside
them. `game` is the original as the project sees it. `starting` makes a new project, and `sharing` sends a
sheet out and takes it back.
"""
