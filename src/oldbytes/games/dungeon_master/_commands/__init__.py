"""The commands under ``oldbytes dungeon``: those for its `files`, and those that try its `mechanisms`."""

import click

from .files import check_pool_command, convert_command, draw_command
from .mechanisms import reach_command, walk_command

dungeon_group = click.Group(
    "dungeon",
    [check_pool_command, convert_command, draw_command, reach_command, walk_command],
    help="Walk, search, convert and draw Dungeon Master's dungeons.",
)
