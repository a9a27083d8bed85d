"""The hex view: `pages` of bytes with the fields that they belong to, and the same bytes as `text`."""
