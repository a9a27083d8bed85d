"""Declare a record once, then parse, build, view and annotate it. See docs/reference/layouts.md.

`_declare` turns a class into a `_schema` of `_kinds`, with `_expr` for expressions and `_codecs` for
compression. Kinds read and write with `_engine`, and generate their code with `_codegen`. `_tree` shows a
record to the tools, and `_folder` unpacks and packs it. docs/internals/layout-engine.md says how that works.
`_kaitai` makes the same schema of a Kaitai Struct description.
"""

from typing import TYPE_CHECKING

from oldbytes.core import Lazy

from ._codecs.base import Codec, Xor
from ._codecs.deflate import Zlib
from ._codecs.runs import Lzss, Rle
from ._declare.specs import (
    Align,
    At,
    Between,
    BitInt,
    Bits,
    Bytes,
    Count,
    CText,
    Doc,
    Endian,
    FixedPoint,
    If,
    Int,
    Pad,
    Peek,
    Pointer,
    Rest,
    Size,
    Switch,
    Text,
    Transform,
    Until,
    Valid,
    Varint,
    While,
    With,
    Words,
    checksum,
    computed,
    const,
    derived,
    f16,
    f32,
    f64,
    i8,
    i16,
    i24,
    i32,
    i64,
    parameter,
    peek,
    sleb128,
    u8,
    u16,
    u24,
    u32,
    u64,
    uleb128,
    vlq,
)
from ._describe import FieldInfo, RecordInfo, describe
from ._errors import BuildError, DeclarationError, ParseError
from ._expr.operators import (
    Expr,
    end_of,
    item,
    item_index,
    length_of,
    one_of,
    parent,
    previous,
    root,
    size_of,
    start_of,
    stream_position,
    stream_size,
    sum_of,
    this,
    when,
)
from ._expr.scope import ByteOrder
from ._folder.packer import LayoutPacker, layout_format
from ._kinds.amounts import BYTES, WORDS, Unit
from ._kinds.custom import Cursor, FieldType
from ._record import Record, make_record, read
from ._schema.marks import AsMember, AsMessage, AsPicture, AsSound, AsTable, Names, RefersTo
from ._tree.documents import LayoutDocument, record_part
from ._tree.numpy_tables import table

if TYPE_CHECKING:
    from ._kaitai.loading import load_ksy
else:

    def __getattr__(name: str) -> object:
        """The libraries that read descriptions are imported only when one is."""
        if name != "load_ksy":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return Lazy(f"{__name__}._kaitai.loading:load_ksy").load()


__all__ = [
    "BYTES",
    "WORDS",
    "Align",
    "AsMember",
    "AsMessage",
    "AsPicture",
    "AsSound",
    "AsTable",
    "At",
    "Between",
    "BitInt",
    "Bits",
    "BuildError",
    "ByteOrder",
    "Bytes",
    "CText",
    "Codec",
    "Count",
    "Cursor",
    "DeclarationError",
    "Doc",
    "Endian",
    "Expr",
    "FieldInfo",
    "FieldType",
    "FixedPoint",
    "If",
    "Int",
    "LayoutDocument",
    "LayoutPacker",
    "Lzss",
    "Names",
    "Pad",
    "ParseError",
    "Peek",
    "Pointer",
    "Record",
    "RecordInfo",
    "RefersTo",
    "Rest",
    "Rle",
    "Size",
    "Switch",
    "Text",
    "Transform",
    "Unit",
    "Until",
    "Valid",
    "Varint",
    "While",
    "With",
    "Words",
    "Xor",
    "Zlib",
    "checksum",
    "computed",
    "const",
    "derived",
    "describe",
    "end_of",
    "f16",
    "f32",
    "f64",
    "i8",
    "i16",
    "i24",
    "i32",
    "i64",
    "item",
    "item_index",
    "layout_format",
    "length_of",
    "load_ksy",
    "make_record",
    "one_of",
    "parameter",
    "parent",
    "peek",
    "previous",
    "read",
    "record_part",
    "root",
    "size_of",
    "sleb128",
    "start_of",
    "stream_position",
    "stream_size",
    "sum_of",
    "table",
    "this",
    "u8",
    "u16",
    "u24",
    "u32",
    "u64",
    "uleb128",
    "vlq",
    "when",
]
