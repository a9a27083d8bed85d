"""Scripts as they run, and all that the debugger and the studio read back."""

import gzip
import json
import tempfile
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path

from fuzz.harness import Target, refusable
from oldbytes import debug
from oldbytes.core import Workspace, decode_text
from oldbytes.core._internal import STATE_FOLDER, load_json
from oldbytes.debug import Debugger
from oldbytes.games.reallive._assembly import assemble
from oldbytes.games.reallive._bytecode import FUNCTIONS
from oldbytes.plugin._internal import installed_formats
from oldbytes.studio._session import Session

from . import samples
from .examining import files_in, opened, write_files

_STEPS = 600
_CHOICES = [0, 1, 0, 0]
_ARGUMENTS = {"i": "1", "s": '"ab"', "I": "intA[1]", "S": "strS[1]", "t": "{0, intA[2]}", "*": "2"}


def _play(files, *, scene=None, lenient=False):
    novel = opened(
        {"Gameexe.ini": samples.game("reallive")["Gameexe.ini"], **samples.scenario_bodies(), **files}
    )
    machine = debug.open_machine(novel, debug.Setup(scene=scene, lenient=lenient))
    debug.run(machine, debug.Scripted(_CHOICES), max_steps=_STEPS)
    machine.screen(), machine.frames(), machine.scopes()


def running_code(seed, code, scratch):
    name, _, mode = seed.partition(":")
    _play(
        {name: replace(samples.scenarios()[name], data=code).to_body()},
        scene=int(name[4:8]),
        lenient=mode == "lenient",
    )


def _codes():
    return {
        f"{name}:{mode}": each.data
        for name, each in samples.scenarios().items()
        for mode in ("strict", "lenient")
    }


def _script(text):
    return {"SEEN0001.TXT": assemble(f'entrypoint 0\nstrcpy(strS[1], "a１あ")\n{text}\n').scenario.to_body()}


def _calls():
    """A call of every function that has a name, in each of its forms. Numbers are what mutations aim at."""
    seeds = {}
    for name, function in FUNCTIONS.items():
        for number, signature in enumerate(function.signatures):
            call = f"{name}({', '.join(_ARGUMENTS[letter] for letter in signature)})"
            with refusable():
                _script(call)
                seeds[f"{name}:{number}"] = f'{call}\n"Text."\npause'.encode()
    return seeds


def running_calls(seed, content, scratch):
    _play(_script(decode_text(content)), lenient=len(content) % 2 == 0)


def running_assembly(name, content, scratch):
    body = assemble(decode_text(content)).scenario.to_body()
    _play({name: body}, lenient=len(content) % 2 == 0)


def _machine():
    novel = opened({"Gameexe.ini": samples.game("reallive")["Gameexe.ini"], **samples.scenario_bodies()})
    return debug.open_machine(novel, debug.Setup(scene=4))


def _states():
    """What a dump holds of the machine: in a call, with text in the window, and at a choice."""
    machine, states = _machine(), {}
    for name, steps in (("call", 30), ("choice", 2000)):
        debug.run(machine, max_steps=steps)
        states[name] = json.dumps(machine._to_json()).encode()
    return states


def saved_state(name, content, scratch):
    machine = _machine()
    if isinstance(state := load_json(content), dict):
        machine._restore_json(state)
        machine.screen(), machine.frames(), machine.scopes(), machine._to_json()
        debug.run(machine, debug.Scripted(_CHOICES), max_steps=_STEPS)
        machine.screen()


def _debugger(**options):
    debugger = Debugger.launch(opened(samples.game("reallive")), player=debug.Scripted(_CHOICES), **options)
    debugger.resume(40)
    return debugger


@cache
def _saved():
    debugger = _debugger()
    debugger.set_variable("intA[9]", 7)
    debugger.switch_off([])
    debugger.resume(60)
    debugger.code.name_variable("coins", "intA[0]")
    debugger.code.set_label(debugger.machine.address, "here")
    debugger.code.set_note(debugger.machine.address, "A note")
    with tempfile.TemporaryDirectory() as scratch:
        debugger.recording().write(Path(scratch, "run.obrec"))
        debugger.dump().write(Path(scratch, "run.obdump"))
        debugger.code.symbols().write(Path(scratch, "run.obsym"))
        return files_in(scratch)


