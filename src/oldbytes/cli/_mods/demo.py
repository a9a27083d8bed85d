"""``oldbytes demo``: the sample games."""

from collections.abc import Mapping
from pathlib import Path

import click

from oldbytes.core import FolderWriter, plural
from oldbytes.plugin._registry import installed_games
from oldbytes.plugin.commands import PATH, Output, command, force_option


@command("demo")
@click.argument("folder", metavar="DIR", type=PATH)
@force_option
def demo_command(folder: Path, force: bool, out: Output) -> None:
    """Write the built-in sample game to DIR, with a folder for each game system."""
    counts = write_sample(folder, force=force)
    count = sum(counts.values())
    out.done(
        f"Wrote {plural(count, 'file')} to {folder}: {', '.join(counts)}.\n"
        f"Next: oldbytes unpack {folder} work",
        output=str(folder),
        files_written=count,
    )


def write_sample(folder: Path, *, force: bool = False) -> dict[str, int]:
    """Write the sample game, and count the files of each game system."""
    samples: dict[str, Mapping[str, bytes]] = {}
    for each in installed_games():
        makers = {each.name: each.sample} | {
            f"{each.name}-{key}": make for key, make in each.more_samples.items()
        }
        samples |= {name: make() for name, make in makers.items() if make}
    with FolderWriter(folder, replace=force) as writer:
        for game, files in samples.items():
            for name, data in files.items():
                writer.write(f"{game}/{name}", data)
    return {game: len(files) for game, files in samples.items()}
