"""A change to several files of a folder, which happens wholly or not at all.

The rename of ``plan.json`` decides it: after a kill, the next open drops a change that has no plan and
completes one that has. A process that meets an error, and so is still alive, takes its change back.
"""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import asdict, astuple, dataclass
from itertools import count
from pathlib import Path

from .._errors import FormatError, StorageError, located, storage_errors
from .._problems import Problem
from .._reporting import warn
from .._text.json_text import convert_json, dump_json, load_json
from .._versions import versioned
from .disk import inside, making, move_over, replace_file, sync_file, sync_folder, sync_tree
from .file_names import STATE_FOLDER, check_relative, is_skipped
from .locks import locked
from .patience import patiently
from .sources import FileSource, Source


@dataclass(frozen=True, slots=True)
class Plan:
    write: list[str]
    delete: list[str]
    folders: list[str]


class Pending:
    """The change under way in the folder that holds ``state``. Hold `locked` while using it."""

    def __init__(self, state: Path) -> None:
        self._state = state
        self._folder = state.parent
        self._pending = state / "pending"
        self._plan = self._pending / "plan.json"
        self._backup = self._pending / "backup"
        self.stage = self._pending / "files"
        self.state_stage = self._pending / "state"
        """Files for the state folder itself, which must change together with the others."""

    def commit(self, plan: Plan, guard: AbstractContextManager[object]) -> None:
        """Move the staged files into place. ``guard`` is entered just before, and may still refuse."""
        sync_tree(self.stage, plan.write)
        with guard:
            self._decide(plan)
        self._close(plan)

    def _decide(self, plan: Plan) -> None:
        self._back_up([*plan.write, *plan.delete])
        stored = dump_json({"version": 1, **asdict(plan)}, compact=True).encode()
        with ExitStack() as stack:
            try:
                replace_file(self._pending / "plan.new", self._plan, Source.of(stored))
                stack.enter_context(making(self._needed_folders(plan)))
                self._carry_out(plan)
            except BaseException:
                self._take_back(plan)
                raise

    def settle(self) -> None:
        """Complete or drop what a killed process left."""
        if self._plan.exists():
            plan = self._read_plan()
            # What is still to be replaced may have been edited since it was backed up.
            self._keep_backup()
            self._back_up([*filter(self._is_staged, plan.write), *plan.delete])
            with making(self._needed_folders(plan)):
                self._carry_out(plan)
            self._close(plan)
            message = f"an interrupted change was completed; the old files are in {STATE_FOLDER}/backups"
            warn(Problem("interrupted-change", "note", message, file=str(self._folder)))
        self.drop()

    def drop(self) -> None:
        """Clear away a change that is done, or was never decided."""
        if not self._plan.exists():
            shutil.rmtree(self._pending, ignore_errors=True)

    def _staged(self, name: str) -> Path:
        return inside(self._state, "pending/files", name)

    def _is_staged(self, name: str) -> bool:
        return self._staged(name).exists()

    def _needed_folders(self, plan: Plan) -> set[Path]:
        parents = {name.rpartition("/")[0]: name for name in plan.write}
        return {inside(self._folder, name).parent for name in parents.values()} | {
            inside(self._folder, name) for name in plan.folders
        }

    def _back_up(self, names: list[str]) -> None:
        self._backup.mkdir()
        for name in names:
            old, kept = inside(self._folder, name), self._backup / name
            if old.exists():
                with storage_errors("back it up", old):
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    self._link_or_copy(old, kept)

    def _link_or_copy(self, old: Path, kept: Path) -> None:
        try:
            os.link(old.resolve(), kept)
        except OSError:
            copy = self._pending / "copy"
            copy.unlink(missing_ok=True)
            patiently(shutil.copyfile, old, copy)
            sync_file(copy)
            with suppress(OSError):
                shutil.copystat(old, copy)
            patiently(copy.replace, kept)

    def _carry_out(self, plan: Plan) -> None:
        for name in plan.delete:
            with storage_errors("remove it", self._folder / name):
                patiently(inside(self._folder, name).unlink, missing_ok=True)
        for name in filter(self._is_staged, plan.write):
            with storage_errors("write it", self._folder / name):
                move_over(self.stage / name, inside(self._folder, name))
        for parent in {(self._folder / name).parent for name in (*plan.write, *plan.delete)}:
            sync_folder(parent)
        self._keep_backup()
        for name in sorted(os.listdir(self.state_stage)) if self.state_stage.is_dir() else ():
            move_over(self.state_stage / name, self._state / name)

    def _take_back(self, plan: Plan) -> None:
        """Undo `_carry_out` in steps after any of which the plan could still be completed."""
        try:
            # Once the backup is filed, every file is in place and there is nothing to take back with.
            if self._backup.exists():
                for name in plan.write:
                    if not self._is_staged(name):
                        self._stage_again(name)
                for name in plan.delete:
                    if (self._backup / name).exists() and not (self._folder / name).exists():
                        patiently((self._backup / name).replace, self._folder / name)
            patiently(self._plan.unlink, missing_ok=True)
        except OSError as error:
            raise StorageError(
                f"the change stopped halfway and cannot be taken back ({error.strerror}); "
                "the next command that opens this folder will complete it",
                file=str(self._folder),
            ) from error

    def _stage_again(self, name: str) -> None:
        new, old = self._folder / name, self._backup / name
        if not old.exists():
            patiently(new.replace, self.stage / name)
            return
        try:
            os.link(new, self.stage / name)
        except OSError:  # Without links, the file has to be missing for a moment.
            patiently(new.replace, self.stage / name)
        patiently(old.replace, new)

    def _close(self, plan: Plan) -> None:
        emptied = {(self._folder / name).parent for name in plan.delete}
        for parent in emptied - {self._folder / name for name in plan.folders}:
            with suppress(OSError):
                os.removedirs(parent)
        patiently(self._plan.unlink)

    def _keep_backup(self) -> None:
        if not self._backup.exists():
            return
        if not os.listdir(self._backup):
            self._backup.rmdir()
            return
        stamp = time.strftime("%Y%m%d-%H%M%S")
        candidates = (inside(self._state, f"backups/{stamp}-{number}") for number in count(1))
        with making([self._state / "backups"]):
            patiently(self._backup.rename, next(free for free in candidates if not free.exists()))

    def _read_plan(self) -> Plan:
        with located(file=str(self._plan)):
            with suppress(FormatError):
                plan = convert_json(versioned(load_json(bytes(FileSource(self._plan)))), Plan)
                return Plan(*(list(map(check_relative, names)) for names in astuple(plan)))
            raise FormatError(
                "this record of an interrupted change is damaged; "
                "take what you need from the folders beside it, and delete it"
            )


