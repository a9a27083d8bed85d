"""The copies of Seven Kingdoms' tables in a saved game."""

from fuzz.harness import Target, must_succeed
from oldbytes.games.seven_kingdoms._saves.copies import Copy, attach, detach
from tests.games.seven_kingdoms.plain import make_save

_SAVE = make_save(2, [100])
_TABLES_AT = _SAVE.rindex(b"\x01\x10")
"""Only what follows is changed, since nearly all before it is the map."""
_COPIES = {"UNIT": [Copy({}, {})] * 46, "FIRM": [Copy({"setup_cost": 100}, {})]}


def save(name, tables, scratch):
    fitted = attach(_SAVE[:_TABLES_AT] + tables, _COPIES)
    with must_succeed("a save that was fitted to the tables"):
        assert attach(detach(fitted, _COPIES), _COPIES) == fitted, "fitting it again changed it"


TARGETS = {
    "kingdoms-save": Target(lambda: {"tables": _SAVE[_TABLES_AT:]}, save),
}
