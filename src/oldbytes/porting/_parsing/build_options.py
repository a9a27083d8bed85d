"""What a build tells its compiler: given by the user, or read from ``compile_commands.json``."""

import os
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from oldbytes.core import (
    FormatError,
    InvalidValueError,
    NotFoundError,
    convert_json,
    load_json,
    located,
    read_file,
)

from .source_files import is_unicode

Language = Literal["c", "c++"]
_PACKS = (1, 2, 4, 8, 16)
_FLAG = re.compile(r"(-isystem|-iquote|-include|-fpack-struct=?|[-/](?:FI|Zp|[DUI]))(.*)", re.DOTALL)
_LAYOUT_FLAGS = ("-fshort-enums", "-fshort-wchar", "-fsigned-char", "-funsigned-char", "-mms-bitfields")


@dataclass(frozen=True)
class BuildOptions:
    defines: tuple[str, ...] = ()
    include_folders: tuple[str, ...] = ()
    forced_includes: tuple[str, ...] = ()
    pack: int | None = None
    language: Language | None = None
    flags: tuple[str, ...] = ()
    """Other flags of the compiler that change layouts."""

    def checked(self) -> Self:
        """With every path in full."""
        if self.pack is not None and self.pack not in _PACKS:
            raise InvalidValueError(f"expected a packing of 1, 2, 4, 8 or 16, found {self.pack}")
        for define in self.defines:
            if not re.fullmatch(r"[A-Za-z_]\w*(\([\w, .]*\))?(=[^\n\0]*)?", define):
                raise InvalidValueError(f"expected -D NAME or -D NAME=VALUE, found {define!r}")
        for folder in self.include_folders:
            if not os.path.isdir(folder):
                raise NotFoundError("there is no such folder; correct the -I option", file=folder)
        for file in self.forced_includes:
            if not os.path.isfile(file):
                raise NotFoundError("there is no such file to include first", file=file)
        folders, files = (
            tuple(map(os.path.abspath, paths)) for paths in (self.include_folders, self.forced_includes)
        )
        require_unicode(*folders, *files, *self.defines)
        return replace(self, include_folders=folders, forced_includes=files)

    def over(self, build: "BuildOptions") -> "BuildOptions":
        """Both, with these winning where they disagree."""
        return BuildOptions(
            build.defines + self.defines,
            self.include_folders + build.include_folders,
            build.forced_includes + self.forced_includes,
            self.pack or build.pack,
            self.language or build.language,
            build.flags + self.flags,
        )


def require_unicode(*texts: str) -> None:
    for text in texts:
        if not is_unicode(text):
            raise InvalidValueError(f"libclang takes only Unicode, and {text!a} has other bytes in it")


@dataclass
class _Command:
    directory: str
    file: str
    arguments: tuple[str, ...] = ()
    command: str = ""


def find_compile_commands(folder: str) -> str | None:
    """Where editors look: in the folder and those above it, and in their ``build``."""
    places = (
        above / inside / "compile_commands.json"
        for above in (Path(folder), *Path(folder).parents)
        for inside in ("", "build")
    )
    return next((str(place) for place in places if os.path.isfile(place)), None)


def read_compile_commands(path: str) -> dict[str, BuildOptions]:
    """The options of each file that the build compiles, by its full path."""
    with located(file=path):
        try:
            commands = convert_json(load_json(read_file(path)), list[_Command])
            home = os.path.dirname(os.path.abspath(path))
            return dict(_options_of(each, os.path.join(home, each.directory)) for each in commands)
        except (FormatError, ValueError) as error:
            raise FormatError(f"it is not a list of compile commands: {error}") from None


def _options_of(command: _Command, folder: str) -> tuple[str, BuildOptions]:
    # Only a quote is escaped, so that the backslashes of a Windows path stay.
    words = command.arguments or shlex.split(re.sub(r'\\(?!")', r"\\\\", command.command))
    defines: dict[str, str] = {}
    folders, files, pack = [], [], None
    for flag, value in _flags(words):
        path = os.path.normpath(os.path.join(folder, value))
        if flag == "D":
            defines[value.partition("=")[0]] = value
        elif flag == "U":
            defines.pop(value, None)
        elif flag in ("include", "FI"):
            files.append(path)
        elif flag == "Zp" or flag.startswith("fpack-struct"):
            pack = int(value or 1)
        elif os.path.isdir(path):
            folders.append(path)
    flags = tuple(word for word in words if word in _LAYOUT_FLAGS)
    options = BuildOptions(tuple(defines.values()), tuple(folders), tuple(files), pack, None, flags)
    return os.path.normpath(os.path.join(folder, command.file)), options


def _flags(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag that matters, without its sign, and its value. Only Microsoft's compiler takes ``/D``."""
    takes_slashes = bool(words) and re.search(r"(?i)(^|[\\/-])cl(\.exe)?$", words[0])
    rest = iter(words[1:])
    for word in rest:
        if (match := _FLAG.fullmatch(word)) and (word[0] == "-" or takes_slashes) and word != "-include-pch":
            flag = match[1][1:]
            yield flag, match[2] or ("" if flag.startswith(("Zp", "fpack")) else next(rest, ""))
