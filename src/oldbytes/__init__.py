"""A workbench for people who port, mod and translate classic games.

Start at `open`. Declare a format with `oldbytes.layout`; add a game with `oldbytes.plugin`.
"""

from oldbytes._jobs import diff, merge, unpack
from oldbytes.core import (
    ConflictError,
    Difference,
    Document,
    Error,
    FormatError,
    InvalidValueError,
    LimitError,
    Node,
    NotFoundError,
    Problem,
    RefusedError,
    StorageError,
    Transaction,
    UnsupportedError,
    Workspace,
    limits,
)
from oldbytes.core._conflicts import MergeError
from oldbytes.plugin._opening import open_workspace as open
from oldbytes.plugin._opening import pack_folder as pack

__all__ = [
    "ConflictError",
    "Difference",
    "Document",
    "Error",
    "FormatError",
    "InvalidValueError",
    "LimitError",
    "MergeError",
    "Node",
    "NotFoundError",
    "Problem",
    "RefusedError",
    "StorageError",
    "Transaction",
    "UnsupportedError",
    "Workspace",
    "diff",
    "limits",
    "merge",
    "open",
    "pack",
    "unpack",
]
