"""What gets into an unpacked folder by a slip, and must not get into the game."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from ..._errors import FormatError
from ..._problems import Problem
from ..._storage.file_names import fold_name
from ..._storage.sources import Source
from ..._text.text_files import merge_conflict
from ..._wording import closest
from .manifest import COPIED, owners_of

_LITTER = re.compile(r"(^|/)(\.|~\$|(thumbs\.db|desktop\.ini)$)|(~|\.orig|\.rej|\.bak)$", re.IGNORECASE)
_GIT_READS_BYTES = 8000
"""Git merges a file as text unless there is a zero byte this near its start."""
_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(<{7}(?= )|={7}(?=\r?$)|>{7}(?= ))", re.MULTILINE)
_COPY = re.compile(
    r"^copy (?:\(\d+\) )?of | ?\(\d{1,2}\)| - copy(?: \(\d+\))?| copy(?: \d+)?(?=\.|$)"
    r"| \([^()]*(?:copy|conflict)[^()]*\)|\.sync-conflict-[\w-]+|_(?:backup|base|local|remote)_\d+"
)
"""What browsers, file managers, synced folders and git's merge tool add to the name of a second copy."""
_ADDITIONS = [
    re.compile(r"[ (][^.]*(?=\.|$)"),
    re.compile(r"\.(?:txt|csv|png|wav)$"),
]
"""Words after the name, in any language; a second suffix, where the file manager hides the first."""


def is_litter(name: str) -> bool:
    """Whether git, an editor or a file manager left this behind."""
    return _LITTER.search(name) is not None


def conflict_in(name: str, source: Source) -> FormatError | None:
    """The error for a text in any code page that has at least two of git's three markers."""
    if b"\0" in source.read(0, _GIT_READS_BYTES):
        return None
    lines = 1
    for chunk in source.chunks():
        markers = list(_MARKER.finditer(chunk)) if b"<<<<<<< " in chunk or b">>>>>>> " in chunk else []
        if len({marker[1] for marker in markers}) > 1:
            return merge_conflict(lines + chunk.count(b"\n", 0, markers[0].start()), name)
        lines += chunk.count(b"\n")
    return None


def copies_among(new: Iterable[str], names: Iterable[str], files: Mapping[str, str]) -> Iterator[Problem]:
    """The ``new`` files and their folders that are named as a second copy of one of ``names``.

    ``files`` are the manifest's. Among what was decoded, any words after a space make a name a copy's.
    """
    decoded = {fold_name(name) for name, format in files.items() if format != COPIED}
    suspects = [name for name in sorted(_with_folders(new)) if name not in files and not is_litter(name)]
    real = {fold_name(name): name for name in _with_folders(names)} if suspects else {}
    for name in suspects:
        folder, last = posixpath.split(folded := fold_name(name))
        plain = posixpath.join(folder, _COPY.sub("", last))
        guesses = [posixpath.join(folder, pattern.sub("", last)) for pattern in _ADDITIONS]
        guesses = [each for each in guesses if each in decoded or not decoded.isdisjoint(owners_of(each))]
        twin = next((real[each] for each in (plain, *guesses) if each != folded and each in real), None)
        if twin or (plain != folded and not decoded.isdisjoint([plain, *owners_of(plain)])):
            meant = posixpath.basename(twin) if twin else "a file that is gone"
            message = (
                f"it looks like a second copy of {meant}; give it that name, or move it out of the folder"
            )
            yield Problem("stray-copy", "error", message, file=name)


def _with_folders(names: Iterable[str]) -> set[str]:
    places = set(names)
    outer = places
    while outer := {name.rpartition("/")[0] for name in outer} - {""}:
        places |= outer
    return places


def renamed_among(lost: Iterable[str], unread: Collection[str], added: Collection[str]) -> Iterator[Problem]:
    """The files that are gone while something like them has appeared, so that they were hardly deleted.

    No packer had a use for the ``unread`` files; the ``added`` ones of the game are new.
    """
    unused = _with_folders(unread)
    blamed: set[str] = set()
    for name in lost if unread or added else ():
        folder, last = posixpath.split(name)
        beside = {posixpath.basename(new): new for new in unused if posixpath.dirname(new) == folder}
        decoded = {posixpath.basename(new): new for new in added if posixpath.dirname(new) == folder}
        suffix = fold_name(posixpath.splitext(last)[1])
        found = (
            beside.get(closest(last, beside, cutoff=0.6) or "")
            or decoded.get(closest(last, decoded, cutoff=0.8) or "")
            or next((new for new in beside.values() if suffix and fold_name(new).endswith(suffix)), None)
            or next(
                (new for new in unread if fold_name(posixpath.basename(new)).startswith(fold_name(last))),
                None,
            )
        )
        if found and blamed.isdisjoint(_with_folders([found])):
            blamed.add(found)
            message = f"{name} is gone, and this looks like it; give it its name and place back"
            yield Problem("renamed-file", "error", message, file=found)
