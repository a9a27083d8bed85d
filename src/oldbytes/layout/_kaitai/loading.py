"""A description and its imports: from files, or as an unpacked folder stored them."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import cast

from oldbytes.core import Error, convert_json, decode_text, located, read_file

from .._errors import DeclarationError
from .._record import Record
from .description import read_description
from .layouts import make_records
from .model import UserType
from .yaml_nodes import Node, read_yaml


@dataclass
class Source:
    """One file's text, and for each of its imports the position of that file among the sources."""

    name: str
    text: str
    imports: dict[str, int] = field(default_factory=dict)


Finder = Callable[[int, Node], int]
"""Given a source's position and one of its imports, gives the position of that one, adding it if it is new.
"""


def load_ksy(
    path: str | os.PathLike[str], import_paths: Iterable[str | os.PathLike[str]] = ()
) -> type[Record]:
    """The record that a Kaitai Struct description stands for. Its attributes are the fields and instances.

    An import is looked for beside the file, in ``import_paths``, and then in the folders above the file.
    """
    sources = [_source(Path(path))]
    return _load(sources, partial(_find_on_disk, sources, list(map(Path, import_paths))))


def description_files(path: str) -> list[Path]:
    """The file and its imports, as far as they can be read. No record is made."""
    sources: list[Source] = []
    with suppress(Error, RecursionError):
        sources.append(_source(Path(path)))
        _read_all(sources, partial(_find_on_disk, sources, []))
    return [Path(path), *(Path(each.name) for each in sources[1:])]


def _find_on_disk(sources: list[Source], import_paths: list[Path], importer: int, node: Node) -> int:
    own = Path(sources[importer].name)
    beside = [] if node.text.startswith("/") else [own.parent]
    folders = [*beside, *import_paths, *own.resolve().parents]
    places = (folder / f"{node.text.lstrip('/')}.ksy" for folder in folders)
    if (found := next(filter(os.path.isfile, places), None)) is None:
        raise node.error(f"{node.text}.ksy is neither beside the description nor in a folder above it")
    # A description's name is its identity, wherever it lies.
    known = [Path(each.name).name for each in sources]
    if found.name in known:
        return known.index(found.name)
    sources.append(_source(found))
    return len(sources) - 1


def _source(path: Path) -> Source:
    with located(file=str(path)):
        return Source(str(path), decode_text(read_file(path)))


def stored_sources(record: type[Record]) -> list[dict[str, object]]:
    """What `load_stored` needs of a record that came from a description. It names no folder of the user's."""
    return [asdict(each) | {"name": Path(each.name).name} for each in vars(record)["_sources_"]]


def load_stored(stored: object) -> type[Record]:
    sources = convert_json(stored, list[Source])
    return _load(sources, lambda importer, node: sources[importer].imports[node.text])


def _read_all(sources: list[Source], find: Finder) -> list[UserType]:
    """The type of each source, whose list grows as imports are found."""
    files: list[UserType] = []
    for position, source in enumerate(sources):
        files.append(read_description(read_yaml(source.text, source.name)))
        for node in files[-1].meta["imports"].items() if "imports" in files[-1].meta else ():
            source.imports[node.text] = find(position, node)
    for top, source in zip(files, sources, strict=True):
        top.imports = [files[position] for position in source.imports.values()]
    return files


def _load(sources: list[Source], find: Finder) -> type[Record]:
    try:
        files = _read_all(sources, find)
        make_records(files)
    except RecursionError:
        raise DeclarationError(
            "its types or values rest on each other too deeply", file=sources[0].name
        ) from None
    files[0].record._sources_ = sources
    return cast("type[Record]", files[0].record)
