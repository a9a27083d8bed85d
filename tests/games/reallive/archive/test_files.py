"""Archives and loose scenarios: reading, editing, unpacking and packing, sound or damaged."""

import random
import struct
from dataclasses import replace

import pytest

import oldbytes
from oldbytes.games.reallive import build_archive
from oldbytes.games.reallive._archive import lzss
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._game import Novel
from oldbytes.games.reallive._sample import files as sample
from oldbytes.translate import Catalog
from tests.games.reallive.making import EVERYTHING, archive, body, raw_body, scenario, story, with_u32

ONE, TWO, THREE = (body(f"entrypoint 0\nintA[0] = {value}") for value in (1, 2, 3))


def laid_out(slots, content):
    index = bytearray(80_000)
    for number, (offset, length) in slots.items():
        struct.pack_into("<II", index, 8 * number, offset, length)
    return bytes(index) + content


def with_literals_only(text):
    """A body whose packing our encoder would not reproduce."""
    made = scenario(text)
    groups = b"".join(b"\xff" + made.data[at : at + 8] for at in range(0, len(made.data), 8))
    return replace(
        made, packed=lzss.masked(struct.pack("<II", 8 + len(groups), len(made.data)) + groups)
    ).to_body()


SIZE = len(ONE)
ODD = laid_out(
    {1: (80_007 + SIZE, SIZE), 2: (80_003, SIZE), 5: (80_003, SIZE), 9: (0, 77)},
    b"gap" + TWO + b"more" + ONE + b"tail",
)


@pytest.fixture
def seen(tmp_path):
    (tmp_path / "game").mkdir()
    return tmp_path / "game" / "SEEN.TXT"


@pytest.fixture
def work(tmp_path):
    return tmp_path / "work"


@pytest.fixture
def repack(cli, work, tmp_path):
    def pack(*options):
        cli("pack", work, tmp_path / "out.bin", *options)
        return (tmp_path / "out.bin").read_bytes()

    return pack


@pytest.mark.parametrize(
    "data", [archive(EVERYTHING, story(1)), ODD, bytes(80_000), body(EVERYTHING) + b"tail"]
)
def test_untouched_means_identical(cli, seen, work, repack, data):
    seen.write_bytes(data)
    cli("unpack", seen, work)
    assert repack() == repack("--rebuild") == data


def test_only_an_edited_scenario_is_packed_again(cli, seen, work, repack, tree):
    bodies = {1: with_literals_only(story(1)), 2: with_literals_only("entrypoint 0\nintA[0] = 5"), 3: THREE}
    seen.write_bytes(build_archive(bodies))
    cli("unpack", seen, work)
    assert [name for name in sorted(tree(work)) if "packed" in name] == [
        "SEEN.TXT/packed/SEEN0001.lz",
        "SEEN.TXT/packed/SEEN0002.lz",
    ]
    source = work / "SEEN.TXT" / "SEEN0002.rlasm"
    source.write_text(source.read_text("utf-8").replace("= 5", "= 2"), "utf-16", newline="\r\n")
    assert repack() == build_archive(bodies | {2: TWO})
    assert repack("--rebuild") == build_archive({1: body(story(1)), 2: TWO, 3: THREE})


def test_scenarios_are_added_and_removed_as_files(cli, seen, work, repack):
    seen.write_bytes(ODD)
    cli("unpack", seen, work)
    (work / "SEEN.TXT" / "SEEN0001.rlasm").unlink()
    (work / "SEEN.TXT" / "seen0003.rlasm").write_text("entrypoint 0\nintA[0] = 3", "utf-8")
    slots = {2: (80_003, SIZE), 3: (80_003 + SIZE, SIZE), 5: (80_003, SIZE), 9: (0, 77)}
    assert repack() == laid_out(slots, b"gap" + TWO + THREE + b"moretail")


def test_a_mistake_stops_pack_at_its_place(cli, seen, work, tmp_path):
    seen.write_bytes(archive("pause"))
    cli("unpack", seen, work)
    (work / "SEEN.TXT" / "SEEN0001.rlasm").write_text("pause\n  goto nowhere", "utf-8")
    assert (
        "SEEN.TXT/SEEN0001.rlasm:2:8: there is no label"
        in cli("pack", work, tmp_path / "out", status=2).stderr
    )
    assert not (tmp_path / "out").exists()


def test_pack_adds_or_strips_debug_data(cli, seen, work, repack):
    seen.write_bytes(body("entrypoint 0\nline 77\npause"))
    cli("unpack", seen, work)
    assert repack("--strip") == body("entrypoint 0\npause")
    assert repack("--line-markers") == body("entrypoint 0\nline 6\npause")


