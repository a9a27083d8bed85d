"""The commands that debug scripts: debug, soak, bisect, profile and symbols."""

import logging
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path

import click

from oldbytes.core import Error, NotFoundError, Problem, printable, storage_errors, track, warn, write_file
from oldbytes.debug import (
    MAX_STEPS,
    SOAK_STEPS,
    Debugger,
    Dump,
    Prompt,
    Recording,
    Scripted,
    Setup,
    Trouble,
    bisect,
    is_saved_run,
    play_through,
    read_run,
    sidecar_of,
    soak,
)
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option, plural

from ._running import _answer_options, setup_options

_symbols_option = click.option(
    "--symbols", type=PATH, multiple=True, help="A symbol file, a store, or the folder that was packed."
)
_check_option = click.option(
    "--check",
    "checks",
    multiple=True,
    metavar="EXPRESSION",
    help="An invariant, or unset-read, or stack-balance.",
)
_run_argument = click.argument("run", type=PATH, required=False)


def _steps_option(
    default: int | None, help: str
) -> Callable[[Callable[..., int | None]], Callable[..., int | None]]:
    return click.option("--max-steps", type=click.IntRange(1), default=default, metavar="N", help=help)


def _checked(debugger: Debugger, checks: Sequence[str]) -> Debugger:
    for check in checks:
        debugger.checks.add_written(check)
    return debugger


def _open_run(
    run: Path, game: Path | None, opener: Opener, symbols: Sequence[Path], other_build: bool
) -> Debugger:
    """With no game named, try where it was. A dump can do without."""
    if game is not None:
        return Debugger.open(run, opener(game), symbols=symbols, other_build=other_build)
    saved = read_run(run)
    was = (saved.recording if isinstance(saved, Dump) else saved).program
    try:
        # Even to look at a network path would send the user's credentials to a host that the file chose.
        if not was or re.match(r"[\\/]{2}", was) or not os.path.exists(was):
            raise NotFoundError("its game is not where it was", file=str(run))
        return _open_run(run, Path(was), opener, symbols, other_build)
    except Error as error:
        if isinstance(saved, Recording):
            error.message += f". To name the game: oldbytes debug GAME {run}"
            raise
        message = f"{error.message}. It can only be looked at; to move in it: oldbytes debug GAME {run}"
        warn(Problem("no-game", "warning", message, file=error.file))
        return Debugger.open(saved)


@contextmanager
def _logging_to(path: Path | None) -> Iterator[None]:
    if path is None:
        yield
        return
    with storage_errors("write it", path):
        handler = logging.FileHandler(path, encoding="utf-8", errors="backslashreplace")
    handler.setFormatter(logging.Formatter("%(step)s %(address)s [%(channel)s] %(message)s"))
    logger = logging.getLogger("oldbytes.script")
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        logger.setLevel(level)
        logger.removeHandler(handler)
        handler.close()


def _history_file() -> Path | None:
    with suppress(OSError):
        path = Path(click.get_app_dir("oldbytes"), "debug-history")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        return path
    return None


@command("debug")
@click.argument("path", type=PATH)
@_run_argument
@setup_options
@_answer_options
@_symbols_option
@_check_option
@click.option("-c", "--command", "commands", multiple=True, help="Run this command, and read no others.")
@click.option("--other-build", is_flag=True, help="Give RUN's answers to a build that it was not made with.")
@click.option("--log", type=PATH, metavar="FILE", help="Add every channel's output to this file.")
@click.option("--dump", type=PATH, metavar="FILE", help="Write a minidump if the run is left at a fault.")
@_steps_option(
    None, f"Pause any motion after so many instructions (default without a terminal: {MAX_STEPS:,})."
)
@opens_files("debug", layout=False)
def debug_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    symbols: tuple[Path, ...],
    checks: tuple[str, ...],
    commands: tuple[str, ...],
    other_build: bool,
    log: Path | None,
    dump: Path | None,
    max_steps: int | None,
    opener: Opener,
) -> int:
    """Debug the script in PATH, from its start or from RUN, a recording or a dump. PATH may be RUN itself.

    Commands come from the terminal or a pipe; help lists them. The exit status is 2 if a piped one failed.
    """
    if run or is_saved_run(path):
        debugger = _open_run(run or path, path if run else None, opener, symbols, other_build)
    else:
        debugger = Debugger.launch(opener(path), setup, symbols=symbols)
        player = scripted()
        debugger.player = lambda wait: player(wait) if wait.kind != "click" or player.clicks else None
    is_interactive = not commands and sys.stdin.isatty() and sys.stdout.isatty()
    with _logging_to(log):
        prompt = Prompt(
            _checked(debugger, checks),
            lambda line: click.echo(printable(line)),
            lambda line: click.echo(printable(line), err=True),
            max_steps or (None if is_interactive else MAX_STEPS),
        )
        if is_interactive:
            prompt.interact(_history_file())
        else:
            prompt.read(commands or (line.decode("utf-8", "replace") for line in sys.stdin.buffer))
    if dump and debugger.machine.fault:
        debugger.dump().write(dump)
    return 2 if prompt.failures and not is_interactive else 0


