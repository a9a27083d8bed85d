"""``oldbytes diff``: the differences between two files or folders."""

from pathlib import Path

import click

from oldbytes.core import (
    Difference,
    UnsupportedError,
    dump_json,
    plural,
)
from oldbytes.core._model.diff import MOST_RUNS, diff
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    command,
    opens_files,
)


@command("diff")
@click.argument("a", type=PATH)
@click.argument("b", type=PATH)
@click.option(
    "--all", "everything", is_flag=True, help=f"Of unknown files, list more than {MOST_RUNS:,} changed runs."
)
@opens_files("diff")
def diff_command(a: Path, b: Path, everything: bool, opener: Opener, out: Output) -> int:
    """List what differs between two files or two folders, by field. The exit status is 1 if anything does.

    For two files of an unknown format it lists the changed runs of bytes, with the numbers that each may be.
    """
    old, new = opener(a, any_format=True), opener(b, any_format=True)
    if old.is_folder != new.is_folder:
        raise UnsupportedError(f"one of {a} and {b} is a folder and the other a file; give two of a kind")
    differences = list(diff(old, new, most_runs=None if everything else MOST_RUNS))
    out.json({"differences": [difference.to_json() for difference in differences]})
    for difference in differences:
        place = [difference.file if new.is_folder else "", difference.where]
        out.line(": ".join(filter(None, [*place, _describe_difference(difference)])))
    if not out.as_json and differences and differences[-1].where.endswith(".."):
        out.say(f"Over {MOST_RUNS:,} differences; --all lists them.")
    elif not out.as_json:
        out.say(f"{plural(len(differences), 'difference')}." if differences else "No differences.")
    return 1 if differences else 0


def _describe_difference(difference: Difference) -> str:
    old, new = (dump_json(value, compact=True) for value in (difference.old, difference.new))
    if difference.detail or difference.kind == "changed":
        return difference.detail or f"{old} -> {new}"
    value = new if difference.kind == "added" else old
    return difference.kind if value == "null" else f"{difference.kind} {value}"
