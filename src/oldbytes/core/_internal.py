"""What the rest of oldbytes shares from this package. None of it is public."""

from ._diff import diff
from ._documents import UNKNOWN, Origin
from ._errors import as_error, storage_errors
from ._formats import detect
from ._images import palette_mark, restore_image, to_gif, twin_indices
from ._inflating import inflate
from ._names import STATE_FOLDER, check_relative, fold_name, natural_order
from ._packing import pack, unpack
from ._palettes import read_palette, write_palette
from ._parts import uncovered
from ._paths import chain_paths, join_path
from ._sheets import Row, Sheet, cell_integer, read_csv, sheet_from_rows, unguarded, write_csv
from ._sounds import to_wav
from ._storage import FolderWriter, file_source
from ._text import (
    dump_json,
    encode_like,
    load_json,
    merge_conflict,
    parse_integer,
    printable,
    refuse_merge_conflict,
    unix_lines,
)
from ._transactions import common_prefix, common_suffix
from ._types import to_json
from ._versions import require_version, versioned
from ._watching import changed_on_disk, confine, reload, undone
from ._wording import abridged, brief, closest, did_you_mean, plural, suggestion
from ._workspace import relative_name

__all__ = [
    "STATE_FOLDER",
    "UNKNOWN",
    "FolderWriter",
    "Origin",
    "Row",
    "Sheet",
    "abridged",
    "as_error",
    "brief",
    "cell_integer",
    "chain_paths",
    "changed_on_disk",
    "check_relative",
    "closest",
    "common_prefix",
    "common_suffix",
    "confine",
    "detect",
    "did_you_mean",
    "diff",
    "dump_json",
    "encode_like",
    "file_source",
    "fold_name",
    "inflate",
    "join_path",
    "load_json",
    "merge_conflict",
    "natural_order",
    "pack",
    "palette_mark",
    "parse_integer",
    "plural",
    "printable",
    "read_csv",
    "read_palette",
    "refuse_merge_conflict",
    "relative_name",
    "reload",
    "require_version",
    "restore_image",
    "sheet_from_rows",
    "storage_errors",
    "suggestion",
    "to_gif",
    "to_json",
    "to_wav",
    "twin_indices",
    "uncovered",
    "undone",
    "unguarded",
    "unix_lines",
    "unpack",
    "versioned",
    "write_csv",
    "write_palette",
]
