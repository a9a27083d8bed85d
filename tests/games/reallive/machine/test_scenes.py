"""Pictures, judged by rlvm."""

import os
import struct
import subprocess
import time

import numpy as np
import pytest
from PIL import Image

import oldbytes
from oldbytes.debug import Setup, open_machine, run
from tests.games.reallive.machine.pictures import HEIGHT, SETTINGS, WIDTH, media_files
from tests.games.reallive.machine.random_objects import random_script
from tests.games.reallive.machine.scripts import dejavu, write_game, x_server

SEEDS = range(int(os.environ.get("OLDBYTES_RANDOM_SCENES", "12")))


def assert_alike(ours, theirs):
    difference = np.abs(ours.astype(int) - np.asarray(theirs)[..., :3]).max(axis=2)
    assert difference.max() <= 2, (
        f"{(difference > 2).sum()} pixels differ, from {np.argwhere(difference > 2)[0]}"
    )


@pytest.mark.parametrize("scene", range(1, 11))
def test_the_corpus_scenes(corpus, scene):
    folder = corpus / "reallive-media/scenes"
    with oldbytes.open(folder / "game") as game:
        machine = open_machine(game, Setup(scene=scene))
        result = run(machine, lambda wait: None)
        assert (list(result.printed), result.problems, result.skipped) == (["ready"], [], {})
        assert_alike(machine.picture(), Image.open(folder / f"{scene}.png").convert("RGB"))


def screen_of(file):
    """Xvfb keeps its screen in an XWD file."""
    data = file.read_bytes()
    header = struct.unpack_from(">20I", data)
    rows = np.frombuffer(data, np.uint8, HEIGHT * header[12], header[0] + 12 * header[19])
    return rows.reshape(HEIGHT, -1, 4)[:, :WIDTH, 2::-1]


def printed_until_ready(rlvm):
    values = []
    for line in rlvm.stdout:
        if line.startswith("DebugMessage"):
            values.append(line.split()[-1])
        if values[-1:] == ["ready"]:
            return values
    pytest.fail("rlvm ended early")


def test_random_objects_have_rlvms_values_and_pixels(program, tmp_path):
    scenes = [
        f'{random_script(seed)};;refresh;;DebugMessage("ready");;GetClick(intA[0], intA[1])' for seed in SEEDS
    ]
    folder = write_game(tmp_path / "game", ";;".join([*scenes, "end"]), settings=SETTINGS)
    for name, data in media_files().items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    command = [program("rlvm"), "--font", dejavu(), str(folder)]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with (
        oldbytes.open(folder) as game,
        x_server(program, tmp_path, "-fbdir", str(tmp_path), "-nocursor") as environment,
        subprocess.Popen(command, env=environment, **output) as rlvm,
    ):
        try:
            machine = open_machine(game)
            for seed in SEEDS:
                result = run(machine, lambda wait: None)
                assert (list(result.printed), result.skipped) == (printed_until_ready(rlvm), {}), seed
                ours, deadline = machine.picture().astype(int), time.monotonic() + 20
                while time.monotonic() < deadline:
                    if np.abs(ours - (theirs := screen_of(tmp_path / "Xvfb_screen0"))).max() <= 2:
                        break
                    time.sleep(0.05)
                assert_alike(ours, theirs)
                click = [program("xdotool"), "mousemove", "9", "9", "click", "1"]
                subprocess.run(click, env=environment, check=True)
                machine.answer()
        finally:
            rlvm.kill()
