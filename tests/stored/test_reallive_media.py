"""RealLive's pictures and sounds as version 1 unpacked them, and as plain copies."""

import json
import shutil
from pathlib import Path

import oldbytes
from oldbytes.games.reallive._media.library import decode_picture

SAMPLE = Path(__file__).parent / "samples" / "reallive-media-1"


def test_it_packs_to_its_files_and_without_them_to_the_same_pictures(tmp_path, tree):
    oldbytes.pack(SAMPLE / "unpacked", tmp_path / "same")
    assert tree(tmp_path / "same") == (game := tree(SAMPLE / "game"))
    work = shutil.copytree(SAMPLE / "unpacked", tmp_path / "work", ignore=shutil.ignore_patterns("packed"))
    oldbytes.pack(work, tmp_path / "afresh")
    assert (afresh := tree(tmp_path / "afresh")).keys() == game.keys()
    for name in "G00/HALVES.g00", "G00/STACK.g00", "G00/FEW.g00", "PDT/TEN.PDT":
        assert decode_picture(afresh[name]).is_like(decode_picture(game[name]))


def test_a_folder_in_which_they_are_copies_packs(tmp_path, tree):
    work, game = shutil.copytree(SAMPLE / "game", tmp_path / "work"), tree(SAMPLE / "game")
    manifest = {
        "version": 1,
        "packs_to": "folder",
        "files": dict.fromkeys(game, "copied"),
        "empty_folders": [],
    }
    (work / "oldbytes.json").write_text(json.dumps(manifest))
    oldbytes.pack(work, tmp_path / "game")
    assert tree(tmp_path / "game") == game
