"""Detection, wrappings, relatives, damage, and setting fields."""

import random
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import Error
from oldbytes.games.dungeon_master import Compression, Dungeon
from oldbytes.games.dungeon_master._format import prefix_code as compression
from oldbytes.games.dungeon_master._format.containers import wrap
from tests.games.dungeon_master.dungeons import opened, small, small_bytes, through_text

PARTY = random.Random(1).randbytes(10160)


def variant(order="little", checksum=True, wrapping=None):
    dungeon = small()
    dungeon.byte_order, dungeon.has_checksum = order, checksum
    if wrapping == "save":
        return PARTY + dungeon.build()
    dungeon.compression = Compression(12, wrapping) if wrapping else None
    return dungeon.build()


@pytest.mark.parametrize("wrapping", [None, "big", "little", "save"])
@pytest.mark.parametrize("checksum", [True, False])
@pytest.mark.parametrize("order", ["little", "big"])
def test_every_variant_is_detected_edited_and_kept(order, checksum, wrapping):
    data = variant(order, checksum, wrapping)
    document = opened(data)
    info = document.summary()
    assert (info["byte_order"], info["checksum"] is not None) == (order, checksum)
    assert (info["compressed"], info["saved_game"]) == (wrapping in ("big", "little"), wrapping == "save")
    assert through_text(data) == Dungeon.parse(data).build() == data
    document.set("things.teleporter[0].x", 16)
    assert opened(document.data).get("things.teleporter[0].x") == 16
    assert not list(document.problems())
    assert document.data.startswith(PARTY) == (wrapping == "save")
    document.set("things.teleporter[0].x", 17)
    assert document.data == data


def test_diff_looks_inside_the_compression(cli, tmp_path):
    (tmp_path / "old").write_bytes(variant("big", checksum=False, wrapping="big"))
    cli("set", tmp_path / "old", "things.potion[0].power", 0, "-o", tmp_path / "new")
    differences = cli("diff", tmp_path / "old", tmp_path / "new", "--json", status=1).json["differences"]
    assert [(it["where"], it["old"], it["new"]) for it in differences] == [("things.potion[0].power", 200, 0)]


def test_the_checksum_is_the_sum_of_the_bytes():
    data = variant("big")
    assert struct.unpack(">H", data[-2:])[0] == sum(data[:-2]) % 65536


def test_a_seed_that_looks_like_the_signature():
    dungeon = Dungeon.parse(variant("big"))
    dungeon.header.seed = 0x8104
    assert opened(dungeon.build()).summary()["compressed"] is False


def test_the_prefix_code():
    table = bytes(range(100, 120))
    assert compression.encode(bytes([101, 105, 7]), table) == bytes([0b001_10000, 0b1_11_00000, 0b111_00000])
    assert compression.choose_table(b"zzzyyxxwwab") == b"wxyz" + bytes(range(14)) + b"ab"


@given(st.binary(max_size=200))
def test_compression_round_trips(data):
    table = compression.choose_table(data)
    assert compression.decode(compression.encode(data, table), table, len(data)) == data


def test_another_packers_tables_and_padding_survive(cli, tmp_path):
    plain = variant("big")
    (tmp_path / "in").write_bytes(data := wrap(Compression(3), plain, bytes(range(20))) + b"\0")
    cli("unpack", tmp_path / "in", tmp_path / "text")
    cli("pack", tmp_path / "text", tmp_path / "same")
    cli("pack", tmp_path / "text", tmp_path / "rebuilt", "--rebuild")
    assert (tmp_path / "same").read_bytes() == data
    assert (tmp_path / "rebuilt").read_bytes() == data[:-1]


def sequel():
    dungeon = small()
    dungeon.maps[1].descriptor.unused_1 = 5
    return dungeon.build()


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (sequel, "Dungeon Master II"),
        (lambda: wrap(Compression(), sequel()), "Dungeon Master II"),
        (lambda: bytes(42) + sequel() + PARTY, "Dungeon Master II"),
        (lambda: b" Extended Features ".ljust(512, b"\0") + small_bytes(), "CSBwin"),
    ],
)
def test_relatives_are_named_and_never_read(cli, tmp_path, make, name):
    (file := tmp_path / "DUNGEON.DAT").write_bytes(make())
    assert name in cli("info", file, "--json").json["title"]
    assert name in cli("check", file, status=1).stdout
    for command in (["get", file, "maps[0].width"], ["unpack", file], ["dungeon", "convert", file]):
        assert name in cli(*command, *[tmp_path / "out"] * (command[0] != "get"), status=2).stderr
    assert not (tmp_path / "out").exists()


