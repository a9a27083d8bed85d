"""docs/python-api.md is the reference of the two packages that it covers."""

import re
from pathlib import Path

from tests.interface.surface import offered, public_modules

PAGE = Path(__file__).parents[2] / "docs" / "python-api.md"


def test_the_reference_names_every_public_name_and_member():
    words = set(
        re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", PAGE.read_text("utf-8"), re.DOTALL)))
    )
    others = {module.__name__.split(".")[1] for module in public_modules() if "." in module.__name__} - {
        "core"
    }
    names = (re.match(r"[\w.]*", line)[0].split(".") for line in offered())
    ours = [name for name in names if name[0] == "oldbytes" and name[1] not in others]
    assert len(ours) > 200
    assert [".".join(name) for name in ours if name[-1] not in words and name[-1][0] != "_"] == []
