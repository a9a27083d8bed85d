"""A small novel in Japanese, written for these tests."""

import pytest
from PIL import ImageFont

from oldbytes.games.reallive import assemble, build_archive
from oldbytes.games.reallive._sample import files as sample_files

QUAY = """
    entrypoint 0
    title("波止場")
    strcpy(strS[3], "白鷺")
    strcpy(strS[9], "どこにも出ない言葉")
    marker
    '向こう岸は霧で見えない。'
    pause
    marker
    '【美羅】手紙は持っている？'
    pause
    marker
    '向こう岸は雨で見えない。'
    pause
    marker
    'ＯＫ'
    pause
    farcall(2)
    end
"""
CROSSING = """
    entrypoint 0
    marker
    '【船頭】'
    strout(strS[3])
    '号が出るぞ。'
    pause
    marker
    '【美羅】灯台が暗い。'
    pause
    marker
    select {
        option "漕ぐ"
        option "待つ"
    }
    rtl
"""


def dejavu():
    try:
        return ImageFont.truetype("DejaVuSans.ttf").path
    except OSError:
        pytest.skip("the font DejaVu Sans is not installed")


def write_novel(folder, quay=QUAY):
    folder.mkdir(exist_ok=True)
    (folder / "SEEN.TXT").write_bytes(build_archive({1: assemble(quay), 2: assemble(CROSSING)}))
    (folder / "Gameexe.ini").write_bytes(sample_files()["Gameexe.ini"])
    return folder
