"""The symbols that stripping a scenario would lose."""

import hashlib
import re
from bisect import bisect_left

from oldbytes.core import Error, Problem, UnpackedFolder, warn
from oldbytes.debug import Symbols, UnitSymbols, symbol_store

from ._archive.scenario import Scenario
from ._assembly import Assembled
from ._bytecode import END_TEXT, FUNCTIONS, Code, Kind


def _kept(code: Code) -> list[int]:
    """The elements that stripping neither drops nor adds."""
    messages = set(code.uses.get(FUNCTIONS["DebugMessage"].opcode, ()))
    return [
        index
        for index, kind in enumerate(code.kinds)
        if kind not in (Kind.LINE, Kind.COMMA, Kind.HALT)
        and index not in messages
        and code.raw(index) != END_TEXT
    ]


def save_symbols(
    assembled: Assembled, stripped: Scenario, file: str, text: str, folder: UnpackedFolder
) -> None:
    """Into the store, under the hash of the stripped code. The build is good without them."""
    symbols = Symbols(units=[_stripped_symbols(assembled, stripped, file, text)])
    try:
        symbols.add_to_store(symbol_store(folder.path))
    except Error as error:
        message = f"its symbols were not saved ({error}); name another store in OLDBYTES_SYMBOLS"
        warn(Problem("symbols-not-saved", "warning", message, file=file))


def _stripped_symbols(assembled: Assembled, stripped: Scenario, file: str, text: str) -> UnitSymbols:
    """The source's labels and lines, at the offsets of the stripped code."""
    code, base = assembled.scenario.code, file.rpartition("/")[2]
    before = _kept(code)
    after = [stripped.code.offsets[index] for index in _kept(stripped.code)]
    starts = [code.offsets[index] for index in before]
    labels = {
        after[position]: name
        for name, offset in reversed(assembled.labels.items())
        if (position := bisect_left(starts, offset)) < len(after)
    }
    lines = {offset: assembled.element_lines[index] for index, offset in zip(before, after, strict=True)}
    digest = hashlib.sha256(stripped.data).hexdigest()
    source = re.split(r"\r\n?|\n", text.removesuffix("\n"))
    return UnitSymbols(
        base.partition(".")[0].upper(), digest, dict(sorted(labels.items())), {}, lines, base, source
    )
