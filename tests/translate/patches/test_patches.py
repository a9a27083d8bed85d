"""patch make, apply and undo."""

import io
import json
import os
import random
import re
import shutil
import zipfile

import pytest

import oldbytes
from oldbytes.translate import read_entries, write_entries

BIG = random.Random(1).randbytes(300_000)
BASE = {"data/big.bin": BIG, "same.txt": b"same", "gone.txt": b"gone", "old.bin": BIG[::-1], "tiny": b"ab"}
NEW = {
    "data/big.bin": BIG[:1000] + b"inserted" + BIG[1000:],
    "same.txt": b"same",
    "data/more/empty": b"",
    "moved.bin": BIG[::-1],
    "tiny": b"",
}


def folder(path, files):
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data)
    return path


@pytest.fixture
def patch(tmp_path, cli):
    cli("patch", "make", folder(tmp_path / "base", BASE), folder(tmp_path / "new", NEW), "-o", tmp_path / "p")
    return tmp_path / "p"


def test_a_patch_holds_only_the_changes_and_can_be_undone(tmp_path, cli, tree, patch):
    assert patch.stat().st_size < 2000
    game = folder(tmp_path / "game", BASE)
    cli("patch", "apply", patch, game, "--dry-run")
    assert tree(game) == BASE
    cli("patch", "apply", patch, game)
    assert tree(game) == NEW
    assert "applied already" in cli("patch", "apply", patch, game).stderr
    cli("patch", "undo", game)
    assert tree(game) == BASE
    assert "none to undo" in cli("patch", "undo", game, status=2).stderr


def test_a_patch_that_could_not_be_applied_is_not_made(tmp_path, cli):
    sides = folder(tmp_path / "a", {"Maps": b"1"}), folder(tmp_path / "b", {"maps/one": b"2"})
    for pair in (sides, sides[::-1]):
        assert "Maps: it is a file" in cli("patch", "make", *pair, "-o", tmp_path / "p", status=2).stderr
    assert not (tmp_path / "p").exists()


def test_what_is_private_or_litter_stays_out(tmp_path, cli):
    base = folder(tmp_path / "a", {"game": b"1", "my diary.sav": b"2", ".DS_Store": b"3"})
    litter = dict.fromkeys([".env", "sub/.DS_Store", ".DS_Store", "Thumbs.db", "game~"], b"4")
    new = folder(tmp_path / "b", {"game": b"5", "my diary.sav": b"2", "BUSH~1.PNG": b"6", **litter})
    ran = cli("patch", "make", base, new, "-o", tmp_path / "p", "--json")
    assert [change["file"] for change in ran.json["changes"]] == ["game", "BUSH~1.PNG"]
    manifest = zipfile.ZipFile(io.BytesIO((tmp_path / "p").read_bytes())).read("patch.json")
    assert not re.search(b"diary|env|Store", manifest)


def test_a_folder_of_only_the_changed_files_removes_nothing(tmp_path, cli, tree):
    base, new = folder(tmp_path / "a", BASE), folder(tmp_path / "b", {"data/big.bin": b"small"})
    cli("patch", "make", base, new, "-o", tmp_path / "p")
    cli("patch", "apply", tmp_path / "p", base, "-o", tmp_path / "kept")
    assert tree(tmp_path / "kept") == BASE | tree(new)
    cli("patch", "make", base, new, "-o", tmp_path / "p", "--remove")
    cli("patch", "apply", tmp_path / "p", base, "-o", tmp_path / "bare")
    assert tree(tmp_path / "bare") == tree(new)
    flat = folder(tmp_path / "c", {"BIG.BIN": b"small"})
    assert "has it as data/big.bin" in cli("patch", "make", base, flat, "-o", tmp_path / "p", status=2).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such bit")
def test_a_program_that_is_added_or_put_back_can_be_run(tmp_path, cli):
    base, new = (
        folder(tmp_path / "a", {"x": b"1", "old.sh": b"2"}),
        folder(tmp_path / "b", {"x": b"1", "new.sh": b"3"}),
    )
    for script in base / "old.sh", new / "new.sh":
        script.chmod(0o755)
    cli("patch", "make", base, new, "-o", tmp_path / "p")
    cli("patch", "apply", tmp_path / "p", base)
    assert os.access(base / "new.sh", os.X_OK)
    cli("patch", "undo", base)
    assert os.access(base / "old.sh", os.X_OK)


