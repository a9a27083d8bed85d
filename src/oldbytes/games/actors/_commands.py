"""The commands under ``oldbytes actors``."""

from pathlib import Path

import click

from oldbytes.core import Problem, plural, warn
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    opens_files,
    output_option,
    save_edits,
)

from ._build import build
from ._documents.level import Level
from ._model.actor import Actor, Vector

_FIELDS = (
    *("id", "index", "name", "type", "resource", "position", "yaw_pitch_roll"),
    *("components", "overridden_components", "values"),
)


def _open(opener: Opener, file: Path, *, exclusive: bool = False) -> Level:
    return opener.document(file, Level, "a level, whose root is <World>", exclusive=exclusive)


def _numbers(values: Vector | None) -> str:
    return "" if values is None else " ".join(f"{value + 0:g}" for value in values)


def _row(actor: Actor) -> list[object]:
    own = actor.overridden_components if actor.resource else []
    names = [name.removesuffix("Component") + "*" * (name in own) for name in actor.components]
    kind = "(missing)" if actor.error else actor.type or ""
    return [actor.id, actor.name or "", kind, _numbers(actor.position), " ".join(names)]


@command("list")
@click.argument("file", metavar="LEVEL", type=PATH)
@click.option(
    "--search", default="", metavar="TEXT", help="Only those with this in their name, type or archetype."
)
@opens_files("actors list", layout=False)
def list_command(file: Path, search: str, opener: Opener, out: Output) -> None:
    """List the actors of LEVEL, with their archetypes merged in. A * marks an overridden component."""
    level = _open(opener, file)
    actors = level.search(search)
    for actor in actors:
        if error := actor.error:
            warn(Problem(error.code, "error", error.message, file=level.name, where=f"actors[{actor.index}]"))
    if out.as_json:
        out.json({"actors": ({name: getattr(actor, name) for name in _FIELDS} for actor in actors)})
    out.table(map(_row, actors), ["id", "name", "type", "position", "components"])


@command("build")
@click.argument("project", type=PATH)
@output_option("The zip to write (default: Game/Assets.zip beside Assets).")
@allow_option
@opens_files("actors build", layout=False)
def build_command(project: Path, output: Path | None, opener: Opener, out: Output) -> None:
    """Pack the Assets folder of PROJECT into the zip that the game reads."""
    built = build(opener(project), output)
    for problem in built.problems:
        warn(problem)
    out.table(built.renamed.items(), ["file", "packed as"] if built.renamed else ())
    out.done(
        f"Wrote {built.path}: {plural(len(built.members), 'file')}.",
        output=str(built.path),
        members=built.members,
        renamed=built.renamed,
    )


@command("settle")
@click.argument("file", metavar="LEVEL", type=PATH)
@click.argument("ids", metavar="[ID]...", type=int, nargs=-1)
@output_option("Write the changed level here, and leave LEVEL alone.")
@allow_option
@opens_files("actors settle", layout=False)
def settle_command(
    file: Path, ids: tuple[int, ...], output: Path | None, opener: Opener, out: Output
) -> None:
    """Drop the actors with these ids, or else all that physics moves, until they come to rest."""
    level = _open(opener, file, exclusive=output is None)
    before = [(actor.position, actor.yaw_pitch_roll) for actor in level.actors]
    level.settle(list(ids) or None)
    moved = [actor for actor in level.actors if (actor.position, actor.yaw_pitch_roll) != before[actor.index]]
    sentence, facts = save_edits(level.workspace, output)
    rows = [[a.id, a.title, _numbers(a.position), _numbers(a.yaw_pitch_roll)] for a in moved]
    out.table(rows, ["id", "actor", "position", "yaw pitch roll"] if rows else ())
    out.done(f"Moved {plural(len(moved), 'actor')}. {sentence}", moved=[actor.id for actor in moved], **facts)


actors_group = click.Group(
    "actors", [list_command, build_command, settle_command], help="List, settle and build actor levels."
)
