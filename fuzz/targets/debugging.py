"""All that the debugger reads, from files and from people. The script is small, so that an input is cheap."""

import gzip
import json
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from fuzz.harness import Target, refusable
from oldbytes import debug
from oldbytes.core import load_json
from oldbytes.debug import Debugger, Prompt
from oldbytes.debug._machine.json_state import restore_from_json, state_to_json
from oldbytes.debug._terminal.commands import Session
from oldbytes.games.reallive._assembly import assemble

from .examining import files_in, opened, write_files

_STEPS = 100
_SOURCE = """\
.format 1
    entrypoint 0
    strcpy(strS[0], "Heron")
again:
    intA[0] += 1
    rnd(0, 9)
    gosub_with(special<0>(intA[0])) ask
    goto_if(intA[0] < 3) again
    intC[intA[3] - 1] = 1
    end
ask:
    InitFrame(0, 0, 10, 500)
    Timer
    "Which way?"
    select {
        option "Left"
        option "Right"
    }
    GetClick(intB[0], intB[1])
    strout(strS[0])
    pause
    ret
"""


@cache
def _body():
    return assemble(_SOURCE).scenario.to_body()


def small_game():
    return opened({"SEEN0001.TXT": _body()})


def _debugger(game=None, **options):
    debugger = Debugger.launch(game or small_game(), player=debug.Scripted([0, 1]), **options)
    debugger.resume(22)
    return debugger


@contextmanager
def writing_into(scratch):
    """Some commands write a file, and a mutation might point them anywhere."""
    name_file = Session.file

    def confined(session, text, suffix):
        name_file(session, text, suffix)
        return str(scratch / "written")

    with patch.object(Session, "file", confined):
        yield


# Files


def _states():
    """What a dump holds of the machine: in a call with text in the window, and at a choice."""
    machine, states = debug.open_machine(small_game()), {}
    for name, steps in (("call", 8), ("choice", _STEPS)):
        debug.run(machine, max_steps=steps)
        states[name] = json.dumps(state_to_json(machine)).encode()
    return states


def saved_state(name, content, scratch):
    machine = debug.open_machine(small_game())
    restore_from_json(machine, load_json(content))
    machine.screen(), machine.frames(), machine.scopes(), state_to_json(machine)
    debug.run(machine, debug.Scripted([0, 1]), max_steps=_STEPS)
    machine.screen()


@cache
def _saved():
    debugger = _debugger(opened({"SEEN0001.rlasm": _SOURCE.encode()}))
    debugger.set_variable("intA[9]", 7)
    debugger.switch_off(["Mem"])
    debugger.tweak("again", 2)
    debugger.set_next("ask")
    debugger.resume(3)
    debugger.code.name_variable("coins", "intA[0]")
    debugger.code.set_label(debugger.machine.address, "here")
    debugger.code.set_note(debugger.machine.address, "A note")
    with tempfile.TemporaryDirectory() as scratch:
        debugger.recording().write(Path(scratch, "run.obrec"))
        debugger.dump().write(Path(scratch, "run.obdump"))
        debugger.code.symbols().write(Path(scratch, "run.obsym"))
        return files_in(scratch)


def _saved_seeds(name):
    plain = gzip.decompress(stored := _saved()[name])
    older = plain.replace(b'"made_by":"', b'"made_by":"an older ')
    return {f"{name}:stored": stored, f"{name}:plain": plain, f"{name}:older": older}


def _look(debugger):
    """Through the prompt, which reads every field that it shows."""
    lines = ["threads", "stack", "variables", "recent 3", "list", "disassemble", "note", "print coins"]
    Prompt(debugger, show=str.strip, complain=str.strip).read(lines)
    debugger.machine.screen()


def saved_run(seed, content, scratch):
    path = write_files(scratch, {"run": content}) / "run"
    if len(content) % 3 == 0 and "dump" in seed:
        _look(Debugger.open(path))
        return
    debugger = Debugger.open(path, small_game(), other_build=len(content) % 4 == 0)
    debugger.resume(_STEPS)
    debugger.step_back(max_steps=_STEPS)
    _look(debugger)
    debugger.dump().write(scratch / "again")


def symbols(name, content, scratch):
    debugger = _debugger(symbols=[write_files(scratch, {name: content}) / name])
    _look(debugger)
    debugger.step("over", max_steps=_STEPS)
    debugger.code.symbols()
    debugger.breakpoints.at("here")


# What people type


COMMAND_LINES = {
    name: text.replace("; ", "\n").encode()
    for name, text in {
        "forwards": "step 2; next; stepi 3; finish; continue; choose 1; click 3 4 right; goto 7; forget",
        "backwards": "back 2; back-over; backi 3; back-out; watch intA4b[intA[0] + 1]; reverse; goto end",
        "places": "break 5; b SEEN0001:#3; list 1:0x1F; dis ask+4; symbol SEEN0001.again; label here 1:7",
        "clauses": 'break ask if intA[0] > 1 hits >=2 log "at {store}"; break-text "way" hits %2; c',
        "stops": "break-opcode pause; disable 1; enable all; breakpoints; delete 1; display store; si",
        "checks": "check calls low: intA[0] < 2; check unset-read; check stack-balance; c; uncheck low",
        "looking": "p intA[0] + 1; bt 2; frame 1; vars; who intA[0]; recent 3; channels text; help b",
        "changing": 'set strS[1] = "a"; intA[1] = 2; jump again; tweak 5 1 = 3; tweak 3 = "b"; off Str; c',
        "keeping": "name coins = intA[0]; note hi; tweak again = 2; save-tweaks; save-symbols a; p coins",
        "writing": "record a.obrec; dump a.obdump; profile a.json",
    }.items()
}


def prompt(name, content, scratch):
    game = opened({"SEEN0001.rlasm": _SOURCE.encode()})
    reader = Prompt(_debugger(game), show=str.strip, complain=str.strip, max_steps=_STEPS)
    lines = content.decode(errors="surrogateescape").split("\n")[:15]
    with writing_into(scratch):
        reader.read(lines)
    with refusable():
        list(reader._completions(lines[0]))


TARGETS = {
    "debug-state": Target(_states, saved_state),
    "debug-saved-run": Target(lambda: _saved_seeds("run.obrec") | _saved_seeds("run.obdump"), saved_run),
    "debug-symbols": Target(lambda: {"run.obsym": _saved()["run.obsym"]}, symbols),
    "debug-prompt": Target(lambda: COMMAND_LINES, prompt),
}
