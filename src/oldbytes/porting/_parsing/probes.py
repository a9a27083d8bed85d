"""What libclang knows but does not tell, asked by adding code to the header and parsing it again.

That is the offset of a base class, the value of an alignment, and the ``#pragma pack`` in force.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from itertools import pairwise

from oldbytes.core import UnsupportedError

from .._abi.platforms import Abi
from .libclang import Cursor, Unit, integer_value, kind_of, place_of
from .parser import Parser

_PREFIX = "__oldbytes_question_"
_SHOW_PACK = b' _Pragma("pack(show)") '


class Questions:
    """A question has a stand-in answer until the next round."""

    def __init__(self, parser: Parser, abi: Abi) -> None:
        self._parser = parser
        self._abi = abi
        self._values: dict[str, int | None] = {}
        self._may_fail: set[str] = set()
        self._not_numbers: set[str] = set()
        self._packs: dict[tuple[str, int], int | None] = {}
        self._has_new_packs = False

    def value(self, expression: str) -> int | None:
        return self._values.setdefault(expression, None)

    def alignment(self, argument: str, *, may_be_type: bool) -> int:
        """``alignas`` takes a number or a type. What turns out not to be a number is a type."""
        if may_be_type and argument in self._not_numbers:
            return self.value(f"__alignof__({argument})") or 0
        if may_be_type:
            self._may_fail.add(argument)
        return self.value(argument) or 0

    def pack(self, record: Cursor) -> int | None:
        """The packing at a record's closing brace; None if a macro hides the brace."""
        place = place_of(record.extent.end)
        self._has_new_packs |= place not in self._packs
        return self._packs.setdefault(place, None)

    @property
    def are_open(self) -> bool:
        return None in self._values.values()

    def code(self) -> str:
        """What to put after the header."""
        return "\n".join(
            f"static const long long {_PREFIX}{number} = (long long)({expression});"
            for number, expression in enumerate(self._values)
        )

    def take_values(self, unit: Unit) -> None:
        """Read the answers out of a header parsed with `code`."""
        found = {
            cursor.spelling: cursor
            for cursor in unit.cursor.get_children()
            if kind_of(cursor) == "VAR_DECL" and cursor.spelling.startswith(_PREFIX)
        }
        for number, expression in enumerate(list(self._values)):
            cursor = found.get(f"{_PREFIX}{number}")
            self._values[expression] = None if cursor is None else integer_value(cursor)
            if self._values[expression] is None and expression in self._may_fail:
                self._not_numbers.add(expression)
                del self._values[expression]
            elif self._values[expression] is None:
                raise UnsupportedError(
                    f"the layout under {self._abi.name} depends on {expression}, which cannot be worked "
                    "out at the end of the file; write it more simply, or choose other ABIs with --abi"
                )

    def settle_packs(self) -> bool:
        """Have the compiler show the packing at each brace asked about. Say whether any was new."""
        if not self._has_new_packs:
            return False
        self._has_new_packs = False
        ends: dict[str, list[int]] = defaultdict(list)
        for path, end in sorted(self._packs):
            ends[path].append(end)
        edited, inserted_at = {}, {}
        for path, offsets in ends.items():
            text = self._parser.text_of(path)
            offsets[:] = [end for end in offsets if text[end - 1 : end] == b"}"]
            cuts = [0, *(end - 1 for end in offsets), len(text)]
            edited[path] = _SHOW_PACK.join(text[start:stop] for start, stop in pairwise(cuts))
            inserted_at[path] = [end - 1 + index * len(_SHOW_PACK) for index, end in enumerate(offsets)]
        for diagnostic in self._parser.parse_again(self._abi, edited=edited).diagnostics:
            shown = re.fullmatch(r"value of #pragma pack\(show\) == (\d+)", diagnostic.spelling)
            path, offset = place_of(diagnostic.location)
            index = bisect_right(inserted_at.get(path, []), offset) - 1
            if shown and index >= 0 and offset < inserted_at[path][index] + len(_SHOW_PACK):
                self._packs[path, ends[path][index]] = int(shown[1])
        return True
