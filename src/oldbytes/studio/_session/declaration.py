"""The user's own declaration of a format, and the modules that it imports, followed as they are edited."""

import importlib
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import ModuleType

import oldbytes
from oldbytes.core import Error, Format, Match
from oldbytes.plugin._declarations import declaration_files, load_record

from .state_files import stamp

_LIBRARIES = (
    Path(oldbytes.__file__).parent,
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
)


class Declaration:
    """``reference`` is what ``--layout`` was given: a file or a module, and perhaps a record's name."""

    def __init__(self, reference: str) -> None:
        self.reference = reference
        self._modules: list[str] = []
        self._stamps: dict[Path, list[int] | None] = {}

    def has_changed(self) -> bool:
        return any(stamp(path) != known for path, known in self._stamps.items())

    def format_for(self, file: str) -> Format:
        """Load it as the format of that one file, where ``--layout`` claims them all."""
        from oldbytes.layout import layout_format

        with self.loading():
            declared = layout_format(load_record(self.reference))
        return replace(declared, recognise=lambda source, name: Match.CERTAIN if name == file else Match.NO)

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Inside the block the user's modules are run afresh. Their files are watched from then on."""
        for name in self._modules:
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        self._stamps = {path: stamp(path) for path in (*self._stamps, *declaration_files(self.reference))}
        before, files = set(sys.modules), []
        # Cached bytecode would hide an edit of the same length that is made within a second.
        was, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            yield
        except Error as error:  # A module that fails is not kept, but the error names its file.
            files = [Path(error.file)] if error.file else []
            raise
        finally:
            sys.dont_write_bytecode = was
            new = {name: sys.modules.get(name) for name in sys.modules.copy().keys() - before}
            own = {name: place for name, module in new.items() if (place := _own_source(module))}
            self._modules = list(own)
            for path in filter(Path.is_file, [*files, *own.values()]):
                self._stamps.setdefault(path, stamp(path))


def _own_source(module: ModuleType | None) -> Path | None:
    """The file of a module that is no library's, or the folder of such a package that has no file."""
    names = getattr(module, "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__", ())), None)
    if place is None or any(map(Path(place).is_relative_to, _LIBRARIES)):
        return None
    return Path(place) if Path(place).suffix == ".py" or Path(place).is_dir() else None
