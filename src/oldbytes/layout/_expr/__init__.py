"""Expressions such as ``this.count + 1``.

`scope` is what they can see. `terms`, `operations` and `places` are the nodes of their trees, each of which
evaluates itself, generates its own code and runs itself backwards. `operators` builds trees from Python.
"""
