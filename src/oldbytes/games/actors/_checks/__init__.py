"""The faults of single actors, and of whole levels."""
