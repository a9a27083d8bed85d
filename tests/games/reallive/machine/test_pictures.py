"""What the machine draws, where rlvm cannot be the judge."""

import json

import numpy as np
import pytest
from PIL import Image

from oldbytes.core import listening
from oldbytes.debug import Debugger, run
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from oldbytes.games.reallive import assemble, disassemble
from oldbytes.games.reallive._machine.opcodes.media import graphics
from tests.games.reallive.machine.pictures import encoded, flat, illustrated, media_files, pixel
from tests.games.reallive.machine.scripts import write_game

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)
SQUARE = 'objOfFile(0, "red", 1, 40, 40)'


def box_of(machine, after_ms=0):
    rows, columns = np.nonzero(machine.picture(after_ms)[..., 0] > 127)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if rows.size else None


@pytest.mark.parametrize(
    ("source", "box"),
    [
        ("grpFill(10, 20, 30, 40, 0, 255, 0, 0)", (10, 20, 31, 41)),
        ("recFill(10, 20, 30, 40, 0, 255, 0, 0)", (10, 20, 40, 60)),
        ("recOutline(-5, 20, 30, 40, 0, 255, 0, 0)", (0, 20, 25, 60)),
        ('grpBuffer("red", 2);;recStretchBlt(0, 0, 20, 20, 2, 5, 5, 50, 30, 0)', (5, 5, 55, 35)),
        ('grpBuffer("red", 2);;recCopy(10, 10, 90, 90, 2, 0, 0, 0)', (0, 0, 10, 10)),
        (f"{SQUARE};;objScale(0, 200, 50)", (40, 40, 80, 50)),
        (f"{SQUARE};;objOrigin(0, 10, 10);;objScale(0, 200, 200)", (20, 20, 60, 60)),
        (f"{SQUARE};;objRotate(0, 900)", (20, 40, 40, 60)),
        (f"{SQUARE};;objRepOrigin(0, 10, 10);;objRotate(0, 1800)", (40, 40, 60, 60)),
        (f"{SQUARE};;objOwnDispRect(0, 5, 5, 4, 3)", (45, 45, 49, 48)),
        (f"{SQUARE};;objDispArea(0, 0, 0, 44, 49)", (40, 40, 45, 50)),
        (f'{SQUARE};;objWipeCopyOn(0);;objBgInit(0);;grpOpenBg("blue", 0)', (40, 40, 60, 60)),
        (f'{SQUARE};;grpOpenBg("blue", 0)', None),
        (f"{SQUARE};;objCopy(0, 1);;objRangeLeft(0, 1, 3)", (3, 40, 23, 60)),
        (f"DrawManual;;{SQUARE}", None),
        (f"DrawManual;;{SQUARE};;refresh;;objLeft(0, 0)", (40, 40, 60, 60)),
        ('grpMulti("blue", 0, special<3>("red", 0, 0, 9, 9, 70, 80))', (70, 80, 80, 90)),
    ],
)
def test_where_things_are_drawn(source, box):
    machine = illustrated(source)
    assert (machine.status, machine.result.problems, machine.result.skipped) == ("halted", [], {})
    assert box_of(machine) == box


@pytest.mark.parametrize(
    ("source", "colour"),
    [
        ("recFill(0, 255, 0, 0, 128)", (127, 0, 127)),
        ("recInvert(0)", (255, 255, 0)),
        ("recMono(0)", (28, 28, 28)),
        ("recLight(0, -100)", (0, 0, 155)),
        ("recColour(0, 51, 0, 0)", (51, 0, 255)),
        (f"{SQUARE};;objLight(0, -1)", (254, 0, 0)),
        (f"{SQUARE};;objComposite(0, 2)", BLACK),
        ("objOfRect(0, 0, 0, 99, 99, 1);;objInvert(0, 255)", (255, 255, 0)),
    ],
)
def test_colours(source, colour):
    assert pixel(illustrated(f'grpOpenBg("blue", 0);;{source}'), 50, 50) == colour


