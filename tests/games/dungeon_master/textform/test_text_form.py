"""Unpacking, editing the text as an author would, and packing."""

import json
import random
import subprocess

import pytest

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games.dungeon_master import Dungeon, Editor, Square, Thing, ThingDatabase
from oldbytes.games.dungeon_master._format import text_codes as _text
from oldbytes.games.dungeon_master._model.pools import free_indices
from oldbytes.games.dungeon_master._textform import assemble
from oldbytes.games.dungeon_master._textform.write import write_form
from tests.games.dungeon_master.dungeons import as_text, codes, small, small_bytes, through_text

HALL = "maps/00.txt"
HUGE = "9" * 5000  # More digits than int() takes.


def edited(*replacements, dungeon=None, file=HALL, **more_files):
    files = write_form(dungeon or small())
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        assert old.encode() in files[file]
        files[file] = files[file].replace(old.encode(), new.encode(), 1)
    return assemble(files | {f"maps/{name}.txt": text.encode() for name, text in more_files.items()})


def names(dungeon, owner):
    return [str(thing) for thing in ThingDatabase(dungeon).walk(owner)]


@pytest.fixture
def folder(cli, tmp_path):
    (tmp_path / "DUNGEON.DAT").write_bytes(small_bytes())
    cli("unpack", tmp_path / "DUNGEON.DAT", tmp_path / "text")
    return tmp_path / "text"


def test_what_an_author_sees():
    text = write_form(small())[HALL].decode()
    assert " 1 | # . . D . > #\n" in text
    assert (
        'at 2,1\n  container chest\n    scroll\n      "TWO"\n      "LINES"\n    potion vi power=200\n' in text
    )
    assert "  sensor lock item=iron_key target=3,1 ornament=5 side=south\n" in text
    assert "  teleporter target=17,1 map=01 scope=all\n" in text


def test_the_exact_records_are_not_needed_and_hold_no_text():
    files = write_form(small())
    assert b"KEEP" not in files.pop("exact/records.json")
    assert as_text(assemble(files)) == files


def test_filling_a_chest():
    dungeon = edited(
        "    potion", '    weapon Samurai Sword cursed\n    scroll\n      "NEW"\n      "ONE"\n    potion'
    )
    assert names(dungeon, Thing.named("container 0")) == ["scroll 0", "weapon 2", "scroll 1", "potion 0"]
    assert (dungeon.things.weapon[2].kind, dungeon.things.weapon[2].cursed) == (13, True)
    assert [dungeon.text(scroll.text) for scroll in dungeon.things.scroll] == ["TWO\nLINES", "NEW\nONE"]
    assert codes(dungeon) == []


def test_an_edit_changes_only_its_own_bytes():
    data = edited("power=200", "power=201", "KEEP OUT", "KEEP OUR").build()
    assert sum(old != new for old, new in zip(small_bytes()[:-2], data[:-2], strict=True)) == 2


def test_a_moved_thing_keeps_its_record_and_a_deleted_one_is_freed():
    scroll = '    scroll\n      "TWO"\n      "LINES"\n'
    dungeon = edited(
        "  weapon sword cell=se\n",
        "",
        "at 1,1\n",
        "at 1,1\n  weapon axe\n  weapon sword cell=se\n",
        scroll,
        "",
    )
    assert names(dungeon, Square(0, 1, 1)) == ["text 1", "weapon 2", "weapon 0"]
    assert (free_indices(dungeon.things.scroll), free_indices(dungeon.things.text)) == ([0], [3])
    assert dungeon.text(2) == "WHO GOES THERE?"
    assert codes(dungeon) == []


def test_adding_a_map_and_painting_a_door():
    crypt = "level 7\nsquares\n| # . #\n| # D #\n| # . #\nat 1,2\n  sensor party target=1,1 ornament=8\n"
    dungeon = edited("target=17,1 map=01", "target=1,0 map=crypt", crypt=crypt)
    assert (dungeon.things.teleporter[0].map, dungeon.maps[2].floor_ornaments) == (2, [8])
    assert names(dungeon, Square(2, 1, 1)) == ["door 1"]
    assert (dungeon.maps[2].square(1, 1).state, dungeon.maps[2].square(1, 1).north_south) == (4, True)
    assert codes(dungeon) == []


