"""The commands for a build's names and source lines: symbols."""

from pathlib import Path

import click

from oldbytes.core import NotFoundError, Problem, plural, write_file
from oldbytes.debug import Debugger
from oldbytes.debug._symbols.sidecars import sidecar_of
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from .options import symbols_option


@click.group("symbols")
def symbols_command() -> None:
    """Save, store and look up a build's names and source lines."""


@symbols_command.add_command
@command("save")
@click.argument("path", type=PATH)
@symbols_option
@output_option("The symbol file (default: PATH.obsym, where the debugger looks).")
@click.option("--store", type=PATH, metavar="DIR", help="Add them to this store, which keeps every build.")
@opens_files("symbols save", layout=False)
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
    places = " and ".join(str(each) for each in (file, store) if each)
    text = f"Wrote the symbols of {plural(len(found.units), 'scene')} to {places}."
    out.done(text, output=file and str(file), store=store and str(store))


@symbols_command.add_command
@command("map")
@click.argument("path", type=PATH)
@symbols_option
@output_option("Write the map to this file.")
@opens_files("symbols map", layout=False)
def _map(path: Path, symbols: tuple[Path, ...], output: Path | None, opener: Opener, out: Output) -> None:
    """List the address of every label of the script in PATH."""
    debugger = Debugger.launch(opener(path), symbols=symbols)
    code, machine = debugger.code, debugger.machine
    scenes, lines = [], []
    for number in machine.units():
        unit, labels = machine.unit(number), sorted(code.labels(number).items())
        lines += [
            f"# {unit.name} {unit.hash}",
            *(f"{number}:0x{at:06X} {unit.name}.{name}" for at, name in labels),
        ]
        named = [{"offset": at, "name": name} for at, name in labels]
        scenes.append({"scene": number, "name": unit.name, "hash": unit.hash, "labels": named})
    lines += [f"{variable} {name}" for name, variable in code.variable_names.items()]
    facts = {"scenes": scenes, "variables": dict(code.variable_names), "output": output and str(output)}
    if output:
        write_file(output, "".join(f"{line}\n" for line in lines).encode("utf-8", "backslashreplace"))
        out.done(f"Wrote {output}.", **facts)
    else:
        out.json(facts)
        out.line("\n".join(lines))


@symbols_command.add_command
@command("lookup")
@click.argument("path", type=PATH)
@click.argument("place")
@symbols_option
@opens_files("symbols lookup", layout=False)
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
@symbols_option
@opens_files("symbols find", layout=False)
def _find(path: Path, symbols: tuple[Path, ...], opener: Opener, out: Output) -> int:
    """Say where each scene's symbols are, or were looked for. The exit status is 1 if any are missing."""
    debugger = Debugger.launch(opener(path), symbols=symbols)
    scenes, problems = [], []
    for number in debugger.machine.units():
        name = debugger.machine.unit(number).name
        try:
            file: str | None = str(debugger.code.symbols_for(number))
            out.line(f"{name}: {file}")
        except NotFoundError as error:
            file = None
            out.line(str(error))
            problems.append(Problem.from_error(error).to_json())
        scenes.append({"scene": number, "name": name, "file": file})
    out.json({"scenes": scenes, "problems": problems})
    return int(bool(problems))
