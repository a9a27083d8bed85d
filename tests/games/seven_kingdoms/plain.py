"""A second, plain reader and writer for the formats, which shares no code with the package."""

import csv
import io
import struct
from functools import lru_cache
from itertools import accumulate, pairwise

from PIL import Image


def archive(data):
    """``(name, payload)`` for each entry of a named archive."""
    slots = [struct.unpack_from("<9sI", data, 2 + 13 * n) for n in range(data[0] + 256 * data[1] + 1)]
    return [(a[0].split(b"\0")[0].decode("latin-1"), data[a[1] : b[1]]) for a, b in pairwise(slots)]


def make_archive(entries, *, end_name=b"", tail=b"", slot="<9sI", counted_as=None):
    start = 2 + struct.calcsize(counted_as or slot) * (len(entries) + 1)
    offsets = accumulate((len(payload) for _, payload in entries), initial=start)
    names = [name.encode("latin-1") if isinstance(name, str) else name for name, _ in entries]
    index = [
        struct.pack(slot, name, offset) for name, offset in zip([*names, end_name], offsets, strict=True)
    ]
    return b"".join([struct.pack("<H", len(entries)), *index, *(payload for _, payload in entries), tail])


def records(data):
    """Each payload by the offset of its length."""
    found, at = {}, 0
    while at < len(data):
        (length,) = struct.unpack_from("<I", data, at)
        found[at] = data[at + 4 : at + 4 + length]
        at += 4 + length
    assert at == len(data)
    return found


def bitmap(payload):
    """Width, height and pixels, from either form."""
    width, height = struct.unpack_from("<HH", payload)
    if len(payload) == 4 + width * height:
        return width, height, payload[4:]
    pixels, stream = bytearray(), iter(payload[4:])
    for byte in stream:
        pixels += bytes([byte]) if byte < 0xF8 else b"\xff" * (next(stream) if byte == 0xF8 else 256 - byte)
    assert len(pixels) == width * height
    return width, height, bytes(pixels)


def make_bitmap(width, height, stored):
    return struct.pack("<HH", width, height) + stored


def columns(data):
    """``name: (offset in the row, width)``."""
    found, offset = {}, 1
    for at in range(32, struct.unpack_from("<H", data, 8)[0] - 1, 32):
        found[data[at : at + 11].split(b"\0")[0].decode()] = (offset, data[at + 16])
        offset += data[at + 16]
    return found


def table(data):
    """The rows. Pointers are numbers, and other cells text without their padding."""
    count, header, size = struct.unpack_from("<IHH", data, 4)
    layout = columns(data).items()

    def cell(name, raw):
        return int.from_bytes(raw, "little") if name.endswith("PTR") else raw.decode("latin-1").strip(" ")

    starts = range(header, header + count * size, size)
    return [{name: cell(name, data[row + at : row + at + n]) for name, (at, n) in layout} for row in starts]


def make_table(layout, rows, *, tail=b"\x1a"):
    """``layout`` has a name, type and width for each column. A row is its bytes, flag included."""
    sizes = (len(rows), 33 + 32 * len(layout), 1 + sum(width for *_, width in layout))
    descriptors = [struct.pack("<11sc4xB15x", name.encode(), kind.encode(), n) for name, kind, n in layout]
    return b"".join([struct.pack("<4BIHH20x", 3, 97, 2, 3, *sizes), *descriptors, b"\r", *rows, tail])


def tables(game):
    """Shared between calls, since the real game's take a while to read: do not change them."""
    return _tables((game / "RESOURCE/STD.SET").read_bytes())


@lru_cache(maxsize=2)
def _tables(data):
    return {name: table(payload) for name, payload in archive(data)}


def poke(game, name, row, column, cell):
    """Overwrite one cell of STD.SET, as a dBASE editor would."""
    path = game / "RESOURCE/STD.SET"
    entries = dict(archive(path.read_bytes()))
    data = bytearray(entries[name])
    header, size = struct.unpack_from("<HH", data, 8)
    offset, width = columns(data)[column]
    start = header + row * size + offset
    data[start : start + width] = cell.rjust(width)
    path.write_bytes(make_archive(list({**entries, name: bytes(data)}.items())))


def frame_pictures(game):
    """The picture that each row of SFRAME leads to, after making sure that the row has its size."""
    files = {path.stem: records(path.read_bytes()) for path in (game / "SPRITE").iterdir()}
    found = []
    for row in tables(game)["SFRAME"]:
        if row["SPRITE"] in files:
            picture = bitmap(files[row["SPRITE"]][row["BITMAPPTR"]])
            assert picture[:2] == (int(row["WIDTH"]), int(row["HEIGHT"]))
            found.append(((row["SPRITE"], row["FILENAME"]), picture))
    return found


def edit_csv(path, change):
    """Call ``change`` with the rows as dicts, and write back what it leaves."""
    reader = csv.DictReader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    rows = list(reader)
    change(rows)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(
            file, list(dict.fromkeys([*reader.fieldnames, *(k for r in rows for k in r)]))
        )
        writer.writeheader()
        writer.writerows(rows)


def open_image(path):
    return Image.open(io.BytesIO(path.read_bytes()))


def enlarge(path, to=None):
    """Double a picture's size, keeping its indices."""
    image = open_image(path)
    larger = image.resize((image.width * 2, image.height * 2), Image.Resampling.NEAREST)
    larger.save(to or path)
    return larger.width, larger.height, larger.tobytes()


def make_save(units, costs=(), *, version=200):
    """A saved game with an empty world, so many units, and a building for each of ``costs``."""

    def block(data=b"?"):
        return struct.pack("<H", len(data)) + data

    def marked(first, sections):
        return b"".join(struct.pack("<H", first + n) + section for n, section in enumerate(sections))

    array = block(bytes(29))
    world = [block(), block(), bytes(14), *[block()] * 4, block() + bytes(6) + array]
    world += [bytes(2 + 560_000 + 42), bytes(4), bytes(2)]
    tables = [
        bytes(20 if version >= 200 else 14) + block(),
        bytes(2) + (block(b"\1" * 7) + 2 * block(bytes(14))) * units,
        block(b"".join(struct.pack("<64xh36x", cost) for cost in costs)),
        block(),
        block(b"") + block(b""),
        block() + array + bytes(2),
        array * 6,
        block(b""),
        block(),
    ]
    header = struct.pack("<HI261s21s16xh", 302, 302, b"MINE.SAV", b"Ada", version)
    return header + marked(0x1065, world) + marked(0x1001, tables) + b"the objects"
