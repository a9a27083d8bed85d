"""A project's oldbytes.toml."""

import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Literal

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    NotFoundError,
    convert_json,
    decode_text,
    encode_like,
    located,
    read_file,
    refuse_merge_conflict,
    suggestion,
    unix_lines,
    versioned,
)

from .._merging import Preference

SETTINGS_FILE = "oldbytes.toml"
FileFormat = Literal["po", "csv", "xlsx"]

_LANGUAGE = re.compile(r"([A-Za-z]{2,3})((?:[-_][A-Za-z0-9]{2,8}){0,3})")
_LAYOUT_FILE = re.compile(r"(.*\.(?:py|ksy))(:.*)?", re.IGNORECASE)
_TEMPLATE = """\
# A translation project of oldbytes. Paths start at this folder.
version = 1
game = ""
language = ""
format = ""  # of new files in text/
fill_repeats = false  # whether an untranslated line gets the translation of an identical one
allow = []  # the codes of errors that are only warned of

[options]  # how the game is opened and written: the options of text import

[substitutes]  # what is written for a character that the game lacks, unless the font has it
"""


@dataclass(frozen=True)
class Settings:
    version: int
    game: str
    language: str
    format: FileFormat = "po"
    font: str | None = None
    fill_repeats: bool = False
    prefer: Preference | None = None
    allow: list[str] = field(default_factory=list)
    options: dict[str, bool | int | str] = field(default_factory=dict)
    substitutes: dict[str, str] = field(default_factory=dict)

    @property
    def code_to_run(self) -> str | None:
        """The declaration in Python that opening the game runs, if there is one."""
        layout = str(self.options.get("layout", ""))
        return layout if layout and not layout.lower().endswith(".ksy") else None


def is_project(path: str | os.PathLike[str]) -> bool:
    """Whether ``path`` is the folder of a translation project."""
    return os.path.isfile(os.path.join(path, SETTINGS_FILE))


def read_settings(folder: Path) -> Settings:
    if not is_project(folder):
        reason = f"it is no translation project, since it has no {SETTINGS_FILE}; start one with text init"
        raise NotFoundError(reason if folder.exists() else "there is no such folder", file=str(folder))
    with located(file=str(folder / SETTINGS_FILE)):
        return parse_settings(read_file(folder / SETTINGS_FILE))


def parse_settings(data: bytes) -> Settings:
    refuse_merge_conflict(text := unix_lines(decode_text(data)))
    try:
        values = versioned(tomllib.loads(text))
    except (tomllib.TOMLDecodeError, RecursionError, ValueError) as error:
        if isinstance(error, FormatError):
            raise
        advice = "; in a path, write / for \\" * ("\\" in str(error) or "hex" in str(error))
        raise FormatError(f"this is not TOML: {error}{advice}") from None
    known = [each.name for each in fields(Settings)]
    if unknown := next((name for name in values if name not in known), None):
        raise FormatError(f"there is no setting {unknown}; {suggestion(unknown, known)}")
    settings = convert_json(values, Settings)
    language_code(settings.language)
    if long := [old for old in settings.substitutes if len(old) != 1]:
        raise FormatError(f"a substitute stands for one character, not for {long[0]!r}")
    if "\0" in f"{settings.game}{settings.font}":
        raise FormatError("a path cannot hold the character U+0000")
    return settings


def language_code(given: str) -> str:
    """``pt_BR`` and ``PT-BR`` as ``pt-BR``."""
    if match := _LANGUAGE.fullmatch(given.strip()):
        return match[1].lower() + match[2].replace("_", "-")
    raise InvalidValueError(f"expected a language code such as pl, ru or pt-BR, found {given!r}")


def settings_with(old: bytes, changes: Mapping[str, object]) -> bytes:
    """The file with these values, and with its comments. A table's keys are added to; None removes one."""
    import tomlkit

    document = tomlkit.parse(decode_text(old) or _TEMPLATE)
    for name, value in changes.items():
        table = document.setdefault(name, tomlkit.table()) if isinstance(value, Mapping) else document
        for key, item in value.items() if isinstance(value, Mapping) else [(name, value)]:
            if item is None:
                table.pop(key, None)
            elif key.isprintable() or len(key) > 1:
                table[key] = item
            else:
                table[tomlkit.items.SingleKey(key, original=f'"\\u{ord(key):04X}"')] = item
    return encode_like(old, tomlkit.dumps(document))


def seen_from(folder: Path, path: str | os.PathLike[str]) -> str:
    """``path`` as the settings spell it. On another drive it cannot be relative."""
    real = os.path.realpath(path)
    with suppress(ValueError):
        real = os.path.relpath(real, os.path.realpath(folder))
    return Path(real).as_posix()


def options_to_store(folder: Path, options: Mapping[str, object]) -> dict[str, object]:
    layout = options.get("layout", "")
    if not isinstance(layout, str):
        raise InvalidValueError("a project names its layout as FILE.py:Record, and cannot keep a class")
    if match := _LAYOUT_FILE.fullmatch(layout):
        return {**options, "layout": seen_from(folder, match[1]) + (match[2] or "")}
    return dict(options)


def options_to_open(folder: Path, settings: Settings) -> dict[str, object]:
    if match := _LAYOUT_FILE.fullmatch(str(settings.options.get("layout", ""))):
        return {**settings.options, "layout": f"{os.path.realpath(folder / match[1])}{match[2] or ''}"}
    return dict(settings.options)
