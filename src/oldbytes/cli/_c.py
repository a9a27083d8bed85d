"""The commands for porters: c layout and c accessors."""

import sys
from pathlib import Path

import click

from oldbytes.core import abridged, file_source, located, plural, write_file
from oldbytes.layout import ByteOrder
from oldbytes.plugin._declarations import load_records
from oldbytes.plugin.commands import NUMBER, PATH, Output, command, output_option
from oldbytes.porting import ABIS, accessor_header, declaration_source
from oldbytes.porting._abi.platforms import ABI_NAMES, MEMORY_MODELS, MemoryModel
from oldbytes.porting._accessors import CASES, STYLES, Case, Style
from oldbytes.porting._comparison import compare, open_engine
from oldbytes.porting._parsing.build_options import Language
from oldbytes.porting._reports.misreadings import Readings
from oldbytes.porting._reports.report import Report
from oldbytes.porting._survey import Survey, survey

_LEGEND = (
    "Each cell is offset+size in bytes; 2.3+5b is 5 bits from byte 2's fourth bit, as bits are allotted."
)


@click.group("c")
def c_command() -> None:
    """Explain C struct layouts, and generate portable accessors."""


@command("layout")
@click.argument("file", type=PATH)
@click.option("--struct", "name", metavar="NAME", help="A tag or a typedef (default: all in FILE).")
@click.option(
    "--abi",
    "abis",
    type=click.Choice(ABI_NAMES),
    multiple=True,
    help="A platform; may be repeated (default: all but dos16).",
)
@click.option("-D", "defines", metavar="NAME[=VALUE]", multiple=True, help="Define a macro.")
@click.option("-I", "folders", metavar="DIR", type=PATH, multiple=True, help="Look for includes here.")
@click.option("--include", "forced", metavar="FILE", type=PATH, multiple=True, help="Include this first.")
@click.option(
    "--compile-commands",
    metavar="FILE",
    type=PATH,
    help="Take the build's options from here (default: a compile_commands.json above FILE).",
)
@click.option("--memory-model", type=click.Choice(list(MEMORY_MODELS)), help="For dos16 (default: small).")
@click.option("--pack", type=int, metavar="N", help="Pack as /ZpN and -fpack-struct=N do.")
@click.option(
    "--language", type=click.Choice(["c", "c++"]), help="The language of FILE (default: whichever fits)."
)
@click.option("--expect-size", metavar="N", type=NUMBER, help="Exit with 1 if a size is not N bytes.")
@click.option("--data", type=PATH, metavar="DATA", help="Show what each ABI would read from this file.")
@click.option("--offset", metavar="N", type=NUMBER, help="Where the records start in DATA (default: 0).")
@click.option("--count", metavar="N", type=NUMBER, help="How many records to show (default: 4).")
@click.option("--declare", is_flag=True, help="Print an oldbytes declaration instead. Needs one --abi.")
@output_option("Write the declaration here.")
def layout_command(
    file: Path,
    name: str | None,
    abis: tuple[str, ...],
    defines: tuple[str, ...],
    folders: tuple[Path, ...],
    forced: tuple[Path, ...],
    compile_commands: Path | None,
    memory_model: MemoryModel | None,
    pack: int | None,
    language: Language | None,
    expect_size: int | None,
    data: Path | None,
    offset: int | None,
    count: int | None,
    declare: bool,
    output: Path | None,
    out: Output,
) -> int:
    """Show where compilers put each member of a struct, and why it is unsafe to read from a file.

    FILE is C or C++, or - for standard input. Given an engine's folder, it lists the structs that are read,
    written or cast as raw bytes.
    """
    if output and not declare:
        raise click.UsageError("-o goes with --declare")
    if data is None and (offset is not None or count is not None):
        raise click.UsageError("--offset and --count go with --data")
    if declare and (data or expect_size is not None):
        raise click.UsageError("--declare goes with neither --data nor --expect-size")
    is_piped = str(file) == "-"
    path = "standard input" if is_piped else str(file)
    engine = open_engine(
        path,
        source=sys.stdin.buffer.read() if is_piped else None,
        abis=abis or ABIS,
        defines=defines,
        include_folders=folders,
        forced_includes=forced,
        compile_commands=compile_commands,
        pack=pack,
        memory_model=memory_model,
        language=language,
    )
    if file.is_dir() and not (name or declare or data or expect_size is not None):
        _list_to_do(survey(engine, path), out)
        return 0
    comparisons = compare(
        engine, path, [name] if name else [], needs_one=bool(data) or expect_size is not None
    )
    if declare:
        _deliver(declaration_source(comparisons), "declaration", output, out)
        return 0
    readings = None
    if data:
        with located(file=str(data)):
            readings = Readings(
                comparisons[0], file_source(data), offset=offset or 0, count=4 if count is None else count
            )
    reports = [Report(comparison, expect_size) for comparison in comparisons]
    if out.as_json:
        _give_json(reports, readings, out, is_one=bool(name))
    else:
        for number, report in enumerate(reports):
            out.line(f"\n{report.title}\n" if number else f"{report.title}\n")
            _show(report, readings, out)
    return 1 if any(report.errors for report in reports) else 0