@pytest.mark.parametrize(
    ("source", "values"),
    [
        ("objMove(1, 100, 200);;objGetPos(1, intA[0], intA[1])", [100, 200]),
        ("objChildAdjust(1, 2, 3, 4, 5);;objChildGetAdjust(1, 2, 3, intA[0], intA[1])", [4, 5]),
        ('objOfFile(1, "doll");;objScale(1, 50, 200);;objGetDims(1, intA[0], intA[1])', [16, 96]),
        ("objEveMove(1, 100, 40, 200, 0, 0);;wait(50);;objGetPos(1, intA[0], intA[1])", [25, 10]),
        ("objEveAlpha(1, 5, 200, 100, 1);;objEveAlphaWait(1);;Timer;;intA[0] = store", [300, 0]),
        (
            "objEveLeft(1, 90, 90, 0, 0);;wait(30);;objEveLeftEnd(1, 1);;"
            "wait(99);;objGetPos(1, intA[0], intA[1])",
            [30, 0],
        ),
        (
            "objEveTop(1, 9, 95, 0, 0);;x:;;objEveTopCheck(1);;goto_if(store) x;;"
            "objGetPos(1, intA[0], intA[1])",
            [0, 9],
        ),
        ('objOfFileGan(1, "tiles", "walk");;objGanPlayEx(1, 0);;Timer;;intA[0] = store', [300, 0]),
        ('grpOpenBg("blue", 0);;GetDCPixel(5, 5, 0, intA[0], intA[2], intA[1])', [0, 255]),
    ],
)
def test_getters(source, values):
    machine = illustrated(source)
    assert (machine.status, [machine.read("intA[0]"), machine.read("intA[1]")]) == ("halted", values)


def test_numbers_have_signs():
    machine = illustrated(
        'objOfDigits(0, "digits", 1, 0, 0);;objNumOpts(0, 3, 0, 0, 1, 0);;objSetDigits(0, -7)'
    )
    signed = illustrated(
        'objOfFile(0, "digits", 1, 16, 0, 11);;objOfFile(1, "digits", 1, 24, 0, 7)',
    )
    assert np.array_equal(machine.picture(), signed.picture())


def test_a_frame_is_a_function_of_the_state_and_the_time():
    machine = illustrated(f"{SQUARE};;objEveLeft(0, 140, 1000, 0, 0);;pause")
    before = machine.snapshot()
    assert [box_of(machine, after_ms)[0] for after_ms in (500, 0, 5000)] == [90, 40, 140]
    assert (machine.next_change(), machine.next_change(1000), machine.snapshot()) == (16, None, before)


def test_a_queued_animation_follows_the_running_one():
    machine = illustrated(
        'objOfFileGan(0, "tiles", "walk");;objGanLoop(0, 0);;wait(350);;objGanNextPlayOnce(0, 1)'
    )
    assert [machine.next_change(after_ms) for after_ms in (0, 250, 350)] == [50, 100, None]
    assert [machine.picture(after_ms).any() for after_ms in (349, 350)] == [True, False]


def test_a_pixel_names_its_object_and_instruction():
    machine = illustrated(
        f'grpOpenBg("blue", 0);;recFill(0, 0, 9, 9, 0, 1, 2, 3);;{SQUARE};;objBgOfFile(3, "doll")'
    )
    found = [machine.object_at(x, x) for x in (5, 20, 50)]
    assert [(each.name, machine.instruction(each.drawn_by).opcode) for each in found] == [
        ("background", "recFill"),
        ("background", "grpOpenBg"),
        ("object 0", "objOfFile"),
    ]
    assert [each.name for each in machine.objects() if not each.is_shown] == ["next object 3"]


def test_stepping_back_and_a_dump_show_the_earlier_frame(tmp_path):
    machine = illustrated(f'pause;;grpOpenBg("day", 0);;{SQUARE};;pause;;grpOpenBg("night", 0);;end')
    debugger = Debugger(machine)
    debugger.answer()
    debugger.player = None
    debugger.resume()
    step, frame, state = machine.steps, machine.picture(), json.loads(json.dumps(state_to_json(machine)))
    debugger.answer()
    debugger.resume()
    assert not np.array_equal(machine.picture(), frame)
    debugger.go_to(step - 1)
    assert np.array_equal(machine.picture(), frame)
    debugger.resume()
    restore_from_json(machine, state)
    assert np.array_equal(machine.picture(), frame)


