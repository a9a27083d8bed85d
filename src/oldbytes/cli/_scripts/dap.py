"""The command that editors start: dap."""

import os
import secrets
import sys
from collections.abc import Mapping
from contextlib import ExitStack, redirect_stdout, suppress
from pathlib import Path

import click

from oldbytes.core import InvalidValueError, Workspace, write_file
from oldbytes.debug import Setup
from oldbytes.debug._dap import Host, serve_port, serve_streams, vscode_extension
from oldbytes.debug._history.dumps import is_saved_run
from oldbytes.plugin._opening import open_workspace
from oldbytes.plugin.commands import PATH, Opener, command, opens_files

from .options import refuse_setup, setup_options, symbols_option

_PASSWORD_VARIABLE = "OLDBYTES_DAP_PASSWORD"


@command("dap")
@click.argument("path", type=PATH, required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="Listen on this loopback port; 0 is any."
)
@click.option("--print-build", is_flag=True, help="Print the hash that attach compares, and exit.")
@click.option("--vscode", type=PATH, metavar="FILE.vsix", help="Write the extension for VS Code, and exit.")
@symbols_option
@setup_options
@opens_files("dap", layout=False)
def dap_command(
    path: Path | None,
    port: int | None,
    print_build: bool,
    vscode: Path | None,
    symbols: tuple[Path, ...],
    setup: Setup,
    opener: Opener,
) -> None:
    """Speak the Debug Adapter Protocol on standard input and output, or on a port.

    An editor starts this, and says in its launch request what to debug. With PATH, that script is held ready
    for an editor to attach to, and keeps its state from one editor to the next.

    On a port, an editor must give the password that is printed, or the one in OLDBYTES_DAP_PASSWORD.
    """

    def open_game(path: Path, options: Mapping[str, object]) -> Workspace:
        # A layout is Python, which whoever can reach the port must not get to run.
        if refused := options.keys() & {"path", "layout", "offset", "endian"}:
            raise InvalidValueError(
                f'"options" are the game\'s own, such as "key"; leave out {min(refused)!r}'
            )
        return open_workspace(path, **{**opener.keywords, **options})

    if vscode:
        if vscode.suffix.lower() != ".vsix" or path or port is not None or print_build:
            raise click.UsageError("--vscode takes a name that ends in .vsix, and no PATH or --port")
        write_file(vscode, vscode_extension(), backup=False)
        click.echo(f"Wrote {vscode}. To install it: code --install-extension {vscode}")
        return
    if print_build and (port is not None or not path):
        raise click.UsageError("--print-build needs the PATH of a script, and no --port")
    if path and is_saved_run(path):
        refuse_setup(path)
    chosen = os.environ.get(_PASSWORD_VARIABLE)
    host = Host(open_game, path, setup, symbols, None if port is None else chosen or secrets.token_hex(16))
    with ExitStack() as resources, suppress(KeyboardInterrupt):
        build = host.hold(resources).code.build_hash() if path else None
        if print_build:
            click.echo(build)
        elif port is None:
            _serve_standard_streams(host)
        else:
            holding = f" with build {build}" if build else ""
            password = f"Password: {f'as in {_PASSWORD_VARIABLE}' if chosen else host.password}"
            serve_port(
                host,
                port,
                lambda place: click.echo(f"Listening on {place}{holding}. Ctrl+C stops.\n{password}"),
            )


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
