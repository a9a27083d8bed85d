"""Patches: a mod that holds only its changes. Their file format, their deltas, and applying them."""
