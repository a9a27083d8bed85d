"""What a released manual shows must work in every later release."""

import ast
import re

from tests.interface.surface import (
    ROOT,
    offered,
    pages,
    promised,
    public_modules,
    public_objects,
)


def test_all_that_was_promised_is_still_offered():
    assert len(promised()) > 1000
    assert sorted(promised() - offered().keys()) == []


def test_a_public_module_says_what_it_offers():
    assert [module.__name__ for module in public_modules() if not hasattr(module, "__all__")] == []


def imports(path):
    """The modules and names that a file imports from oldbytes by their full names."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and not node.level and node.module.split(".")[0] == "oldbytes":
            yield from ((node.module, alias.name) for alias in node.names)


def test_the_manual_imports_only_public_names():
    used = {
        f"{module}.{name}"
        for module, names in re.findall(
            r"from (oldbytes[\w.]*) import (\([^)]*\)|[\w, ]+)", "\n".join(pages())
        )
        for name in re.findall(r"(?<!as )\b(?!as\b)\w+", names)
    }
    assert len(used) > 20
    assert sorted(used - public_objects().keys() - {each.__name__ for each in public_modules()}) == []


def test_the_example_plug_in_needs_only_public_names():
    used = {
        f"{module}.{name}" for path in (ROOT / "examples").rglob("*.py") for module, name in imports(path)
    }
    assert used
    assert sorted(used - public_objects().keys()) == []
