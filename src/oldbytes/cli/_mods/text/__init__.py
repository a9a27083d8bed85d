"""The commands for translators: those of a `project`, and those for `sheets`. `reporting` serves both."""

import click

from .project import build_command, init_command, status_command, update_command
from .sheets import export_command, import_command

text_command = click.Group(
    "text",
    [init_command, status_command, update_command, build_command, export_command, import_command],
    help="Translate a game: keep a project and build it, or export and import sheets.",
)
