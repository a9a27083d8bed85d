"""Loading the user's own record declarations."""

from __future__ import annotations

import importlib
import io
import linecache
import os
import re
import sys
import sysconfig
import tokenize
import traceback
from collections.abc import Mapping
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, TypeGuard

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    NotFoundError,
    abridged,
    decode_text,
    did_you_mean,
    located,
    read_file,
)

if TYPE_CHECKING:
    from oldbytes.layout import Record

MODULE_PREFIX = "_oldbytes_layout_"
_loads = count(1)


def load_record(reference: str) -> type[Record]:
    """The class that ``FILE.py:Record``, ``module:Record`` or ``FILE.ksy`` names. A file is read afresh."""
    if _is_description(reference):
        from oldbytes.layout import load_ksy

        return load_ksy(reference)
    place, name = _split(reference)
    with located(file=place):
        return _record_in(_load(place), name, place)


def load_records(reference: str) -> dict[str, type[Record]]:
    """One record, or all those of a list or a dict, by name. A dict's keys name them, if they are text."""
    if _is_description(reference):
        record = load_record(reference)
        return {record.__name__: record}
    place, name = _split(reference)
    with located(file=place):
        module = _load(place)
        group = getattr(module, name, None)
        pairs = (
            group.items()
            if isinstance(group, Mapping)
            else enumerate(group if isinstance(group, list | tuple) else ())
        )
        found = {
            key if isinstance(key, str) else each.__name__: each for key, each in pairs if _is_record(each)
        }
        if not found:
            record = _record_in(module, name, place)
            found = {record.__name__: record}
        return found


def declaration_files(reference: str) -> list[Path]:
    """The files that a reference names, without running any: its ``.py``, or a ``.ksy`` and its imports."""
    if _is_description(reference):
        from oldbytes.layout._kaitai.loading import description_files

        files = description_files(reference)
    else:
        place = reference.rpartition(":")[0]
        files = [Path(place)] if place.lower().endswith(".py") else []
    return list(filter(os.path.isfile, files))


def _is_description(reference: str) -> bool:
    return reference.lower().endswith(".ksy")


def _is_record(value: object) -> TypeGuard[type[Record]]:
    from oldbytes.layout import Record

    return isinstance(value, type) and issubclass(value, Record) and value is not Record


def _load(place: str) -> ModuleType:
    source = _source_of(Path(place)) if place.lower().endswith(".py") else None
    try:
        module = _import(place) if source is None else _run(Path(place), source)
    except (Exception, SystemExit) as error:  # It is the user's own code, so anything can go wrong in it.
        raise _explain(error, place) from error
    return module


def _split(reference: str) -> tuple[str, str]:
    """The file or module, and the record's name if there is one. A drive letter's colon parts nothing."""
    place, _, name = reference.rpartition(":")
    if not place or re.search(r"[\\/]|\.py$", name, re.IGNORECASE):
        place, name = reference, ""
    place = place.removesuffix(":")
    if re.search(r"\.(h|hpp|c|cpp)$", place, re.IGNORECASE):
        raise InvalidValueError(
            f"expected FILE.py:Record, found {reference}; "
            "make a record from a C struct with: oldbytes c layout FILE --abi ABI --declare -o FILE.py"
        )
    if _is_description(place):
        raise InvalidValueError(f"a Kaitai Struct description is named by its file alone: {place}")
    if not (place.lower().endswith(".py") or all(part.isidentifier() for part in place.split("."))):
        raise InvalidValueError(
            f"expected FILE.py:Record, module:Record or FILE.ksy, found {reference or 'nothing'}"
        )
    return place, name


def _record_in(module: ModuleType, name: str, place: str) -> type[Record]:
    # A package may export its names lazily, so they are asked for one by one.
    offered = [name] if hasattr(module, name) else [*dir(module), *getattr(module, "__all__", ())]
    records = {
        key: value
        for key, value in ((key, getattr(module, key, None)) for key in offered)
        if _is_record(value)
    }
    if name in records:
        return records[name]
    if offered == [name]:
        raise NotFoundError(f"{name} is not a subclass of oldbytes.layout.Record")
    wanted = f"there is no record {name}" if name else f"name a record, as in {place}:Record"
    raise NotFoundError(
        wanted + (did_you_mean(name, records) or f"; it has {abridged(records, 30) or 'none'}")
    )


def _import(name: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))
    try:
        return importlib.import_module(name)
    finally:
        sys.path.pop()


def _source_of(path: Path) -> str:
    """Python's ``# coding:`` line declares the encoding."""
    data = read_file(path)
    try:
        declared = tokenize.detect_encoding(io.BytesIO(data).readline)[0]
    except (SyntaxError, UnicodeError):
        declared = "utf-8"
    return decode_text(data, encoding=declared)


def _run(path: Path, source: str) -> ModuleType:
    name = f"{MODULE_PREFIX}{next(_loads)}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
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


def _explain(error: BaseException, place: str) -> Error:
    """Names the line of the user's own code, which may be in a file that theirs imports."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if _is_own(frame.filename, place)]
    file, line, column = (frames[-1].filename, frames[-1].lineno, None) if frames else (place, None, None)
    if isinstance(error, SyntaxError):
        reason = error.msg
        if error.filename and _is_own(error.filename, place):
            file, line, column = error.filename, error.lineno, error.offset
    elif isinstance(error, ModuleNotFoundError) and f"{place}.".startswith(f"{error.name}.") and not frames:
        return NotFoundError("there is no such module; a file's name ends in .py, as in FILE.py:Record")
    elif isinstance(error, SystemExit):
        reason = 'it exits as it is loaded; put a script\'s own work under if __name__ == "__main__":'
    else:
        reason = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    file = place if Path(file) == Path(place) else file
    return FormatError(reason, file=file, line=line, column=column, code="declaration")


def _is_own(file: str, place: str) -> bool:
    paths = sysconfig.get_paths()
    libraries = (str(Path(__file__).parents[1]), paths["stdlib"], paths["purelib"], paths["platlib"])
    return Path(file) == Path(place) or not (
        file.startswith("<") or any(map(Path(file).is_relative_to, libraries))
    )