def with_size(change):
    data = variant("big", wrapping="big")
    return data[:2] + struct.pack(">I", change(struct.unpack(">I", data[2:6])[0])) + data[6:]


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: small_bytes()[:-5], "cut short"),
        (lambda: small_bytes()[:100], "cut short"),
        (lambda: small_bytes() + b"junk", "added"),
        (lambda: small_bytes()[:12] + b"\xff\xff" + small_bytes()[14:], "a count is wrong"),
        (lambda: small_bytes()[:4] + b"\x40" + small_bytes()[5:], "a count is wrong"),
        (lambda: variant(wrapping="save")[:-40], "cut short"),
        (lambda: variant("big", wrapping="big")[:-9], "stream ends"),
        (lambda: variant("big", wrapping="big")[:20], "cut short"),
        (lambda: with_size(lambda size: 0xFFFFFFFF), "4,294,967,295"),
        (lambda: with_size(lambda size: size - 2), "size is false"),
        (lambda: with_size(lambda size: size - 30), "unpacked size"),
        (lambda: with_size(lambda size: 0), "unpacked size"),
    ],
)
def test_damage_gets_a_sentence_and_nothing_is_written(cli, tmp_path, make, words):
    (file := tmp_path / "file").write_bytes(make())
    out = tmp_path / "out"
    assert words in cli("check", file, status=1).stdout
    for command in (["unpack", file], ["dungeon", "convert", file], ["check", file, "--fix", "-o"]):
        assert words in cli(*command, out, status=2).stderr
    assert not out.exists()


def test_no_cut_is_misread():
    data = variant(checksum=False)
    for size in range(len(data)):
        with pytest.raises(Error):
            opened(data[:size], "DUNGEON.DAT").summary()


@pytest.mark.parametrize(
    "data", [b"", bytes(5000), b"\1" * 5000, bytes(range(256)) * 40, PARTY, b"text\n" * 99]
)
def test_other_files_are_not_claimed(data):
    assert opened(data).format.name == "unknown"


def test_names_are_shown_and_accepted():
    document = opened(small_bytes())
    document.set("things.weapon[0].kind", "Samurai Sword")
    document.set("things.sensor[0].data", "gold_key")
    assert document.get("things.weapon[0].kind") == 13
    assert document["things.weapon[0]"].label == "samurai sword"
    assert document["things.sensor[0]"].label == "keyhole: gold key"
    assert document["things.group[0].kind"].label == "mummy"
    assert document["things.door[0].next"].label == "projectile 0"


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("things.teleporter[0].x", "32", "0 to 31"),
        ("things.weapon[0].kind", "spoon", "spoon"),
        ("maps[0].width", "33", "1 to 32"),
        ("maps[0].width", "2", "cut off"),
        ("thing_counts.door", "9", "worked out"),
        ("maps[0].creature_count", "9", "worked out"),
        ("texts[0]", "A, B", "','"),
    ],
)
def test_a_bad_value_changes_nothing(cli, tmp_path, field, value, words):
    (file := tmp_path / "d").write_bytes(small_bytes())
    assert words in cli("set", file, field, value, status=2).stderr
    assert file.read_bytes() == small_bytes()


def test_setting_a_bit_changes_that_bit_and_the_checksum():
    document = opened(small_bytes())
    document.set("things.door[0].button", False)
    changes = [
        old ^ new for old, new in zip(small_bytes()[:-2], document.data[:-2], strict=True) if old != new
    ]
    assert changes == [0x40]


def test_sizes_lists_and_texts_can_be_set():
    document = opened(small_bytes())
    document.set("maps[0].width", 20)
    document.set("maps[0].height", 9)
    document.set("texts[0]", "A LONGER\nWARNING")
    document["maps[0].wall_ornaments"].insert(0, 9)
    assert not list(document.problems())
    assert document.get("texts")[::3] == ["A LONGER\nWARNING", "TWO\nLINES"]
    assert document.get("things.sensor[0].ornament") == 3
    with pytest.raises(Error, match="sensor 0"):
        document["maps[0].wall_ornaments"].remove(2)


def test_the_tree_accounts_for_every_byte():
    data = variant(wrapping="save")
    # A byte that has only unused bits lies in its record, and in no field.
    nodes = opened(data).root.walk()
    leaves = [
        node for node in nodes if not node.type.is_container or node.type.name in ("Teleporter", "Container")
    ]
    covered = {at for node in leaves for place in node.locations for at in range(place.start, place.stop)}
    assert covered == set(range(len(data)))


def test_convert_takes_the_dungeon_out_of_a_save(cli, tmp_path):
    (file := tmp_path / "MINI.DAT").write_bytes(variant("big", wrapping="save"))
    assert "saved game" in cli("dungeon", "convert", file, tmp_path / "d", "--byte-order", "little").stderr
    assert (tmp_path / "d").read_bytes() == small_bytes()
    cli("dungeon", "convert", file, file, status=2)


def test_an_unpacked_save_keeps_its_byte_order(cli, tmp_path):
    (file := tmp_path / "MINI.DAT").write_bytes(variant("big", wrapping="save"))
    cli("unpack", file, tmp_path / "work")
    settings = tmp_path / "work/MINI.DAT/dungeon.txt"
    changed = settings.read_text("utf-8").replace("byte_order big", "byte_order little")
    settings.write_text(changed, "utf-8")
    refusal = cli("pack", tmp_path / "work", tmp_path / "back", status=2).stderr
    assert "dungeon.txt:3: " in refusal
    assert "put back big" in refusal
    assert not (tmp_path / "back").exists()
    settings.write_text(changed.replace("saved_game yes", ""), "utf-8")
    cli("pack", tmp_path / "work", tmp_path / "back")
    assert (tmp_path / "back").read_bytes() == small_bytes()
