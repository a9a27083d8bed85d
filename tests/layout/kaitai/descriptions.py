"""Small descriptions that between them use most of the language, each with a file."""

import struct
import zlib

ARCHIVE = """\
meta: {id: archive, endian: le, encoding: ASCII, imports: [/common/varint]}
seq:
  - {id: magic, contents: [A, 0x52]}
  - {id: num_members, type: u2, valid: {max: 100}}
  - {id: members, type: member(_index), repeat: expr, repeat-expr: num_members}
enums:
  packing: {0: plain, 1: deflated}
types:
  member:
    params: [{id: number, type: u4}]
    seq:
      - {id: name, type: strz, size: 6}
      - {id: packing, type: b1, enum: packing}
      - {id: level, type: b7}
      - {id: stamp, type: varint}
      - {id: ofs_body, type: u2}
      - {id: len_body, type: u2}
    instances:
      body:
        pos: ofs_body
        size: len_body
        type: {switch-on: packing, cases: {"packing::deflated": deflated}}
      title: {value: 'f"{number}: {name}"'}
  deflated:
    seq: [{id: content, size-eos: true, process: zlib}]
"""
VARINT = """\
meta: {id: varint}
seq:
  - id: groups
    type: 'group(_index == 0 ? 0 : groups[_index - 1].so_far)'
    repeat: until
    repeat-until: not _.has_next
instances:
  value: {value: groups.last.so_far}
types:
  group:
    params: [{id: before, type: u4}]
    seq:
      - {id: has_next, type: b1, valid: {expr: not has_next or before < 0x4000}}
      - {id: bits, type: b7}
    instances:
      so_far: {value: before << 7 | bits}
"""
PICTURE = """\
meta:
  id: picture
seq:
  - {id: order, size: 1}
  - {id: image, type: image}
types:
  image:
    meta:
      endian: {switch-on: _parent.order, cases: {"[0x49]": le, "[0x4d]": be}}
    seq:
      - {id: width, type: u2}
      - {id: height, type: u2}
      - {id: pixels, size: width * height, process: xor(0x20)}
      - {id: len_note, type: u1}
      - {id: note, type: str, size: len_note - 1, encoding: UTF-8, if: not _io.eof}
"""
_PACKED = zlib.compress(b"squeezed " * 9)
ARCHIVE_FILE = b"".join(
    [
        b"AR\2\0",
        struct.pack("<6sB1sHH", b"ONE\0x", 0x05, b"\x07", 29, 3),
        struct.pack("<6sB2sHH", b"TWO", 0x89, b"\x81\x02", 32, len(_PACKED)),
        b"abc",
        _PACKED,
        b"tail",
    ]
)
PICTURE_FILE = b"M\0\2\0\3ABCDEF\3hi"


def write_library(folder):
    """Gives the archive's description, whose import lies in a folder beside its own."""
    for name, text in {"game/archive": ARCHIVE, "common/varint": VARINT, "game/picture": PICTURE}.items():
        (path := folder / f"{name}.ksy").parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return folder / "game" / "archive.ksy"
