"""The data behind the parts of the page that every file has: the asset tree, the fields and the hex view."""
