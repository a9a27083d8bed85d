"""What is public must work in every later release, so nothing enters or leaves it by accident."""

import ast
import re

import pytest

from tests.interface.surface import PACKAGE, PINNED, module_name, offered, public_modules, public_objects

ROOT = PINNED.parents[2]


@pytest.fixture(scope="module")
def now():
    return set(offered())


@pytest.fixture(scope="module")
def pinned():
    return set(PINNED.read_text(encoding="utf-8").splitlines())


def test_all_that_was_offered_still_is(now, pinned):
    assert sorted(pinned - now) == [], "only a change that keeps old callers working may rewrite a line"


def test_nothing_is_offered_by_accident(now, pinned):
    assert sorted(now - pinned) == [], "make it private, or run python -m tests.interface.surface"


def test_a_public_module_says_what_it_offers():
    assert [module.__name__ for module in public_modules() if not hasattr(module, "__all__")] == []


def test_the_manual_names_all_that_is_public():
    pages = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    words = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", pages, re.DOTALL))))
    assert [name for name in public_objects() if name.rpartition(".")[2] not in words] == []


def imports(path):
    """The modules and names that a file imports from oldbytes by their full names."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.ImportFrom) and not node.level and node.module.split(".")[0] == "oldbytes":
            yield from ((node.module, alias.name) for alias in node.names)


def test_packages_share_only_through_their_public_and_internal_modules():
    strays = [
        f"{module_name(path)} imports {module}.{name}"
        for path in PACKAGE.rglob("*.py")
        for module, name in imports(path)
        if "._" in (full := f"{module.removesuffix('._internal')}.{name}")
        and not module_name(path).startswith(full.partition("._")[0] + ".")
    ]
    assert strays == []


def test_the_manual_imports_only_public_names():
    pages = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    used = {
        f"{module}.{name}"
        for module, names in re.findall(r"from (oldbytes[\w.]*) import (\([^)]*\)|[\w, ]+)", pages)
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
