"""A project, as the commands and the studio share it."""

import os
import re
import tempfile
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Self

from oldbytes.core import (
    ConflictError,
    Document,
    InvalidValueError,
    Message,
    NotFoundError,
    Problem,
    RefusedError,
    abridged,
    allowing,
    listening,
    plural,
    read_file,
    refuse,
    write_file,
)
from oldbytes.core._storage.sources import stamp_of

from .._contracts import Preview
from .._entries import Entry, entry_of, same_text
from .._exporting import Progress, progress_of, retired
from .._importing import Review, placed, review, save_translated
from .._merging import merge
from .._originals import Originals
from .._patches.making import make_patch
from .game import Game, OpenGame, characters_in, game_path, language_options
from .settings import SETTINGS_FILE, parse_settings, read_settings, settings_with
from .sheets import TEXT_FOLDER, Sheets
from .tables import (
    CHARACTERS_FILE,
    DOUBTFUL_FILE,
    GLOSSARY_FILE,
    Glossary,
    Term,
    doubtful_table,
    stand_ins_table,
)

BUILD_FOLDER = "build"
OWN_FONT = "font.ttf"

_ADVICE = {
    r"use --allow (\S+)": r"allow \1 in the project's settings",
    r"use --transform \w+$|no transform suits all.*": "give the project a font that has it, or a substitute",
    r"use a project with a font": "give the project a font",
    r"use --prefer first or last": "set prefer in the project's settings",
    r"(import with|use) --rlbabel": "set rlbabel in the project's options",
    r"as in --window (\S+)": "as in window = '\\1' in the project's options",
    r"export again to merge|name the game's whole folder": "update the project",
}
"""A game words its advice for ``text import``."""
_HARMLESS_IN_PLAY = ("garbled",)
"""They stop a build, but work in progress can be tried, since that writes nothing."""


@dataclass(frozen=True, slots=True)
class Status:
    """How far a project is, and what is wrong in it."""

    problems: Sequence[Problem]
    progress: Sequence[Progress]
    undecided: int
    """How many doubtful strings are neither taken in nor ruled out. `progress` does not count them."""
    output: Path | None = None
    """Where the build is, if one was written."""
    advice: Sequence[str] = ()
    """What players must do to use the build's font."""


