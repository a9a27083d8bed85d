"""``oldbytes reallive``: the assembler and the disassembler, for work outside an unpacked folder."""

import re
from pathlib import Path

import click

from oldbytes.core import (
    InvalidValueError,
    UnsupportedError,
    decode_text,
    located,
    plural,
    read_file,
    storage_errors,
    write_file,
)
from oldbytes.plugin.commands import PATH, Opener, Output, command, opens_files, output_option

from ._archive.seen_txt import build_archive, loose_number
from ._assembly import SUFFIX, disassemble
from ._bytecode import FUNCTIONS
from ._converting import assemble
from ._documents import ArchiveDocument, ScenarioDocument
from ._game import Novel


@command("assemble")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True, type=PATH)
@output_option("SEENnnnn.TXT for one loose scenario; any other name makes an archive.", required=True)
@click.option("--line-markers", is_flag=True, help="Mark the code with the source's line numbers.")
@click.option("--strip", is_flag=True, help="Leave out line markers and other debug data.")
@click.option("--key", metavar="KEY", help="The key for compiler version 110002, if no .key line gives it.")
def assemble_command(
    sources: tuple[Path, ...], output: Path, line_markers: bool, strip: bool, key: str | None, out: Output
) -> None:
    """Make scenarios from assembly files, or from folders of them.

    For an archive, each file's name must hold its number, as in SEEN0012.rlasm.
    """
    files = [file for path in sources for file in _assembly_files(path)]
    loose = loose_number(output.name)
    is_loose = loose is not None
    if not files or (is_loose and len(files) > 1):
        wanted = "one assembly file for a loose scenario" if is_loose else f"files that end in {SUFFIX}"
        raise InvalidValueError(f"expected {wanted}, found {len(files)}")
    bodies: dict[int, bytes] = {}
    for file in files:
        with located(file=str(file)):
            text = decode_text(read_file(file))
            number = _number_in(file.name) if loose is None else loose
            if number in bodies:
                raise InvalidValueError(f"an earlier file is scenario {number} too")
            bodies[number] = assemble(text, line_markers=line_markers, strip=strip, key=key)
    write_file(output, build_archive(bodies) if loose is None else bodies[loose])
    out.done(
        f"Assembled {plural(len(bodies), 'scenario')} to {output}.",
        output=str(output),
        scenarios=sorted(bodies),
    )


def _assembly_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    with storage_errors("list it", path):
        return sorted(file for file in path.iterdir() if file.suffix.lower() == SUFFIX)


def _number_in(name: str) -> int:
    found = re.search("(?<![0-9])[0-9]{1,4}(?![0-9])", name)
    if found is None:
        raise InvalidValueError(f"its name must hold the scenario's number, as in SEEN0001{SUFFIX}")
    return int(found[0])


@command("disassemble")
@click.argument("file", type=PATH)
@click.argument("number", type=int, required=False)
@output_option("Write the assembly to this file.")
@opens_files("reallive disassemble", layout=False)
def disassemble_command(
    file: Path, number: int | None, output: Path | None, opener: Opener, out: Output
) -> None:
    """Print a loose scenario FILE, or scenario NUMBER of an archive, as assembly in UTF-8."""
    document = opener(file).document()
    if isinstance(document, ArchiveDocument):
        novel = Novel.of(document)
        if number is None and len(novel.numbers()) != 1:
            raise InvalidValueError(
                "say which scenario to print; oldbytes info lists them", file=document.name
            )
        document = novel.document(novel.numbers()[0] if number is None else number)
    if not isinstance(document, ScenarioDocument):
        found = f"{document.format.title} ({document.format.name})"
        raise UnsupportedError(f"expected an archive or a scenario, found: {found}", file=document.name)
    text = disassemble(document.scenario)
    if output:
        write_file(output, text.encode())
        out.done(f"Wrote {output}.", output=str(output), assembly=text)
    elif out.as_json:
        out.json({"output": None, "assembly": text})
    else:
        click.echo(text.encode(), nl=False)


@command("opcodes")
def opcodes_command(out: Output) -> None:
    """List the commands that have names in assembly, with their numbers and parameters."""
    rows = [
        (name, str(function.opcode), function.usage, function.returns) for name, function in FUNCTIONS.items()
    ]
    out.json(
        {"opcodes": [dict(zip(("name", "opcode", "takes", "returns"), row, strict=True)) for row in rows]}
    )
    out.table((name, opcode, usage + " -> store" * returns) for name, opcode, usage, returns in rows)


group = click.Group(
    "reallive",
    [assemble_command, disassemble_command, opcodes_command],
    help="Assemble and disassemble single RealLive scenarios.",
)
