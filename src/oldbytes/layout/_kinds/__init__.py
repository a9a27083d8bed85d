"""The ways of storing a value, a family to a file. A new field type goes here."""
