"""What every format and every tool shares.

`_model` has workspaces, documents, nodes and transactions. `_storage` reads files and replaces them safely.
`_media` and `_text` convert to and from the files that people edit. Errors, problems, limits and the wording
of messages lie beside them.
"""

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
from ._hazards import RefusedError, allowing, refuse
from ._limits import limits
from ._media.images import from_image, open_image, palette_mark, restore_image, to_gif, to_png, twin_indices
from ._media.palettes import read_palette, write_palette
from ._media.sounds import Pcm, from_wav, to_wav
from ._model.abilities import (
    Frame,
    HasAnimations,
    HasEncoding,
    HasFont,
    HasGlyphs,
    HasMembers,
    HasPalette,
    HasPicture,
    HasSheet,
    HasSound,
    HasTable,
    Member,
    Picture,
    Repairable,
)
from ._model.diff import Difference, HasDifferences
from ._model.documents import Document, Origin, cached, operation
from ._model.formats import Format, Lazy, Match
from ._model.messages import HasMessages, Message
from ._model.nodes import Node
from ._model.operations import Operation, bind_arguments
from ._model.packing import Packer, UnpackedFolder, Unpacker
from ._model.packing.strays import is_litter
from ._model.parts import BYTES, GAP, LIST, RECORD, Branch, LazyList, Leaf, Location, Part, Stream, uncovered
from ._model.paths import chain_paths, join_path
from ._model.transactions import Transaction, common_prefix, common_suffix
from ._model.types import Type, Value, to_json
from ._model.workspace import Workspace
from ._problems import Problem, Severity
from ._reporting import listening, track, warn
from ._storage.builds import Build
from ._storage.file_names import NamePool, check_relative, fold_name, natural_order
from ._storage.inflate import inflate
from ._storage.locks import try_lock
from ._storage.safe_writes import FolderWriter, file_source, read_file, write_file
from ._storage.sources import Source, digest
from ._text.csv_tables import Sheet, cell_integer, read_csv, write_csv
from ._text.json_text import convert_json, dump_json, load_json
from ._text.text_files import (
    decode_text,
    encode_like,
    merge_conflict,
    parse_integer,
    printable,
    refuse_merge_conflict,
    unix_lines,
)
from ._versions import require_version, versioned
from ._wording import abridged, brief, closest, did_you_mean, plural, suggestion

__all__ = [
    "BYTES",
    "GAP",
    "LIST",
    "RECORD",
    "Branch",
    "Build",
    "ConflictError",
    "Difference",
    "Document",
    "Error",
    "FolderWriter",
    "Format",
    "FormatError",
    "Frame",
    "HasAnimations",
    "HasDifferences",
    "HasEncoding",
    "HasFont",
    "HasGlyphs",
    "HasMembers",
    "HasMessages",
    "HasPalette",
    "HasPicture",
    "HasSheet",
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
    "Pcm",
    "Picture",
    "Problem",
    "RefusedError",
    "Repairable",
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
    "abridged",
    "allowing",
    "bind_arguments",
    "brief",
    "cached",
    "cell_integer",
    "chain_paths",
    "check_relative",
    "closest",
    "common_prefix",
    "common_suffix",
    "convert_json",
    "decode_text",
    "did_you_mean",
    "digest",
    "dump_json",
    "encode_like",
    "file_source",
    "fold_name",
    "from_image",
    "from_wav",
    "inflate",
    "is_litter",
    "join_path",
    "limits",
    "listening",
    "load_json",
    "located",
    "merge_conflict",
    "natural_order",
    "open_image",
    "operation",
    "palette_mark",
    "parse_integer",
    "plural",
    "printable",
    "read_csv",
    "read_file",
    "read_palette",
    "refuse",
    "refuse_merge_conflict",
    "require_version",
    "restore_image",
    "storage_errors",
    "suggestion",
    "to_gif",
    "to_json",
    "to_png",
    "to_wav",
    "track",
    "try_lock",
    "twin_indices",
    "uncovered",
    "unix_lines",
    "versioned",
    "warn",
    "write_csv",
    "write_file",
    "write_palette",
]
