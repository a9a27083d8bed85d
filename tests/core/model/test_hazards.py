"""What would crash the game is refused on every route, unless the game came with it or it is allowed."""

import json
import os
from pathlib import Path

import pytest

import oldbytes
from oldbytes import RefusedError
from oldbytes.core import Document, Format, Match, Problem, listening, operation
from oldbytes.plugin import _opening


class Party(Document):
    @operation
    def store(self, text: str) -> None:
        """Replace the list."""
        self.replace(text.encode())


def party_hazards(workspace, names):
    """A party is a list of words. Each needs a face in another file, and the engine asks for the boss's."""
    asked.append(names)
    words = bytes(workspace.source("party.lst")).decode().split() if workspace.find("party.lst") else []
    for row, word in enumerate(words):
        if not workspace.find(f"{word}.face"):
            yield Problem(
                "no-face", "error", f"row {row}, {word}, has no face", file="party.lst", where=f"[{row}]"
            )
    if not workspace.find("boss.face"):
        yield Problem("no-boss", "note", "the game asks for it", file="boss.face")


asked = []
FORMAT = Format(
    "toy/party",
    "party",
    lambda source, name: Match.CERTAIN if name.endswith((".lst", ".face")) else Match.NO,
    Party,
    hazards=party_hazards,
)


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_opening, "installed_formats", lambda: [FORMAT])
    Path("game").mkdir()
    for name, data in {"party.lst": b"elf ghost", "elf.face": b"", "boss.face": b"", "other": b""}.items():
        Path("game", name).write_bytes(data)


def by_save(text, allow):
    with oldbytes.open("game") as workspace:
        workspace.document("party.lst").replace(text.encode())
        workspace.save(allow=allow)
    return "game"


def by_copy(text, allow):
    with oldbytes.open("game") as workspace:
        workspace.document("party.lst").replace(text.encode())
        workspace.save("out", allow=allow)
    return "out"


def by_pack(text, allow, target="out"):
    oldbytes.unpack("game", "work", force=True)
    Path("work/party.lst").write_text(text, encoding="utf-8")
    oldbytes.pack("work", target, force=True, allow=allow)
    return target


def by_pack_in_place(text, allow):
    return by_pack(text, allow, "game")


ROUTES = pytest.mark.parametrize("route", [by_save, by_copy, by_pack, by_pack_in_place])


@ROUTES
def test_a_new_fault_is_refused_until_it_is_allowed(route, tree):
    before = tree("game")
    for allow in ([], ["another"]):
        with pytest.raises(RefusedError) as raised:
            route("orc elf ghost", allow)
        assert [each.message for each in raised.value.problems] == ["row 0, orc, has no face"]
    assert (tree("game"), Path("out").exists()) == (before, False)
    with listening((heard := []).append):
        written = route("orc elf ghost", ["no-face"])
    assert Path(written, "party.lst").read_bytes() == b"orc elf ghost"
    assert [(each.code, each.severity) for each in heard] == [("no-face", "warning")]


@ROUTES
def test_an_old_fault_never_blocks_even_if_it_moves(route):
    assert Path(route("elf elf ghost", []), "party.lst").read_bytes() == b"elf elf ghost"


@ROUTES
@pytest.mark.parametrize("text", ["elf ghost ghost", "orc elf"])
def test_an_old_fault_excuses_no_other(route, text):
    with pytest.raises(RefusedError):
        route(text, [])


@pytest.mark.parametrize(("name", "code"), [("elf.face", "no-face"), ("boss.face", "no-boss")])
def test_removing_what_the_game_needs_is_refused(name, code, cli):
    with oldbytes.open("game") as workspace:
        workspace.delete(name)
        assert [each.code for each in workspace.hazards()] == [code]
    oldbytes.unpack("game", "work")
    cli("pack", "work", "built")
    Path("work", name).unlink()
    for target in ("out", "built", "game"):
        assert f"--allow {code}" in cli("pack", "work", target, "--force", status=2).stderr


def test_a_game_that_never_had_it_passes():
    Path("game/boss.face").unlink()
    by_pack("elf", [])
    by_save("elf", [])


def test_only_a_changed_file_of_the_format_costs_anything():
    asked.clear()
    with oldbytes.open("game") as workspace:
        workspace.document("other").replace(b"x")
        workspace.save()
    assert asked == []
    by_save("elf", [])
    assert asked == [["party.lst"]]


def test_a_command_lists_the_problems_and_names_the_way_through(cli):
    line = ["do", "game/party.lst", "store", "text=orc imp ghost"]
    ran = cli(*line, "--json", status=2)
    assert [each["where"] for each in ran.json["problems"]] == ["[0]", "[1]"]
    assert "nothing was written: 2 errors. If you mean it, add --allow no-face" in ran.stderr
    cli(*line, "--allow", "no-face")
    cli("set", "game/party.lst", "data", b"elk".hex(), status=0)
    cli("set", "game/party.lst", "data", b"elk orc".hex(), status=2)


def test_a_folder_that_noted_no_faults_is_judged_by_its_times_or_its_target(cli):
    oldbytes.unpack("game", "work")
    manifest = json.loads(Path("work/oldbytes.json").read_bytes())
    kept = {key: manifest[key] for key in ("version", "packs_to", "files", "empty_folders")}
    Path("work/oldbytes.json").write_text(json.dumps(kept), encoding="utf-8")
    Path("work/.gitattributes").touch()
    assert cli("pack", "work", "untouched", "--json").json["problems"] == []
    Path("work/party.lst").write_bytes(b"orc ghost")
    later = Path("work/oldbytes.json").stat().st_mtime + 5
    os.utime("work/party.lst", (later, later))
    assert cli("pack", "work", "out", status=2).stderr.count("too old to say") == 2
    assert not Path("out").exists()
    ran = cli("pack", "work", "game", "--force", "--overwrite", "party.lst", "--json", status=2)
    assert [each["where"] for each in ran.json["problems"]] == ["[0]"]
