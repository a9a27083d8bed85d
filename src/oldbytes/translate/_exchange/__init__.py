"""The files that translators work in.

`files` tells them apart. `po`, `csv` and `xlsx` are each a `rows.TranslationFile`, which an update changes
only where it must. The last two share `columns`, and `xlsx_cells` edits a tab's XML. `mojibake` knows spoiled
text.
"""
