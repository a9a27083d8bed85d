"""Colliders, their simulation, and settling actors on the ground."""