def _dump_name(trouble: Trouble) -> str:
    cause = re.sub(r"[^A-Za-z0-9]+", "-", trouble.cause).strip("-")[:40] or "check"
    return f"{cause}-{trouble.address.unit}-{trouble.address.offset:X}"


@command("soak")
@click.argument("path", type=PATH)
@setup_options
@_symbols_option
@_check_option
@click.option(
    "--runs", type=click.IntRange(1), default=100, metavar="N", help="How many routes (default: 100)."
)
@_steps_option(SOAK_STEPS, f"Give up a route after so many instructions (default: {SOAK_STEPS:,}).")
@output_option("The folder for the dumps (default: dumps).")
@opens_files("soak", layout=False)
def soak_command(
    path: Path,
    setup: Setup,
    symbols: tuple[Path, ...],
    checks: tuple[str, ...],
    runs: int,
    max_steps: int,
    output: Path | None,
    opener: Opener,
    out: Output,
) -> int:
    """Play random routes through the script in PATH, with seeds that count up from --seed, and write a dump
    for each cause of failure. Ctrl+C ends it early. The exit status is 1 if a route failed.
    """
    workspace = opener(path)
    result = soak(
        lambda seed: _checked(Debugger.launch(workspace, replace(setup, seed=seed), symbols=symbols), checks),
        track(range(setup.seed, setup.seed + runs), "Playing"),
        max_steps=max_steps,
    )
    endings = ", ".join(f"{count:,} {ending}" for ending, count in result.endings.most_common())
    out.line(f"{plural(result.endings.total(), 'route')} ({endings}), {plural(result.steps, 'step')}.")
    groups, names = [], list[str]()
    for trouble in result.troubles:
        names.append(name := _dump_name(trouble))
        file = (output or Path("dumps")) / f"{name}{f'-{len(names)}' * (names.count(name) > 1)}.obdump"
        trouble.dump.write(file)
        out.line(f"\n{plural(len(trouble.seeds), 'route')}: {trouble.dump}\n  {file.as_posix()}")
        facts = {"cause": trouble.cause, "message": trouble.dump.message, "place": trouble.dump.place}
        groups.append(facts | {"address": str(trouble.address), "seeds": trouble.seeds, "dump": str(file)})
    out.json(
        {
            "runs": result.endings.total(),
            "endings": dict(result.endings),
            "steps": result.steps,
            "groups": groups,
        }
    )
    return int(bool(groups))


def _launcher(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    opener: Opener,
    symbols: Sequence[Path],
) -> Callable[[], Debugger]:
    workspace, saved = opener(path), run and read_run(run)

    def launch() -> Debugger:
        if saved:
            return Debugger.open(saved, workspace, symbols=symbols, other_build=True)
        return Debugger.launch(workspace, setup, symbols=symbols, player=scripted())

    return launch


@command("bisect")
@click.argument("path", type=PATH)
@_run_argument
@setup_options
@_answer_options
@_check_option
@_steps_option(MAX_STEPS, f"Give up a run after so many instructions (default: {MAX_STEPS:,}).")
@opens_files("bisect", layout=False)
def bisect_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    checks: tuple[str, ...],
    max_steps: int,
    opener: Opener,
    out: Output,
) -> None:
    """Find the opcode modules that a fault needs, by switching the others off.

    The answers come from RUN, a dump or a recording, or from --choose.
    """
    launch = _launcher(path, run, setup, scripted, opener, ())
    result = bisect(lambda: _checked(launch(), checks), max_steps=max_steps)
    if result.stop.reason not in ("fault", "check"):
        raise NotFoundError(
            f"this run does not fail, so there is nothing to bisect. {result.stop.text}", file=str(path)
        )
    trials = [{"off": off, "fails": fails} for off, fails in result.trials]
    out.json({"failure": result.stop.text, "needed": result.needed, "trials": trials})
    out.line(result.stop.text)
    needs = ", ".join(result.needed) or "no module: it happens with all of them off"
    out.line(f"After {plural(len(trials), 'run')}: it needs {needs}.")


