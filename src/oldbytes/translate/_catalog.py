"""The messages of a whole workspace, under one set of ids."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from oldbytes.core import (
    Document,
    Error,
    HasMessages,
    InvalidValueError,
    Message,
    NotFoundError,
    Problem,
    Transaction,
    UnsupportedError,
    Workspace,
    fold_name,
    located,
    track,
    warn,
)
from oldbytes.core._model.workspace import relative_name

from ._alphabets.character_map import CharacterMap
from ._alphabets.spelling import Spelling
from ._cache import Cache
from ._contracts import (
    Alphabet,
    DrawsGlyphs,
    HasAlphabet,
    HasDoubtfulMessages,
    HasMessageFiles,
    HasMessageGroups,
    HasPreview,
    Preview,
    UsesCache,
)
from ._entries import SURROGATE, Entry


def _legible(message: Message) -> Message:
    """A format may keep bytes that are no characters as lone surrogates, which no translation file holds."""
    if not SURROGATE.search(message.text + message.speaker):
        return message
    text, speaker = (SURROGATE.sub("\ufffd", each) for each in (message.text, message.speaker))
    return replace(message, text=text, speaker=speaker)


class _Grouped:
    """`HasMessageGroups` for a document that can only list all its messages."""

    def __init__(self, document: Document, ability: HasMessages) -> None:
        self.by_id = {message.id: _legible(message) for message in ability.messages()}
        self._by_group: dict[str, list[Message]] = {}
        for message in self.by_id.values():
            self._by_group.setdefault(message.group or document.file.rpartition("/")[2], []).append(message)

    def groups(self) -> Sequence[str]:
        return list(self._by_group)

    def messages_in(self, group: str) -> Sequence[Message]:
        return self._by_group[group]

    def find_message(self, id: str) -> Message | None:
        return self.by_id.get(id)


class MessageFile:
    """One document's messages. Here they have their own ids, and the characters that players see."""

    def __init__(self, document: Document, ability: HasMessages, cache: Cache) -> None:
        self.document, self.ability = document, ability
        self.prefix = ""
        """Goes before its ids and groups if another file has some of the same."""
        self._index = ability if isinstance(ability, HasMessageGroups) else _Grouped(document, ability)
        self._cache = cache.part(document.name) if self._index is ability else Cache()
        if isinstance(ability, UsesCache):
            ability.use_cache(self._cache)
        self.groups = self._index.groups()
        self.alphabet = ability.alphabet() if isinstance(ability, HasAlphabet) else None
        self.characters = CharacterMap.beside(document) if self.alphabet else CharacterMap()
        self._by_group: dict[str, Sequence[Message]] = {}
        self._by_id: dict[str, Message] = {}

    def names(self) -> set[str]:
        return set(self._index.by_id if isinstance(self._index, _Grouped) else self.groups)

    def _shown(self, message: Message) -> Message:
        if not self.characters.stand_ins:
            return message
        shown = self.characters.shown
        return replace(message, text=shown(message.text), speaker=shown(message.speaker))

    def messages_in(self, group: str) -> Sequence[Message]:
        if group not in self._by_group:
            found = self._cache.get(
                f"group {group}", list[Message], lambda: [*self._index.messages_in(group)]
            )
            self._by_group[group] = list(map(self._shown, found))
            self._by_id.update((message.id, message) for message in self._by_group[group])
        return self._by_group[group]

    def doubtful_messages(self) -> list[Message]:
        found = self.ability.doubtful_messages() if isinstance(self.ability, HasDoubtfulMessages) else ()
        return list(map(self._shown, found))

    def find(self, id: str) -> Message | None:
        if id not in self._by_id and (message := self._index.find_message(id)):
            self._by_id[id] = self._shown(message)
        return self._by_id.get(id)

    def published(self, message: Message, group: str = "") -> Message:
        group = group or message.group or self.document.file.rpartition("/")[2]
        if not self.prefix and message.group == group:
            return message
        return replace(message, id=self.prefix + message.id, group=self.prefix + group)

    def lacks(self, character: str) -> bool:
        """A game that does not describe its alphabet is asked whether it would take the character."""
        if self.alphabet:
            return self.alphabet.lacks(character)
        return bool(self._refusals(character) - self._refusals_of_a_letter)

    def _refusals(self, text: str) -> set[str]:
        first = next((message.id for group in self.groups for message in self.messages_in(group)), None)
        problems = self.ability.check_translations({first: text}) if first else ()
        return {problem.code for problem in problems if problem.severity == "error"}

    @cached_property
    def _refusals_of_a_letter(self) -> set[str]:
        return self._refusals("A")


