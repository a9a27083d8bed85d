"""The JSON files beside the editable ones, which hold what those cannot: order, forms and junk."""

import binascii
from collections.abc import Mapping
from typing import Self, TypeAlias, TypeVar

from oldbytes.core import FormatError, UnpackedFolder, Unpacker, brief, located, versioned

T = TypeVar("T")
Facts: TypeAlias = dict[str, object]
"""Notes that are being written."""

CONTAINER_NOTES = "_index.json"
FOLDER_NOTES = "_files.json"
_VERSION = 1
_KIND_NAMES: Mapping[type, str] = {str: "text", int: "a whole number", bool: "true or false", list: "a list"}


def spell_bytes(data: bytes) -> str:
    return binascii.b2a_base64(data, newline=False).decode()


def write_notes(out: Unpacker, name: str, facts: Facts) -> None:
    out.write_json(name, {"version": _VERSION, **facts})


class Notes:
    """A JSON object that is being read. A merge or a hand may have changed it, so every value is checked."""

    def __init__(self, values: object, file: str) -> None:
        if not isinstance(values, dict):
            raise FormatError(f"expected an object in braces, found {brief(values)}", file=file)
        self._values: dict[str, object] = values
        self.file = file

    @classmethod
    def read(cls, folder: UnpackedFolder, name: str) -> Self:
        """Empty if there is no such file."""
        if folder.find(name) is None:
            return cls({}, name)
        with located(file=name):
            return cls(versioned(folder.read_json(name), _VERSION), name)

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def names(self) -> list[str]:
        return list(self._values)

    def wrong(self, key: str, expected: str) -> FormatError:
        found = brief(self._values.get(key))
        return FormatError(
            f"expected {expected}, found {found}; restore this file", file=self.file, where=key
        )

    def get(self, key: str, default: T) -> T:
        """A value of the same type as ``default``."""
        value = self._values.get(key, default)
        if not isinstance(value, type(default)):
            raise self.wrong(key, _KIND_NAMES.get(type(default), "an object in braces"))
        return value

    def items(self, key: str, kind: type[T], count: int | None = None) -> list[T]:
        """A list of ``kind``; empty if there is none."""
        values = self.get(key, list[T]())
        if not all(isinstance(value, kind) for value in values) or (
            values and count not in (None, len(values))
        ):
            raise self.wrong(
                key, f"a list{f' of {count}' if count else ''}, each {_KIND_NAMES.get(kind, 'item')}"
            )
        return values

    def binary(self, key: str, default: bytes = b"") -> bytes:
        try:
            return binascii.a2b_base64(self.get(key, spell_bytes(default)), strict_mode=True)
        except ValueError:
            raise self.wrong(key, "base64") from None

    def inner(self, key: str) -> "Notes":
        return Notes(self._values.get(key, {}), self.file)
