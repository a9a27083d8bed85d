"""The game's bytes: the `layouts` of all its files, their meaning family by family, and how to recognise
each.
"""
