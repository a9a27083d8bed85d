"""Starting a project."""

import os
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from oldbytes.core import ConflictError, FolderWriter, listening, located, read_file

from .._alphabets.substitutes import usual_substitutes
from .._catalog import Catalog
from .._entries import Entry, entry_of
from .._exchange.files import parsed, updated
from .._exporting import file_names
from .game import Game, OpenGame, characters_in, language_options
from .project import BUILD_FOLDER, OWN_FONT, Project
from .settings import (
    SETTINGS_FILE,
    FileFormat,
    is_project,
    language_code,
    options_to_store,
    parse_settings,
    seen_from,
    settings_with,
)
from .sheets import TEXT_FOLDER
from .tables import CHARACTERS_FILE, DOUBTFUL_FILE, GLOSSARY_FILE, doubtful_table, empty_glossary

_FOR_GIT = {
    ".gitignore": f".oldbytes/\n/{BUILD_FOLDER}/\n/*.patch\n~$*\n.~lock.*\n*.mo\n",
    ".gitattributes": f"* text=auto\n*.xlsx binary\n{CHARACTERS_FILE} merge=union\n",
}


def start_project(
    game: str | os.PathLike[str],
    folder: str | os.PathLike[str],
    open_game: OpenGame,
    *,
    language: str,
    format: FileFormat = "po",
    font: str | os.PathLike[str] | bytes | None = None,
    options: Mapping[str, object] | None = None,
) -> Project:
    """Make ``folder`` a project that translates ``game``. ``open_game`` is `oldbytes.open`.

    ``font`` is a TrueType file, or its content, and is copied in. ``options`` are those of `oldbytes.open`;
    the language picks the rest. What was translated in the game itself becomes the first translations.
    """
    folder, language, options = Path(folder), language_code(language), dict(options or {})
    _require_room(folder, Path(os.path.realpath(game)))
    files = {name: text.encode() for name, text in _FOR_GIT.items() if not (folder / name).exists()}
    if ".gitignore" in files and not (place := seen_from(folder, game)).startswith(".."):
        files[".gitignore"] += f"/{place}\n".encode()
    values: dict[str, object] = {"game": seen_from(folder, game), "language": language, "format": format}
    with open_game(game, **options) as workspace, listening(lambda problem: None):
        (catalog := Catalog(workspace)).require_messages()
        options = {**language_options(catalog, language, has_font=font is not None), **options}
    if font is not None:
        with located(file=None if isinstance(font, bytes) else os.fspath(font)):
            files[OWN_FONT] = font if isinstance(font, bytes) else read_file(font)
            characters_in(files[OWN_FONT])
        values["font"] = OWN_FONT
    values["options"] = options_to_store(folder, options)
    # The font is not in its place yet, and is not needed to list the messages.
    opened = Game(folder, replace(parse_settings(settings_with(b"", values)), font=None), open_game)
    with closing(opened.workspace):
        files |= _text_files(opened, folder, f".{format}", language)
        lacked = {
            old: new
            for old, new in usual_substitutes(language).items()
            if any(file.lacks(old) for file in opened.catalog.files)
        }
    files[SETTINGS_FILE] = settings_with(b"", values | {"substitutes": lacked})
    files[GLOSSARY_FILE] = empty_glossary()
    with FolderWriter(folder, replace=True) as writer:
        for name, data in files.items():
            if (folder / name).exists() and read_file(folder / name) != data:
                raise ConflictError("a new project would replace it; move it away", file=str(folder / name))
            writer.write(name, data)
    opened.cache.save()
    (project := Project(folder, open_game)).save_cache()
    return project


def _require_room(folder: Path, game: Path) -> None:
    if is_project(folder):
        raise ConflictError("it is a project already; to follow its game, use text update", file=str(folder))
    real = Path(os.path.realpath(folder))
    if real.is_relative_to(game):
        raise ConflictError("it lies in the game, which is never touched; put it beside", file=str(folder))


def _text_files(game: Game, folder: Path, suffix: str, language: str) -> dict[str, bytes]:
    rows: dict[str, list[Entry]] = {}
    for id, message in game.messages.items():
        now = game.catalog.message(id).text if id in game.originals.sources else message.text
        rows.setdefault(message.group, []).append(
            replace(entry_of(message), translation=now * (now != message.text))
        )
    files = {DOUBTFUL_FILE: doubtful_table(game.doubtful, {})} if game.doubtful else {}
    for group, path in file_names(folder / TEXT_FOLDER, rows, suffix).items():
        with located(file=str(path)):
            files[f"{TEXT_FOLDER}/{path.name}"] = updated(parsed(path, b""), rows[group], language=language)
    return files
