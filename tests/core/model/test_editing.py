"""Workspace, Node and Transaction on formats that are not flat files."""

import json
from dataclasses import replace

import pytest

from oldbytes import ConflictError, FormatError, InvalidValueError, NotFoundError, UnsupportedError
from oldbytes.core import LIST, RECORD, Branch, Document, Format, Leaf, Match, Source, Transaction, Workspace
from oldbytes.core._model.diff import diff
from tests.core.formats import FILES, FORMATS, PARTY, SCORES, TEXT, blob_starts


def contents(workspace):
    return {document.file: document.data for document in workspace.documents()}


def test_an_xml_edit_changes_only_its_own_bytes(workspace):
    party = workspace.document("party.xml")
    party.set("heroes[0].name", "A & B")
    assert party.data == PARTY.replace(b"Ann", b"A &amp; B")


def test_an_inherited_value_has_no_location_until_it_is_set(workspace):
    node = workspace.document("party.xml")["heroes[0].class"]
    assert (node.value, list(node.locations)) == ("monk", [])
    node.set("thief")
    [location] = node.locations
    assert node.document.data[location.start : location.stop] == b"thief"


def test_nodes_keep_their_identity_through_insert_remove_and_undo(workspace):
    heroes = workspace.document("party.xml")["heroes"]
    ann, bo_name = heroes[0], heroes["[1].name"]
    heroes.insert(0, {"name": "Cy"})
    assert (bo_name.value, bo_name.path) == ("Bo", "heroes[2].name")
    assert heroes[1] is ann
    heroes.remove(1)
    assert bo_name.path == "heroes[1].name"
    with pytest.raises(NotFoundError, match="no longer there"):
        ann["name"]
    workspace.undo()
    workspace.undo()
    assert heroes[0] is ann
    assert (ann["name"].value, bo_name.path) == ("Ann", "heroes[1].name")


def test_a_value_in_a_compressed_stream_is_located_there_and_undone_exactly(workspace):
    scores = workspace.document("saves\\scores.z")
    [location] = scores["scores[1]"].locations
    assert (location.stream.name, location.start) == ("zlib", 2)
    scores.set("scores[1]", "0x100")
    assert scores.get("scores") == [10, 256, 30]
    workspace.undo()
    assert scores.data == SCORES
    workspace.redo()
    assert scores.get("scores[1]") == 256


def test_one_transaction_reaches_into_a_member_and_across_files(workspace):
    blobs = workspace.document("data.blob")
    transaction = blobs.set('["B-1"].heroes[0].name', "Annabel")
    assert transaction.files == ["data.blob", "index.ptr"]
    assert workspace.document("index.ptr").get("pointers") == blob_starts(blobs.source)[::-1]
    assert blobs.member("B-1").data == PARTY.replace(b"Ann", b"Annabel")
    assert workspace.check() == []
    assert list(workspace.history) == [transaction]
    workspace.undo()
    assert contents(workspace) == FILES
    assert workspace.changed_files() == []


def test_files_near_the_opened_one_can_be_listed(game):
    workspace = Workspace(game / "party.xml", FORMATS)
    workspace.create("Saves/Old/new", b"")
    workspace.delete("index.ptr")
    assert workspace.files() == ["party.xml"]
    assert workspace.beside("party.xml") == ["data.blob", "party.xml"]
    assert workspace.under("Saves") == ["Saves/Old/new", "Saves/Scores.Z"]


def test_a_failed_edit_leaves_no_trace(workspace):
    scores = workspace.document("Saves/Scores.Z")
    with pytest.raises(InvalidValueError, match=r"scores\[2\]: expected a whole number from 0 to 65535"):
        scores.add_bonus(65510)
    assert (scores.data, list(workspace.history)) == (SCORES, [])


