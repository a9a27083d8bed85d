"""What the rest of oldbytes shares from this package. None of it is public."""

from ._diff import diff
from ._documents import UNKNOWN, Origin
from ._errors import storage_errors
from ._formats import detect
from ._images import palette_mark, to_gif, twin_indices
from ._names import STATE_FOLDER, check_relative, fold_name
from ._packing import pack, unpack
from ._palettes import read_palette, write_palette
from ._paths import chain_paths, join_path
from ._sheets import Row, Sheet, cell_integer, read_csv, sheet_from_rows, write_csv
from ._storage import FolderWriter, file_source
from ._text import dump_json, load_json, printable
from ._types import to_json
from ._versions import require_version
from ._wording import closest, did_you_mean, plural

__all__ = [
    "STATE_FOLDER",
    "UNKNOWN",
    "FolderWriter",
    "Origin",
    "Row",
    "Sheet",
    "cell_integer",
    "chain_paths",
    "check_relative",
    "closest",
    "detect",
    "did_you_mean",
    "diff",
    "dump_json",
    "file_source",
    "fold_name",
    "join_path",
    "load_json",
    "pack",
    "palette_mark",
    "plural",
    "printable",
    "read_csv",
    "read_palette",
    "require_version",
    "sheet_from_rows",
    "storage_errors",
    "to_gif",
    "to_json",
    "twin_indices",
    "unpack",
    "write_csv",
    "write_palette",
]
