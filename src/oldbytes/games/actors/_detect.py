"""Telling a project's files by their root element, and finding the Assets folder around them."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from oldbytes.core import Match, Source

_HEAD_BYTES = 1 << 16
_FIRST_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<!ENTITY[^>]*+|<([A-Za-z_][\w.:-]*)", re.DOTALL)
_LEAD = b"\xef\xbb\xbf\xff\xfe \t\r\n"
_LEVEL_FOLDERS = {"world", "worlds"}
_DATA_FOLDERS = {*_LEVEL_FOLDERS, "actors", "editor", "config", "strings"}
_FOLDERS = {*_DATA_FOLDERS, "art", "audio", "effects", "scripts"}
_DEEPEST = 8


def _root(source: Source, name: str) -> tuple[bytes | None, bytes]:
    """The root element's name, if the file starts as XML, and the start of the file."""
    # Dropping the zero bytes makes the markup of UTF-16 and UTF-32 readable too.
    first = source.read(0, 64).replace(b"\0", b"").lstrip(_LEAD)
    if not (first.startswith(b"<") or name.lower().endswith(".xml")):
        return None, b""
    head = source.read(0, _HEAD_BYTES).replace(b"\0", b"").lstrip(_LEAD)
    tags = _FIRST_TAG.finditer(head) if head.startswith(b"<") else ()
    return next((tag[1] for tag in tags if tag[1]), None), head


def _by_root(root: bytes, mark: bytes, place: str) -> Callable[[Source, str], Match]:
    """``mark`` confirms the root. A broken file is claimed if its name fits ``place``."""
    in_place = re.compile(rf"(?:^|/){place}\.xml\Z", re.IGNORECASE)

    def recognise(source: Source, name: str) -> Match:
        found, head = _root(source, name)
        if found == root:
            return Match.CERTAIN if mark in head or in_place.search(name) else Match.WEAK
        is_broken = (
            found is None or found.lower() == root.lower() or (root.startswith(found) and b">" not in head)
        )
        return Match.DAMAGED if is_broken and in_place.search(name) else Match.NO

    return recognise


recognise_level = _by_root(b"World", b"Actor", "worlds?/.*")
recognise_archetype = _by_root(b"Actor", b"Component", "actors/(?!assets/).*")
recognise_schema = _by_root(b"Components", b"<Component ", "editor/components")
recognise_physics = _by_root(b"Physics", b"DensityTable", "config/physics")
recognise_strings = _by_root(b"strings", b"<string id", "assets/strings/.*")

_ASSET = re.compile(
    r"(?:^|/)assets/(?:art|audio|effects|scripts|config|images|textures)/.*"
    r"\.(?:dds|jpe?g|png|bmp|gif|tga|ogg|wav|lua|hlsl|fx|txt|xml)\Z",
    re.IGNORECASE,
)


def recognise_asset(source: Source, name: str) -> Match:
    return Match.NAME if _ASSET.search(name) else Match.NO


def assets_prefix(name: str) -> str:
    """The Assets folder of the workspace's file ``name``: empty, or ending in a slash."""
    parts = name.split("/")
    folders = [part.lower() for part in parts[:-1]]
    named = [depth + 1 for depth, folder in enumerate(folders) if folder == "assets"]
    usual = [depth for depth, folder in enumerate(folders) if folder in _DATA_FOLDERS]
    outermost = [depth for depth in usual if depth - 1 not in usual]
    sure = [depth for depth in named if depth < len(folders) and folders[depth] in _FOLDERS]
    depth = (sure or outermost or named or [len(folders)])[-1]
    return "".join(f"{part}/" for part in parts[:depth])


def home(path: Path) -> Path | None:
    """The folder that holds Assets; or, for an Assets folder by another name, that folder itself."""
    for folder in [path, *path.parents][:_DEEPEST]:
        is_named = folder.name.lower() == "assets"
        if is_named or (folder != path and path.relative_to(folder).parts[0].lower() in _FOLDERS):
            try:
                names = {name.lower() for name in os.listdir(folder)}
            except OSError:
                continue
            marks = bool(names & _LEVEL_FOLDERS), "actors" in names
            if is_named and any(marks):
                return folder.parent
            if all(marks):
                return folder
    return None
