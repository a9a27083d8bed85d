"""Text windows: their measures, their fonts, and how the engine and rlBabel lay text out in them."""
