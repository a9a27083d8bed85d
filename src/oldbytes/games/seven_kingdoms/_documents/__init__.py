"""Each family of files as a document, with its abilities and operations."""
