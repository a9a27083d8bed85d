"""Real files, against the values that an independent reader found in them."""

import hashlib
import json
import struct

import pytest

import oldbytes
from tests.games.seven_kingdoms import plain
from tests.games.seven_kingdoms.test_unpacked_tables import frames_by_action, sprite_references


@pytest.fixture(scope="module")
def folder(corpus):
    return corpus / "seven-kingdoms"


@pytest.fixture(scope="module")
def expected(folder):
    return json.loads((folder / "expected.json").read_bytes())


@pytest.fixture(scope="module")
def workspace(folder):
    with oldbytes.open(folder) as opened:
        yield opened


def digest(pieces):
    return hashlib.sha256(b"".join(pieces)).hexdigest()


def members(document):
    return [document.member(position) for position in range(len(document.members()))]


def described(member, name):
    payload = member.data
    place = member.holder.locations[0]
    return {
        "name": name,
        "offset": place.stop - len(payload),
        "size": len(payload),
        "sha256": digest([payload]),
    }


def facts_of(document, wanted):
    summary = document.summary()
    facts = {
        "file": document.file,
        "sha256": digest([document.data]),
        "family": document.format.name.split("/")[1],
    }
    renamed = {
        "colours": "colour_count",
        "entries": "entry_count",
        "rows": "row_count",
        "row_bytes": "row_size",
        "glyphs": "glyph_count",
        "first_code": "first_char",
        "last_code": "last_char",
    }
    facts |= {renamed.get(key, key): value for key, value in summary.items()}
    facts["field_count"] = len(summary.get("columns", ()))
    if "pictures_sha256" in wanted:
        pictures = [member.picture() for member in members(document)]
        facts["pictures_sha256"] = digest(struct.pack("<HH", p.width, p.height) + p.pixels for p in pictures)
    if "entries_sha256" in wanted:
        names = [
            member.name if facts["family"] in ("named-index", "set") else None
            for member in document.members()
        ]
        entries = [described(*pair) for pair in zip(members(document), names, strict=True)]
        facts |= {"entries": entries, "first_entries": entries[:5], "last_entries": entries[-5:]}
        facts["entries_sha256"] = digest(bytes.fromhex(entry["sha256"]) for entry in entries)
    return {key: facts[key] for key in wanted}


def test_every_file(workspace, expected):
    assert len(expected["files"]) == 67
    for wanted in expected["files"]:
        assert facts_of(workspace.document(wanted["file"]), wanted) == wanted


def test_every_listed_picture(workspace, expected):
    for wanted in expected["pictures"]:
        document, entry = workspace.document(wanted["file"]), wanted["entry"]
        if document.format.name.endswith("font"):
            document = document["pictures"][entry - document.get("first_code")].open()
        elif entry is not None:
            document = document.member(entry)
        picture = document.picture()
        assert (picture.width, picture.height) == (wanted["width"], wanted["height"])
        assert digest([picture.pixels]) == wanted["indices_sha256"]
        assert (len(document.source) == 4 + len(picture.pixels)) == (wanted["stored"] == "plain")


def test_every_listed_cell(workspace, expected):
    for wanted in expected["cells"]:
        document = workspace.document(wanted["file"])
        table = document.member(wanted["table"]) if document.file.endswith(".SET") else document
        cell = table["rows"][wanted["row"]][wanted["field"]]
        assert table.source[cell.locations[0].start : cell.locations[0].stop].hex() == wanted["raw_hex"]
        assert (None if cell.value == "" else cell.value) == wanted["value"]


def test_a_new_building_keeps_its_destruction_beside_it(cli, folder, tmp_path, pack):
    cli("unpack", folder / "RESOURCE/STD.SET", tmp_path / "work")
    for name in ("FBUILD", "FDBUILD"):
        path = tmp_path / f"work/STD.SET/{name}.csv"
        plain.edit_csv(path, lambda rows: rows.append({"FIRM": "CAMP", "RACE": "ZULU"}))
    packed = pack(tmp_path / "work", "--allow", "saved-row")
    tables = {name: plain.table(data) for name, data in plain.archive(packed.read_bytes())}
    built, destroyed = (
        [(row["FIRM"], row["RACE"]) for row in tables[name]] for name in ("FBUILD", "FDBUILD")
    )
    assert built == destroyed
    for firm in tables["FIRM"]:
        rows = built[int(firm["FIRSTBUILD"]) - 1 :][: int(firm["BUILDCOUNT"])]
        assert rows == [row for row in built if row[0] == firm["CODE"]]
    assert built.index(("CAMP", "ZULU")) == built.index(("CAMP", "")) + 1


def test_it_comes_back_identical_and_takes_a_mod(cli, folder, tmp_path, pack, tree):
    assert "warning" not in cli("unpack", folder, tmp_path / "work").stderr
    assert tree(pack(tmp_path / "work", "--rebuild")) == tree(folder)
    larger = plain.enlarge(tmp_path / "work/SPRITE/NORMAN.SPR/NO-M5-1.png")
    plain.edit_csv(tmp_path / "work/RESOURCE/STD.SET/SPRITE.csv", list.reverse)
    packed = pack(tmp_path / "work", "--allow", "fixed-row", "--allow", "saved-row")
    pictures = [(key, larger if key[1] == "NO-M5-1" else old) for key, old in plain.frame_pictures(folder)]
    assert plain.frame_pictures(packed) == pictures
    assert sprite_references(packed) == sprite_references(folder)
    assert frames_by_action(packed) == frames_by_action(folder)
    tables = plain.tables(packed)
    for row in tables["SUB_SPR"]:
        named = [tables["SPRITE"][int(row[column]) - 1]["NAME"] for column in ("SPRITE_ID", "SUB_SP_ID")]
        assert named == [row["SPRITE"], row["SUB_SPRITE"]]
