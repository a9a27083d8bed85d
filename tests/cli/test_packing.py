"""What unpack and pack do for every game, shown on the whole sample."""

import json
import shutil
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def sample(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sample")
    cli("demo", folder / "game")
    (folder / "game" / "SAVE").mkdir()
    (folder / "game" / "Read me é.bin").write_bytes(b"\0\1\2")
    cli("unpack", folder / "game", folder / "work")
    return folder


@pytest.fixture
def work(sample, tmp_path):
    return shutil.copytree(sample / "work", tmp_path / "work")


def test_the_sample_has_no_faults(cli, sample):
    problems = cli("check", sample / "game", "--json").json["problems"]
    assert [problem for problem in problems if problem["severity"] != "note"] == []


@pytest.mark.parametrize("flags", [(), ("--rebuild",)])
def test_untouched_means_identical(cli, sample, tmp_path, tree, flags):
    assert cli("pack", sample / "work", tmp_path / "out", "--json", *flags).json["problems"] == []
    assert tree(tmp_path / "out") == tree(sample / "game")
    assert (tmp_path / "out" / "SAVE").is_dir()


def test_unpacking_is_stable(cli, sample, tmp_path, tree):
    cli("unpack", sample / "game", tmp_path / "again")
    assert tree(tmp_path / "again") == tree(sample / "work")


def test_plain_files_come_and_go_and_litter_stays_out(cli, sample, work, tmp_path, tree):
    (work / "Read me é.bin").unlink()
    for name in ("NEW.TXT", ".DS_Store", "Thumbs.db", "seven-kingdoms/RESOURCE/I_IF.RES/sketch.xcf"):
        (work / name).write_bytes(b"new")
    problems = cli("pack", work, tmp_path / "out", "--json").json["problems"]
    assert [(problem["code"], problem["file"].rpartition("/")[2]) for problem in problems] == [
        ("unused-file", "sketch.xcf")
    ]
    assert set(tree(tmp_path / "out")) ^ set(tree(sample / "game")) == {"NEW.TXT", "Read me é.bin"}


def test_edits_are_not_unpacked_over_unless_forced(cli, sample, work, tree):
    (work / "Read me é.bin").write_bytes(b"hours of work")
    assert "--force" in cli("unpack", sample / "game", work, status=2).stderr
    cli("unpack", sample / "game", work, "--force")
    assert tree(work) == tree(sample / "work")
    assert [path.read_bytes() for path in work.glob(".oldbytes/backups/*/*")] == [b"hours of work"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "from a newer oldbytes"),
        ({"files": {"../x": "copied"}}, "not a name for a file inside"),
        ({"empty_folders": ["../x"]}, "not a name for a file inside"),
        ({"files": {"x": "doom/wad"}}, "install its plug-in"),
        ({"files": 3}, "files: expected object, found int; restore"),
    ],
)
def test_a_manifest_that_cannot_be_followed_is_refused(cli, work, tmp_path, change, message):
    manifest = json.loads((work / "oldbytes.json").read_bytes())
    (work / "oldbytes.json").write_text(json.dumps(manifest | change), encoding="utf-8")
    assert message in cli("pack", work, tmp_path / "out", status=2).stderr
    assert list(tmp_path.iterdir()) == [work]


def test_a_link_cannot_pull_an_outside_file_into_a_mod(cli, work, tmp_path):
    (tmp_path / "private").write_bytes(b"secret")
    (work / "innocent").symlink_to(tmp_path / "private")
    assert "link out of the folder" in cli("pack", work, tmp_path / "out", status=2).stderr


def test_info_on_one_file_loads_no_heavy_library(sample):
    script = """if True:
        import sys
        from oldbytes.cli._main import oldbytes
        for path in sys.argv[1:]:
            assert not oldbytes.main(["info", path], standalone_mode=False)
        heavy = {"numpy", "PIL", "openpyxl", "rich", "starlette", "clang", "mujoco"}
        sys.exit(", ".join(heavy & set(sys.modules)) or 0)
    """
    files = [
        path
        for pattern in ("*.RES", "*.SET", "*.SPR", "SEEN.TXT", "*.DAT")
        for path in (sample / "game").rglob(pattern)
    ]
    ran = subprocess.run(
        [sys.executable, "-c", script, *files], capture_output=True, encoding="utf-8", check=False
    )
    assert (ran.returncode, ran.stderr) == (0, "")
    assert "seven-kingdoms/named-index" in ran.stdout
