"""``merge`` on each game, on a declared format, and in git."""

import json
import shutil
import subprocess
import zlib
from pathlib import Path
from typing import Annotated

import pytest

import oldbytes
from oldbytes.layout import Count, Pointer, Record, Text, u8, u16

SET = "RESOURCE/STD.SET"


@pytest.fixture(scope="module")
def sample(cli, tmp_path_factory):
    cli("demo", folder := tmp_path_factory.mktemp("merge") / "sample")
    return folder


def replace_in(path, old, new):
    assert old.encode() in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode(), 1))


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


@pytest.fixture
def modded(tmp_path):
    """Packs a game after making these edits to its unpacked folder."""

    def make(game, name, *edits):
        oldbytes.unpack(game, work := tmp_path / f"{name}-work")
        for edit in edits:
            edit(work)
        oldbytes.pack(work, tmp_path / name)
        return tmp_path / name

    return make


def new_unit(name):
    def edit(work):
        (work / f"SPRITE/{name}.SPR").mkdir()
        shutil.copy(work / "SPRITE/KNIGHT.SPR/S-S-1.png", work / f"SPRITE/{name}.SPR/STAND.png")
        shutil.copy(work / "SPRITE/KNIGHT.SPR/S-S-1.png", work / f"SPRITE/KNIGHT.SPR/{name}.png")
        lines = {
            "SPRITE": f"{name},U",
            "SACTION": f"{name},M,4",
            "SFRAME": f"{name},M,S,1,-14,-58,STAND\nKNIGHT,S,S,{len(name) - 3},0,0,{name}",
            "UNIT": f"{name.title()},{name},HILL",
        }
        for table, line in lines.items():
            append(work / SET / f"{table}.csv", f"{line}\n")

    return edit


def test_both_sides_add_rows_and_pictures(cli, sample, modded, tree, tmp_path):
    game, giant, goblin = sample / "seven-kingdoms", new_unit("GIANT"), new_unit("GOBLIN")
    hobbit = new_unit("HOBBITS")
    cli("merge", game, modded(game, "a", giant), modded(game, "b", goblin, hobbit), "-o", tmp_path / "out")
    assert tree(tmp_path / "out") == tree(modded(game, "both", giant, goblin, hobbit))


def test_cells_of_one_row_merge_and_one_cell_conflicts(cli, sample, tmp_path):
    base, (a, b, c, out) = sample / "seven-kingdoms" / SET, (tmp_path / name for name in "abco")
    for path, field, value in (a, "HIT_PT", 111), (b, "ARMOR", 22), (c, "HIT_PT", 33):
        cli("set", base, f"UNIT.rows[1].{field}", value, "-o", path)
    [conflict] = cli("merge", base, a, c, "-o", out, "--json", status=1).json["conflicts"]
    assert (conflict["where"], conflict["a"], conflict["b"], out.exists()) == (
        "UNIT.rows[1].HIT_PT",
        111,
        33,
        False,
    )
    oldbytes.merge(base, a, b, out)
    assert [(each.where, each.new) for each in oldbytes.diff(base, out)] == [
        ("UNIT.rows[1].HIT_PT", 111),
        ("UNIT.rows[1].ARMOR", 22),
    ]


def test_a_value_in_a_packers_own_file_conflicts_like_any_other(cli, sample, modded, tmp_path):
    game, font = sample / "seven-kingdoms", "RESOURCE/FNT_STD.RES"

    def noted(**values):
        def edit(work):
            path = work / font / "_index.json"
            path.write_text(json.dumps(json.loads(path.read_bytes()) | values), "utf-8")

        return edit

    a, b = modded(game, "a", noted(line_height=30)), modded(game, "b", noted(line_height=40))
    [conflict] = cli("merge", game, a, b, "-o", tmp_path / "out", "--json", status=1).json["conflicts"]
    assert (conflict["file"], conflict["a"], conflict["b"]) == (font, 30, 40)
    assert conflict["where"].endswith("line_height")
    c = modded(game, "c", noted(tail="AQI="), new_unit("GIANT"))
    d = modded(game, "d", noted(line_height=30), new_unit("GOBLIN"), new_unit("HOBBITS"))
    cli("merge", game, c, d, "-o", tmp_path / "out")
    both = modded(game, "both", noted(line_height=30, tail="AQI="))
    assert (tmp_path / "out" / font).read_bytes() == (both / font).read_bytes()


