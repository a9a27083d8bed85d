"""The text in Gameexe.ini that players read: the caption, names, menu labels and prompts."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from oldbytes.core import InvalidValueError, Message, Problem, Transaction, refuse, warn

from .._assembly import SUFFIX
from .._files import GameexeFile
from .._game import Novel
from .._gameexe import Field, Gameexe, plain_key
from .._rlbabel import slot_for_babel
from .._transforms import Transform
from .alphabet import EngineAlphabet, characters_in_settings, options_for
from .options import chosen_transform, has_rlbabel, settings_transform
from .speakers import NAME_TABLE
from .strings import encode, with_curly_quotes
from .translation_checks import needs_rlbabel, report

GROUP = "Gameexe"
_READ_BY_PLAYERS = re.compile(
    r"CAPTION|NAMAE|(?:LOCAL)?NAME\.[A-Z0-9]+|(?:SYSCOM|KOEONOFF)\..+|SAVE_(?:TITLE|NODATA)|[A-Z0-9_]+_STR"
)


class SettingsText:
    options_for = staticmethod(options_for)

    def __init__(self, document: GameexeFile) -> None:
        self._document = document

    def alphabet(self) -> EngineAlphabet:
        return EngineAlphabet(
            self._document.workspace, partial(characters_in_settings, self._document.gameexe)
        )

    def _fields(self) -> dict[str, tuple[Field, bytes]]:
        fields = {}
        uses: Counter[str] = Counter()
        for setting in self._document.gameexe.settings:
            key = plain_key(setting.key)
            for field in setting.fields if _READ_BY_PLAYERS.fullmatch(key) else ():
                if isinstance(field.value, bytes):
                    uses[key] += 1
                    # A speaker's entry follows the speaker's row, unless it shows another name.
                    if field.value.strip() and not (key == NAME_TABLE and field.value == setting.strings[0]):
                        fields[f"{GROUP}.{key}" + f"~{uses[key]}" * (uses[key] > 1)] = field, field.value
        return fields

    def _warn_if_unpacked(self) -> None:
        """An export would otherwise seem whole, with these labels alone."""
        novel = Novel.of(self._document)
        beside = (name for name in novel.workspace.files() if name.startswith(novel.folder))
        if any(name.lower().endswith(SUFFIX) for name in beside) and not novel.numbers():
            message = "the scenarios beside this are unpacked, so their text is left out; use the packed game"
            warn(Problem("text-not-read", "warning", message, file=self._document.name))

    def messages(self) -> Iterator[Message]:
        self._warn_if_unpacked()
        for problem in self._document.gameexe.encoding_problems(self._document.name):
            warn(problem)
        transform = settings_transform(self._document.gameexe)
        for id, (_, raw) in self._fields().items():
            yield Message(
                id, transform.decode(raw), group=GROUP, note="a setting: one line, no control codes"
            )

    def _transform(self, texts: Mapping[str, str]) -> Transform:
        """ASCII is the same in all of them, so it is no reason to change how the other labels are read."""
        chosen = chosen_transform(self._document.workspace.options)
        if chosen is None or all(text.isascii() for text in texts.values()):
            return settings_transform(self._document.gameexe)
        return chosen

    def check_translations(self, texts: Mapping[str, str]) -> Sequence[Problem]:
        problems = []
        transform = self._transform(texts)
        for id, text in texts.items():
            try:
                _encoded(text, transform)
            except InvalidValueError as error:
                problems.append(Problem.from_error(error.locate(where=id)))
        return problems + self._garbled(texts, transform)

    def _garbled(self, texts: Mapping[str, str], transform: Transform) -> list[Problem]:
        """They are faults of the whole and of no translation, so a check warns, and `translate` refuses."""
        if transform is settings_transform(self._document.gameexe):
            return []
        reason = f"untranslated, it cannot be shown in {transform.name.lower()}"
        untranslated = (message for message in self.messages() if message.id not in texts)
        return [
            Problem("garbled", "warning", reason, where=m.id)
            for m in untranslated
            if transform.unencodable(m.text)
        ]

    def translate(self, texts: Mapping[str, str]) -> Transaction:
        gameexe, fields, transform = self._document.gameexe, self._fields(), self._transform(texts)
        refuse(*self._garbled(texts, transform))
        switches = transform is not settings_transform(gameexe)
        kept = {m.id: m.text for m in self.messages() if switches and not transform.unencodable(m.text)}
        values = [(fields[id][0], transform.encode(text)) for id, text in kept.items() if id not in texts]
        values += [(fields[id][0], _encoded(text, transform)) for id, text in texts.items()]
        edited: Gameexe = gameexe.with_fields(values)
        if switches:
            edited = edited.with_setting("NAME_ENC", b"%d" % transform)
        if switches and transform:
            if self._document.workspace.options.get("rlbabel") and not has_rlbabel(gameexe):
                slot = slot_for_babel(gameexe)
                edited = edited.with_setting(f"DLL.{slot:03}", b'"rlBabel"')
            report([needs_rlbabel(transform, loaded=has_rlbabel(edited))])
        return self._document.store(edited)


def _encoded(text: str, transform: Transform) -> bytes:
    if "\n" in text:
        raise InvalidValueError("Gameexe.ini cannot hold a line break; take it out", code="unencodable")
    return encode(with_curly_quotes(text), transform)
