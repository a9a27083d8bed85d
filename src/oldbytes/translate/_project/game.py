"""The original game as a project sees it, and putting the project's text into a copy of it in memory."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from oldbytes.core import (
    Lazy,
    Message,
    NotFoundError,
    Source,
    UnsupportedError,
    Workspace,
    located,
    read_file,
)
from oldbytes.core._model.merge import store_files
from oldbytes.core._storage.file_names import STATE_FOLDER
from oldbytes.core._storage.sources import stamp_of

from .._alphabets.character_map import FONT_FILE, MAP_FILE, CharacterMap
from .._alphabets.spelling import Spelling
from .._cache import Cache
from .._catalog import Catalog, MessageFile
from .._contracts import HasLanguages
from .._originals import Originals, originals_of
from .settings import SETTINGS_FILE, Settings, options_to_open
from .tables import CHARACTERS_FILE, DOUBTFUL_FILE, read_decisions, read_stand_ins

OpenGame = Callable[..., Workspace]

_FONTS = f"{Spelling.__module__.rpartition('.')[0]}.fonts"
characters_in = Lazy(f"{_FONTS}:characters_in")
_with_stand_ins = Lazy(f"{_FONTS}:with_stand_ins")


def game_path(folder: Path, settings: Settings) -> Path:
    return Path(os.path.realpath(folder / settings.game))


def require_game(folder: Path, settings: Settings) -> Path:
    if not (path := game_path(folder, settings)).exists():
        reason = f"its game is not at {path}; put it there, or correct the line game ="
        raise NotFoundError(reason, file=str(folder / SETTINGS_FILE))
    return path


def language_options(catalog: Catalog, language: str, *, has_font: bool) -> dict[str, object]:
    if has_font and not catalog.takes_font:
        raise UnsupportedError("this game does not draw its text in a TrueType font; leave the font out")
    abilities = (file.ability for file in catalog.files if isinstance(file.ability, HasLanguages))
    chosen = (ability.options_for(language, has_font=has_font) for ability in abilities)
    return {name: value for options in chosen for name, value in options.items()}


class Game:
    """``edits`` is another workspace of the same game, whose unsaved changes are taken over."""

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        open_game: OpenGame,
        *,
        like: "Game | None" = None,
        edits: Workspace | None = None,
    ) -> None:
        self._folder, self._settings = folder, settings
        with located(file=str(folder / SETTINGS_FILE)):
            self.workspace = open_game(require_game(folder, settings), **options_to_open(folder, settings))
        self._stamp, self._font_stamp = self._files_stamp(), self._font_file_stamp()
        stamp = self._stamp, settings.options, stamp_of(Path(__file__))
        self.cache: Cache = like.cache if like else Cache(folder / STATE_FOLDER / "cache", stamp)
        if edits:
            self._take_over(edits)

    def _take_over(self, edits: Workspace) -> None:
        changes = {
            own: edits.source(name) if edits.find(name) else None
            for name in edits.changed_files()
            if (own := self.name_of(edits, name))
        }
        if changes:
            self.cache = Cache()
            store_files(self.workspace, changes, "Take over edits")

    def name_of(self, other: Workspace, name: str) -> str | None:
        """What a file of another workspace is called here, if it is a part of this game."""
        path, root = other.root / name, self.workspace.root
        return path.relative_to(root).as_posix() if path.is_relative_to(root) else None

    def _files_stamp(self) -> list[object]:
        """A file that is opened alone is read with those beside it."""
        workspace = self.workspace
        names = workspace.files() if workspace.is_folder else workspace.beside(workspace.files()[0])
        return [(name, stamp_of(workspace.root / name)) for name in names]

    def _font_file_stamp(self) -> object:
        return self._settings.font and stamp_of(self._folder / self._settings.font)

    @property
    def has_changed(self) -> bool:
        return self._files_stamp() != self._stamp or self._font_file_stamp() != self._font_stamp

    @cached_property
    def _font(self) -> bytes:
        return read_file(self._folder / self._settings.font) if self._settings.font else b""

    @cached_property
    def _font_digest(self) -> bytes:
        return hashlib.sha256(self._font).digest()

    @cached_property
    def in_font(self) -> frozenset[str]:
        if not self._settings.font:
            return frozenset()
        with located(file=str(self._folder / self._settings.font)):
            return frozenset(
                self.cache.get("in font", str, lambda: characters_in(self._font), self._font_digest)
            )

    @cached_property
    def catalog(self) -> Catalog:
        """A game that is itself a build with stand-ins keeps them."""
        catalog = Catalog(self.workspace, font=self._font, cache=self.cache)
        catalog.require_messages()
        own = {old: new for file in catalog.files for old, new in file.characters.stand_ins.items()}
        stand_ins = read_stand_ins(self._folder / CHARACTERS_FILE) or own
        catalog.spelling = Spelling(self._settings.substitutes, self.in_font, stand_ins)
        return catalog

    @cached_property
    def originals(self) -> Originals:
        return originals_of(self.catalog)

    @cached_property
    def doubtful(self) -> list[Message]:
        return list(map(self._restored, self.catalog.doubtful_messages()))

    @cached_property
    def decisions(self) -> dict[str, bool]:
        return read_decisions(self._folder / DOUBTFUL_FILE, self.doubtful)

    @cached_property
    def messages(self) -> dict[str, Message]:
        """By id, with the doubtful ones that the project has taken in."""
        taken = [message for message in self.doubtful if self.decisions.get(message.id)]
        return {each.id: each for each in (*map(self._restored, self.catalog.messages()), *taken)}

    @cached_property
    def _old_speakers(self) -> dict[str, str]:
        return {self.catalog.message(id).text: source for id, source in self.originals.sources.items()}

    def _restored(self, message: Message) -> Message:
        """As it was before anybody translated it in the game itself."""
        if not (sources := self.originals.sources):
            return message
        speaker = self._old_speakers.get(message.speaker, message.speaker)
        return replace(message, text=sources.get(message.id, message.text), speaker=speaker)

    def put_texts(self, texts: Mapping[str, str]) -> None:
        """Edit the workspace, for good."""
        self.catalog.translate(self.originals.sources | dict(texts), check=False)

    def translate(self, texts: Mapping[str, str]) -> list[str]:
        """`put_texts`, and add the font that they need. Gives its advice for players, if there is one."""
        files = {
            file.document.file[: file.document.file.rfind("/") + 1]: file
            for file in self.catalog.files
            if file.alphabet
        }
        self.put_texts(texts)
        if not (self.in_font and self.catalog.spelling.stand_ins):
            return []
        return [self._add_font(folder, file) for folder, file in files.items()]

    def _add_font(self, folder: str, file: MessageFile) -> str:
        stand_ins, alphabet = self.catalog.spelling.stand_ins, file.alphabet
        assert alphabet is not None
        family = f"Translation {self._settings.language}"
        how = {
            "family": family,
            "code_page_bit": alphabet.code_page_bit,
            "in_cells": alphabet.has_fixed_cells(),
        }
        with located(file=str(self._folder / str(self._settings.font))):
            key = self._font_digest, stand_ins, how
            font = self.cache.get("font", bytes, lambda: _with_stand_ins(self._font, stand_ins, **how), key)
        files = {FONT_FILE: font, MAP_FILE: CharacterMap(stand_ins).to_bytes()}
        store_files(self.workspace, {folder + name: Source.of(files[name]) for name in files}, "Add the font")
        return alphabet.font_advice.format(file=FONT_FILE, family=family)
