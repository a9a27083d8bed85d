"""The built-in games. Each registers itself in the entry-point group ``oldbytes.games``."""

__all__: list[str] = []
