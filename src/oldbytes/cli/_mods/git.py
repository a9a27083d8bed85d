"""``oldbytes git``: the merge driver for unpacked folders."""

import shlex
import subprocess
import sys
from pathlib import Path

import click

from oldbytes.core import Error, NotFoundError, decode_text, read_file, write_file
from oldbytes.core._conflicts import MergeError
from oldbytes.core._model.merge import merge_for_git
from oldbytes.core._model.packing.manifest import GIT_ATTRIBUTES
from oldbytes.plugin.commands import PATH, Output, command

_PATTERNS = ("*.csv", "*.json", "*.txt")


@command("setup")
@click.argument("folder", metavar="DIR", type=PATH)
def _setup(folder: Path, out: Output) -> None:
    """Have git merge DIR's tables by cell and its JSON by key. Run it once in each clone."""
    if not folder.is_dir():
        raise NotFoundError("there is no such folder", file=str(folder))
    python = shlex.quote(Path(sys.executable).as_posix())
    _configure(folder, "name", "oldbytes: by row and cell")
    # -P keeps the repository, where git starts it, off Python's path.
    _configure(folder, "driver", f"{python} -P -m oldbytes git merge -- %O %A %B %P")
    attributes = folder / GIT_ATTRIBUTES
    old = read_file(attributes) if attributes.exists() else b""
    lines = decode_text(old).splitlines()
    added = [line for pattern in _PATTERNS if (line := f"{pattern} merge=oldbytes") not in lines]
    if added:
        # In git the last line that matches wins, so ours go before any that choose another way to merge.
        at = next((number for number, line in enumerate(lines) if "merge=" in line), len(lines))
        lines[at:at] = added
        write_file(attributes, "\n".join([*lines, ""]).encode(), backup=False, replaces=old)
    out.done(f"Git now merges tables by row and cell.{f' Commit {attributes}.' * bool(added)}")


def _configure(folder: Path, key: str, value: str) -> None:
    words = ["git", "-C", str(folder), "config", "--local", f"merge.oldbytes.{key}", value]
    try:
        ran = subprocess.run(words, capture_output=True, check=False)
    except FileNotFoundError:
        raise NotFoundError("git is not installed, or not on the search path") from None
    if ran.returncode:
        said = ran.stderr.decode(errors="replace").strip()
        raise Error(
            f"expected a folder in a git repository, as git init makes; git says: {said}", file=str(folder)
        )


@command("merge")
@click.argument("base", type=PATH)
@click.argument("target", metavar="OURS", type=PATH)
@click.argument("theirs", type=PATH)
@click.argument("name")
def _merge(base: Path, target: Path, theirs: Path, name: str, out: Output) -> int:
    """What git runs: merge three versions of the file NAME into OURS, with markers around conflicts."""
    merged, conflicts = merge_for_git(name, (read_file(base), read_file(target), read_file(theirs)))
    write_file(target, merged, backup=False)
    if conflicts:
        out.problems(MergeError(conflicts, "ours", "theirs").problems, conflicts=conflicts)
    else:
        out.json({"conflicts": []})
    return 1 if conflicts else 0


git_command = click.Group("git", [_setup, _merge], help="Let git merge an unpacked folder by row and cell.")