def test_a_row_that_uses_what_the_other_side_removed_is_a_conflict(sample, modded, tmp_path):
    game = modded(sample / "seven-kingdoms", "base", new_unit("GIANT"))
    user = modded(game, "a", lambda work: append(work / SET / "UNIT.csv", "Titan,GIANT,HILL\n"))
    with pytest.raises(oldbytes.MergeError, match="do not go together"):
        oldbytes.merge(game, user, sample / "seven-kingdoms", tmp_path / "out")


@pytest.mark.parametrize(
    ("game", "file", "a", "b"),
    [
        (
            "dungeon-master",
            "DUNGEON.DAT/maps/01.txt",
            ("boulder cell=se\n", "boulder cell=se\n  weapon rock\n"),
            ("falchion cell=sw\n", "falchion cell=sw\n  weapon dagger\n"),
        ),
        (
            "dungeon-master",
            "DUNGEON.DAT/maps/01.txt",
            (" 2 | # . # #", " 2 | # . . #"),
            ("# # # #\n 3 |", "# # . #\n 3 |"),
        ),
        (
            "reallive",
            "SEEN.TXT/SEEN0001.rlasm",
            ("Fog has", "A thick fog has"),
            ("intA[0] = 3", "intA[0] = 4 + 5"),
        ),
    ],
)
def test_a_text_form_merges_by_line_and_word(cli, sample, modded, tmp_path, game, file, a, b):
    edits = [lambda work, pair=pair: replace_in(work / file, *pair) for pair in (a, b)]
    sides = [modded(sample / game, name, edit) for name, edit in zip("ab", edits, strict=True)]
    cli("merge", sample / game, *sides, "-o", tmp_path / "out")
    for name in "out", modded(sample / game, "both", *edits).name:
        oldbytes.unpack(tmp_path / name, tmp_path / f"{name}-again")
    assert (tmp_path / "out-again" / file).read_bytes() == (tmp_path / "both-again" / file).read_bytes()


def test_a_new_jump_is_not_sent_to_a_label_that_was_renumbered(sample, modded, tmp_path):
    game, file = sample / "reallive", "SEEN.TXT/SEEN0001.rlasm"
    a = modded(
        game,
        "a",
        lambda work: replace_in(work / file, "    line 11\n", "    goto mine\nmine:\n    line 11\n"),
    )
    b = modded(
        game, "b", lambda work: replace_in(work / file, "    line 13\n", "    goto label_1\n    line 13\n")
    )
    with pytest.raises(oldbytes.MergeError, match="numbers the labels anew"):
        oldbytes.merge(game, a, b, tmp_path / "out")


class Monster(Record, endian="little"):
    name: Annotated[str, Text(u8, "ascii")]
    health: u16
    speed: u8


class Bestiary(Record, endian="little"):
    motto: Annotated[str, Pointer(u16), Text(u8, "ascii")]
    monsters: Annotated[list[Monster], Count(u8)]


def bestiary(*monsters, motto="grr", tail=b""):
    return (
        Bestiary(motto=motto, monsters=[Monster(name=n, health=h, speed=s) for n, h, s in monsters]).build()
        + tail
    )


@pytest.fixture
def merge(cli, tmp_path):
    def run(base, a, b, *options, name="x.dat"):
        for side, data in {"base": base, "a": a, "b": b}.items():
            (tmp_path / side).mkdir(exist_ok=True)
            (tmp_path / side / name).write_bytes(data)
        files = [tmp_path / side / name for side in ("base", "a", "b")]
        ran = cli("merge", *files, "-o", tmp_path / name, "--json", *options, status=None)
        return (tmp_path / name).read_bytes() if ran.status == 0 else ran.json["problems"][-1]["message"]

    return run


LAYOUT = ("--layout", f"{__file__}:Bestiary")
RAT, BAT, ELF, ORC = ("rat", 5, 1), ("bat", 7, 2), ("elf", 9, 3), ("orc", 20, 1)


def test_a_declared_format_gets_new_counts_and_offsets(merge):
    a, b = bestiary(("rat king", 5, 1), BAT, ELF), bestiary(("rat", 6, 1), ORC, BAT, motto="roar")
    assert merge(bestiary(RAT, BAT), a, b, *LAYOUT) == bestiary(
        ("rat king", 6, 1), ORC, BAT, ELF, motto="roar"
    )


