"""Text, other files, compressed streams and records, each between stretches of other data."""

import bz2
import gzip
import io
import lzma
import struct
import zlib
from random import Random

import pytest
from PIL import Image

from oldbytes.core import to_wav
from oldbytes.scan import entropy_profile, scan
from tests.scan.test_directories import guess

BEFORE, AFTER = bytes([1, 0, 0, 3, 0]) + bytes(295), bytes(200)
STORY = "The knight rode to the castle gate, and found it shut."


def picture(kind):
    file = io.BytesIO()
    Image.frombytes("RGB", (16, 16), Random(1).randbytes(768)).save(file, kind)
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "kind", "what"),
    [
        (STORY.encode(), "text", "ASCII"),
        (f"{STORY} Le héros regarde la porte du donjon.".encode("cp1252"), "text", "code page"),
        ("Рыцарь подъехал к воротам замка".encode(), "text", "UTF-8"),
        (STORY.encode("utf-16-le"), "text", "UTF-16"),
        ("騎士はしろの門までやってきた。".encode("cp932"), "text", "Shift-JIS"),
        (picture("PNG"), "embedded", "PNG"),
        (picture("JPEG"), "embedded", "JPG"),
        (to_wav(bytes(500), rate=8000, bits=8), "embedded", "WAV"),
        (zlib.compress(STORY.encode() * 9), "compressed", "zlib"),
        (gzip.compress(bytes(3_000_000), mtime=0), "compressed", "gzip"),
        (bz2.compress(STORY.encode()), "compressed", "bzip2"),
        (lzma.compress(STORY.encode()), "compressed", "xz"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_found_with_its_extent(content, kind, what):
    (found,) = (each for each in scan(BEFORE + content + AFTER) if each.kind == kind)
    assert (found.offset, found.size) == (len(BEFORE), len(content))
    assert what in found.what


def test_a_damaged_stream_is_not_reported():
    stream = zlib.compress(STORY.encode() * 9)
    assert [each for each in scan(BEFORE + stream[:-1] + b"?" + AFTER) if each.kind == "compressed"] == []


def test_pixels_are_not_text():
    random, level, pixels = Random(2), 105, bytearray()
    for _ in range(50_000):
        level = min(max(level + random.randint(-3, 3), 97), 122)
        pixels.append(32 if random.random() < 0.1 else level)
    assert [each for each in scan(bytes(pixels)) if each.kind == "text"] == []


def test_records_and_noise():
    random = Random(3)
    rows = b"".join(
        struct.pack("<HIB16s", n, random.randrange(900), 7, random.randbytes(3)) for n in range(400)
    )
    found = {each.kind: each for each in scan(random.randbytes(8192) + rows)}
    assert (found["high-entropy"].offset, found["high-entropy"].size) == (0, 8192)
    assert found["records"].facts["record_size"] == 23
    assert found["records"].size > 0.95 * len(rows)


def test_the_entropy_profile():
    assert entropy_profile(bytes(256) + bytes(range(256)) + b"ab" * 128) == [0, 8, 1]
    assert entropy_profile(b"") == []


def test_without_a_directory_the_guess_has_the_parts_that_were_found():
    data = BEFORE + picture("PNG") + AFTER + zlib.compress(STORY.encode())
    record = guess(data).parse(data)
    assert getattr(record, f"part_{len(BEFORE):x}") == picture("PNG")
    assert getattr(record, f"part_{len(BEFORE + picture('PNG') + AFTER):x}") == STORY.encode()
    assert record.build() == data


def test_the_command_keeps_a_declaration_that_is_there(cli, tmp_path):
    (tmp_path / "file").write_bytes(bytes(50))
    assert "Nothing found" in cli("scan", tmp_path / "file", "--declare", tmp_path / "guess.py").stdout
    cli("show", tmp_path / "file", "--layout", f"{tmp_path / 'guess.py'}:Guess")
    assert "--force" in cli("scan", tmp_path / "file", "--declare", tmp_path / "guess.py", status=2).stderr
