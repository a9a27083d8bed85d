"""A project's files as documents: levels, string tables, and the definitions that levels rest on."""
