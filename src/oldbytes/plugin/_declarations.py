"""Loading the user's own record declarations."""

from __future__ import annotations

import importlib
import linecache
import sys
import traceback
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from oldbytes.core import Error, FormatError, NotFoundError, decode_text, located, read_file

if TYPE_CHECKING:
    from oldbytes.layout import Record

MODULE_PREFIX = "_oldbytes_layout_"
_loads = count(1)


def load_record(reference: str) -> type[Record]:
    """The class that ``FILE.py:Record`` or ``module:Record`` names. A file is run afresh each time."""
    from oldbytes.layout import Record

    place, colon, name = reference.rpartition(":")
    if not colon or name.lower().endswith(".py"):
        place, name = reference, ""
    with located(file=place):
        try:
            module = _run_file(Path(place)) if place.lower().endswith(".py") else _import(place)
        except Exception as error:  # It is the user's own code, so anything can go wrong in it.
            raise _explain(error, place) from error
        # A package may export its names lazily, so they are asked for one by one.
        offered = [name] if hasattr(module, name) else [*dir(module), *getattr(module, "__all__", ())]
        records = {
            key: value
            for key, value in ((key, getattr(module, key, None)) for key in offered)
            if isinstance(value, type) and issubclass(value, Record) and value is not Record
        }
        if name not in records:
            if offered == [name]:
                raise NotFoundError(f"{name} is not a subclass of oldbytes.layout.Record")
            choices = ", ".join(records) or "none"
            wanted = f"there is no record {name}" if name else f"name a record, as in {place}:Record"
            raise NotFoundError(f"{wanted}; it has {choices}")
    return records[name]


def _import(name: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.pop()


def _run_file(path: Path) -> ModuleType:
    source = decode_text(read_file(path))
    module = ModuleType(f"{MODULE_PREFIX}{next(_loads)}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    linecache.checkcache(str(path))
    folder = str(path.resolve().parent)
    sys.path.insert(0, folder)
    try:
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    finally:
        sys.path.remove(folder)
    return module


def _explain(error: Exception, place: str) -> Error:
    frames = [
        frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == Path(place)
    ]
    line = frames[-1].lineno if frames else None
    if isinstance(error, SyntaxError):
        return FormatError(error.msg, line=error.lineno, column=error.offset, code="declaration")
    if isinstance(error, Error) and not frames:
        return FormatError(error.message, line=error.line, code="declaration")
    reason = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    return FormatError(reason, line=line, code="declaration")
