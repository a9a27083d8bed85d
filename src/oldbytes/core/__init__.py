"""What every format and every tool shares: workspaces, documents, nodes, transactions and safe writes."""

from ._abilities import (
    Frame,
    HasAnimations,
    HasFont,
    HasMembers,
    HasPalette,
    HasPicture,
    HasSound,
    HasTable,
    Member,
    Picture,
    Repairable,
)
from ._diff import Difference
from ._documents import Document, cached
from ._errors import (
    ConflictError,
    Error,
    FormatError,
    InvalidValueError,
    LimitError,
    NotFoundError,
    StorageError,
    UnsupportedError,
    located,
)
from ._formats import Format, Lazy, Match
from ._images import from_image, to_png
from ._limits import limits
from ._messages import HasMessages, Message
from ._names import NamePool
from ._nodes import Node
from ._operations import Operation, operation
from ._packing import Packer, UnpackedFolder, Unpacker
from ._parts import BYTES, GAP, LIST, RECORD, Branch, LazyList, Leaf, Location, Part, Stream
from ._problems import Problem, Severity
from ._reporting import listening, track, warn
from ._sources import Source
from ._storage import read_file, write_file
from ._text import decode_text
from ._transactions import Transaction
from ._types import Type, Value
from ._workspace import Workspace

__all__ = [
    "BYTES",
    "GAP",
    "LIST",
    "RECORD",
    "Branch",
    "ConflictError",
    "Difference",
    "Document",
    "Error",
    "Format",
    "FormatError",
    "Frame",
    "HasAnimations",
    "HasFont",
    "HasMembers",
    "HasMessages",
    "HasPalette",
    "HasPicture",
    "HasSound",
    "HasTable",
    "InvalidValueError",
    "Lazy",
    "LazyList",
    "Leaf",
    "LimitError",
    "Location",
    "Match",
    "Member",
    "Message",
    "NamePool",
    "Node",
    "NotFoundError",
    "Operation",
    "Packer",
    "Part",
    "Picture",
    "Problem",
    "Repairable",
    "Severity",
    "Source",
    "StorageError",
    "Stream",
    "Transaction",
    "Type",
    "UnpackedFolder",
    "Unpacker",
    "UnsupportedError",
    "Value",
    "Workspace",
    "cached",
    "decode_text",
    "from_image",
    "limits",
    "listening",
    "located",
    "operation",
    "read_file",
    "to_png",
    "track",
    "warn",
    "write_file",
]
