"""Scenarios and saved games: their bytes (`layouts`), and what they repeat of tables (`copies`)."""
