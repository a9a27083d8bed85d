"""The built-in games. Each registers itself in the entry-point group ``oldbytes.games``."""
