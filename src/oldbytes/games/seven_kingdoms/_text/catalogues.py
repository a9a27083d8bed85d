"""The game's gettext catalogues, in which a text's key is its English."""

import posixpath
import struct
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from oldbytes.core import FormatError, Workspace, located, read_file

if TYPE_CHECKING:
    from polib import MOFile

_FOLDER = "locale"
_INSIDE = "LC_MESSAGES/7kaa.mo"
_SIGNATURES = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")


def _parse(data: bytes) -> "MOFile":
    import polib

    try:
        if not data.startswith(_SIGNATURES) or b"\0" not in data:  # polib would take it for a path.
            raise ValueError("it has another signature")
        return polib.mofile(data)  # type: ignore[call-overload, no-any-return]
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise FormatError(f"expected a gettext catalogue ({error})") from error


@lru_cache(maxsize=16)
def _translations(data: bytes) -> Mapping[str, str]:
    return {entry.msgid: entry.msgstr for entry in _parse(data) if not (entry.msgctxt or entry.msgid_plural)}


def put_file(workspace: Workspace, name: str, data: bytes) -> None:
    if found := workspace.find(name):
        workspace.document(found).replace(data)
    else:
        workspace.create(name, data)


class Catalogues:
    """Those of the game whose folder in the workspace is ``game``.

    The engine takes the game's own ``locale`` folder or, only if there is none, the one that was installed
    beside the game. So whoever makes the first has to copy the second into it.
    """

    def __init__(self, workspace: Workspace, game: str) -> None:
        self._workspace, self._folder = workspace, posixpath.join(game, _FOLDER)
        own = workspace.under(self._folder)
        self._own = {name.split("/")[-3]: name for name in own if name.endswith(f"/{_INSIDE}")}
        self._installed: dict[str, Path] = {}
        if not own and workspace.file_table.on_disk:
            beside = (workspace.root / game).parent / _FOLDER
            self._installed = {path.parents[1].name: path for path in sorted(beside.glob(f"*/{_INSIDE}"))}
        self.locales = [*self._own, *self._installed]

    def _name(self, locale: str) -> str:
        return f"{self._folder}/{locale}/{_INSIDE}"

    def _data(self, locale: str) -> bytes:
        if locale in self._own:
            return bytes(self._workspace.source(self._own[locale]))
        return read_file(self._installed[locale])

    def translations(self, locale: str) -> Mapping[str, str]:
        with located(file=self._name(locale)):
            return _translations(self._data(locale)) if locale in self.locales else {}

    def add(self, locale: str, texts: Mapping[str, str]) -> None:
        import polib

        known = self.translations(locale)
        if all(known.get(key) == text for key, text in texts.items()):
            return
        catalogue = _parse(self._data(locale)) if locale in self.locales else polib.MOFile()
        catalogue[:] = [
            entry for entry in catalogue if entry.msgctxt or entry.msgid not in texts or entry.msgid_plural
        ]
        plurals = {entry.msgid: entry for entry in catalogue if entry.msgid_plural and not entry.msgctxt}
        for key, text in texts.items():
            if key in plurals:
                plurals[key].msgstr_plural[0] = text  # The form that a look-up without a number gives.
            else:
                catalogue.append(polib.MOEntry(msgid=key, msgstr=text))
        catalogue.encoding = "utf-8"
        catalogue.metadata |= {"Language": locale, "Content-Type": "text/plain; charset=UTF-8"}
        for other in self._installed:
            put_file(self._workspace, self._name(other), self._data(other))
        put_file(self._workspace, self._name(locale), catalogue.to_binary())
