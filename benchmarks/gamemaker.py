"""GameMaker buffers against hand-written code over the standard library."""

import hashlib
import os
import struct
import zlib

from harness import race, report

from oldbytes.games.gamemaker import Buffer, DataType, Kind, Runtime

CALLS = 200_000
BULK_BYTES = 64 << 20
U32, F32 = struct.Struct("<I"), struct.Struct("<f")


class MinimalCursor:
    """One method a type, and no alignment, used size or check."""

    def __init__(self, size):
        self.data = bytearray(size)
        self.position = 0

    def write_u32(self, value):
        U32.pack_into(self.data, self.position, value)
        self.position += 4

    def read_u32(self):
        value = U32.unpack_from(self.data, self.position)[0]
        self.position += 4
        return value

    def write_f32(self, value):
        F32.pack_into(self.data, self.position, value)
        self.position += 4

    def read_f32(self):
        value = F32.unpack_from(self.data, self.position)[0]
        self.position += 4
        return value

    def write_string(self, value):
        item = value.encode() + b"\0"
        self.data[self.position : self.position + len(item)] = item
        self.position += len(item)

    def read_string(self):
        end = self.data.index(0, self.position)
        value = self.data[self.position : end].decode()
        self.position = end + 1
        return value


def minimal_loops(name, value):
    minimal = MinimalCursor(8 * CALLS)

    def write():
        minimal.position, method = 0, getattr(minimal, f"write_{name}")
        for _ in range(CALLS):
            method(value)

    def read():
        minimal.position, method = 0, getattr(minimal, f"read_{name}")
        for _ in range(CALLS):
            method()

    return {"minimal write": write, "minimal read": read}


def our_loops(dialect, type, value):
    buffer, runtime = Buffer(8 * CALLS + 1, Kind.FIXED, dialect=dialect), Runtime(dialect)
    handle, code = runtime.adopt(buffer), type.value

    def write():
        buffer.seek(0)
        for _ in range(CALLS):
            buffer.write(type, value)

    def read():
        buffer.seek(0)
        for _ in range(CALLS):
            buffer.read(type)

    def gml_write():
        buffer.seek(0)
        for _ in range(CALLS):
            runtime.buffer_write(handle, code, value)

    def gml_read():
        buffer.seek(0)
        for _ in range(CALLS):
            runtime.buffer_read(handle, code)

    return {"Buffer write": write, "Buffer read": read, "Runtime write": gml_write, "Runtime read": gml_read}


def single_values(dialect, type, value):
    name, ours = type.name.lower(), our_loops(dialect, type, value)
    best = race({**minimal_loops(name, value), **ours}, rounds=7)
    for label in ours:
        ratio = best[label] / best[f"minimal {label.split()[1]}"]
        report(f"{label} of a {name}, {dialect} / minimal cursor class", ratio, at_most=2.5)


def bulk():
    data, plain = bytearray(os.urandom(1 << 20) * (BULK_BYTES >> 20)), memoryview(bytearray(BULK_BYTES))
    source, target = Buffer.from_bytes(data), Buffer(BULK_BYTES, Kind.FIXED)
    pairs = {
        "fill": (
            lambda: target.fill(0, DataType.U32, 7),
            lambda: plain.__setitem__(slice(None), U32.pack(7) * (BULK_BYTES // 4)),
        ),
        "copy": (lambda: source.copy_to(target), lambda: plain.__setitem__(slice(None), data)),
        "md5": (source.md5, lambda: hashlib.md5(data).hexdigest()),
        "sha1": (source.sha1, lambda: hashlib.sha1(data).hexdigest()),
        "crc32": (source.crc32, lambda: zlib.crc32(data)),
    }
    for name, (ours, theirs) in pairs.items():
        best = race({"ours": ours, "theirs": theirs})
        report(f"{name} of 64 MB / standard library", best["ours"] / best["theirs"], at_most=1.5)


def appends(dialect):
    def append(count):
        buffer, type = Buffer(dialect=dialect), DataType.U32
        for number in range(count):
            buffer.write(type, number)

    best = race({"tenth": lambda: append(100_000), "million": lambda: append(1_000_000)}, rounds=3)
    ratio = best["million"] / best["tenth"] / 10
    report(f"time per append at 1,000,000 / at 100,000, {dialect}", ratio, at_most=1.5)
    report(f"a million appends, {dialect}", best["million"], unit="s")


if __name__ == "__main__":
    for dialect in ("gamemaker", "enigma"):
        for type, value in ((DataType.U32, 123_456), (DataType.F32, 1.5), (DataType.STRING, "goblins")):
            single_values(dialect, type, value)
    bulk()
    for dialect in ("gamemaker", "enigma"):
        appends(dialect)
