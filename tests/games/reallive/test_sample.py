"""The sample game, and what Debian's rlvm makes of our output."""

import os
import re
import subprocess
from pathlib import Path

import pytest

from oldbytes.games.reallive._sample import files as sample
from tests.games.reallive.making import archive, body


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game").mkdir()
    for name, data in sample().items():
        (tmp_path / "game" / name).write_bytes(data)
    return tmp_path / "game"


@pytest.fixture
def rlvm(program, game, tmp_path):
    def run(*options):
        command = [
            program("xvfb-run"),
            "-a",
            program("timeout"),
            "-k",
            "2",
            "30",
            program("rlvm"),
            *options,
            game,
        ]
        environment = os.environ | {"HOME": str(tmp_path), "SDL_AUDIODRIVER": "dummy"}
        ran = subprocess.run(command, env=environment, capture_output=True, check=True)
        return (ran.stdout + ran.stderr).decode("cp932", "replace")

    return run


def test_the_sample_is_sound(cli, game):
    assert cli("check", game, "--json").json["problems"] == []
    assert cli("info", game / "Gameexe.ini", "--json").json["caption"] == "The Last Ferry"


@pytest.mark.parametrize(
    ("number", "line"),
    [
        (1, '"【Mira】You must be ＊Ａ. You have the letter?"'),
        (2, 'op<0:002:00001, 0>("Ask Mira what she remembers", "Shout into the fog"'),
        (3, '"It says the name is ＊Ａ."'),
    ],
)
def test_rlvm_reads_the_sample(rlvm, number, line):
    assert line in rlvm("--dump-seen", str(number))


def test_rlvm_runs_what_we_assemble(rlvm, game):
    font = Path("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")
    if not font.exists():
        pytest.skip("the font DejaVu Sans is not installed")
    main = """
        entrypoint 0
        setarray(intA[0], 3, - 4, 5)
        sum(intA[0], intA[2])
        DebugMessage(store * 10 + 6 & 3)
        gosub_with(special<0> 7, special<1> "seven") show
        goto_case(intA[2]) {4: wrong, 5: right, default: wrong}
    wrong:
        DebugMessage(-1)
    right:
        farcall(2, 1)
        end
    show:
        strcat(strK[0], 'TEEN')
        DebugMessage(strK[0])
        DebugMessage(intL[0])
        ret
    """
    (game / "SEEN.TXT").write_bytes(archive(main, "entrypoint 0\nentrypoint 1\nDebugMessage(1)\nrtl"))
    (game / "SEEN0002.TXT").write_bytes(body("entrypoint 0\nend\nentrypoint 1\nDebugMessage(99)\nrtl"))
    with (game / "Gameexe.ini").open("ab") as settings:
        settings.write(b"#MEMORY=1\r\n")
    assert re.findall(r"DebugMessage: (\S+)", rlvm("--font", font)) == ["42", "sevenTEEN", "7", "99"]