@pytest.mark.parametrize("is_folder", [True, False])
def test_pack_writes_loose_files(cli, seen, work, tmp_path, tree, is_folder):
    seen.write_bytes(build_archive({1: ONE, 20: TWO}))
    cli("unpack", seen.parent if is_folder else seen, work)
    cli("pack", work, tmp_path / "out", "--loose")
    assert tree(tmp_path / "out") == {"SEEN0001.TXT": ONE, "SEEN0020.TXT": TWO}


def test_a_game_folder_with_overrides(cli, seen, work, tmp_path, tree):
    for name, data in (sample() | {"seen0002.txt": with_literals_only("entrypoint 0\nrtl")}).items():
        seen.with_name(name).write_bytes(data)
    cli("unpack", seen.parent, work)
    assert (work / "seen0002.txt.rlasm").read_text("utf-8").endswith("    rtl\n")
    cli("pack", work, tmp_path / "out")
    assert tree(tmp_path / "out") == tree(seen.parent)
    cli("pack", work, tmp_path / "rebuilt", "--rebuild")
    assert tree(tmp_path / "rebuilt").keys() == tree(seen.parent).keys()


def test_loose_files_override_and_add(seen):
    seen.write_bytes(build_archive({1: ONE, 2: ONE}))
    seen.with_name("Seen0002.txt").write_bytes(TWO)
    seen.with_name("SEEN0007.TXT").write_bytes(THREE)
    seen.with_name("backup.bin").write_bytes(seen.read_bytes())
    for opened in (seen, seen.with_name("SEEN0007.TXT")):
        with oldbytes.open(opened) as workspace:
            (novel,) = Novel.find(workspace)
            assert {number: novel.scenario(number).to_body() for number in novel.numbers()} == {
                1: ONE,
                2: TWO,
                7: THREE,
            }
    with oldbytes.open(seen.parent) as workspace:
        assert [novel.numbers() for novel in Novel.find(workspace)] == [[1, 2, 7], [1, 2]]


def test_storing_goes_where_the_engine_reads(seen, tree):
    seen.write_bytes(build_archive({1: ONE, 2: ONE}))
    seen.with_name("seen0002.txt").write_bytes(TWO)
    new = Scenario.from_body(THREE)
    with oldbytes.open(seen.parent) as workspace:
        (novel,) = Novel.find(workspace)
        novel.store({2: new, 4: new})
        novel.store({1: new}, loose=True)
        workspace.save()
    expected = {
        "SEEN.TXT": build_archive({1: ONE, 2: ONE, 4: THREE}),
        "seen0002.txt": THREE,
        "SEEN0001.TXT": THREE,
    }
    assert tree(seen.parent) == expected


def test_an_edit_keeps_gaps_and_parts_a_shared_body(seen):
    seen.write_bytes(ODD)
    longer = body(story(2))
    with oldbytes.open(seen) as workspace:
        document = workspace.document()
        document.store({1: longer, 2: THREE})
        assert {number: document.scenario_document(number).data for number in (1, 2, 5)} == {
            1: longer,
            2: THREE,
            5: TWO,
        }
        assert document.data[80_000:] == b"gap" + TWO + THREE + b"more" + longer + b"tail"
        workspace.undo()
        assert document.data == ODD


def test_fields_and_elements_are_edited_by_path(cli, seen):
    seen.write_bytes(archive('.name "A"\nentrypoint 0\n"Hi"\ngoto end\nentrypoint 1\nend:', "pause"))
    assert cli("get", seen, "SEEN0001.code[2]", "--json").json == "goto 0x16"
    cli("set", seen, "SEEN0001.code[1]", '"Hello there"')
    cli("set", seen, "SEEN0001.names[0]", "Mira")
    cli("set", seen, "SEEN0002.header.start_savepoints", "2")
    expected = '.name "Mira"\nentrypoint 0\n"Hello there"\ngoto end\nentrypoint 1\nend:'
    assert seen.read_bytes() == archive(expected, ".savepoints 0, 0, 2\npause")
    assert 'write mark "@"' in cli("set", seen, "SEEN0001.code[1]", "marker", status=2).stderr
    assert "did you mean 'pause'" in cli("set", seen, "SEEN0001.code[1]", "puase", status=2).stderr


