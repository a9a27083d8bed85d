"""The table of commands. Each is imported only when it runs."""

import io
import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from oldbytes.core import Error, Lazy, Problem, did_you_mean
from oldbytes.plugin import Command
from oldbytes.plugin._registry import explain_failure, installed_games, report_clash
from oldbytes.plugin.commands import Output
from oldbytes.plugin.commands._decorators import loading_games, report_failure

_AS_JSON = "oldbytes.as_json"


def _general(module: str, help: str) -> Command:
    """The command that a module is named after."""
    name = module.rpartition(".")[2].lstrip("_")
    return Command(name, help, Lazy(f"oldbytes.cli.{module}:{name}_command"))


# In the order that a newcomer meets the jobs. Each line fits a terminal of 80 columns.
_SECTIONS = {
    "Start here": [
        _general("_studio", "Open a game in the browser."),
        _general("_mods.demo", "Write the built-in sample game."),
    ],
    "Understand a file": [
        _general("_files.info", "Name a file's format, or a folder's, and sum it up."),
        _general("_files.get", "Print a value."),
        _general("_files.show", "Print a hex dump, labelled by field."),
        _general("_files.scan", "Guess what an unknown file holds."),
        _general("_files.check", "Find faults."),
        _general("_files.diff", "List how two files or folders differ, by field."),
    ],
    "Mod or translate a game": [
        _general("_mods.unpack", "Turn a file or a whole game into editable files."),
        _general("_mods.pack", "Build the game's files from an unpacked folder."),
        _general("_files.set", "Change a value."),
        _general("_files.do", "Run one of a file's named operations, or list them."),
        _general("_mods.text", "Translate a game, as a project or through sheets."),
    ],
    "Share a mod": [
        _general("_mods.patch", "Make and apply mods that hold only the changes."),
        _general("_mods.merge", "Join two sets of changes to one game, field by field."),
        _general("_mods.git", "Let git merge an unpacked folder by row and cell."),
    ],
    "Test a game's script": [
        _general("_scripts.run", "Play it without the game."),
        _general("_scripts.explore", "Try its choices; report coverage, faults and overflow."),
        _general("_scripts.soak", "Play random routes, and group their faults by cause."),
        _general("_scripts.compare", "Run two builds to their first difference in behaviour."),
    ],
    "Debug a game's script": [
        _general("_scripts.debug", "Step through a run or a dump, forwards and backwards."),
        _general("_scripts.dap", "Do the same from an editor, such as VS Code."),
        _general("_scripts.bisect", "Find the opcode module that a fault needs."),
        _general("_scripts.profile", "Count a run's instructions by routine and opcode."),
        _general("_scripts.symbols", "Save, store and look up a build's names and source lines."),
    ],
    "Port an engine": [
        _general("_c", "Explain C struct layouts, and generate portable accessors."),
    ],
    "Set up": [
        _general("_completion", "Print the script that makes Tab work in a shell."),
    ],
}


@cache
def _sections() -> dict[str, list[Command]]:
    general = {command.name for section in _SECTIONS.values() for command in section}
    of_games = []
    for game in installed_games():
        for command in game.commands:
            if command.name in general:
                report_clash(f"the command {command.name} of the game {game.name}", "oldbytes")
            else:
                of_games.append(command)
    return {**_SECTIONS, "For one game": of_games}


def _table() -> dict[str, Command]:
    return {command.name: command for section in _sections().values() for command in section}


@contextmanager
def _usage_errors(context: click.Context) -> Iterator[None]:
    """A script that asked for JSON gets JSON, even for a mistake in its arguments."""
    try:
        yield
    except click.UsageError as error:
        problem = Problem("usage", "error", error.format_message())
        Output(as_json=context.meta[_AS_JSON]).json({"problems": [problem.to_json()]})
        raise


class _Commands(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[_AS_JSON] = "--json" in takewhile(lambda word: word != "--", args)
        with loading_games(ctx):
            _sections()
        with _usage_errors(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        with _usage_errors(ctx):
            return super().invoke(ctx)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_table())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _table():
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"there is no command {cmd_name!r}{did_you_mean(cmd_name, _table())}")
        target = _table()[cmd_name].target
        try:
            loaded = target.load()
        except Exception as error:
            if ctx.params.get("debug"):
                raise
            failure = explain_failure(error)
        else:
            if isinstance(loaded, click.Command):
                return loaded
            failure = Error(f"a plug-in's {target.reference} is not a click command", code="broken-plugin")
        report_failure(failure, Output(as_json=ctx.meta.get(_AS_JSON, False)))
        raise click.exceptions.Exit(2)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        """A group would import every command to learn its help."""
        named = [each for each in _table().values() if each.name.startswith(incomplete)]
        options = click.Command.shell_complete(self, ctx, incomplete)
        return [*(CompletionItem(each.name, help=each.help) for each in named), *options]

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _sections().items():
            if commands:
                with formatter.section(title):
                    formatter.write_dl([(command.name.ljust(10), command.help) for command in commands])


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

    Run oldbytes studio to try it on a sample game. Every command has its own --help.
    """


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command line and exit."""
    _prepare_streams()
    if "OLDBYTES_COMPLETE" in os.environ:
        from ._completion import answer_shell

        answer_shell(oldbytes)
        return
    try:
        # Click would otherwise expand * and [0] in a path or a value on Windows.
        oldbytes.main(arguments, prog_name="oldbytes", windows_expand_args=False)
    except Exception as error:  # It was let through, or came from help or from a plain click command.
        if "--debug" in (sys.argv if arguments is None else arguments):
            traceback.print_exc()
        else:
            report_failure(explain_failure(error), Output(as_json=False))
        sys.exit(2)
    finally:
        _drop_unwritable_output()


def _prepare_streams() -> None:
    """A file or a pipe gets UTF-8. A terminal keeps its encoding, with escapes for what that lacks."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It is closed, or the program has no console.
            setattr(sys, name, Path(os.devnull).open("r" if name == "stdin" else "w", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _drop_unwritable_output() -> None:
    """Python would try again on its way out, print the error as a traceback, and change the exit status."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
