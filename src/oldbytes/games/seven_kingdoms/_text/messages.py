"""One file's messages: the rules for their translations, and where those are stored."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from weakref import WeakKeyDictionary

from oldbytes.core import (
    Document,
    Error,
    InvalidValueError,
    Message,
    NotFoundError,
    Problem,
    Severity,
    Transaction,
    UnsupportedError,
    Workspace,
    abridged,
    brief,
    warn,
)

from .._format.fonts import visible_letters
from .alphabets import Alphabet
from .catalogues import Catalogues
from .passages import Finder, Passage, finder_for

_LOCALE = re.compile(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2}|[0-9]{3}))?(?:[-_]\w+)*", re.ASCII)
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_LISTED = 8

_ADDED: WeakKeyDictionary[Workspace, dict[str, tuple[str, str]]] = WeakKeyDictionary()
"""The id and translation of each key that any file has put in the catalogue."""


def messages_of(document: Document) -> "GameText | None":
    finder = finder_for(document)
    return finder and GameText(document, finder)


def _locale(language: object) -> str:
    """``pt_BR`` for ``pt-BR``. Empty for English, which is what the files themselves hold."""
    if not (found := _LOCALE.fullmatch(str(language or "en"))):
        raise InvalidValueError(f"expected a language code such as pl or pt-BR, found {language!r}")
    return (
        ""
        if found[1].lower() == "en"
        else "_".join(filter(None, (found[1].lower(), (found[2] or "").upper())))
    )


class _State:
    """What is worked out from one revision of the workspace."""

    def __init__(self, document: Document, finder: Finder, truetype: bytes) -> None:
        self._document, self._truetype = document, truetype
        self.revision = document.workspace.revision
        self.locale = _locale(document.workspace.options.get("language"))
        self.passages = {passage.id: passage for passage in finder(document) if passage.text}

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(self._document.workspace, self._document.file, self.locale, self._truetype)

    @cached_property
    def catalogues(self) -> Catalogues:
        return Catalogues(self._document.workspace, posixpath.dirname(posixpath.dirname(self._document.file)))

    def passage(self, id: str) -> Passage:
        if id not in self.passages:
            raise NotFoundError("the game has no message with this id", where=id, code="unknown-id")
        return self.passages[id]

    def is_looked_up(self, passage: Passage) -> bool:
        """Whether its translation goes into the catalogue, and not in its place."""
        return bool(self.locale) and not passage.is_proper_name


class GameText:
    """With the option ``language`` the English stays, since it is the key of every language's translation."""

    def __init__(self, document: Document, finder: Finder) -> None:
        self._document, self._finder, self._truetype = document, finder, b""
        self._known: _State | None = None
        self.is_secondary = document.format.name.endswith("/set")
        """A set is mostly numbers, so the studio does not open it on its names."""

    @property
    def _state(self) -> _State:
        if self._known is None or self._known.revision != self._document.workspace.revision:
            self._known = _State(self._document, self._finder, self._truetype)
        return self._known

    def options_for(self, language: str, *, has_font: bool) -> Mapping[str, object]:
        self._require_whole_game(_locale(language))
        return {"language": language}

    def _require_whole_game(self, locale: str) -> None:
        workspace = self._document.workspace
        if locale and workspace.file_table.on_disk:
            game = (workspace.root / self._document.file).parents[1]
            if not (workspace.is_folder and game.is_relative_to(workspace.path)):
                raise UnsupportedError(
                    "a translation goes into the game's locale folder, so open the whole game",
                    file=self._document.file,
                )

    def use_font(self, font: bytes) -> None:
        self._truetype, self._known = font, None

    def messages(self) -> Iterator[Message]:
        state = self._state
        present: Mapping[str, str] = {}
        with suppress(Error):  # `translate` reports a damaged catalogue.
            present = state.catalogues.translations(state.locale)
        for passage in state.passages.values():
            notes = [passage.use]
            if not state.is_looked_up(passage):
                notes += [f"at most {passage.room} letters"] * passage.is_proper_name
            elif passage.key in present:
                notes.append(f"if left empty, the game shows: {present[passage.key].strip()}")
            yield Message(passage.id, passage.text, group=passage.group, note="; ".join(notes))

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        self._require_whole_game(self._state.locale)
        return [
            Problem(code, severity, message, where=id)
            for id, text in texts.items()
            for code, severity, message in self._faults(self._state.passage(id), _tidy(text))
        ]

    def _faults(self, passage: Passage, text: str) -> Iterator[tuple[str, Severity, str]]:
        state, alphabet = self._state, self._state.alphabet
        if fault := self._storing_fault(passage, text):
            yield fault[0], "error", fault[1]
        elif lacking := alphabet.lacking(visible_letters(text)):
            files = abridged(sorted({file for files in lacking.values() for file in files}), _LISTED)
            cure = "give the project a TrueType font, or add glyphs"
            yield "missing-glyph", "error", f"there is no {' '.join(lacking)} in {files}; {cure}"
        elif passage.box:
            lines, room = alphabet.lines_in(passage.box, text)
            if lines > room and lines > alphabet.lines_in(passage.box, passage.text)[0]:
                message = f"it takes {lines} lines, and its box shows {room}; shorten it"
                yield "too-many-lines", "error", message
        if state.is_looked_up(passage) and not passage.key.isascii():
            yield "unreachable", "error", "its English is not plain ASCII, so the game would not find it"

    def _storing_fault(self, passage: Passage, text: str) -> tuple[str, str] | None:
        state = self._state
        if found := _CONTROL.search(text) or re.search("~" if passage.room is None else "[~\n]", text):
            return "unencodable", f"the game cannot show {found[0]!r} here; leave it out"
        if state.locale and passage.is_proper_name and not text.isascii():
            return "unencodable", (
                "a name must be plain ASCII: the game puts its bytes into translated sentences, "
                "which any other letter would garble"
            )
        encodings = [state.alphabet.encoding, *([] if state.is_looked_up(passage) else [passage.encoding])]
        for encoding in encodings:
            if lacked := " ".join(
                dict.fromkeys(each for each in text if not each.encode(encoding, "ignore"))
            ):
                cure = (
                    f"the code page for {state.locale}"
                    if state.locale
                    else "that of English; give the language"
                )
                return "unencodable", f"there is no {lacked} in {encoding}, which is {cure}"
        if state.is_looked_up(passage):
            return None
        if passage.room and len(text) > passage.room:
            return "line-too-long", f"it has {len(text)} letters, and the game has room for {passage.room}"
        mark = "@" if passage.is_cell else "[,:]|button(?![^ =,:])" if passage.is_step else "[,:]"
        if found := re.match(mark, text, re.IGNORECASE):
            return "unencodable", f"the game would not take {found[0]!r} at the start for text; reword it"
        return None

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        state, workspace = self._state, self._document.workspace
        self._require_whole_game(state.locale)
        changes = [(state.passage(id), _tidy(text)) for id, text in texts.items()]
        for passage, text in changes:
            if fault := self._storing_fault(passage, text):
                raise InvalidValueError(fault[1], where=passage.id, code=fault[0])
        in_place = [change for change in changes if not state.is_looked_up(change[0])]
        looked_up = [change for change in changes if state.is_looked_up(change[0])]
        with workspace.edit(f"Translate {self._document.name}") as transaction:
            if looked_up:
                self._warn_of_catalogue(state, looked_up)
                state.catalogues.add(state.locale, {passage.key: text for passage, text in looked_up})
            state.alphabet.install()
            _rewrite(in_place)
        return transaction

    def _warn_of_catalogue(self, state: _State, changes: Sequence[tuple[Passage, str]]) -> None:
        if not {state.locale, state.locale.partition("_")[0]} & set(state.catalogues.locales):
            message = (
                f"no catalogue for {state.locale} came with this game, so its menus stay English; "
                "if you have one, put its locale folder into the game's"
            )
            warn(Problem("no-catalogue", "warning", message))
        added = _ADDED.setdefault(self._document.workspace, {})
        for passage, text in changes:
            other, its_text = added.get(passage.key, (passage.id, text))
            if other != passage.id and its_text != text:
                message = f"{other} has the same English, so the game shows {brief(text)} for both"
                warn(Problem("same-source", "warning", message, where=passage.id))
            added[passage.key] = passage.id, text


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip()


def _rewrite(changes: Sequence[tuple[Passage, str]]) -> None:
    contents: dict[Document, bytearray] = {}
    for passage, text in sorted(changes, key=lambda change: -change[0].span.start):
        stored = text.replace("\n", "\v\r\n").encode(passage.encoding)
        data = contents.setdefault(passage.document, bytearray(passage.document.data))
        data[passage.span.start : passage.span.stop] = stored.ljust(len(passage.span) * passage.is_cell)
    for document, data in contents.items():
        document.replace(bytes(data))
