"""The envelope of dumps, recordings and symbol files.

Each file is one JSON object with ``format``, ``version`` (1), and the fields of a class:

- ``.obrec``, ``oldbytes-recording``: `Recording` in _history/recordings.py. Each entry of its journal has the
  fields of a class in _history/journal.py, with that class's tag as ``kind``.
- ``.obdump``, ``oldbytes-dump``: `Dump` in _history/dumps.py. The machine's state in it has the machine's own
  form, which may change.
- ``.obsym``, ``oldbytes-symbols``: `Symbols` in _symbols/sidecars.py. A store is a folder of these, each
  named ``HASH.obsym``.

A named tuple is a list, so an address is ``[unit, offset]``. Bytes are in base64, and numbers that are keys
in decimal. Unknown keys are ignored, and a newer version is refused. Any of the files may be gzipped.
"""

import gzip
import os
from typing import Literal, TypeAlias, TypeVar

import msgspec

from oldbytes.core import (
    Error,
    FormatError,
    convert_json,
    dump_json,
    inflate,
    load_json,
    located,
    read_file,
    require_version,
    write_file,
)

T = TypeVar("T")
Kind: TypeAlias = Literal["dump", "recording", "symbols"]
AnyPath: TypeAlias = str | os.PathLike[str]

VERSION = 1
SUFFIXES: dict[Kind, str] = {"dump": ".obdump", "recording": ".obrec", "symbols": ".obsym"}
_TITLES: dict[Kind, str] = {"dump": "a dump", "recording": "a recording", "symbols": "a symbol file"}
GZIP_MAGIC = b"\x1f\x8b"


def store(path: AnyPath, kind: Kind, content: object) -> None:
    """Symbols are plain JSON, since people edit them. The others are gzipped, which also detects damage."""
    fields = {"format": f"oldbytes-{kind}", "version": VERSION, **msgspec.to_builtins(content, str_keys=True)}
    if kind == "symbols":
        data = dump_json(fields).encode()
    else:
        data = gzip.compress(dump_json(fields, compact=True).encode(), 6, mtime=0)
    write_file(path, data)


def read_envelope(path: AnyPath, *kinds: Kind) -> tuple[Kind, dict[str, object]]:
    wanted = " or ".join(_TITLES[kind] for kind in kinds)
    with located(file=os.fspath(path)):
        if (data := read_file(path)).startswith(GZIP_MAGIC):
            data = inflate(data, gzip=True)[0]
        try:
            fields = load_json(data)
        except Error:
            if b'"oldbytes-' in data[:200]:
                raise
            fields = None
        stated = fields.get("format") if isinstance(fields, dict) else None
        kind = next((kind for kind in _TITLES if stated == f"oldbytes-{kind}"), None)
        if not isinstance(fields, dict) or kind is None or kind not in kinds:
            found = _TITLES[kind] if kind else "some other kind of file" if data else "an empty file"
            raise FormatError(f"expected {wanted} that oldbytes wrote, found {found}")
        require_version(fields.get("version"), VERSION)
        return kind, fields


def convert(path: AnyPath, fields: dict[str, object], content_type: type[T]) -> T:
    try:
        return convert_json(fields, content_type)
    except FormatError as error:
        raise FormatError(f"it is damaged: {error}", file=os.fspath(path)) from None
