"""A workbench for people who port, mod and translate classic games.

Start at `open`. Declare a format with `oldbytes.layout`; add a game with `oldbytes.plugin`.
"""

from ._jobs import diff, unpack
from .core import (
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
    StorageError,
    Transaction,
    UnsupportedError,
    Workspace,
    limits,
)
from .plugin._internal import open_workspace as open
from .plugin._internal import pack_folder as pack

__all__ = [
    "ConflictError",
    "Difference",
    "Document",
    "Error",
    "FormatError",
    "InvalidValueError",
    "LimitError",
    "Node",
    "NotFoundError",
    "Problem",
    "StorageError",
    "Transaction",
    "UnsupportedError",
    "Workspace",
    "diff",
    "limits",
    "open",
    "pack",
    "unpack",
]
