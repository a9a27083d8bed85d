"""Finding what a folder's files were before oldbytes first changed them."""

import os
from pathlib import Path

from .atomic_commit import folders_with_state
from .file_names import STATE_FOLDER, natural_order, walk_folder


def first_backups(folder: Path) -> dict[str, Path]:
    """The oldest backup of each file that has one, by its name in ``folder``."""
    kept = [
        (natural_order(backup.name), holder, backup)
        for holder in (folder, *folders_with_state(folder))
        for backup in (holder / STATE_FOLDER / "backups").glob("*/")
    ]
    found: dict[str, Path] = {}
    for _, holder, backup in sorted(kept):
        for name in walk_folder(backup):
            if not name.endswith("/") and Path(os.path.realpath(backup / name)).is_relative_to(folder):
                found.setdefault((holder / name).relative_to(folder).as_posix(), backup / name)
    return found
