"""The platforms, their layout rules, and C types as they lay them out."""
