"""Kaitai Struct descriptions, and files that are read through one."""

from fuzz.harness import Target, must_succeed
from oldbytes.layout import load_ksy
from tests.layout.kaitai import descriptions

FILES = {"archive": descriptions.ARCHIVE_FILE, "picture": descriptions.PICTURE_FILE, "varint": b"\x81\x02"}


def description(name, content, scratch):
    path = descriptions.write_library(scratch).with_stem(name)
    path.write_bytes(content)
    parsed = load_ksy(path).parse(FILES[name])
    parsed.build()
    repr(parsed)


def described_file(name, content, scratch):
    parsed = load_ksy(descriptions.write_library(scratch).with_stem(name)).parse(content)
    with must_succeed("building what was read"):
        assert parsed.build() == content


TARGETS = {
    "kaitai-description": Target(
        lambda: {name: getattr(descriptions, name.upper()).encode() for name in FILES}, description
    ),
    "kaitai-file": Target(lambda: {name: FILES[name] for name in ("archive", "picture")}, described_file),
}