def test_bytes_that_no_field_explains_are_never_dropped(merge):
    base, a = bestiary(RAT, tail=b"old"), bestiary(RAT, ELF, tail=b"old")
    assert merge(base, a, bestiary(RAT, BAT, tail=b"new"), *LAYOUT) == bestiary(RAT, ELF, BAT, tail=b"new")
    both = bestiary(RAT, ELF, tail=b"one"), bestiary(RAT, BAT, tail=b"two")
    assert "does not explain" in merge(base, *both, *LAYOUT)
    assert "both change it" in merge(base, a, bestiary(RAT, BAT, tail=b"old"))


def test_json_inside_zlib(merge):
    def save(level=6, **changes):
        return zlib.compress(
            json.dumps({"hp": 1, "gold": 2, "bag": ["rope"]} | changes).encode() + b"\0", level
        )

    result = merge(save(), save(1, hp=5, bag=["rope", "eel"]), save(9, gold=7, bag=["rope", "axe"]))
    assert json.loads(zlib.decompress(result)[:-1]) == {"hp": 5, "gold": 7, "bag": ["rope", "eel", "axe"]}


def test_xml_keeps_comments_and_merges_one_line(merge, sample):
    base = (sample / "actors/Assets/World/Courtyard.xml").read_bytes()
    with oldbytes.open(sample / "actors/Assets/World/Courtyard.xml") as level:
        actor = next(
            node
            for node in level.document().root.walk()
            if node.path.endswith("Position.x") and not node.part.inherited
        )
        sides = []
        for axis in "xz":
            actor.parent[axis].set(77)
            sides.append(level.document().data)
            level.undo()
        actor.parent.set({"x": 77, "z": 77})
        both = level.document().data
    comment = b"<!-- mine -->\n"
    assert merge(base, sides[0], sides[1] + comment, name="x.xml") == both + comment


def test_whole_files_come_and_go(cli, tmp_path, tree):
    sides = {
        "base": {"A": "1", "b": "2", "c": "3"},
        "x": {"a": "1", "b": "2", "d": "4"},
        "y": {"A": "9", "c": "3", "e": "5"},
    }
    for side, files in sides.items():
        (tmp_path / side).mkdir()
        for name, text in files.items():
            (tmp_path / side / name).write_text(text)
    cli("merge", *(tmp_path / side for side in sides), "-o", tmp_path / "x")
    assert tree(tmp_path / "x") == {"a": b"9", "d": b"4", "e": b"5"}
    (tmp_path / "y/c").write_text("0")
    assert (
        "one side removes it"
        in cli("merge", *(tmp_path / side for side in sides), "-o", tmp_path / "z", status=1).stdout
    )


def test_git_setup_keeps_a_files_own_way_to_merge(cli, program, sample, tmp_path):
    cli("text", "init", sample / "reallive", work := tmp_path / "work", "--language", "en", "--format", "csv")
    git = [program("git"), "-C", work]
    subprocess.run([*git, "init", "-q"], check=True)
    cli("git", "setup", work)
    said = subprocess.check_output([*git, "check-attr", "merge", "characters.csv", "text/SEEN0001.csv"])
    assert [line.split()[-1] for line in said.splitlines()] == [b"union", b"oldbytes"]


def test_git_merges_neighbouring_rows_through_the_driver(cli, program, sample, tmp_path, monkeypatch):
    oldbytes.unpack(sample / "seven-kingdoms" / SET, work := tmp_path / "my work")
    monkeypatch.chdir(work)
    table = Path("STD.SET/UNIT.csv")
    original = table.read_bytes()

    def git(*words, check=True):
        who = ["-c", "user.name=A", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run([program("git"), *who, *words], capture_output=True, check=check).returncode

    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path))
    assert "git repository" in cli("git", "setup", ".", status=2).stderr
    git("init", "-b", "main")
    cli("git", "setup", ".")
    git("add", "-A")
    git("commit", "-m", "game")
    for branch, row in {
        "a": "Giant,KNIGHT,HILL\n",
        "b": "Goblin,KNIGHT,HILL\n",
        "c": "Giant,KNIGHT,VALE\n",
    }.items():
        git("checkout", "-b", branch, "main")
        append(table, row)
        git("commit", "-am", branch)
    git("checkout", "a")
    git("merge", "--no-edit", "b")
    added = table.read_bytes().removeprefix(original).splitlines()
    assert [line.rstrip(b",") for line in added] == [b"Giant,KNIGHT,HILL", b"Goblin,KNIGHT,HILL"]
    assert git("merge", "c", check=False) == 1
    assert "merge conflict" in cli("pack", ".", tmp_path / "out", status=2).stderr
