"""The RealLive machine's pictures: composing a frame, a run that draws nothing, and an hour's history."""

import gc
import random
import sys
import tracemalloc
from pathlib import Path

import numpy as np
from harness import race, report
from PIL import Image

import oldbytes
from oldbytes.debug import Control, Debugger, open_machine, run
from oldbytes.plugin._registry import installed_formats

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.games.reallive.machine.pictures import encoded, noise
from tests.games.reallive.machine.scripts import game_files

SIZES = [(240, 400)] * 4 + [(200, 60)] * 10 + [(48, 48)] * 16
"""Figures, bars and icons."""
BACKGROUNDS = 40
FRAMES = 30
SETTINGS = "#SELR.000=0,0,640,480,0,0,500,0,0,0,0,0,0,0,255,0\n"
SCENE = (
    'itoa(intA[0] / 8 % {count}, strS[0]);;objBgOfFile(1, "s0", 1, 200, 80);;objBgAlpha(1, 250);;'
    'grpOpenBg(strS[0], 0);;koePlay(100001);;FaceOpen("s20");;'
)
MESSAGE = 'marker;;"The quick brown fox jumps over the lazy dog, and then it does so once more.";;pause;;'


def machine_of(source: str, pictures: dict[str, np.ndarray]):
    files = {f"g00/{name}.g00": encoded(pixels) for name, pixels in pictures.items()}
    game = game_files(source, settings=SETTINGS) | files
    return open_machine(oldbytes.Workspace.in_memory(game, installed_formats()))


def sprites() -> dict[str, np.ndarray]:
    return {f"s{number}": noise(number, *size) for number, size in enumerate(SIZES)}


def compare_composing() -> None:
    chance, pictures = random.Random(1), sprites()
    places = [(chance.randrange(640 - width), chance.randrange(480 - height)) for width, height in SIZES]
    lines = [f'objOfFile({number}, "s{number}", 1, {x}, {y})' for number, (x, y) in enumerate(places)]
    lines += [
        f"objEveLeft({number}, 0, 9000, 0, 0);;objAlpha({number + 1}, 200)" for number in range(0, 30, 5)
    ]
    background = noise(99, 640, 480, is_opaque=True)
    machine = machine_of(";;".join(['grpOpenBg("back", 0)', *lines]), pictures | {"back": background})
    run(machine)
    back, *layers = (Image.fromarray(each.astype(np.uint8)) for each in (background, *pictures.values()))

    def with_pillow() -> None:
        for _ in range(FRAMES):
            frame = back.copy()
            for layer, place in zip(layers, places, strict=True):
                frame.alpha_composite(layer, place)

    seconds = race(
        {"ours": lambda: [machine.picture(16 * at).shape for at in range(FRAMES)], "Pillow": with_pillow}
    )
    what = f"composing 30 objects ({1000 * seconds['ours'] / FRAMES:.1f} ms), against alpha_composite"
    report(what, seconds["ours"] / seconds["Pillow"], at_most=2)


def story(scenes: int, count: int) -> str:
    return (
        f"top:;;{SCENE.format(count=count)}{MESSAGE * 8}"
        + f"intA[0] += 8;;goto_if(intA[0] < {scenes * 8}) top;;end"
    )


def compare_runs() -> None:
    """The baseline skips the commands for pictures and sound."""
    machine = machine_of(story(300, 1), sprites() | {"0": noise(0, 640, 480, is_opaque=True)})
    start = machine.snapshot()

    def play(*off: str) -> None:
        machine.restore(start)
        machine.switch_off(off)
        assert run(machine).status == "halted"

    seconds = race({"ours": play, "skipping": lambda: play("Grp", "Obj", "Koe")})
    assert "bitmaps" not in vars(machine)
    report(
        "a run without screenshots, against skipping its media",
        seconds["ours"] / seconds["skipping"],
        at_most=1.25,
    )


def measure_history() -> None:
    """An hour: 1,200 messages of 3 seconds, each shown, with 20 moves of the pointer."""
    backgrounds = {str(number): np.full((480, 640, 4), (number, 0, 0, 255)) for number in range(BACKGROUNDS)}
    machine = machine_of(story(150, BACKGROUNDS), sprites() | backgrounds)
    gc.collect()
    tracemalloc.start()
    debugger = Debugger(machine, player=None)
    debugger.give(Control("mode", name="live", number=1))
    while debugger.proceed().reason == "waiting":
        machine.picture()
        for x in range(20):
            debugger.give(Control("move", x, x, after_ms=0 if machine.waiting.milliseconds else 150))
        debugger.answer()
    assert machine.clock.now_ms >= 3_600_000
    pillows = machine._painter._sprites.currsize * 4
    report(
        "memory after an hour's play",
        (tracemalloc.get_traced_memory()[1] + pillows) / 1e6,
        at_most=300,
        unit=" MB",
    )


if __name__ == "__main__":
    compare_composing()
    compare_runs()
    measure_history()
