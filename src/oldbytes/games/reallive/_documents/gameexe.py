"""Gameexe.ini as a document, with a field for each setting."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from oldbytes.core import (
    LIST,
    RECORD,
    Branch,
    Leaf,
    Location,
    Part,
    Problem,
    Type,
    Value,
    Workspace,
    join_path,
    operation,
)

from .._files import GameexeFile
from .._game import Novel
from .._gameexe import Field, Gameexe, Setting
from .._transforms import Transform
from .base import RealLiveDocument

_NUMBER = Type("integer", minimum=-(1 << 31), maximum=(1 << 31) - 1)
_STRING = Type("text")
_FLAG = Type("text", "flag")


def find_hazards(workspace: Workspace, names: Iterable[str]) -> Iterator[Problem]:
    """An editor that saved the file as Unicode has garbled every name and label in it."""
    for name in filter(workspace.find, names):
        yield from Gameexe(bytes(workspace.source(name))).encoding_problems(name)


class GameexeDocument(RealLiveDocument, GameexeFile):
    @operation
    def set_setting(self, key: str, value: str) -> None:
        """Set or add a key. The value is spelled as in the file, so a string has its quotes."""
        self.store(self.gameexe.with_setting(key, self._transform(key).encode(value)))

    def _transform(self, key: str) -> Transform:
        """rlBabel reads the player's names in the encoding that NAME_ENC gives."""
        stated = self.gameexe.number("NAME_ENC", 0) if key.upper().startswith(("NAME.", "LOCALNAME.")) else 0
        return Transform(stated) if 0 <= stated < len(Transform) else Transform.NONE

    def describe(self) -> Part:
        settings = [self._setting(setting) for setting in self.gameexe.settings]
        return Branch("", RECORD, settings, [Location.of_bytes(0, len(self.data))])

    def _setting(self, setting: Setting) -> Part:
        transform = self._transform(setting.key)
        if len(setting.fields) == 1:
            return self._field(setting.key, setting.fields[0], transform)
        place = [Location.of_bytes(setting.start, setting.stop - setting.start)]
        return Branch(
            setting.key, LIST, lambda: [self._field("", field, transform) for field in setting.fields], place
        )

    def _field(self, name: str, field: Field, transform: Transform) -> Part:
        place = [Location.of_bytes(field.start, field.stop - field.start)]
        store = partial(self._store_field, field, transform)
        if isinstance(field.value, bytes):
            return Leaf(name, _STRING, transform.decode(field.value), place, store=store)
        return Leaf(name, _NUMBER if isinstance(field.value, int) else _FLAG, field.value, place, store=store)

    def _store_field(self, field: Field, transform: Transform, value: Value) -> None:
        assert isinstance(value, int | str)
        if not isinstance(field.value, bytes):
            self.store(self.gameexe.with_fields([(field, value)]))
        elif value != transform.decode(field.value):
            self.store(self.gameexe.with_fields([(field, transform.encode(str(value)))]))

    def summary(self) -> Mapping[str, object]:
        gameexe = self.gameexe
        texts = {key.lower(): gameexe.string(key) for key in ("CAPTION", "REGNAME")}
        windows = {setting.key.split(".")[1] for setting in gameexe.under("WINDOW")}
        return {
            "settings": len(gameexe.settings),
            **{name: Transform.NONE.decode(text) for name, text in texts.items() if text is not None},
            "start_scenario": next(iter(gameexe.numbers("SEEN_START")), None),
            "windows": len(windows),
        }

    def check(self) -> Iterator[Problem]:
        yield from self.gameexe.encoding_problems(self.name)
        for setting in self.gameexe.settings:
            last = setting.fields[-1] if setting.fields else None
            if last and isinstance(last.value, bytes) and self.data[last.stop : last.stop + 1] != b'"':
                message = "this string has no closing quote; add one"
                yield Problem(
                    "open-string", "warning", message, where=join_path("", setting.key), line=setting.line
                )
        novel = Novel.of(self)
        for start in filter(None, map(self.gameexe.get, ("SEEN_START", "SEEN_MENU"))):
            if novel.archive and start.numbers and start.numbers[0] not in novel:
                message = f"the game has no scenario {start.numbers[0]}; add it, or change the number"
                yield Problem("missing-scenario", "error", message, where=start.key, line=start.line)
