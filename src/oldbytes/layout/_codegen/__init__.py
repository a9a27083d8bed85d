"""The fast path: Python source generated for one declaration."""
