"""The commands that look at a stopped run."""

from oldbytes.core import InvalidValueError

from .._debugger import CHANNELS, engine_call
from .._symbols.watch_expressions import show_value
from . import report
from .commands import Session, command, number

_MOST_FRAMES = 10_000


@command("Look", "print p", "EXPRESSION")
def _print(session: Session, text: str) -> None:
    """Show a value."""
    session.show(f"{text} = {show_value(session.debugger.evaluate(text, session.frame))}")


@command("Look", "display", "[EXPRESSION]")
def _display(session: Session, text: str) -> None:
    """Show a value at every stop; alone, stop showing any."""
    if text:
        _print(session, text)
    session.displays = [*session.displays, text] if text else []


@command("Look", "variables vars locals")
def _variables(session: Session, text: str) -> None:
    """List the operands and the variables that are not blank."""
    for title, variables in session.debugger.scopes(session.frame).items():
        if variables:
            session.say([f"{title}:", *(f"  {report.variable_line(each)}" for each in variables)])


@command("Look", "stack bt backtrace where", "[N]")
def _stack(session: Session, text: str) -> None:
    """List the calls, innermost first."""
    code, frames = session.debugger.code, session.debugger.stack(max(number(text, _MOST_FRAMES), 1))
    places = (f"{code.source(each.address.unit).name}:{each.line}" for each in frames)
    if call := engine_call(session.debugger):
        session.show(f"   in the engine's {call}, called from")
    session.say(report.stack_lines(frames, places))


@command("Look", "frame f", "[N]")
def _frame(session: Session, text: str) -> None:
    """Look at a frame's call site and variables."""
    level = number(text, session.frame)
    session.debugger.scopes(level)
    session.frame = level
    session.show(f"#{level} {report.place(session.debugger, session.address)}")
    session.say(report.source_lines(session.debugger, session.address))


@command("Look", "threads")
def _threads(session: Session, text: str) -> None:
    """List the running scripts and what they wait for."""
    for thread in session.debugger.threads():
        status = f"waiting for a {thread.waiting.kind}" if thread.waiting else thread.status
        session.show(f"{thread.id} {report.place(session.debugger, thread.address)}: {status}")


@command("Look", "list l", "[PLACE]")
def _list(session: Session, text: str) -> None:
    """Show the source."""
    address = session.debugger.code.locate(text or session.address, exact=False)
    session.say(report.source_lines(session.debugger, address, 5))


@command("Look", "disassemble dis", "[PLACE]")
def _disassemble(session: Session, text: str) -> None:
    """Show addresses, bytes and instructions, with the source."""
    code = session.debugger.code
    instructions = code.disassemble(code.locate(text or session.address, exact=False), 10, 0 if text else -3)
    session.say(report.disassembly_lines(session.debugger, instructions))


@command("Look", "who last-write", "VARIABLE")
def _who(session: Session, text: str) -> None:
    """Tell who last wrote a variable."""
    debugger = session.debugger
    if not (write := debugger.last_write(text)):
        session.show(f"Nothing has written {text} since step {debugger.history[0]:,}.")
        return
    change = f"{write.name}: {show_value(write.old)} -> {show_value(write.new)}"
    if write.is_edit:
        session.show(f"{change}, set in the debugger at step {write.step:,}")
    else:
        session.show(f"{change}, from step {write.step - 1:,} at {report.place(debugger, write.address)}")
        session.say(report.source_lines(debugger, write.address))


@command("Look", "recent trace", "[N]")
def _recent(session: Session, text: str) -> None:
    """List the last instructions that ran."""
    session.say(map(report.instruction_line, session.debugger.recent(number(text, 10))))


@command("Look", "symbol", "PLACE")
def _symbol(session: Session, text: str) -> None:
    """Give a place's address, nearest name and line."""
    address = session.debugger.code.locate(text or session.address, exact=False)
    session.show(f"{address} is {report.place(session.debugger, address)}")


@command("Look", "channels", "[NAME…]")
def _channels(session: Session, text: str) -> None:
    """Show only these channels of output; alone, list them."""
    if unknown := set(text.split()) - set(CHANNELS):
        raise InvalidValueError(f"there is no channel {min(unknown)!r}; there are {', '.join(CHANNELS)}")
    session.channels = set(text.split()) or session.channels
    session.show(", ".join(name + " (off)" * (name not in session.channels) for name in CHANNELS))


@command("Look", "profile", "[FILE]")
def _profile(session: Session, text: str) -> None:
    """Count the run so far by routine and opcode, and write a trace."""
    profile = session.debugger.profile()
    session.say(profile.lines())
    if text:
        profile.write_trace(path := session.file(text, ".trace.json"))
        session.show(f"Wrote {path}.")
