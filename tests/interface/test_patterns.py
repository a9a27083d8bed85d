"""Python before 3.11.5, as in Debian 12, matches ``(?:...)*+`` wrongly when a repeat fails halfway."""

import ast
import re

from tests.interface.surface import PACKAGE

POSSESSIVE_GROUP = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")


def test_no_group_is_repeated_possessively():
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in PACKAGE.rglob("*.py")
        if POSSESSIVE_GROUP.search(source := path.read_text(encoding="utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and POSSESSIVE_GROUP.search(str(node.value))
    ]
    assert found == [], "write (?>(?:...)*) instead, which means the same"
