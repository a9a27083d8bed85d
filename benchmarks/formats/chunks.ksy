meta: {id: kchunks, endian: le, encoding: ASCII}
seq:
  - {id: groups, type: group, repeat: eos}
types:
  group:
    seq:
      - {id: tag, type: str, size: 4}
      - {id: size, type: u4}
      - {id: body, type: body, size: size}
  body:
    seq:
      - {id: version, type: u1}
      - {id: cell_size, type: u1}
      - {id: chunks, type: chunk, repeat: eos}
  chunk:
    seq:
      - {id: tag, type: str, size: 4}
      - {id: size, type: u2}
      - {id: row, type: row, size: size}
  row:
    seq:
      - {id: x, type: s2}
      - {id: y, type: s2}
      - {id: cell, size: _parent._parent.cell_size}
      - {id: extra, type: u2, if: _parent._parent.version > 1}