def test_the_same_changes_give_the_same_patch(tmp_path, cli, patch):
    cli("patch", "make", tmp_path / "base", tmp_path / "new", "-o", tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == patch.read_bytes()
    actions = {c["file"]: c["kind"] for c in cli("patch", "show", patch, "--json").json["changes"]}
    assert (actions["gone.txt"], actions["tiny"], actions["moved.bin"]) == ("removed", "changed", "added")


def test_a_copy_leaves_the_game_alone(tmp_path, cli, tree, patch):
    cli("patch", "apply", patch, tmp_path / "base", "-o", tmp_path / "copy")
    assert (tree(tmp_path / "base"), tree(tmp_path / "copy")) == (BASE, NEW)


@pytest.mark.parametrize(
    "spoiled", [{"data/big.bin": BIG[:-1] + b"?"}, {"moved.bin": b"mine"}, {"gone.txt": b""}]
)
def test_the_wrong_base_is_refused_whole(tmp_path, cli, tree, patch, spoiled):
    game = folder(tmp_path / "game", BASE | spoiled)
    message = cli("patch", "apply", patch, game, "--force", status=2).stderr
    assert "not the base" in message
    assert next(iter(spoiled)) in message
    assert tree(game) == BASE | spoiled


def test_a_patch_that_only_adds_still_knows_its_game(tmp_path, cli):
    base, new = folder(tmp_path / "a", {"game": b"1"}), folder(tmp_path / "b", {"game": b"1", "extra": b"x"})
    cli("patch", "make", base, new, "-o", tmp_path / "p")
    other = folder(tmp_path / "other", {"game": b"2"})
    assert "game differs" in cli("patch", "apply", tmp_path / "p", other, status=2).stderr
    assert "other-files-differ" in cli("patch", "apply", tmp_path / "p", other, "--force").stderr


def test_names_match_in_any_letter_case(tmp_path, cli, tree, patch):
    game = folder(tmp_path / "game", {name.upper(): data for name, data in BASE.items()})
    cli("patch", "apply", patch, game)
    assert sorted(tree(game)) == ["DATA/BIG.BIN", "DATA/more/empty", "SAME.TXT", "TINY", "moved.bin"]
    assert {name.lower(): data for name, data in tree(game).items()} == NEW


def test_a_patch_of_one_file_fits_it_under_any_name_or_in_its_folder(tmp_path, cli, patch):
    cli("patch", "make", tmp_path / "base/data/big.bin", tmp_path / "new/data/big.bin", "-o", patch)
    renamed = shutil.copy(tmp_path / "base/data/big.bin", tmp_path / "renamed")
    for target, file in ((renamed, renamed), (tmp_path / "base/data", tmp_path / "base/data/big.bin")):
        cli("patch", "apply", patch, target)
        assert file.read_bytes() == NEW["data/big.bin"]
        cli("patch", "undo", target)
        assert file.read_bytes() == BIG


def test_undo_goes_back_patch_by_patch_and_loses_no_later_edit(tmp_path, cli, tree, patch):
    game = tmp_path / "base"
    cli(
        "patch", "make", tmp_path / "new", folder(tmp_path / "v3", NEW | {"tiny": b"3"}), "-o", tmp_path / "q"
    )
    cli("patch", "apply", patch, game)
    cli("patch", "apply", tmp_path / "q", game)
    cli("patch", "undo", game)
    assert tree(game) == NEW
    (game / "tiny").write_bytes(b"my edit")
    assert "tiny changed after the patch" in cli("patch", "undo", game, status=2).stderr


def rewritten(patch, change):
    with zipfile.ZipFile(patch) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["patch.json"])
    change(manifest, members)
    with zipfile.ZipFile(patch, "w") as archive:
        for name, data in (members | {"patch.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize(
    "name",
    [
        "../out",
        "/abs",
        "a\\..\\..\\b",
        "C:x",
        "NUL.txt",
        ".oldbytes/x",
        "TINY",
        "GIT~1/config",
        "a/oldbyt~2/x",
    ],
)
def test_unsafe_names_are_refused(tmp_path, cli, tree, patch, name):
    rewritten(patch, lambda manifest, members: manifest["changes"][-1].update(name=name))
    before = tree(tmp_path)
    ran = cli("patch", "apply", patch, tmp_path / "base", "--json", status=2)
    assert (ran.json["problems"][0]["code"], tree(tmp_path)) == ("unsafe-name", before)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda manifest, members: manifest.update(version=2), "version 2, from a newer"),
        (lambda manifest, members: manifest["changes"][0]["new"].update(size=1 << 40), "over the limit"),
        (lambda manifest, members: manifest["changes"][0]["new"].update(size=5), "damaged"),
        (lambda manifest, members: manifest["changes"][0]["new"].update(sha256="0" * 64), "do not give"),
        (lambda manifest, members: members.update({"0.zst": members["0.zst"][:-3]}), "patch again"),
        (lambda manifest, members: members.pop("0.zst"), "damaged or incomplete"),
    ],
)
def test_a_damaged_patch_changes_nothing(tmp_path, cli, tree, patch, change, cause):
    rewritten(patch, change)
    assert cause in cli("patch", "apply", patch, tmp_path / "base", status=2).stderr
    assert tree(tmp_path / "base") == BASE


def test_any_truncation_or_flipped_byte_is_refused_or_harmless(tmp_path, cli, patch):
    data, generator = patch.read_bytes(), random.Random(2)
    for position in generator.sample(range(len(data)), 40):
        patch.write_bytes(data[:position])
        cli("patch", "apply", patch, tmp_path / "base", "--dry-run", status=2)
        patch.write_bytes(data[:position] + bytes([data[position] ^ 0x5A]) + data[position + 1 :])
        assert cli("patch", "apply", patch, tmp_path / "base", "--dry-run", status=None).status in (0, 2)


def with_undecodable_name(path):
    """The member's name claims to be UTF-8."""
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("marké", b"")
    path.write_bytes(path.read_bytes().replace("marké".encode(), b"mark\xff\xff"))
    return path


def test_a_zip_member_whose_name_is_no_text_is_damage(tmp_path, cli, patch):
    assert "damaged or incomplete" in cli("patch", "show", with_undecodable_name(patch), status=2).stderr
    write_entries(tmp_path / "t.xlsx", [])
    with pytest.raises(oldbytes.FormatError, match="damaged"):
        read_entries(with_undecodable_name(tmp_path / "t.xlsx"))
    write_entries(tmp_path / "t.xlsx", [])
    assert read_entries(tmp_path / "t.xlsx") == []


def test_the_files_that_a_patch_writes_may_just_fill_the_limit(tmp_path, cli):
    base, new = (
        folder(tmp_path / "a", {"x": b"1"}),
        folder(tmp_path / "b", {"x": bytes(3000), "y": bytes(3001)}),
    )
    cli("patch", "make", base, new, "-o", tmp_path / "p")
    for most, status in ((6000, 2), (6001, 0)):
        cli("patch", "apply", tmp_path / "p", base, "--limit", f"file-bytes={most}", status=status)
