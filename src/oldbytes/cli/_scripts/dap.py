"""The command that editors start: dap."""

import sys
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path

import click

from oldbytes.core import InvalidValueError, Workspace
from oldbytes.debug import Setup
from oldbytes.debug._dap import Host, serve_port, serve_streams
from oldbytes.debug._history.dumps import is_saved_run
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin.commands import PATH, Opener, command, opens_files

from .options import refuse_setup, setup_options, symbols_option


@command("dap")
@click.argument("path", type=PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Listen on this loopback port; 0 is any."
)
@click.option("--print-build", is_flag=True, help="Print the hash that attach compares, and exit.")
@symbols_option
@setup_options
@opens_files("dap", layout=False)
def dap_command(
    path: Path | None,
    port: int | None,
    print_build: bool,
    symbols: tuple[Path, ...],
    setup: Setup,
    opener: Opener,
) -> None:
    """Speak the Debug Adapter Protocol on standard input and output, or on a port.

    An editor starts this, and says in its launch request what to debug. With PATH, that script is held ready
    for an editor to attach to, and keeps its state from one editor to the next.
    """

    def open_game(path: Path, options: Mapping[str, object]) -> Workspace:
        # A layout is Python, which whoever can reach the port must not get to run.
        if refused := options.keys() & {"path", "layout", "offset", "endian"}:
            raise InvalidValueError(
                f'"options" are the game\'s own, such as "key"; leave out {min(refused)!r}'
            )
        return open_workspace(path, **{**opener.keywords, **options})

    if print_build and (port is not None or not path):
        raise click.UsageError("--print-build needs the PATH of a script, and no --port")
    if path and is_saved_run(path):
        refuse_setup(path)
    host = Host(open_game, path, setup, symbols, is_on_port=port is not None)
    with ExitStack() as resources, suppress(KeyboardInterrupt):
        build = host.hold(resources).code.build_hash() if path else None
        if print_build:
            click.echo(build)
        elif port is None:
            _serve_standard_streams(host)
        else:
            holding = f" with build {build}" if build else ""
            serve_port(host, port, lambda place: click.echo(f"Listening on {place}{holding}. Ctrl+C stops."))


def _serve_standard_streams(host: Host) -> None:
    if sys.stdin.isatty():
        click.echo("Waiting for an editor's messages. To debug in a terminal, use oldbytes debug.", err=True)
    # Python cannot exit while a thread waits in a buffered read.
    source, sink = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer), sys.stdout.buffer

    def write(data: bytes) -> None:
        sink.write(data)
        sink.flush()

    with redirect_stdout(sys.stderr):
        serve_streams(host, source.read, write)
