"""Small games for tests, made from assembly."""

import os
import subprocess
from contextlib import contextmanager
from importlib.resources import files
from string import Template

from PIL import ImageFont

import oldbytes
from oldbytes.debug import Scripted, Setup, open_machine, run
from oldbytes.games.reallive import build_archive
from oldbytes.games.reallive._assembly import assemble
from oldbytes.games.reallive._sample import files as sample_files
from oldbytes.plugin._registry import installed_formats

WINDOW = "#WINDOW.000.MOJI_SIZE=20\n#WINDOW.000.MOJI_CNT=10,3\n#WINDOW.000.MOJI_REP=0,0\n"
WINDOW += "#WINDOW.000.POS=0:0,0\n#WINDOW.000.MOJI_POS=0,0,0,0\n#COLOR_TABLE.001=255,0,0\n"
# With the speaker inline, so that the name's own width and the indent after it are compared too.
FOR_RLVM = sample_files()["Gameexe.ini"].decode("cp932").replace("NAME_MOD=1", "NAME_MOD=0") + "#MEMORY=1\n"


def game_files(*sources, settings="", debug=False):
    """Scenarios 1, 2 and so on. ``;;`` stands for a line break."""
    texts = ["entrypoint 0\n" + source.replace(";;", "\n") + "\n" for source in sources]
    texts = ["".join(sorted(text.splitlines(True), key=lambda line: line[0] != ".")) for text in texts]
    bodies = {n: assemble(text, line_markers=debug).scenario.to_body() for n, text in enumerate(texts, 1)}
    return {"SEEN.TXT": build_archive(bodies)} | (
        {"Gameexe.ini": settings.encode("cp932")} if settings else {}
    )


def write_game(folder, *sources, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in game_files(*sources, **options).items():
        (folder / name).write_bytes(data)
    return folder


def workspace_of(*sources, **options):
    return oldbytes.Workspace.in_memory(game_files(*sources, **options), installed_formats())


def machine_of(*sources, settings="", debug=False, **setup):
    return open_machine(workspace_of(*sources, settings=settings, debug=debug), Setup(**setup))


def play(*sources, choices=(), clicks=(), max_steps=1_000_000, **options):
    return run(machine_of(*sources, **options), Scripted(choices, clicks), max_steps=max_steps)


def said(result):
    return [(each.speaker, each.text) for each in result.transcript]


@contextmanager
def x_server(program, folder, *options):
    """The environment for an rlvm that draws on a screen of its own."""
    read, write = os.pipe()
    screen = [program("Xvfb"), "-displayfd", str(write), "-screen", "0", "800x600x24", "-nolisten", "tcp"]
    with (
        subprocess.Popen([*screen, *options], pass_fds=[write], stderr=subprocess.DEVNULL) as server,
        open(read, "rb") as pipe,
    ):
        os.close(write)
        try:
            own = {"DISPLAY": f":{int(pipe.readline())}", "HOME": str(folder), "SDL_AUDIODRIVER": "dummy"}
            yield os.environ | own | {"SDL_VIDEO_WINDOW_POS": "0,0"}
        finally:
            server.terminate()


def run_rlvm(program, folder, *options):
    """What rlvm prints for a game that ends by itself."""
    with x_server(program, folder) as environment:
        command = [program("rlvm"), "--font", dejavu(), *options, str(folder)]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run(command, env=environment, timeout=90, check=True, **output).stdout


def dejavu():
    return ImageFont.truetype("DejaVuSans.ttf").path


def babel_source(slot=0):
    """The display routine, with strS[1] as its buffer and intC[0] for the position."""
    text = (files("oldbytes.games.reallive._rlbabel") / "display.rlasm").read_text("utf-8")
    words = {
        "slot": slot,
        "buffer": "strS[1]",
        "buffer_at": 0x120001,
        "next_x": "intC[0]",
        "next_x_at": 0x20000,
    }
    return Template(text.replace(".format 1", "")).safe_substitute(words)