class Catalog:
    """Every message of the opened files, or of ``documents`` alone, as the bytes are now.

    A project adds its ``spelling`` of what the game lacks, its TrueType ``font``, and a ``cache`` of the
    files as they are at first.
    """

    def __init__(
        self,
        workspace: Workspace,
        *,
        documents: Sequence[Document] | None = None,
        spelling: Spelling | None = None,
        font: bytes = b"",
        cache: Cache | None = None,
    ) -> None:
        self.workspace = workspace
        self.spelling = spelling or Spelling()
        self._font = font
        self._documents = None if documents is None else {document.name: document for document in documents}
        self._caches = {workspace.revision: cache}
        self._known: list[MessageFile] = []
        self._revision = -1
        self._unreadable: set[str] = set()
        self._last: tuple[object, dict[MessageFile, dict[str, str]]] = None, {}

    @property
    def files(self) -> list[MessageFile]:
        if self._revision != self.workspace.revision:
            self._known = list(self._find_files(self._caches.get(self.workspace.revision) or Cache()))
            names = {file: file.names() for file in self._known}
            uses = Counter(name for used in names.values() for name in used)
            for file, used in names.items():
                if any(uses[name] > 1 for name in used):
                    file.prefix = f"{relative_name(self.workspace, file.document.file)}:"
            self._revision = self.workspace.revision
        return self._known

    def _find_files(self, cache: Cache) -> Iterator[MessageFile]:
        for name in self.workspace.files() if self._documents is None else self._documents:
            try:
                with located(file=name):
                    document = self._documents[name] if self._documents else self.workspace.document(name)
                    if (ability := document.ability(HasMessages)) is None:
                        continue
                    if self._font and isinstance(ability, DrawsGlyphs):
                        ability.use_font(self._font)
                    file = MessageFile(document, ability, cache)
            except Error as error:
                if not self.workspace.is_folder:
                    raise
                if name not in self._unreadable:
                    self._unreadable.add(name)
                    warn(Problem.from_error(error))
            else:
                yield file

    @property
    def alphabets(self) -> list[Alphabet]:
        return [file.alphabet for file in self.files if file.alphabet]

    @property
    def takes_font(self) -> bool:
        """Whether a TrueType font would give the game more letters."""
        return any(file.alphabet or isinstance(file.ability, DrawsGlyphs) for file in self.files)

    def require_messages(self) -> None:
        """Refuse if no opened file is of a kind that has messages."""
        if not self.files:
            if self.workspace.is_folder:
                raise UnsupportedError("no file in this folder has messages that oldbytes can read")
            document = self.workspace.document()
            raise UnsupportedError(f"a {document.format.title} has no messages", file=document.name)

    def groups(self) -> list[str]:
        """The scenes or maps, in order. Some may have no messages."""
        return list(dict.fromkeys(file.prefix + name for file in self.files for name in file.groups))

    def messages(self, *groups: str) -> list[Message]:
        """The messages of these groups, or all of them."""
        wanted = set(groups)
        chosen = [
            (file, group)
            for file in self.files
            for group in file.groups
            if not wanted or file.prefix + group in wanted
        ]
        return [
            file.published(message, group)
            for file, group in track(chosen, "Reading messages")
            for message in file.messages_in(group)
        ]

    def doubtful_messages(self) -> list[Message]:
        """Strings that players may or may not read. `messages` omits them, but they can be translated."""
        return [file.published(message) for file in self.files for message in file.doubtful_messages()]

    def _find(self, id: str) -> tuple[MessageFile, Message] | None:
        for file in self.files:
            if id.startswith(file.prefix) and (message := file.find(id[len(file.prefix) :])):
                return file, message
        # A sheet that was exported from a whole folder may be imported into one file of it.
        name, _, inner = id.partition(":")
        for file in self.files if inner else ():
            named = f"/{fold_name(name)}".endswith(f"/{fold_name(file.document.file)}")
            if named and (message := file.find(inner)):
                return file, message
        return None

    def _require(self, id: str) -> tuple[MessageFile, Message]:
        if found := self._find(id):
            return found
        raise NotFoundError("the game has no message with this id", where=id, code="unknown-id")

    def find(self, id: str) -> Message | None:
        """The message with that id, if there is one."""
        found = self._find(id)
        return found and found[0].published(found[1])

    def message(self, id: str) -> Message:
        """The message with that id. It is an error if there is none."""
        file, message = self._require(id)
        return file.published(message)

    def _changes(self, texts: Mapping[str, str]) -> dict[MessageFile, dict[str, str]]:
        """The same texts are checked and then translated, so the last answer is kept."""
        if self._last[0] != (question := (self.files, self.spelling, dict(texts))):
            changes: dict[MessageFile, dict[str, str]] = {}
            for id, text in texts.items():
                file, message = self._require(id)
                if text.strip() and text != message.text:
                    changes.setdefault(file, {})[message.id] = text
            self._last = question, self.spelling.spell(changes, self.alphabets)
        return self._last[1]

    def check(self, texts: Mapping[str, str]) -> list[Problem]:
        """What is wrong with these translations, by id. Each problem's ``where`` is an id, or None."""
        return [
            replace(
                problem,
                message=self.spelling.shown(file, problem.message),
                where=problem.where and file.prefix + problem.where,
            )
            for file, changed in self._changes(texts).items()
            for problem in file.ability.check_translations(changed)
        ]

    def preview(self, id: str, text: str) -> Preview | None:
        """How ``text`` would look in place of a message, if the game can say."""
        file, message = self._require(id)
        if not isinstance(file.ability, HasPreview):
            return None
        stored = self._changes({id: text}).get(file, {}).get(message.id) or file.characters.stored(
            message.text
        )
        if (preview := file.ability.preview(message.id, stored)) is None:
            return None
        pages = [[self.spelling.shown(file, line) for line in lines] for lines in preview.pages]
        return replace(preview, pages=pages, speaker=file.characters.shown(preview.speaker))

    def translate(self, texts: Mapping[str, str], *, check: bool = True) -> Transaction:
        """Replace messages, by id, in one transaction. An empty text keeps the original.

        Without ``check``, only what the game cannot store at all is refused.
        """
        for problem in self.check(texts) if check else ():
            if problem.severity == "error":
                raise InvalidValueError(problem.message, where=problem.where, code=problem.code)
        changes = self._changes(texts)
        label = f"Translate {next(iter(texts))}" if len(texts) == 1 else f"Translate {len(texts):,} messages"
        with self.workspace.edit(label) as transaction:
            for file, changed in changes.items():
                file.ability.translate(changed)
        return transaction

    def own_formats(self) -> dict[str, HasMessageFiles]:
        """The games' own translation file formats, by suffix."""
        return {
            suffix: _OwnFormat(self, suffix)
            for file in self.files
            if isinstance(file.ability, HasMessageFiles)
            for suffix in file.ability.message_file_suffixes()
        }


@dataclass(frozen=True)
class _OwnFormat:
    catalog: Catalog
    suffix: str

    def _owner(self) -> tuple[HasMessageFiles, str]:
        owners = [
            (file.ability, file.prefix)
            for file in self.catalog.files
            if isinstance(file.ability, HasMessageFiles)
            and self.suffix in file.ability.message_file_suffixes()
        ]
        if len(owners) > 1:
            raise UnsupportedError(f"a {self.suffix} file cannot say which game it is for; open only one")
        return owners[0]

    def message_file_suffixes(self) -> Sequence[str]:
        return [self.suffix]

    def read_message_file(self, name: str, data: bytes) -> Sequence[Entry]:
        owner, prefix = self._owner()
        return [replace(entry, id=prefix + entry.id) for entry in owner.read_message_file(name, data)]

    def write_message_file(self, suffix: str, entries: Sequence[Entry], exported: Sequence[Entry]) -> bytes:
        owner, prefix = self._owner()
        own = [replace(entry, id=entry.id.removeprefix(prefix)) for entry in entries]
        return owner.write_message_file(suffix, own, exported)
