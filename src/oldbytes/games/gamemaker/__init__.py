"""GameMaker."""
