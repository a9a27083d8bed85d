"""What kinds generate their code with: `source` for any function, `reading` and `writing` for those two.

Generated code has no error paths. It raises anything at all, and the plain code then finds the reason.
Only checked field names and whole numbers are ever put in it as text.
"""
