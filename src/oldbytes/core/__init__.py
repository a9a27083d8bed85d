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
from ._diff import Difference, diff
from ._documents import UNKNOWN, Document, Origin, cached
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
    storage_errors,
)
from ._formats import Format, Lazy, Match, detect
from ._images import from_image, palette_mark, to_gif, to_png, twin_indices
from ._limits import limits
from ._messages import HasMessages, Message
from ._names import STATE_FOLDER, NamePool, check_relative, fold_name
from ._nodes import Node
from ._operations import Operation, operation
from ._packing import Packer, UnpackedFolder, Unpacker, pack, unpack
from ._palettes import read_palette, write_palette
from ._parts import BYTES, GAP, LIST, RECORD, Branch, LazyList, Leaf, Location, Part, Stream
from ._paths import chain_paths, join_path
from ._problems import Problem, Severity
from ._reporting import listening, track, warn
from ._sheets import Row, Sheet, cell_integer, read_csv, sheet_from_rows, write_csv
from ._sources import Source
from ._storage import FolderWriter, file_source, read_file, write_file
from ._text import decode_text, dump_json, load_json, printable
from ._transactions import Transaction
from ._types import Type, Value, to_json
from ._workspace import Workspace

__all__ = [
    "BYTES",
    "GAP",
    "LIST",
    "RECORD",
    "STATE_FOLDER",
    "UNKNOWN",
    "Branch",
    "ConflictError",
    "Difference",
    "Document",
    "Error",
    "FolderWriter",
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
    "Origin",
    "Packer",
    "Part",
    "Picture",
    "Problem",
    "Repairable",
    "Row",
    "Severity",
    "Sheet",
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
    "cell_integer",
    "chain_paths",
    "check_relative",
    "decode_text",
    "detect",
    "diff",
    "dump_json",
    "file_source",
    "fold_name",
    "from_image",
    "join_path",
    "limits",
    "listening",
    "load_json",
    "located",
    "operation",
    "pack",
    "palette_mark",
    "printable",
    "read_csv",
    "read_file",
    "read_palette",
    "sheet_from_rows",
    "storage_errors",
    "to_gif",
    "to_json",
    "to_png",
    "track",
    "twin_indices",
    "unpack",
    "warn",
    "write_csv",
    "write_file",
    "write_palette",
]
