"""Actors and levels."""
