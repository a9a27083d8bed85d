"""The data behind the parts of the page that every file has: the asset tree and the fields."""