def test_maps_can_be_named_and_inserted():
    files = write_form(small())
    files["maps/01-cellar.txt"] = files.pop("maps/01.txt")
    assert assemble(files).build() == small_bytes()
    files["maps/00b.txt"] = b"level 9\nsquares\n| .\n"
    assert assemble(files).things.teleporter[0].map == 2


@pytest.mark.parametrize(
    ("file", "word"), [("Old Crypt", "old_crypt"), ("Cafe\u0301", "CAFÉ"), (HUGE, HUGE)], ids=len
)
def test_a_maps_file_may_have_any_name(file, word):
    dungeon = edited("target=17,1 map=01", f"target=0,0 map={word}", **{file: "level 9\nsquares\n| .\n"})
    assert dungeon.things.teleporter[0].map == 2


def test_a_huge_number_after_a_hash_is_a_comment():
    assert edited("weapon sword cell=se", f"weapon sword cell=se #{HUGE}").build() == small_bytes()


@pytest.mark.parametrize("key", ["pools", "table_slots", "text_size_words"])
@pytest.mark.parametrize("number", ["9" * 15, HUGE], ids=len)
def test_a_huge_size_in_the_exact_records_is_refused(key, number):
    files = write_form(small())
    exact = json.loads(files["exact/records.json"]) | {key: {"door": "N"} if key == "pools" else "N"}
    with pytest.raises(Error) as caught:
        assemble(files | {"exact/records.json": json.dumps(exact).replace('"N"', number).encode()})
    assert caught.value.file == "exact/records.json"


def test_a_broken_list_stays_until_it_is_edited():
    dungeon = small()
    dungeon.things.projectile[0].next = 0
    assert codes(edited("weapon sword", "weapon axe", dungeon=dungeon)) == ["cycle"]
    assert codes(edited("  door button\n", "  door button\n  junk apple\n", dungeon=dungeon)) == []


def test_a_new_thing_does_not_join_a_broken_list():
    dungeon = small()
    dungeon.things.explosion[0].next = int(Thing.named("weapon 2"))
    changed = edited("at 2,2 open\n", "at 2,2 open\n  weapon axe\n", dungeon=dungeon)
    assert names(changed, Square(0, 2, 2)) == ["weapon 3"]


def test_odd_spellings_shared_words_and_unused_bits_survive():
    dungeon = small()
    Editor(dungeon).set_text(2, "THEXEND")
    start = dungeon.things.text[2].offset
    dungeon.text_words[start + 1] = 26 << 10 | 4 << 5 | 13 | 0x8000
    dungeon.things.text[0].offset = start + 1
    dungeon.things.container[0].unused = dungeon.things.group[0].health3 = 0xBEEF
    dungeon.maps[0].squares[5] |= 5
    dungeon.header.unused = 7
    assert through_text(dungeon.build()) == dungeon.build()
    changed = edited('"THE END"', '"FIN"', dungeon=dungeon)
    assert [changed.text(0), changed.text(2), changed.things.group[0].health3] == [" END", "FIN", 0xBEEF]


