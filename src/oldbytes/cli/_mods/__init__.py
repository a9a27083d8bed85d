"""The commands that turn a game into editable work, and that work into a game or a patch."""
