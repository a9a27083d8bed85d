"""The table of commands. Each is imported only when it runs."""

import io
import sys
from collections.abc import Sequence

import click

from oldbytes.core import Lazy
from oldbytes.plugin import Command
from oldbytes.plugin._internal import installed_games


def _general(name: str, module: str, help: str) -> Command:
    return Command(name, help, Lazy(f"oldbytes.cli._{module}:{name}_command"))


_SECTIONS = {
    "Look": [
        _general("info", "inspect", "Name a file's format, or a folder's, and sum it up."),
        _general("get", "inspect", "Print a value."),
        _general("show", "show", "Print a hex dump, labelled by field."),
        _general("check", "inspect", "Find faults."),
        _general("diff", "inspect", "List the differences between two files or folders, by field."),
    ],
    "Change": [
        _general("set", "edit", "Change a value."),
        _general("do", "edit", "Run one of a file's named operations, or list them."),
        _general("unpack", "packing", "Turn a file or a whole game into editable files."),
        _general("pack", "packing", "Build the game's files from an unpacked folder."),
    ],
    "Translate and share": [
        _general("text", "text", "Export a game's messages to PO, CSV or XLSX, and import them again."),
        _general("patch", "patch", "Make and apply mods that hold only the changes."),
    ],
    "Run and debug": [
        _general("run", "running", "Play a game's script without the game."),
        _general("compare", "running", "Run two builds to their first difference in behaviour."),
        _general("explore", "running", "Try a script's choices; report coverage, faults and overflow."),
        _general("debug", "debugging", "Debug a script, a recording or a dump, forwards and backwards."),
        _general("dap", "dap", "Be a debug adapter for an editor."),
        _general("soak", "hunting", "Play random routes unattended, and group their dumps by cause."),
        _general("bisect", "hunting", "Find the opcode module that a fault needs."),
        _general("profile", "profiling", "Count a run's instructions by routine and opcode."),
        _general("symbols", "symbols", "Save, store and look up a build's names and source lines."),
    ],
    "Port": [
        _general("c", "porting", "Explain C struct layouts, and generate portable accessors."),
    ],
    "Start": [
        _general("studio", "studio", "Open a game in the browser."),
        _general("demo", "packing", "Write the built-in sample game."),
    ],
}


def _sections() -> dict[str, list[Command]]:
    return {**_SECTIONS, "One game": [command for game in installed_games() for command in game.commands]}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [command.name for section in _sections().values() for command in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for section in _sections().values():
            for command in section:
                if command.name == cmd_name:
                    loaded: click.Command = command.target.load()
                    return loaded
        return None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _sections().items():
            if commands:
                with formatter.section(title):
                    formatter.write_dl([(command.name.ljust(9), command.help) for command in commands])


def _print_version(context: click.Context, parameter: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        from ._version import describe_version

        click.echo(describe_version())
        context.exit()


@click.group(
    "oldbytes",
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Exit status: 0 done, 1 errors or differences found, 2 could not do it.",
)
@click.option("--debug", is_flag=True, help="Show a traceback on failure.")
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_version,
    help="Print the version.",
)
def oldbytes(debug: bool) -> None:
    """See what every byte of a classic game means, change it, and write it back with nothing else disturbed.

    To try it: oldbytes demo sample, then oldbytes unpack sample work.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line and exit."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Click would otherwise expand * and [0] in a path or a value on Windows.
    oldbytes.main(arguments, prog_name="oldbytes", windows_expand_args=False)
