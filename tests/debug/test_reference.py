"""docs/debug-api.md names all that the package offers, and what it promises of returned objects is there."""

import re
from pathlib import Path

from oldbytes.debug import _comparing, _debugger, _exploring
from tests.interface.surface import members, public_objects

PAGE = (Path(__file__).parents[2] / "docs" / "debug-api.md").read_text(encoding="utf-8")


def test_every_public_member_is_named():
    words = set(re.findall(r"\w+", " ".join(re.findall("`[^`]+`", PAGE))))
    ours = {name: each for name, each in public_objects().items() if name.startswith("oldbytes.debug.")}
    classes = {each for each in public_objects().values() if isinstance(each, type)}
    names = {name.rpartition(".")[2] for name in ours}
    names |= {name for each in ours.values() if isinstance(each, type) for name in members(each, classes)}
    assert names - words == {"__call__"}


def test_returned_objects_have_what_is_promised():
    classes = vars(_comparing) | vars(_exploring) | vars(_debugger)
    rows = re.findall(r"(?m)^\| `(\w+)` \|.*\|(.*)\|$", PAGE.partition("## What comes back")[2])
    promised = {(name, member) for name, cell in rows for member in re.findall(r"\w+", cell)}
    assert len(promised) >= 78, "a member that has been promised must stay"
    assert [(name, member) for name, member in promised if member not in members(classes[name], set())] == []
