"""``oldbytes merge``: two sets of changes to one game, joined."""

from pathlib import Path

import click

from oldbytes.core._conflicts import MergeError
from oldbytes.core._model.merge import merge
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    force_option,
    opens_files,
    output_option,
)


@command("merge")
@click.argument("base", type=PATH)
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@output_option("Where to write the result. It may be A.", required=True)
@force_option
@allow_option
@opens_files("merge")
def merge_command(
    base: Path, a: Path, b: Path, output: Path, force: bool, opener: Opener, out: Output
) -> int:
    """Join the changes that A and B made to BASE: three files, or three folders.

    Where both changed the same field in different ways, nothing is written and the exit status is 1.
    """
    original, ours, theirs = (opener(path, any_format=True) for path in (base, a, b))
    try:
        merge(original, ours, theirs)
    except MergeError as error:
        named = MergeError(error.conflicts, str(a), str(b))
        out.problems(named.problems, output=None, conflicts=named.conflicts)
        out.say("Nothing was written. Make the two agree there, and merge again.")
        return 1
    ours.save(output, force=force)
    out.done(f"Wrote {output}.", output=str(output), conflicts=[])
    return 0