def recover(path: Path) -> None:
    """Settle the changes that a kill left in any folder around ``path`` or below it."""
    for folder in (*reversed(path.parents), path, *folders_with_state(path)):
        recover_folder(folder)


def recover_folder(folder: Path, *, decided_only: bool = False) -> None:
    """Settle the change that a kill left in this one folder. A change under way is waited for."""
    state = folder / STATE_FOLDER
    if not os.path.isdir(state / "pending"):
        return
    is_decided = os.path.exists(state / "pending" / "plan.json")
    if is_decided and not is_ours(state):
        message = "another user's change here was interrupted; until they open it, some files may be old"
        warn(Problem("interrupted-change", "warning", message, file=str(folder)))
    elif is_decided or (not decided_only and is_ours(state) and os.access(state, os.W_OK)):
        with storage_errors("complete the change that was interrupted", folder), locked(state):
            Pending(state).settle()


def folders_with_state(top: Path) -> Iterator[Path]:
    waiting = [os.fspath(top)]
    while waiting:
        folder = waiting.pop()
        entries = []
        # Whoever reads the folder next will say why it cannot be listed.
        with suppress(OSError), os.scandir(folder) as scan:
            entries = [entry for entry in scan if entry.is_dir(follow_symlinks=False)]
        waiting += [entry.path for entry in entries if not is_skipped(entry.name)]
        if any(entry.name == STATE_FOLDER for entry in entries) and Path(folder) != top:
            yield Path(folder)


def is_ours(state: Path) -> bool:
    """Another user's plan in a shared parent folder must not be carried out with this user's rights."""
    if state.is_symlink() or (state / "pending").is_symlink():
        return False
    with suppress(FileNotFoundError):  # Its writer may be done, and have taken it away.
        return sys.platform == "win32" or state.stat().st_uid == os.getuid()
    return True
