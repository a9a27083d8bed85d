"""What a declaration says: its annotations and marks, checked and arranged into a record's layout."""
