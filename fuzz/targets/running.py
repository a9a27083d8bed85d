"""Scripts as they run, and the journal that the studio reads back."""

import json
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from fuzz.harness import Target, refusable
from oldbytes import debug
from oldbytes.core import Workspace, decode_text, limits
from oldbytes.core._storage.file_names import STATE_FOLDER
from oldbytes.games.reallive._assembly import assemble
from oldbytes.games.reallive._bytecode import FUNCTIONS
from oldbytes.plugin._registry import installed_formats
from oldbytes.studio._session.session import Session

from . import samples
from .examining import opened, write_files

_STEPS = 600
_CHOICES = [0, 1, 0, 0]
_ARGUMENTS = {"i": "1", "s": '"ab"', "I": "intA[1]", "S": "strS[1]", "t": "{0, intA[2]}", "*": "2"}


def play(files, *, scene=None, lenient=False):
    novel = opened(
        {"Gameexe.ini": samples.game("reallive")["Gameexe.ini"], **samples.scenario_bodies(), **files}
    )
    machine = debug.open_machine(novel, debug.Setup(scene=scene, lenient=lenient))
    debug.run(machine, debug.Scripted(_CHOICES), max_steps=_STEPS)
    machine.screen(), machine.frames(), machine.scopes()
    with limits.changed(member_bytes=2 << 20):  # The screen is larger than the harness allows.
        machine.picture(), machine.objects(), machine.sounds(), machine.next_change()


def running_code(seed, code, scratch):
    name, _, mode = seed.partition(":")
    play(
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
    play(_script(decode_text(content)), lenient=len(content) % 2 == 0)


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
        session.restore("old")
        session.workspace.save()


TARGETS = {
    "run-code": Target(_codes, running_code),
    "run-calls": Target(_calls, running_calls),
    "studio-journal": Target(_journal, journal),
}