def test_operations_take_their_arguments_as_text(workspace):
    scores = workspace.document("Saves/Scores.Z")
    bonus = scores.operations()["add_bonus"]
    assert [(p.name, p.type.kind, p.required) for p in bonus.parameters] == [
        ("points", "integer", True),
        ("only", "list", False),
    ]
    bonus({"points": "5", "only": "[0, 2]"})
    assert scores.get("scores") == [15, 20, 35]
    for arguments, message in [
        ({}, "points: add_bonus needs this"),
        ({"points": 1, "pionts": 1}, "no argument 'pionts'"),
        ({"points": 1, "only": ["x"]}, "only: expected a whole number"),
    ]:
        with pytest.raises(InvalidValueError, match=message):
            bonus(arguments)


def test_a_stored_transaction_replays_only_on_the_same_bytes(workspace, game):
    with workspace.edit("Several things") as transaction:
        workspace.document("data.blob").set("blobs[0].scores[0]", 99)
        workspace.document("party.xml")["heroes"].append({"name": "Di"})
        workspace.create("new/notes.txt", b"hello")
        workspace.delete("saves/scores.z")
    stored = json.loads(json.dumps(transaction.to_json()))
    other = Workspace(game, FORMATS)
    other.apply(Transaction.from_json(stored))
    assert contents(other) == contents(workspace) != FILES
    other.apply(transaction.inverse())
    assert contents(other) == FILES
    other.document("party.xml").set("class", "x")
    other.document("data.blob").set("blobs[0].scores[0]", 7)
    before = contents(other)
    with pytest.raises(ConflictError):
        other.apply(transaction)
    assert contents(other) == before


@pytest.mark.parametrize(
    "stored", [None, {"version": 1, "label": ""}, {"version": 1, "label": "", "changes": [{}]}]
)
def test_a_damaged_transaction_is_refused(stored):
    with pytest.raises(FormatError):
        Transaction.from_json(stored)


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("heros", "did you mean 'heroes'"),
        ("heroes[2]", r"its items are \[0\] to \[1\]"),
        ("heroes[0]name", "from character 10"),
        ("heroes[0].name.x", "it has no fields"),
    ],
)
def test_a_wrong_path_says_what_there_is(workspace, path, message):
    with pytest.raises(NotFoundError, match=f"party.xml: .*{message}"):
        workspace.document("party.xml")[path]


def test_an_ambiguous_name_is_an_error_that_offers_the_paths():
    workspace = Workspace.in_memory({"p": b'<party><hero name="a" name="b"/></party>'}, FORMATS)
    with pytest.raises(NotFoundError, match=r"say which: heroes\[0\]\[0\] or heroes\[0\]\[1\]"):
        workspace["heroes[0].name"]
    assert workspace.get("heroes[0][1]") == "b"


def test_saving_writes_every_changed_file_and_keeps_the_old(workspace, game, tree):
    workspace.document("data.blob").set('["B-1"].class', "druid")
    workspace.delete("party.xml")
    assert tree(game) == FILES
    assert sorted(workspace.save()) == ["data.blob", "index.ptr", "party.xml"]
    assert tree(game) == contents(workspace)
    [backup] = (game / ".oldbytes" / "backups").iterdir()
    assert tree(backup) == {name: FILES[name] for name in ("data.blob", "index.ptr", "party.xml")}
    workspace.undo()
    workspace.undo()
    workspace.save()
    assert tree(game) == FILES


def test_a_file_that_changed_on_disk_is_not_overwritten(workspace, game):
    workspace.document("party.xml").set("class", "ours")
    (game / "party.xml").write_bytes(b"<party/> theirs")
    with pytest.raises(ConflictError, match="another program changed it"):
        workspace.save()
    assert (game / "party.xml").read_bytes() == b"<party/> theirs"
    workspace.save(force=True)
    assert b"ours" in (game / "party.xml").read_bytes()


