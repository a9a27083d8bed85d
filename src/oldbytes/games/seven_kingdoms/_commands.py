"""``oldbytes sprite``: a sprite's animations, and its sheet."""

from pathlib import Path

import click

from oldbytes.core import (
    FolderWriter,
    NamePool,
    NotFoundError,
    UnsupportedError,
    located,
    plural,
    read_file,
    to_gif,
    track,
    write_file,
)
from oldbytes.plugin.commands import (
    PATH,
    Opener,
    Output,
    allow_option,
    command,
    force_option,
    opens_files,
    output_option,
    save_edits,
)

from ._documents.records import RecordFileDocument
from ._format.bitmaps import TEAMS
from ._format.game_folder import base_name, stem
from ._sprites import ACTIONS, Animation


@click.group()
def sprite() -> None:
    """List, export and import the animations of Seven Kingdoms' sprites.

    FILE is a .SPR file in a game's SPRITE folder. Its animations are read from that game's STD.SET.
    """


def _open_sprite(
    opener: Opener, file: Path, *, exclusive: bool = False
) -> tuple[RecordFileDocument, list[Animation]]:
    document = opener.document(file, RecordFileDocument, "a Seven Kingdoms sprite", exclusive=exclusive)
    if not base_name(document.file).endswith(".SPR"):
        raise UnsupportedError("expected a sprite, whose name ends in .SPR", file=document.name)
    animations = document.sprite_animations()
    if not animations:
        raise NotFoundError(
            f"it has no animations here. They are rows for {stem(document.file)} in RESOURCE/STD.SET, "
            "so use the file where it lies in its game",
            file=document.name,
        )
    return document, animations


@command("list")
@click.argument("file", type=PATH)
@opens_files("sprite list", layout=False)
def list_command(file: Path, opener: Opener, out: Output) -> None:
    """List the actions and directions of FILE."""
    _, animations = _open_sprite(opener, file)
    rows = [(each.action, each.direction, len(each.poses), each.is_mirrored) for each in animations]
    names = ("action", "direction", "frames", "mirrored")
    out.json({"animations": [dict(zip(names, row, strict=True)) for row in rows]})
    out.table(((*row[:-1], "yes" if row[-1] else "") for row in rows), names)


def _chosen(animations: list[Animation], attribute: str, wanted: str | None) -> list[Animation]:
    if wanted is None:
        return animations
    known = [getattr(animation, attribute) for animation in animations]
    found = [each for each, name in zip(animations, known, strict=True) if name.lower() == wanted.lower()]
    if not found:
        raise NotFoundError(f"there is no {attribute} {wanted}; it has {', '.join(dict.fromkeys(known))}")
    return found


@command("gif")
@click.argument("file", type=PATH)
@output_option(
    "A .gif file, in which the animations follow each other, or a folder for one each.", required=True
)
@click.option("--action", metavar="NAME", help="Only this action, such as move, attack1 or die.")
@click.option("--direction", metavar="NAME", help="Only this direction, such as N or SW.")
@click.option(
    "--team",
    type=click.Choice(list(TEAMS), case_sensitive=False),
    default="red",
    help="Whose colours (default: red).",
)
@force_option
@opens_files("sprite gif", layout=False)
def gif_command(
    file: Path,
    output: Path,
    action: str | None,
    direction: str | None,
    team: str,
    force: bool,
    opener: Opener,
    out: Output,
) -> None:
    """Export animations of FILE as the game draws them: in a team's colours, and mirrored facing west."""
    document, animations = _open_sprite(opener, file)
    animations = _chosen(animations, "action", action and ACTIONS.get(action.upper(), action))
    animations = _chosen(animations, "direction", direction)
    if output.suffix.lower() == ".gif":
        write_file(
            output, to_gif([frame for each in animations for frame in document.frames(each.name)], team)
        )
    else:
        names = NamePool()
        with FolderWriter(output, replace=force) as folder:
            for each in track(animations, "Drawing"):
                name = names.take(f"{stem(document.file)}-{each.action}-{each.direction}", ".gif")
                folder.write(name, to_gif(document.frames(each.name), team))
    exported = [animation.name for animation in animations]
    out.done(
        f"Wrote {plural(len(exported), 'animation')} to {output}.", output=str(output), animations=exported
    )


@command("export")
@click.argument("file", type=PATH)
@output_option("The PNG file to write.", required=True)
@click.option(
    "--team",
    type=click.Choice(list(TEAMS), case_sensitive=False),
    help="Whose colours (default: the team whose colours the sprite uses least for other things).",
)
@opens_files("sprite export", layout=False)
def export_command(file: Path, output: Path, team: str | None, opener: Opener, out: Output) -> None:
    """Export every frame of FILE on one sheet, to paint on."""
    document, _ = _open_sprite(opener, file)
    write_file(output, document.sheet(team))
    out.done(f"Wrote {output}. Paint inside its cells, then use sprite import.", output=str(output))


@command("import")
@click.argument("file", type=PATH)
@click.argument("sheet", type=PATH)
@allow_option
@opens_files("sprite import", layout=False)
def import_command(file: Path, sheet: Path, opener: Opener, out: Output) -> None:
    """Take the frames of FILE from a painted SHEET. Their sizes and offsets in STD.SET follow."""
    document, _ = _open_sprite(opener, file, exclusive=True)
    with located(file=str(sheet)):
        document.replace_sheet(read_file(sheet))
    sentence, facts = save_edits(document.workspace, None)
    out.done(sentence, **facts)


sprite.add_command(list_command)
sprite.add_command(export_command)
sprite.add_command(import_command)
sprite.add_command(gif_command)
