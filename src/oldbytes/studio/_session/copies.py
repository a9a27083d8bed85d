"""Reading a whole game on the side, without keeping it in memory."""

import gc
from contextlib import suppress

from oldbytes.core import Error, Workspace

_KEPT_BYTES = 8 << 20


class Forgetful:
    """Holds a copy of the workspace, and lets go of the files that its reader has finished with."""

    def __init__(self, copy: Workspace) -> None:
        self.workspace = copy
        self._edited = {name for transaction in copy.history for name in transaction.files}
        self._finished: list[str] = []
        self._finished_bytes = 0

    def finished(self, name: str) -> None:
        if name in self._edited:
            return
        self._finished.append(name)
        with suppress(Error):
            self._finished_bytes += len(self.workspace.document(name).source)
        if self._finished_bytes > _KEPT_BYTES:
            self.workspace.reload(self._finished)
            self._finished, self._finished_bytes = [], 0
            gc.collect()  # A document and its nodes refer to each other.