class Project:
    """The translation project in ``folder``. ``open_game`` is `oldbytes.open`. Changes are saved at once."""

    def __init__(self, folder: str | os.PathLike[str], open_game: OpenGame) -> None:
        self.folder, self._open_game = Path(folder), open_game
        self.revision = 0
        """Rises whenever the text, or anything that a build depends on, has changed."""
        self._played: tuple[object, Game] | None = None
        self._open()

    def _open(self) -> None:
        stamps, settings = self._own_stamps(), read_settings(self.folder)
        game = Game(self.folder, settings, self._open_game)
        self._stamps, self.settings, self._game = stamps, settings, game
        self._sheets = Sheets(self.folder, f".{settings.format}", settings.language, game.cache)
        self._forget("glossary", "_speaker_ids")

    def _own_stamps(self) -> dict[str, object]:
        return {name: stamp_of(self.folder / name) for name in (SETTINGS_FILE, DOUBTFUL_FILE, GLOSSARY_FILE)}

    def _forget(self, *properties: str) -> None:
        for name in properties:
            vars(self).pop(name, None)
        self.revision += 1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop reading the game."""
        for game in (self._game, *([self._played[1]] if self._played else ())):
            game.workspace.close()
        self._played = None

    def save_cache(self) -> None:
        """Keep what was worked out, so that the next opening is quick. A build does this itself."""
        self._game.cache.save()

    def refresh(self) -> None:
        """Take up what other programs have done to the project or to the game."""
        stamps = self._own_stamps()
        if self._game.has_changed or any(
            stamps[n] != self._stamps[n] for n in (SETTINGS_FILE, DOUBTFUL_FILE)
        ):
            self.close()
            self._open()
        elif self._sheets.refresh() or stamps != self._stamps:
            self._stamps = stamps
            self._forget("glossary")

    @property
    def game(self) -> Path:
        """The original."""
        return game_path(self.folder, self.settings)

    def change_settings(self, **changes: object) -> None:
        """Set values of oldbytes.toml. A mapping adds to a table, and None takes a value out."""
        path = self.folder / SETTINGS_FILE
        data = settings_with(read_file(path), changes)
        with closing(Game(self.folder, parse_settings(data), self._open_game).workspace):
            write_file(path, data, backup=False)
        self.refresh()

    def set_font(self, font: bytes) -> None:
        """Copy a TrueType font in, and set the options that go with one."""
        characters_in(font)
        options = language_options(self._game.catalog, self.settings.language, has_font=True)
        write_file(self.folder / OWN_FONT, font)
        self.change_settings(font=OWN_FONT, options=options)

    # Rows

    @property
    def messages(self) -> Mapping[str, Message]:
        """The game's, by id."""
        return self._game.messages

    def _message(self, id: str) -> Message:
        if id not in self.messages:
            raise NotFoundError("the game has no message with this id", where=id, code="unknown-id")
        return self.messages[id]

    def entry(self, id: str) -> Entry:
        """The row of a message, or what it would be if the files have none."""
        return self._sheets.by_id.get(id) or entry_of(self._message(id))

    def is_done(self, id: str) -> bool:
        """Whether the message has a finished translation of the text that it has now."""
        row = self._sheets.by_id.get(id)
        return bool(
            row and row.is_ready and (not row.source or same_text(row.source, self.messages[id].text))
        )

    def text_of(self, id: str) -> str:
        """The translation, or else the source."""
        return self.entry(id).translation if self.is_done(self._message(id).id) else self.messages[id].text

    def put(self, entries: Sequence[Entry]) -> None:
        """Replace rows, by id, whatever is wrong with their translations."""
        self.refresh_rows([entry.id for entry in entries])
        new = [self._message(entry.id) for entry in entries if entry.id not in self._sheets.by_id]
        homes = self._sheets.homes(message.group for message in self.messages.values()) if new else {}
        if entries:
            self._sheets.put(entries, {message.id: homes[message.group] for message in new})
            self.revision += 1

    def refresh_rows(self, ids: Sequence[str]) -> None:
        """The part of `refresh` that a change to these rows needs."""
        self.revision += self._sheets.refresh_for(ids)

    def edit(
        self, id: str, *, translation: str | None = None, status: str | None = None, notes: str | None = None
    ) -> None:
        """Change a row. A translation is for the message as it is now, so it ends the status ``stale``."""
        self.refresh_rows([id])
        row, message = self.entry(id), self._message(id)
        if translation is not None:
            row = replace(
                row, translation=translation, source=message.text, status=row.status * (not row.is_stale)
            )
        status, notes = row.status if status is None else status, row.notes if notes is None else notes
        if (row := replace(row, status=status, notes=notes)) != self.entry(id):
            self.put([row])

    def translate(self, id: str, text: str) -> None:
        """Change a translation, unless it has an error."""
        for problem in self.check(id, text):
            if problem.severity == "error":
                raise InvalidValueError(problem.message, where=id, code=problem.code)
        self.edit(id, translation=text)

    @cached_property
    def _speaker_ids(self) -> dict[str, str]:
        """The rows that translate a name: those outside the scenes in which anybody speaks."""
        names = {message.speaker for message in self.messages.values()}
        spoken = {message.group for message in self.messages.values() if message.speaker}
        rows = (each for each in self.messages.values() if each.text in names and each.group not in spoken)
        return {message.text: message.id for message in rows}

    def check(self, id: str, text: str) -> list[Problem]:
        """What would be wrong with this translation."""
        message, texts = self._message(id), {id: text}
        if name := self._speaker_ids.get(message.speaker):
            texts[name] = self.text_of(name)
        found = [problem for problem in self._game.catalog.check(texts) if problem.where in (id, None)]
        found += self.glossary.check(id, message.text, text) if text.strip() else ()
        return list(map(self._worded, found))

    def preview(self, id: str, text: str) -> Preview | None:
        """How this translation would look, if the game can say."""
        preview = self._game.catalog.preview(id, text if text.strip() else self._message(id).text)
        name = self._speaker_ids.get(self._message(id).speaker)
        return (
            replace(preview, speaker=self.text_of(name)) if preview and preview.speaker and name else preview
        )

    def _worded(self, problem: Problem) -> Problem:
        message = problem.message
        for flag, setting in _ADVICE.items():
            message = re.sub(flag, setting, message)
        is_allowed = problem.severity == "error" and problem.code in self.settings.allow
        return replace(problem, message=message, severity="warning" if is_allowed else problem.severity)

    # The glossary, and doubtful strings

    @cached_property
    def glossary(self) -> Glossary:
        """Its ``terms``, and ``terms_in(source)``."""
        return Glossary(self.folder / GLOSSARY_FILE)

    def put_term(self, term: Term) -> None:
        """Add or change a term. One with no translation and no notes is taken out."""
        if not term.source.strip():
            raise InvalidValueError("a term needs its word in the source")
        path = self.folder / GLOSSARY_FILE
        write_file(path, Glossary(path).with_term(term), backup=False)
        self._forget("glossary")

    def doubtful(self) -> list[tuple[Message, bool | None]]:
        """The strings that players may or may not read, and whether each is to be translated."""
        return [(message, self._game.decisions.get(message.id)) for message in self._game.doubtful]

    def decide(self, decisions: Mapping[str, bool]) -> None:
        """Take doubtful strings in, or rule them out."""
        self.refresh()
        table = doubtful_table(self._game.doubtful, self._game.decisions | dict(decisions))
        write_file(self.folder / DOUBTFUL_FILE, table, backup=False)
        self.update()

    # The whole

    def update(self) -> list[Progress]:
        """Give each message a row, following the game if it has changed."""
        self.refresh()
        self._sheets.require_readable()
        messages, game = list(self.messages.values()), self._game
        entries, left = merge(messages, self._sheets.entries, sources={}, prefer=self.settings.prefer)
        homes = self._sheets.homes(message.group for message in messages)
        rows: dict[Path, list[Entry]] = {}
        for message, entry in zip(messages, entries, strict=True):
            old = self._sheets.by_id.get(message.id)
            rows.setdefault(Path(old.file) if old and old.file else homes[message.group], []).append(entry)
        for entry in retired(left, game.originals.deleted):
            rows.setdefault(Path(entry.file or ""), []).append(entry)
        beside = {DOUBTFUL_FILE: doubtful_table(game.doubtful, game.decisions)} if game.doubtful else {}
        self._sheets.replace_all(rows, beside)
        self._stamps = self._own_stamps()
        self.revision += 1
        return self.progress()

    def progress(self) -> list[Progress]:
        """Without checking the translations, which `status` does."""
        return progress_of(self.messages.values(), set(filter(self.is_done, self.messages)))

    @property
    def undecided(self) -> int:
        """How many doubtful strings are neither taken in nor ruled out."""
        return len(self._game.doubtful) - len(self._game.decisions)

    def _copy(self, edits: Document | None = None) -> Game:
        """One that has no stand-ins for what was only tried out, and that may be changed."""
        workspace = edits.workspace if edits else None
        return Game(self.folder, self.settings, self._open_game, like=self._game, edits=workspace)

    def _review(self, game: Game) -> Review:
        settings, heard = self.settings, list[Problem]()
        with listening(heard.append):
            entries = [entry for entry in self._sheets.entries if game.decisions.get(entry.id, True)]
            found = review(
                game.catalog,
                dict(game.messages),
                entries,
                Originals(deleted=game.originals.deleted),
                prefer=settings.prefer,
                fill_repeats=settings.fill_repeats,
                allow=settings.allow,
            )
        # A damaged scene stops a build only through the rows that are meant for it.
        heard = [replace(each, severity="warning") if each.severity == "error" else each for each in heard]
        problems = [*self._sheets.problems, *heard, *found.problems, *self._own_problems(game, found.chosen)]
        return replace(found, problems=list(map(self._worded, problems)))

    def _own_problems(self, game: Game, chosen: Mapping[str, Entry]) -> Iterator[Problem]:
        messages = game.messages
        for id, entry in chosen.items() if self.glossary.terms else ():
            for problem in self.glossary.check(id, messages.get(id, Message(id, "")).text, entry.translation):
                yield placed(problem, chosen)
        if missing := [id for id in messages if id not in self._sheets.by_id]:
            reason = f"text/ has no row for {plural(len(missing), 'message')}; update the project"
            yield Problem("missing-rows", "warning", reason, where=missing[0])
        # A game with bitmap fonts takes only the letters that those lack, and says itself if one is missing.
        if game.in_font and game.catalog.alphabets:
            texts = (chosen[id].translation if id in chosen else each.text for id, each in messages.items())
            lacking = set("".join(texts)) - game.in_font - self.settings.substitutes.keys()
            if lacking := {character for character in lacking if not character.isspace()}:
                reason = (
                    f"it lacks {plural(len(lacking), 'character')} of the game's text "
                    f"({abridged(sorted(lacking))}), which players may see as boxes; "
                    "translate those lines too, or choose a font that has them"
                )
                yield Problem(
                    "font-lacks", "warning", reason, file=str(self.folder / str(self.settings.font))
                )

    def _status(self, game: Game, found: Review) -> Status:
        return Status(found.problems, found.progress, len(game.doubtful) - len(game.decisions))

    def status(self) -> Status:
        """Check everything that a build would, and change nothing."""
        self.refresh()
        game = self._copy()
        with closing(game.workspace):
            found = self._review(game)
            refusals = () if found.has_errors else self._refusals(game, found.chosen)
            return replace(self._status(game, found), problems=[*found.problems, *refusals])

    def _refusals(self, game: Game, chosen: Mapping[str, Entry]) -> list[Problem]:
        """What shows only once sound rows are in the game, such as the harm to untranslated lines."""
        try:
            with listening(lambda problem: None), allowing(self.settings.allow):
                game.put_texts({id: entry.translation for id, entry in chosen.items()})
                refuse(*game.workspace.hazards())
        except InvalidValueError as error:
            problems = error.problems if isinstance(error, RefusedError) else [Problem.from_error(error)]
            return list(map(self._worded, problems))
        return []

    def build(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        skip_errors: bool = False,
        force: bool = False,
        overwrite: Collection[str] = (),
    ) -> Status:
        """Write the translated game to ``out``, by default build/ in the project, unless there is an error.

        With ``skip_errors`` a message that has one keeps its source. The rest is as for `Workspace.save`.
        """
        self.refresh()
        target = (
            Path(out) if out else self.folder / BUILD_FOLDER / ("" if self.game.is_dir() else self.game.name)
        )
        self._require_apart(Path(os.path.realpath(target)), os.fspath(target))
        game = self._copy()
        with closing(game.workspace):
            known = dict(game.catalog.spelling.stand_ins)
            found = self._review(game)
            status, heard = self._status(game, found), list[Problem]()
            if found.has_errors and not skip_errors:
                return status
            with listening(heard.append), allowing(self.settings.allow):
                advice = game.translate({id: entry.translation for id, entry in found.chosen.items()})
                if (stand_ins := game.catalog.spelling.stand_ins) != known:
                    write_file(self.folder / CHARACTERS_FILE, stand_ins_table(stand_ins), backup=False)
                save_translated(
                    game.workspace, target, force=force, allow=self.settings.allow, overwrite=overwrite
                )
        self.save_cache()
        problems = [*status.problems, *map(self._worded, heard)]
        return replace(status, problems=problems, output=target, advice=advice)

    def make_patch(self, out: str | os.PathLike[str], *, skip_errors: bool = False) -> Status:
        """Write the patch from the original to a fresh build, in which nobody has saved a game."""
        with tempfile.TemporaryDirectory(dir=self.folder, prefix=".patch") as scratch:
            status = self.build(Path(scratch, self.game.name), skip_errors=skip_errors)
            if status.output:
                make_patch(self.game, status.output, out)
        return replace(status, output=status.output and Path(out))

    def _require_apart(self, real: Path, shown: str) -> None:
        folder = Path(os.path.realpath(self.folder))
        if self.game.is_relative_to(real) or real.is_relative_to(self.game):
            raise ConflictError("a build never goes over the original game; choose another place", file=shown)
        inside = real.relative_to(folder).parts if real.is_relative_to(folder) else ()
        own = {TEXT_FOLDER, SETTINGS_FILE, GLOSSARY_FILE, DOUBTFUL_FILE, CHARACTERS_FILE, self.settings.font}
        if folder.is_relative_to(real) or (inside and inside[0] in own):
            raise ConflictError("a build never goes over the project; choose another place", file=shown)

    def played(self, document: Document) -> Document:
        """``document``, from a workspace of the original, in a build in memory, with any unsaved edits."""
        key = self.revision, weakref.ref(document.workspace), document.workspace.revision
        if self._played is None or self._played[0] != key:
            game = self._copy(document)
            with listening(lambda problem: None), allowing(_HARMLESS_IN_PLAY):
                game.translate({id: entry.translation for id, entry in self._review(game).chosen.items()})
            self._played = key, game
        if (name := self._played[1].name_of(document.workspace, document.file)) is None:
            return document
        whole = self._played[1].workspace.document(name)
        return whole[document.path].open() if document.path else whole
