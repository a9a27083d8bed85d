"""A project's files as documents: a `level`, the `definitions` that it rests on, and `strings`."""