def test_elements_are_inserted_and_removed(seen):
    seen.write_bytes(body("br\ngoto end\nend: pause"))
    with oldbytes.open(seen) as workspace:
        last = workspace["code[2]"]
        workspace["code"].insert(1, "wait(5)")
        workspace["code"].remove(0)
        assert last.value == "pause"
        assert workspace.document().data == body("wait(5)\ngoto end\nend: pause")


def test_operations(cli, seen, tmp_path):
    seen.write_bytes(archive("line 1\npause", "br"))
    (tmp_path / "new.bin").write_bytes(THREE)
    (tmp_path / "new.rlasm").write_text("line 4\npage", "utf-8")
    cli("do", seen, "put_scenario", "number=3", f"file={tmp_path / 'new.bin'}")
    cli("do", seen, "remove_scenario", "number=2")
    cli("do", seen, "assemble", f"source={tmp_path / 'new.rlasm'}", "--in", "SEEN0001")
    cli("do", seen, "strip_debug_data")
    assert seen.read_bytes() == build_archive({1: body("page"), 3: THREE})


def test_a_game_from_nothing(cli, tmp_path):
    for number in (1, 12):
        (tmp_path / f"scene{number}.rlasm").write_text(f'entrypoint 0\n"話{number}"', "utf-8")
    cli("reallive", "assemble", tmp_path, "-o", tmp_path / "SEEN.TXT")
    cli("reallive", "assemble", tmp_path / "scene1.rlasm", "-o", tmp_path / "SEEN0005.TXT")
    assert cli("info", tmp_path / "SEEN.TXT", "--json").json["members"] == ["SEEN0001", "SEEN0012"]
    assert '"話12"' in cli("reallive", "disassemble", tmp_path / "SEEN.TXT", 12).stdout
    assert '"話1"' in cli("reallive", "disassemble", tmp_path / "SEEN.TXT", 5).stdout


def test_the_named_commands_are_listed(cli):
    listed = cli("reallive", "opcodes", "--json").json["opcodes"]
    assert {
        "name": "rnd",
        "opcode": "1:4:1000",
        "takes": "(number) or (number, number)",
        "returns": True,
    } in listed


def test_opening_one_scenario_reads_no_other(seen, monkeypatch):
    seen.write_bytes(build_archive(dict.fromkeys(range(500), ONE)))
    unpacked = []
    monkeypatch.setattr(
        "oldbytes.games.reallive._archive.scenario.decompress",
        lambda packed: unpacked.append(1) or lzss.decompress(packed),
    )
    with oldbytes.open(seen) as workspace:
        assert workspace.get("SEEN0321.code[1]") == "intA[0] = 1"
    assert len(unpacked) == 1


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("any.dat", archive("pause"), "reallive/archive"),
        ("any.dat", ONE, "reallive/scenario"),
        ("other.ini", b'#CAPTION="x"\r\n#SEEN_START=1\r\n', "reallive/gameexe"),
        ("zeros.bin", bytes(90_000), "unknown"),
        ("noise.bin", random.Random(1).randbytes(90_000), "unknown"),
        ("notes.txt", b"# Title\n#define A 1\n", "unknown"),
    ],
    ids=range(6),
)
def test_content_decides_the_format(tmp_path, name, data, expected):
    (tmp_path / name).write_bytes(data)
    with oldbytes.open(tmp_path / name) as workspace:
        assert workspace.document().format.name == expected


def masked_at(data, offset, new):
    """``data`` with other bytes at this offset of its packed code."""
    start = struct.unpack_from("<I", data, 0x20)[0]
    plain = lzss.masked(data[start:])
    return data[:start] + lzss.masked(plain[:offset] + new + plain[offset + len(new) :])


DAMAGED = {
    "header.code_offset": with_u32(TWO, 0x20, 0x7FFFFFFF),
    "header.unpacked_size": with_u32(TWO, 0x24, 0xFFFFFFF0),
    "header.packed_size": with_u32(TWO, 0x28, 9999),
    "header.kidoku.size_bytes": with_u32(TWO, 0x0C, 0x40000000),
    "header.compiler_version": with_u32(TWO, 4, 7),
    "bytes back": masked_at(TWO, 8, b"\0\xff\xff"),
    "cannot hold": masked_at(with_u32(TWO, 0x24, 1 << 30), 4, struct.pack("<I", 1 << 30)),
    "ends in the middle": raw_body(b'"open'),
    "nesting": raw_body(b"$\xc8\\\x1e" + b"(" * 50_000),
    "AVG2000": with_u32(TWO, 0, 0x1CC),
    "needs 464 bytes": TWO[:100],
}


