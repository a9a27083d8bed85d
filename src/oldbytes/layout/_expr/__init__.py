"""Expressions such as ``this.count + 1``: their terms, their operators and what they can see."""