@command("profile")
@click.argument("path", type=PATH)
@_run_argument
@setup_options
@_answer_options
@_symbols_option
@_steps_option(MAX_STEPS, f"Stop after so many instructions (default: {MAX_STEPS:,}).")
@output_option("Write Trace Event JSON, for Perfetto or speedscope.")
@opens_files("profile", layout=False)
def profile_command(
    path: Path,
    run: Path | None,
    setup: Setup,
    scripted: Callable[[], Scripted],
    symbols: tuple[Path, ...],
    max_steps: int,
    output: Path | None,
    opener: Opener,
    out: Output,
) -> None:
    """Count the instructions of the script in PATH by routine and opcode.

    The run is RUN, a recording or a dump, or the one that --choose leads to.
    """
    if run:
        debugger = Debugger.open(run, opener(path), symbols=symbols)
        debugger.go_to(min(debugger.history[-1], debugger.history[0] + max_steps))
    else:
        play_through(
            debugger := Debugger.launch(opener(path), setup, symbols=symbols, player=scripted()), max_steps
        )
    profile, status = debugger.profile(), debugger.machine.status.replace("ready", "limit")
    if output:
        profile.write_trace(output)
    routines, opcodes = list(map(asdict, profile.routines)), dict(profile.opcodes.most_common())
    out.json({"status": status, "steps": profile.steps, "routines": routines, "opcodes": opcodes})
    out.line("\n".join([f"{plural(profile.steps, 'instruction')} ({status}).\n", *profile.lines()]))
    if output and profile.spans_left_out:
        out.say(f"The trace leaves out the last {plural(profile.spans_left_out, 'call')}; the counts do not.")


@click.group("symbols")
def symbols_command() -> None:
    """Save, store and look up a build's names and source lines."""


@symbols_command.add_command
@command("save")
@click.argument("path", type=PATH)
@_symbols_option
@output_option("The symbol file (default: PATH.obsym, where the debugger looks).")
@click.option("--store", type=PATH, metavar="DIR", help="Add them to this store, which keeps every build.")
@opens_files("debug", layout=False)
def _save(
    path: Path,
    symbols: tuple[Path, ...],
    output: Path | None,
    store: Path | None,
    opener: Opener,
    out: Output,
) -> None:
    """Write the labels, names, notes and source lines of the script in PATH."""
    found = Debugger.launch(opener(path), symbols=symbols).code.symbols()
    file = output or (None if store else sidecar_of(path))
    if store:
        found.add_to_store(store)
    if file:
        found.write(file)
    places = [str(each) for each in (file, store) if each]
    out.done(
        f"Wrote the symbols of {plural(len(found.units), 'unit')} to {' and '.join(places)}.", files=places
    )


@symbols_command.add_command
@command("map")
@click.argument("path", type=PATH)
@_symbols_option
@output_option("Write the map to this file.")
@opens_files("debug", layout=False)
def _map(path: Path, symbols: tuple[Path, ...], output: Path | None, opener: Opener, out: Output) -> None:
    """List the address of every label of the script in PATH."""
    lines = list(Debugger.launch(opener(path), symbols=symbols).code.map_lines())
    out.json({"lines": lines})
    if output:
        write_file(output, "".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))
    else:
        out.line("\n".join(lines))


@symbols_command.add_command
@command("lookup")
@click.argument("path", type=PATH)
@click.argument("place")
@_symbols_option
@opens_files("debug", layout=False)
def _lookup(path: Path, place: str, symbols: tuple[Path, ...], opener: Opener, out: Output) -> None:
    """Give the address, nearest name and line of PLACE, such as 1:0x2F or a label."""
    code = Debugger.launch(opener(path), symbols=symbols).code
    address = code.locate(place, exact=False)
    name, source, line = code.name_of(address), code.source(address.unit).name, code.line_of(address)
    out.json({"address": str(address), "name": name, "source": source, "line": line})
    out.line(f"{address} is {name} ({source}:{line})")


@symbols_command.add_command
@command("find")
@click.argument("path", type=PATH)
@_symbols_option
@opens_files("debug", layout=False)
def _find(path: Path, symbols: tuple[Path, ...], opener: Opener, out: Output) -> int:
    """Say where each unit's symbols are, or where they were looked for. The exit status is 1 if any lack."""
    debugger = Debugger.launch(opener(path), symbols=symbols)
    files: dict[str, str | None] = {}
    for unit in debugger.code.units():
        name = debugger.machine.unit(unit).name
        try:
            files[name] = str(debugger.code.symbols_for(unit))
            out.line(f"{name}: {files[name]}")
        except NotFoundError as error:
            files[name] = None
            out.line(str(error))
    out.json({"files": files})
    return int(None in files.values())