@pytest.mark.parametrize("complaint", DAMAGED)
def test_a_damaged_scenario_is_named_and_hides_no_other(cli, seen, work, repack, complaint):
    data = build_archive({1: ONE, 2: DAMAGED[complaint], 3: THREE})
    seen.write_bytes(data)
    for said in (cli("check", seen, status=1).stdout, cli("unpack", seen, work).stderr):
        assert "SEEN0002" in said
        assert complaint in said
    assert "intA[0] = 3" in (work / "SEEN.TXT" / "SEEN0003.rlasm").read_text("utf-8")
    assert repack() == data
    assert cli("get", seen, "SEEN0003.code[1]", "--json").json == "intA[0] = 3"
    refusal = cli("get", seen, "SEEN0002.code", status=2).stderr
    assert "SEEN0002" in refusal
    assert complaint in refusal


@pytest.mark.parametrize("slot", [(40, SIZE), (0xFFFFFF00, SIZE), (80_000 + SIZE, 1 << 31)])
def test_a_bad_slot_is_named_and_kept(cli, seen, work, repack, slot):
    data = laid_out({1: (80_000, SIZE), 2: slot}, ONE + TWO)
    seen.write_bytes(data)
    (problem,) = cli("check", seen, "--json", status=1).json["problems"]
    assert (problem["code"], problem["where"]) == ("bad-offset", "index.SEEN0002")
    assert cli("info", seen, "--json").json["damaged"] == ["SEEN0002"]
    assert "SEEN0002" in cli("unpack", seen, work).stderr
    assert repack() == data
    cli("set", seen, "SEEN0001.code[1]", "pause")


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"PACL" + bytes(200), "AVG32"),
        (archive("pause")[:5000], "index needs 80,000 bytes"),
        (archive("pause")[:-3], "SEEN0001"),
        (b"KPRL" + ONE[4:], "kprl -c"),
    ],
    ids=range(4),
)
def test_a_file_with_nothing_to_read_is_refused(cli, seen, work, data, complaint):
    seen.write_bytes(data)
    assert complaint in cli("unpack", seen, work, status=2).stderr
    assert not work.exists()


def test_random_damage_never_escapes_as_another_exception(seen):
    original, rng = body(EVERYTHING), random.Random(3)
    refused = 0
    for _ in range(150):
        data = bytearray(original)
        data[rng.choice([rng.randrange(0x34), rng.randrange(0x1C4, len(data))])] = rng.randrange(256)
        seen.write_bytes(build_archive({1: bytes(data)}))
        with oldbytes.open(seen) as workspace:
            refused += bool(workspace.check())
            for node in workspace["SEEN0001"].open().root.walk():
                assert node.error is None or isinstance(node.error, oldbytes.Error)
    assert refused > 75


@pytest.mark.parametrize(
    ("name", "content", "codes"),
    [
        ("Gameexe.ini", '#CAPTION="最後"'.encode("cp932"), []),
        ("Gameexe.ini", '#CAPTION="最後"'.encode(), ["encoding"]),
        ("Gameexe.ini", '#CAPTION="Last"'.encode("utf-16"), ["encoding"]),
        ("SEEN0009.rlasm", b"entrypoint 0", ["not-assembled"]),
    ],
)
def test_pack_refuses_an_edit_that_the_game_would_not_get(cli, seen, work, tmp_path, name, content, codes):
    seen.write_bytes(archive("pause"))
    (seen.parent / "Gameexe.ini").write_bytes(b'#CAPTION="A"')
    cli("unpack", seen.parent, work)
    (work / name).write_bytes(content)
    ran = cli("pack", work, tmp_path / "out", "--json", status=2 if codes else 0)
    assert [each["code"] for each in ran.json["problems"]] == codes
    cli("pack", work, tmp_path / "out", *(f"--allow={code}" for code in codes))
    assert (tmp_path / "out" / name).read_bytes() == content


def test_a_game_of_loose_files_lists_its_folder_once(tmp_path, monkeypatch):
    for number in range(5):
        (tmp_path / f"SEEN{number:04}.TXT").write_bytes(body(f'entrypoint 0\nmarker\n"Hi"\njump({number})'))
    listed, beside = [], oldbytes.Workspace.beside
    monkeypatch.setattr(oldbytes.Workspace, "beside", lambda *given: listed.append(given) or beside(*given))
    with oldbytes.open(tmp_path) as workspace:
        assert (workspace.check(), len(Catalog(workspace).messages()), len(listed)) == ([], 5, 1)
