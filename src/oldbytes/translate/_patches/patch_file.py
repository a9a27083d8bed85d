"""The patch format: a ZIP file with a manifest and one delta for each new content. See docs/patches.md."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from oldbytes.core import (
    Error,
    FormatError,
    InvalidValueError,
    Source,
    check_relative,
    dump_json,
    fold_name,
    limits,
    load_json,
    require_version,
)

_VERSION = 1
_MANIFEST = "patch.json"
_NOT_PORTABLE = re.compile(
    r'[\x00-\x1f<>:"\\|?*\ud800-\udfff]|[ .](?:/|\Z)'
    r"|(?:^|/)(?:con|prn|aux|nul|com[0-9]|lpt[0-9]) *(?:[./]|\Z)",
    re.IGNORECASE,
)


class Content(NamedTuple):
    """What identifies a file's bytes."""

    size: int
    sha256: str

    @classmethod
    def of(cls, source: Source) -> Self:
        digest = hashlib.sha256()
        for chunk in source.chunks():
            digest.update(chunk)
        return cls(len(source), digest.hexdigest())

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


@dataclass(frozen=True, slots=True)
class Patch:
    is_folder: bool
    changes: Sequence[Change]
    unchanged: Mapping[str, Content]
    """The other files of the base."""
    deltas: Mapping[str, bytes]
    """By the name of the file that each makes."""

    def to_bytes(self) -> bytes:
        """The same changes always give the same bytes."""
        manifest = {
            "format": "oldbytes patch",
            "version": _VERSION,
            "target": "folder" if self.is_folder else "file",
            "changes": [
                {"name": c.name, "old": _stored(c.old), "new": _stored(c.new), "copy_of": c.copy_of}
                for c in self.changes
            ],
            "unchanged": {name: _stored(content) for name, content in self.unchanged.items()},
        }
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(_member(_MANIFEST), dump_json(manifest), zipfile.ZIP_DEFLATED)
            for number, change in enumerate(self.changes):
                if change.name in self.deltas:
                    archive.writestr(_member(f"{number}.zst"), self.deltas[change.name])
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
        manifest = load_json(archive.read(_MANIFEST))
        if isinstance(manifest, dict) and manifest.get("format") == "oldbytes patch":
            require_version(manifest.get("version"), _VERSION)
        match manifest:
            case {
                "format": "oldbytes patch",
                "target": "folder" | "file" as target,
                "changes": list(stored),
                "unchanged": dict(others),
            } if target == "folder" or len(stored) <= 1:
                changes = [_change(each) for each in stored]
                unchanged = {name: _content(each) for name, each in others.items()}
                check_names([change.name for change in changes])
                deltas = {
                    change.name: archive.read(f"{number}.zst")
                    for number, change in enumerate(changes)
                    if change.new and not change.copy_of
                }
                return cls(target == "folder", changes, unchanged, deltas)
        raise FormatError(f"its {_MANIFEST} is not that of an oldbytes patch")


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


def _stored(content: Content | None) -> dict[str, object] | None:
    return content and content._asdict()


def _content(stored: object) -> Content:
    match stored:
        case {"size": int(size), "sha256": str(digest)} if size >= 0 and re.fullmatch("[0-9a-f]{64}", digest):
            return Content(size, digest)
    raise FormatError(f"a size or a hash in its {_MANIFEST} is damaged")


def _change(stored: object) -> Change:
    match stored:
        case {"name": str(name), "old": old, "new": new, "copy_of": str() | None as origin} if old or new:
            before, after = (None if each is None else _content(each) for each in (old, new))
            if origin is None or after:
                return Change(name, before, after, origin and check_relative(origin))
    raise FormatError(f"a change in its {_MANIFEST} is damaged")