def test_a_champion_by_name():
    dungeon = edited("male health=77", "female health=258", '"OSRIC"', '"ADA"')
    assert dungeon.text(1).startswith("ADA\nTHE PLAIN\n\nF\nABAC")
    assert _text.as_champion(dungeon.text(1)).vitals[0] == 258


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("weapon sword", "weapon swrod", "did you mean 'sword'?"),
        ("weapon sword", "sword", "write weapon sword"),
        ("weapon sword", "weapon sword curzed", "did you mean 'cursed'?"),
        ("weapon sword", "weapon sword charges=16", "0 to 15, found '16'"),
        ("weapon sword", "weapon sword lit lit", "given twice"),
        ("weapon sword", "weapon 99", "kind 99"),
        ("weapon sword", "<<<<<<< HEAD", "merge conflict"),
        ("  explosion", "    explosion", "holds nothing"),
        ("at 2,1", "at 9,1", "outside the map"),
        ("at 2,1", "at 2,1 state=shut", "corridor square has no field 'state'"),
        ("map=01", "map=02", "no map called '02'"),
        ("target=17,1", "target=19,1", "does not exist"),
        ("target=2,2", "target=9,9", "the map is 7 by 4"),
        (" target=2,2", "", "needs a square to act on"),
        ("health=30,40", "health=1,2,3,4,5", "1 to 4 values"),
        ('"KEEP OUT"', "'KEEP OUT'", "straight double quotes"),
        ('text side=south\n    "KEEP OUT"', 'text side=south\n    "KEEP, OUT"', "has no ','"),
        (" 2 | # T O", " 2 | # T", "6 squares, but the first has 7"),
        (" 2 | # T O", " 2 | # T X", "'X' at x 2"),
        (" 2 | # T O . F . #", " 2 | # T O . F T #", "needs a target"),
        ("level 0", "level 64", "0 to 63"),
        pytest.param("level 0", f"level {HUGE}", "0 to 63", id="huge-level"),
        pytest.param("map=01", f"map=@{HUGE}", "0 to 255", id="huge-map-number"),
        pytest.param("map=01", f"map={HUGE}", "no map called", id="huge-map-name"),
        pytest.param("weapon sword", f"weapon {HUGE}", "cannot be", id="huge-kind"),
        pytest.param("ornament=5", f"ornament=@{HUGE}", "whole number", id="huge-ornament"),
        pytest.param("text side=south", f'text side=south\n    "{{{HUGE}}}"', "has no", id="huge-escape"),
        ("level 0", "levle 0", "did you mean 'level'?"),
        ("difficulty 0", "level 1", "on line 1 already"),
    ],
)
def test_mistakes_are_named_with_their_line(old, new, words):
    text = write_form(small())[HALL].decode()
    with pytest.raises(Error) as caught:
        edited(old, new)
    assert words in caught.value.message
    assert (caught.value.file, caught.value.line) == (HALL, text[: text.index(old)].count("\n") + 1)


def test_new_warnings_do_not_stop_packing():
    heard = []
    with listening(heard.append):
        edited("group mummy", "group ghost", "KEEP OUT", "KEEP out")
    assert [problem.code for problem in heard] == ["creature-not-allowed", "unsure-letters"]
    assert all(problem.file == HALL and problem.line for problem in heard)


@pytest.mark.parametrize("file", [HALL, "dungeon.txt", "exact/records.json"])
def test_random_slips_give_a_sentence_or_a_sound_dungeon(file):
    rng, original = random.Random(file), write_form(small())
    for _ in range(80):
        text = bytearray(original[file])
        at = rng.randrange(len(text))
        text[at : at + rng.choice([0, 1, 1, 9])] = rng.choice(
            [b"", b"9", b"1", b" ", b"\n", b",", b"=", b"\xff"]
        )
        try:
            with listening(lambda problem: None):
                dungeon = assemble(original | {file: bytes(text)})
        except Error as error:
            assert error.file  # noqa: PT017 - either outcome is allowed
        else:
            assert not {"cycle", "shared", "dangling-ref"} & set(codes(Dungeon.parse(dungeon.build())))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(cli, folder, encoding):
    for file in folder.glob("**/*.txt"):
        text = file.read_text("utf-8").replace("\n    ", "\n\t").replace("\n", " \r\n")
        file.unlink()
        file.with_name(file.name.upper()).write_bytes(text.encode(encoding))
    cli("pack", folder, folder.parent / "back")
    assert (folder.parent / "back").read_bytes() == small_bytes()


def test_a_failed_pack_names_the_file_and_writes_nothing(cli, folder):
    (folder / "DUNGEON.DAT/maps/02.txt").write_text("squares\n| . .\nat 0,0\n  junk appel\n", "utf-8")
    assert "DUNGEON.DAT/maps/02.txt:4: " in cli("pack", folder, folder.parent / "back", status=2).stderr
    assert not (folder.parent / "back").exists()


def test_two_authors_merge(program, tmp_path):
    files = write_form(small())
    base = files[HALL]
    ours = base.replace(b"    potion", b"    weapon axe\n    potion")
    theirs = base.replace(b"  armour helmet\n", b"  weapon bow\n")
    for name, text in {"ours": ours, "base": base, "theirs": theirs}.items():
        (tmp_path / name).write_bytes(text)
    subprocess.run([program("git"), "merge-file", "ours", "base", "theirs"], cwd=tmp_path, check=True)
    dungeon = assemble(files | {HALL: (tmp_path / "ours").read_bytes()})
    assert [weapon.kind for weapon in dungeon.things.weapon] == [10, 27, 18, 25]
    assert codes(dungeon) == []
