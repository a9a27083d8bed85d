"""The patch format, version 1: a ZIP file with a manifest, and one delta for each new content.

The manifest, ``patch.json``, has these keys, of which the last two may be absent:

- ``format`` (``"oldbytes patch"``), ``version``, and ``target`` (``"folder"`` or ``"file"``).
- ``changes``: a list of `Change`. Names are relative, with ``/``. One that could leave the folder, reach
  ``.git`` or ``.oldbytes``, or clash or fail on Windows, is refused.
- ``unchanged``: a `Content` for each other file of the base, by name. It is read, and written empty.
- ``others``: the same, under the first 16 hex digits of the SHA-256 of each name, in NFC and case-folded.
- ``about``: an `About`.

Each change that has a ``new`` and no ``copy_of`` has the member ``N.zst``, where N is its position in the
list, from 0. That is a Zstandard frame with the old content as its prefix, as ``zstd --patch-from`` makes.
An old content of under 8 bytes is not used as a prefix.
"""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Annotated, Literal, Self, TypeAlias

from msgspec import Meta

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    Source,
    check_relative,
    convert_json,
    digest,
    dump_json,
    fold_name,
    limits,
    load_json,
    located,
    read_file,
    versioned,
)

_VERSION = 1
_FORMAT = "oldbytes patch"
_MANIFEST = "patch.json"
_APPLIED = "applied.patch"
_NOT_PORTABLE = re.compile(
    r'[\x00-\x1f<>:"\\|?*\ud800-\udfff]|[ .](?:/|\Z)'
    r"|(?:^|/)(?:con|prn|aux|nul|com[0-9]|lpt[0-9]) *(?:[./]|\Z)",
    re.IGNORECASE,
)


PathName: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Content:
    """What identifies a file's bytes."""

    size: Annotated[int, Meta(ge=0)]
    sha256: Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls(len(source), digest(source))

    def __str__(self) -> str:
        return f"{self.size:,} bytes with SHA-256 {self.sha256[:12]}…"


@dataclass(frozen=True, slots=True)
class Change:
    """A file that a patch adds (no ``old``), removes (no ``new``) or changes."""

    name: str
    old: Content | None
    new: Content | None
    copy_of: str | None = None
    """For an added file, the file of the base that has the same content."""
    executable: bool = False
    """For an added file. One that is changed keeps its own mode."""


@dataclass(frozen=True, slots=True)
class FileChange:
    """A file that a patch touches. A hash is None on the side where the file is absent."""

    file: str
    old_sha256: str | None
    new_sha256: str | None

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        """What happens to the file."""
        return "added" if self.old_sha256 is None else "removed" if self.new_sha256 is None else "changed"


def file_changes(changes: Sequence[Change]) -> list[FileChange]:
    return [
        FileChange(c.name, c.old.sha256 if c.old else None, c.new.sha256 if c.new else None) for c in changes
    ]


@dataclass(frozen=True, slots=True)
class About:
    """What a patch's maker says of it."""

    name: str = ""
    version: str = ""
    description: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}".strip()

    def is_same_mod(self, other: "About") -> bool:
        return bool(self.name) and self.name.casefold() == other.name.casefold()


@dataclass(frozen=True)
class _Manifest:
    format: str
    version: int
    target: Literal["folder", "file"]
    changes: list[Change]
    unchanged: dict[str, Content]
    """By name, as the first release wrote them."""
    others: dict[str, Content] = field(default_factory=dict)
    about: About = About()
    applied_as: str = ""


