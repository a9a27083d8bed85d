"""The studio command."""

import threading
import webbrowser
from functools import partial
from pathlib import Path

import click

from oldbytes.core import plural
from oldbytes.plugin.commands import PATH, Opener, command, opens_files
from oldbytes.studio._server.lifecycle import require_page, serve
from oldbytes.studio._views.translation import open_for_studio

from ._mods.demo import write_sample

_SAMPLE_FOLDER = Path("oldbytes-demo")


@command("studio")
@click.argument("path", type=PATH, required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    metavar="N",
    help="The port to listen on (default: any free one).",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@opens_files("studio")
def studio_command(path: Path | None, port: int, no_browser: bool, opener: Opener) -> None:
    """Open a game's folder, one file or a translation project in the browser. Ctrl+C ends it.

    With no PATH it opens a copy of the sample game, in ./oldbytes-demo. With --layout, saving the
    declaration, or a module that it imports, refreshes the page.
    """
    require_page()
    opened = path or _sample()
    layout = opener.keywords.get("layout")

    def on_ready(address: str) -> None:
        click.echo(address)
        click.echo(f"The studio has {opened} open. Ctrl+C ends it.", err=True)
        if not no_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    unsaved = serve(
        partial(open_for_studio, opened, opener.keywords),
        on_ready=on_ready,
        port=port,
        layout=str(layout) if layout else None,
    )
    if unsaved:
        click.echo(
            f"{plural(unsaved, 'unsaved edit')} will be offered back when you open it again.", err=True
        )


def _sample() -> Path:
    """The copy of the sample game. One that is there already is kept, with the user's edits."""
    if not _SAMPLE_FOLDER.exists():
        write_sample(_SAMPLE_FOLDER)
    return _SAMPLE_FOLDER
