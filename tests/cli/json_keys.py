"""The table of JSON keys in docs/reference/commands.md, to hold against what the commands print."""

import re
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "commands.md"


def _documented():
    section = PAGE.read_text(encoding="utf-8").partition("| Command | Keys |")[2].partition("\n\n")[0]
    for forms, keys in re.findall(r"(?m)^\| (`.*`) \| (?:None|`([^`]*)`)", section):
        for form in re.findall(r"`(.*?)`", forms):
            yield form, {key: set(inner.split()) for key, inner in re.findall(r"(\w+)(?:\[(.*?)\])?", keys)}


KEYS = dict(_documented())
"""By the form of a command: its keys, each with those of its items."""


def assert_as_documented(form, result):
    printed = set(result) - {"problems"}
    if form == "info":  # Each format adds its own facts.
        printed &= set(KEYS[form])
    assert printed == set(KEYS[form]), f"mend the row of {form} in {PAGE.name}"
    for key, inner in KEYS[form].items():
        if inner:
            assert result[key], f"the line that tests {form} must give some {key}"
            assert all(inner <= set(item) for item in result[key])
