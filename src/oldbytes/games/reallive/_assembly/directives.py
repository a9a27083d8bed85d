"""The lines that start with a dot, which state everything about a scenario but its code."""

import re
from collections.abc import Callable
from dataclasses import replace

from oldbytes.core import InvalidValueError, did_you_mean, require_version

from .._archive.headers import ENTRYPOINT_COUNT
from .._archive.keys import Key
from .._archive.scenario import KEYED_COMPILERS, PLAIN_COMPILER, Scenario, rldev_metadata
from .._transforms import Transform
from .statements import Statements
from .tokens import as_number

FORMAT_VERSION = 1
_U32 = 0xFFFFFFFF


class Directives:
    def __init__(self, reader: Statements) -> None:
        self._reader = reader
        self._tokens = reader.tokens
        self.scenario = Scenario(b"")
        """What has been stated so far, but for the two lists."""
        self.names: list[bytes] = []
        self.kidoku: list[int] = []
        self.entry_sign = b"!"
        self.repeats_first_entry = False
        self.entry_offsets: dict[int, int] = {}
        self._readers: dict[str, Callable[[], None]] = {
            ".format": self._format,
            ".compiler": self._compiler,
            ".key": self._key,
            ".transform": self._transform,
            ".rldev": self._rldev,
            ".metadata": self._metadata,
            ".name": self._name,
            ".savepoints": self._savepoints,
            ".debug_entries": self._debug_entries,
            ".tail": self._tail,
            ".entry_sign": self._entry_sign,
            ".unused_entries": self._unused_entries,
            ".entry_offset": self._entry_offset,
            ".kidoku": self._kidoku,
        }

    def read(self) -> None:
        word = self._tokens.peek()
        if word not in self._readers:
            raise self._tokens.error(f"there is no directive {word}{did_you_mean(word, self._readers)}")
        self._tokens.next()
        self._readers[word]()

    def _format(self) -> None:
        require_version(self._tokens.number("a format", _U32, 1), FORMAT_VERSION)

    def _compiler(self) -> None:
        version = as_number(self._tokens.peek())
        if version not in (PLAIN_COMPILER, *KEYED_COMPILERS):
            raise self._tokens.unexpected("10002 or 110002")
        self.scenario = replace(self.scenario, compiler_version=self._tokens.number("a version", _U32))

    def _key(self) -> None:
        try:
            self.scenario = replace(self.scenario, key=Key.parse(self._tokens.peek().strip('"')))
        except InvalidValueError:
            raise self._tokens.unexpected("32 hex digits or a list of segments, in double quotes") from None
        self._tokens.next()

    def _transform(self) -> None:
        if self.names:
            raise self._tokens.error(".transform must come before .name")
        self._reader.transform = Transform[self._word(*(known.name.lower() for known in Transform)).upper()]

    def _rldev(self) -> None:
        version = self._tokens.number("rldev's version times 100", _U32)
        self._tokens.expect(",")
        found = re.fullmatch(r"\.".join(["([0-9]{1,3})"] * 4), self._tokens.peek())
        if not found or max(engine := [int(part) for part in found.groups()]) > 0xFF:
            raise self._tokens.unexpected("an engine version such as 1.3.5.4")
        self._tokens.next()
        self.scenario = replace(self.scenario, metadata=rldev_metadata(Transform.NONE, version, engine))

    def _metadata(self) -> None:
        self.scenario = replace(self.scenario, metadata=self._hex())

    def _name(self) -> None:
        if not self._reader.at_literal():
            raise self._tokens.unexpected("a name in double quotes")
        self.names.append(self._reader.plain_literal())

    def _savepoints(self) -> None:
        self.scenario = replace(self.scenario, savepoints=self._numbers(3))

    def _debug_entries(self) -> None:
        self.scenario = replace(self.scenario, debug_entries=self._numbers(2))

    def _tail(self) -> None:
        self.scenario = replace(self.scenario, tail=self._hex())

    def _entry_sign(self) -> None:
        self.entry_sign = self._reader.sign()

    def _unused_entries(self) -> None:
        self.repeats_first_entry = self._word("zero", "first") == "first"

    def _entry_offset(self) -> None:
        number = self._tokens.number("an entrypoint", ENTRYPOINT_COUNT - 1)
        self._tokens.expect(",")
        self.entry_offsets[number] = self._tokens.number("an offset", _U32)

    def _kidoku(self) -> None:
        count = 1 + self._tokens.items.count(",")
        self.kidoku += self._numbers(count)

    def _word(self, *choices: str) -> str:
        if self._tokens.peek() not in choices:
            raise self._tokens.unexpected(" or ".join(choices))
        return self._tokens.next()

    def _numbers(self, count: int) -> tuple[int, ...]:
        numbers = []
        for position in range(count):
            if position:
                self._tokens.expect(",")
            numbers.append(self._tokens.number("a number", _U32))
        return tuple(numbers)

    def _hex(self) -> bytes:
        if not re.fullmatch(r'"(?:[0-9a-fA-F]{2} ?)*"', self._tokens.peek()):
            raise self._tokens.unexpected("pairs of hex digits in double quotes")
        return bytes.fromhex(self._tokens.next()[1:-1])