@dataclass(frozen=True, slots=True)
class Patch:
    is_folder: bool
    changes: Sequence[Change]
    unchanged: Mapping[str, Content]
    """The other files of the base, each by its `name_mark`."""
    deltas: Mapping[str, bytes]
    """By the name of the file that each makes."""
    about: About = About()
    applied: bytes = b""
    """In an undo record, the patch that it takes back."""
    applied_as: str = ""
    """And the name of that one's file."""

    @property
    def files(self) -> frozenset[str]:
        """The folded names of those that it changes."""
        return frozenset(fold_name(change.name) for change in self.changes)

    def to_bytes(self) -> bytes:
        """The same changes always give the same bytes."""
        target: Literal["folder", "file"] = "folder" if self.is_folder else "file"
        manifest = _Manifest(
            _FORMAT, _VERSION, target, [*self.changes], {}, {**self.unchanged}, self.about, self.applied_as
        )
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(_member(_MANIFEST), dump_json(asdict(manifest)), zipfile.ZIP_DEFLATED)
            for number, change in enumerate(self.changes):
                if change.name in self.deltas:
                    archive.writestr(_member(f"{number}.zst"), self.deltas[change.name])
            if self.applied:
                archive.writestr(_member(_APPLIED), self.applied)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                members = archive.infolist()
                limits.require("member_bytes", archive.getinfo(_MANIFEST).file_size, "the manifest's size")
                if any(m.filename != _MANIFEST and m.file_size > len(data) for m in members):
                    raise FormatError("it claims to hold more than it can; download the patch again")
                return cls._from_archive(archive)
        except (
            zipfile.BadZipFile,
            zlib.error,
            KeyError,
            EOFError,
            RuntimeError,
            OSError,
            ValueError,
        ) as error:
            if isinstance(error, Error):
                raise
            raise FormatError(
                "this is not an oldbytes patch, or it is damaged or incomplete; download it again"
            ) from error

    @classmethod
    def _from_archive(cls, archive: zipfile.ZipFile) -> Self:
        stored = load_json(archive.read(_MANIFEST))
        if not isinstance(stored, dict) or stored.get("format") != _FORMAT:
            raise FormatError(f"its {_MANIFEST} is not that of an oldbytes patch")
        versioned(stored, _VERSION)
        try:
            manifest = convert_json(stored, _Manifest)
        except FormatError as error:
            raise FormatError(f"its {_MANIFEST} is damaged: {error}") from None
        changes = manifest.changes
        if (manifest.target == "file" and len(changes) > 1) or any(
            not c.new and (c.copy_of or not c.old) for c in changes
        ):
            raise FormatError(f"a change in its {_MANIFEST} is damaged")
        check_names([change.name for change in changes])
        for origin in filter(None, (change.copy_of for change in changes)):
            check_relative(origin)
        deltas = {
            change.name: archive.read(f"{number}.zst")
            for number, change in enumerate(changes)
            if change.new and not change.copy_of
        }
        applied = archive.read(_APPLIED) if _APPLIED in archive.namelist() else b""
        return cls(
            manifest.target == "folder",
            changes,
            {name_mark(name): content for name, content in manifest.unchanged.items()} | manifest.others,
            deltas,
            manifest.about,
            applied,
            manifest.applied_as,
        )


def name_mark(name: str) -> str:
    """Lets a player's files be matched without telling what else the maker's folder held."""
    return digest(fold_name(name).encode(errors="surrogatepass"))[:16]


def read_patch(path: PathName) -> Patch:
    with located(file=os.fspath(path)):
        return Patch.from_bytes(read_file(path))


def check_names(names: Sequence[str]) -> None:
    """Refuse names that could leave the game's folder, or would not work on every player's machine."""
    folded: dict[str, str] = {}
    for name in names:
        if _NOT_PORTABLE.search(check_relative(name)):
            raise InvalidValueError(f"{name!r} is not a file name that works on Windows", code="unsafe-name")
        if fold_name(name) in folded:
            raise InvalidValueError(
                f"{folded[fold_name(name)]} and {name} would be one file on Windows", code="unsafe-name"
            )
        folded[fold_name(name)] = name


def _member(name: str) -> zipfile.ZipInfo:
    member = zipfile.ZipInfo(name)
    member.create_system = 0
    return member