def _list_to_do(found: Survey, out: Output) -> None:
    structs, faulty = found.structs, found.files_with_errors
    out.json(
        {
            "structs": [each.to_json() for each in structs],
            "files": found.file_count,
            "files_with_errors": faulty,
        }
    )
    if structs:
        out.table(
            [each.row() for each in structs], ["struct", "bytes", "differs by", "defined in", "raw use"]
        )
    _section(
        "Not laid out:",
        [
            f"{each.name}: {each.reason.place}: {each.reason.message.splitlines()[0]}"
            for each in structs
            if each.reason
        ],
        out,
    )
    work = sum(not each.is_portable for each in structs)
    out.line(
        f"\n{plural(len(structs), 'struct')} in {plural(found.file_count, 'file')} used as raw bytes; "
        f"{work:,} to port. --struct NAME shows one, and --json every use."
    )
    if faulty:
        out.line(
            f"A use may be missed on a line that does not compile. {plural(len(faulty), 'file')} had "
            f"such lines: {abridged(faulty, 3)}"
        )


def _give_json(reports: list[Report], readings: Readings | None, out: Output, *, is_one: bool) -> None:
    entries = [report.to_json() | ({"data": readings.to_json()} if readings else {}) for report in reports]
    problems = [*out.warnings, *(problem for report in reports for problem in report.errors)]
    if is_one:
        problems += reports[0].hazards
    out.json(
        (entries[0] if is_one else {"structs": entries})
        | {"output": None, "problems": [p.to_json() for p in problems]}
    )


def _show(report: Report, readings: Readings | None, out: Output) -> None:
    header, *rows = report.rows()
    out.table(rows, header)
    has_bits = any(cell.endswith("b") for row in rows for cell in row[2:])
    out.line(f"\n{_LEGEND if has_bits else _LEGEND.partition(';')[0] + '.'}")
    _section("Holes:", report.hole_sentences(), out)
    _section("Unsafe to read from a file:", [f"{p.message} [{p.code}]" for p in report.hazards], out)
    if not report.hazards:
        out.line("\nSafe to read from a file: it is only bytes, with no padding.")
    if readings:
        _section("The data divides into:", readings.sentences(), out)
        if table := readings.rows():
            out.line()
            out.table(table[1:], table[0])
    for error in report.errors:
        out.line(f"\n{error}")


def _section(title: str, sentences: list[str], out: Output) -> None:
    if sentences:
        out.line("\n".join([f"\n{title}", *(f"  {sentence}" for sentence in sentences)]))


def _deliver(code: str, key: str, output: Path | None, out: Output) -> None:
    if output:
        write_file(output, code.encode())
        out.done(f"Wrote {output}.", output=str(output), **{key: code})
    else:
        out.json({key: code, "output": None})
        out.line(code.removesuffix("\n"))


@command("accessors")
@click.argument("records", nargs=-1, required=True, metavar="FILE.py:Record...")
@click.option(
    "--style",
    type=click.Choice(STYLES),
    default="inline",
    help="The form of the accessors (default: inline).",
)
@click.option(
    "--endian",
    type=click.Choice(["little", "big"]),
    help="The byte order of the data (default: the record's own).",
)
@click.option("--prefix", default="", metavar="TEXT", help="Put this before every name.")
@click.option("--case", type=click.Choice(CASES), help="How words are joined (default: the style's own).")
@click.option(
    "--rename", metavar="OLD=NEW", multiple=True, help="Rename a Record, a field or a Record.field."
)
@click.option(
    "--wrapper",
    "wrap",
    metavar="FIELD=TYPE[.method]",
    multiple=True,
    help="Give and take a field as the engine's type. The method gives a class's number back.",
)
@output_option("Write the header here.")
def accessors_command(
    records: tuple[str, ...],
    style: Style,
    endian: ByteOrder | None,
    prefix: str,
    case: Case | None,
    rename: tuple[str, ...],
    wrap: tuple[str, ...],
    output: Path | None,
    out: Output,
) -> None:
    """Print a C header that reads and writes records on any machine, at any address.

    A built-in record is named by its module, as in oldbytes.games.dungeon_master:Teleporter.
    The name of a list or a dict of records stands for all of them, and FILE.ksy for all its types.
    """
    header = accessor_header(
        *map(load_records, records),
        style=style,
        endian=endian,
        prefix=prefix,
        case=case,
        rename=_pairs(rename),
        wrap=_pairs(wrap),
    )
    _deliver(header, "header", output, out)


def _pairs(options: tuple[str, ...]) -> dict[str, str]:
    if wrong := [option for option in options if "=" not in option]:
        raise click.UsageError(f"expected NAME=VALUE, found {wrong[0]}")
    return dict(option.split("=", 1) for option in options)


c_command.add_command(layout_command)
c_command.add_command(accessors_command)