def _saved_seeds(name):
    return lambda: {f"{name}:stored": _saved()[name], f"{name}:plain": gzip.decompress(_saved()[name])}


def _look(debugger):
    address = debugger.machine.address
    for look in (
        debugger.threads,
        debugger.stack,
        debugger.scopes,
        debugger.recent,
        debugger.machine.screen,
        debugger.code.symbols,
        lambda: debugger.code.name_of(address),
        lambda: debugger.code.source(address.unit),
        lambda: debugger.code.disassemble(address, 3),
        lambda: debugger.evaluate("coins + intA[1]"),
    ):
        with refusable():
            look()


def saved_run(seed, content, scratch):
    path = write_files(scratch, {"run": content}) / "run"
    with refusable():
        _look(Debugger.open(path))
    debugger = Debugger.open(path, opened(samples.game("reallive")), other_build=len(content) % 4 == 0)
    _look(debugger)
    debugger.resume(_STEPS)
    debugger.step_back(max_steps=_STEPS)
    debugger.dump().write(scratch / "again")


def symbols(name, content, scratch):
    debugger = _debugger(symbols=[write_files(scratch, {name: content}) / name])
    _look(debugger)
    debugger.step("over", max_steps=_STEPS)
    debugger.breakpoints.at("here")


_TYPED = {
    "expression": b'(intA[intA[0] - 1] * 2 + 0x10) / 3 % 5 << 2 >= -1 && !store || strS[0] == "Heron"',
    "place": b"SEEN0001:12",
    "place:offset": b"SEEN0002+0x6",
    "variable": b"intA4b[intA[0] + 1]",
    "condition": b"intA[0] > 1",
    "hits": b">=3",
    "log": b"coins: {intA[0] + 1} {{ {strS[0]}",
}


def typed(seed, content, scratch):
    debugger, text = _debugger(), content.decode(errors="replace")
    match seed.partition(":")[0]:
        case "expression":
            debugger.evaluate(text)
        case "place":
            debugger.breakpoints.at(text)
        case "variable":
            debugger.breakpoints.on_write(text)
            debugger.set_variable(text, 1)
        case option:
            debugger.breakpoints.on_opcode("pause", **{option: text})
    debugger.resume(50)


def _studio(folder):
    return Session(lambda: Workspace(write_files(folder, samples.game("gamemaker")), installed_formats()))


def _journal():
    with tempfile.TemporaryDirectory() as scratch:
        session = _studio(Path(scratch))
        session.workspace.create("new.txt", b"new")
        session.workspace.document("slot1.sav").splice(2, 1, b"ab")
        session.workspace.document("settings.json").shifted("list", 0, inserted=True)
        session.workspace.delete("scores.dat")
        session.notice_edits()
        session.close()
        lines = next(Path(scratch, STATE_FOLDER).rglob("*.jsonl")).read_bytes().splitlines()
        return {"journal": b"[" + b",".join(lines) + b"]"}


def journal(name, content, scratch):
    """The seed is a list of the journal's lines, which lets them be mutated as JSON."""
    try:
        content = b"".join(json.dumps(entry).encode() + b"\n" for entry in json.loads(content))
    except (ValueError, TypeError, RecursionError):
        content += b"\n"
    write_files(scratch, {f"{STATE_FOLDER}/journals/old.jsonl": content})
    with closing(_studio(scratch)) as session:
        json.dumps(session.state())
        session.settle_leftover("old", restore=True)
        session.workspace.save()


TARGETS = {
    "run-code": Target(_codes, running_code),
    "run-calls": Target(_calls, running_calls),
    "run-assembly": Target(lambda: {"SEEN0001.TXT": samples.EVERY_STATEMENT.encode()}, running_assembly),
    "run-gameexe": Target(
        lambda: {"Gameexe.ini": samples.game("reallive")["Gameexe.ini"]},
        lambda name, content, scratch: _play({name: content}),
    ),
    "debug-state": Target(_states, saved_state),
    "debug-recording": Target(_saved_seeds("run.obrec"), saved_run),
    "debug-dump": Target(_saved_seeds("run.obdump"), saved_run),
    "debug-symbols": Target(lambda: {"run.obsym": _saved()["run.obsym"]}, symbols),
    "debug-typed": Target(lambda: _TYPED, typed),
    "studio-journal": Target(_journal, journal),
}