def test_a_copy_of_one_file_is_refused_if_the_edit_reaches_another(game, tmp_path):
    workspace = Workspace(game / "data.blob", FORMATS)
    workspace.set('["B-1"].class', "druid")
    with pytest.raises(UnsupportedError, match=r"also changes index\.ptr"):
        workspace.save(tmp_path / "copy")
    assert not (tmp_path / "copy").exists()


def test_check_finds_faults_inside_and_between_files(workspace):
    workspace.document("index.ptr").set("pointers[1]", 5)
    workspace.document("Saves/Scores.Z").replace(b"ZSCO broken")
    assert [(p.code, p.file, p.where) for p in workspace.check()] == [
        ("malformed", "Saves/Scores.Z", "scores"),
        ("bad-pointer", "index.ptr", "pointers[1]"),
    ]


def test_diff_goes_by_field_and_into_members(workspace, game):
    workspace.document("party.xml")["heroes"].insert(0, {"name": "Cy"})
    workspace.document("data.blob").set('["B-1"].heroes[1].name', "Al")
    workspace.document("Saves/Scores.Z").set("scores[0]", 10)
    workspace.create("new", b"")
    found = [(d.file, d.where, d.kind, d.old, d.new) for d in diff(Workspace(game, FORMATS), workspace)]
    assert found == [
        ("Saves/Scores.Z", "", "changed", None, None),
        ("data.blob", '["B-1"].heroes[1].name', "changed", "Bo", "Al"),
        ("new", "", "added", None, None),
        ("party.xml", "heroes[0]", "added", None, {"name": "Cy", "class": "monk"}),
    ]


def test_an_edit_to_a_huge_file_reads_little_of_it():
    class Huge(Source):
        bytes_read = 0

        def __len__(self):
            return 1 << 30

        def _read(self, start, stop):
            self.bytes_read += stop - start
            return bytes(stop - start)

    huge = Huge()
    workspace = Workspace.in_memory({"huge": huge}, FORMATS)
    workspace.document().splice(900_000_000, 1, b"abc")
    assert workspace.document().source.read(899_999_999, 5) == b"\0abc\0"
    assert workspace.changed_files() == ["huge"]
    assert huge.bytes_read < 1000


def test_diff_goes_by_field_when_one_content_has_two_formats():
    other = [replace(FORMATS[0], name="test/wrapped-party")]
    old = Workspace.in_memory({"p": PARTY}, FORMATS)
    new = Workspace.in_memory({"p": PARTY.replace(b"Ann", b"Eve")}, other)
    assert [(d.where, d.new) for d in diff(old, new)] == [("heroes[0].name", "Eve")]
    [unlike] = diff(old, Workspace.in_memory({"p": SCORES}, FORMATS))
    assert unlike.detail.endswith("(a party, then a score table)")


def test_a_name_with_dots_needs_no_brackets():
    class Settings(Document):
        def describe(self):
            return Branch("", RECORD, [Branch("WINDOW.000.SIZE", LIST, [Leaf("", TEXT, "wide")])])

    settings = Format("test/settings", "settings", lambda source, name: Match.CERTAIN, Settings)
    workspace = Workspace.in_memory({"ini": b""}, [settings])
    assert workspace["WINDOW.000.SIZE[0]"] is workspace['["WINDOW.000.SIZE"][0]']
    with pytest.raises(NotFoundError, match="there is no 'WINDOW"):
        workspace["WINDOW.001.SIZE"]


def test_a_name_is_found_in_any_case_only_while_its_file_exists(workspace):
    workspace.create("New/Read Me", b"")
    workspace.delete("party.xml")
    assert [workspace.find("new\\READ ME"), workspace.find("PARTY.XML")] == ["New/Read Me", None]
    workspace.undo()
    workspace.undo()
    assert [workspace.find("new\\READ ME"), workspace.find("PARTY.XML")] == [None, "party.xml"]
    workspace.redo()
    workspace.save()
    assert workspace.find("new/read me") == "New/Read Me"
    workspace.delete("new/read me")
    workspace.save()
    assert workspace.find("new/read me") is None
