"""The text files that people edit: plain text, JSON and CSV tables."""
