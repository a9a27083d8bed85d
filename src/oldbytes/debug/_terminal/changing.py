"""The commands that change a run, and those that write files."""

from oldbytes.core import InvalidValueError, UnsupportedError

from .._debugger import variable_of
from .._file_envelope import SUFFIXES
from .._machine.user_input import unquoted
from .._symbols.sidecars import sidecar_of
from .._symbols.watch_expressions import show_value
from .commands import Session, command, number


def _assignment(text: str, left: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise InvalidValueError(f"expected {left} = VALUE, found {text!r}")
    return name.strip(), value.strip()


@command("Change", "set", "VARIABLE = EXPRESSION")
def _set(session: Session, text: str) -> None:
    """Set a variable."""
    name, expression = _assignment(text, "VARIABLE")
    value = session.debugger.set_variable(name, session.debugger.evaluate(expression, session.frame))
    session.show(f"{name} = {show_value(value)}")


@command("Change", "jump", "PLACE")
def _jump(session: Session, text: str) -> None:
    """Set the next statement."""
    session.debugger.set_next(text)
    session.report()


@command("Change", "tweak", "PLACE [OPERAND] = EXPRESSION")
def _tweak(session: Session, text: str) -> None:
    """Change a constant in the code: the last, or the operand with this number."""
    target, expression = _assignment(text, "PLACE")
    place, _, operand = target.partition(" ")
    debugger = session.debugger
    value = debugger.evaluate(expression)
    session.show(debugger.tweak(place, value, operand=number(operand) if operand else None).text)


@command("Change", "off", "[MODULE…|none]")
def _off(session: Session, text: str) -> None:
    """Skip the opcodes of these modules; alone, list them."""
    machine = session.debugger.machine
    if text:
        session.debugger.switch_off([] if text == "none" else text.replace(",", " ").split())
    session.show(", ".join(name + " (off)" * (name in machine.switched_off) for name in machine.modules()))


@command("Keep", "name", "NAME = VARIABLE")
def _name(session: Session, text: str) -> None:
    """Give a variable a name."""
    name, variable = _assignment(text, "NAME")
    session.debugger.code.name_variable(name, variable_of(session.debugger, variable))


@command("Keep", "label", "NAME [PLACE]")
def _label(session: Session, text: str) -> None:
    """Give this place a name."""
    name, _, place = text.partition(" ")
    session.debugger.code.set_label(session.debugger.code.locate(place or session.address), name)


@command("Keep", "note", "[TEXT]")
def _note(session: Session, text: str) -> None:
    """Put a note on this instruction; alone, list the notes."""
    code = session.debugger.code
    if text:
        code.set_note(session.address, unquoted(text))
        return
    for unit in session.debugger.machine.units():
        session.say(f"{unit}:0x{at:X} {note}" for at, note in sorted(code.notes(unit).items()))


@command("Keep", "save-symbols", "[FILE]")
def _save_symbols(session: Session, text: str) -> None:
    """Write the names and notes, by default beside the game."""
    workspace = session.debugger.workspace
    path = sidecar_of(workspace.path) if workspace and not text else session.file(text, SUFFIXES["symbols"])
    session.debugger.code.symbols().write(path)
    session.show(f"Wrote {path}.")


@command("Keep", "save-tweaks")
def _save_tweaks(session: Session, text: str) -> None:
    """Write the tweaked constants back to the script's source."""
    if not (workspace := session.debugger.workspace):
        raise UnsupportedError("this script has no files")
    session.debugger.store_tweaks()
    session.say([f"Wrote {name}." for name in workspace.save()] or ["Nothing has changed."])


@command("Keep", "record", "FILE")
def _record(session: Session, text: str) -> None:
    """Write a recording of the run up to here."""
    session.debugger.recording().write(path := session.file(text, SUFFIXES["recording"]))
    session.show(f"Wrote {path}.")


@command("Keep", "dump", "FILE")
def _dump(session: Session, text: str) -> None:
    """Write a minidump of this moment."""
    session.debugger.dump().write(path := session.file(text, SUFFIXES["dump"]))
    session.show(f"Wrote {path}.")
