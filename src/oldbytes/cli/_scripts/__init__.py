"""The commands that run and debug scripts. Each has a module of its name.

They share `options` and `reports`; `terminal_player` lets a person answer the script.
"""