def test_a_run_draws_nothing_and_forgets_what_was_painted_over():
    loop = 'x:;;grpOpenBg("day", 0);;recFill(0, 0, 9, 9, 0, 1, 2, 3);;intA[0] += 1;;goto_if(intA[0] < 500) x'
    machine = illustrated(loop)
    assert "bitmaps" not in vars(machine)
    assert len(machine.stage.canvas.strokes) < 50


def test_a_dc_with_too_many_strokes_is_kept_as_pixels(monkeypatch):
    loop = "x:;;recFill(intA[0], intA[0] % 7, 3, 3, 0, 255, intA[0], 0, 99);;"
    loop += "intA[0] += 1;;goto_if(intA[0] < 150) x"
    whole = illustrated(loop)
    monkeypatch.setattr(graphics, "_MOST_STROKES", 10)
    flattened = illustrated(loop)
    assert len(flattened.stage.canvas.strokes) < 50 < len(whole.stage.canvas.strokes)
    assert np.array_equal(flattened.picture(), whole.picture())


def test_a_missing_file_is_a_placeholder_and_one_warning():
    machine = illustrated(
        'grpOpenBg("lost", 0);;objOfFile(0, "lost", 1);;bgmLoop("gone");;bgmWait;;koePlay(5)'
    )
    assert machine.status == "halted"
    assert [(each.code, each.severity) for each in machine.result.problems] == [
        ("missing-file", "warning")
    ] * 3
    assert len(np.unique(machine.picture()[5:18, 4:30].reshape(-1, 3), axis=0)) > 3


def test_a_damaged_file_is_named():
    machine = illustrated('grpOpenBg("day", 0)', files={"g00/day.g00": b"\x07bad"})
    assert [(each.code, "g00/day.g00" in each.message) for each in machine.result.problems] == [
        ("damaged-file", True)
    ]


def test_damage_to_the_pixels_is_met_when_they_are_drawn():
    data = encoded(flat(RED))
    machine, heard = illustrated(SQUARE, files={"g00/red.g00": data[:13] + bytes(len(data) - 13)}), []
    with listening(heard.append):
        assert pixel(machine, 58, 58) != RED
    assert [each.file for each in heard] == ["g00/red.g00"]


def test_bitmaps_are_bounded():
    fault = illustrated("allocDC(2, 100000, 100000)").fault
    assert (fault.code, "--limit member-bytes" in fault.message) == ("bitmap-limit", True)
    huge = f"{SQUARE};;objScale(0, 2000000000, 2000000000);;"
    huge += "recFill(-9, -9, 2000000000, 2000000000, 0, 0, 0, 255)"
    assert [pixel(illustrated(huge), at, at) for at in (5, 100)] == [BLUE, RED]


def test_a_branch_on_what_is_not_modelled_is_reported():
    machine = illustrated("op<1:84:9999,0>(1, intA[3]);;goto_if(intA[3] > 5) x;;x:;;op<1:84:9999,0>(intA[4])")
    assert [(each.code, "intA[3]" in each.message) for each in machine.result.problems] == [
        ("unknown-result", True)
    ]
    assert run(machine).status == "halted"


def test_former_names_assemble_to_the_same_bytes():
    former, present = (
        "objClear(1)\nobjBgDelete(1, 2)\nganLoop2(1, 0)",
        "objInit(1)\nobjBgFreeInit(1, 2)\nobjGanLoop(1, 0)",
    )
    assert assemble(former) == assemble(present)
    assert "objBgFreeInit(1, 2)" in disassemble(assemble(former))


def test_run_saves_a_screenshot_at_the_first_wait(cli, tmp_path):
    game = write_game(
        tmp_path / "game",
        f'{SQUARE};;objAlpha(0, 0);;objEveAlpha(0, 255, 900, 0, 0);;"Hi";;pause;;objFree(0)',
    )
    (game / "G00").mkdir()
    (game / "G00/RED.G00").write_bytes(media_files()["g00/red.g00"])
    result = cli("run", game, "--until", "wait", "--screenshot", tmp_path / "shot.png", "--json").json
    assert (result["status"], result["waiting"]["kind"]) == ("waiting", "pause")
    assert Image.open(tmp_path / "shot.png").getpixel((50, 50)) == RED
    assert ".png" in cli("run", game, "--screenshot", "shot.jpg", status=2).stderr
