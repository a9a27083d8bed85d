"""rldev's resource files, as one more kind of translation file."""
