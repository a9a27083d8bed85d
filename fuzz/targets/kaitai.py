"""Kaitai Struct descriptions, and files that are read through one."""

import json

import yaml

from fuzz.harness import Target, must_succeed, refusable
from oldbytes.layout import layout_format, load_ksy
from tests.layout.kaitai import descriptions

from .examining import examine

FILES = {"archive": descriptions.ARCHIVE_FILE, "picture": descriptions.PICTURE_FILE, "varint": b"\x81\x02"}


def description(seed, content, scratch):
    name = seed.partition(":")[0]
    path = descriptions.write_library(scratch).with_stem(name)
    path.write_bytes(content)
    use(load_ksy(path), FILES[name], scratch)


def use(record, data, scratch):
    with refusable():
        parsed = record.parse(data)
        with must_succeed("building what was read"):
            assert parsed.build() == data, "building changed a byte"
        repr(parsed)
    examine({"file": data}, "file", scratch, [layout_format(record)])


def _descriptions():
    """JSON is YAML too, and its mutations change the structure where those of text mostly break it."""
    texts = {name: getattr(descriptions, name.upper()) for name in FILES}
    texts |= {f"{name}:json": json.dumps(yaml.safe_load(text)) for name, text in texts.items()}
    return {name: text.encode() for name, text in texts.items()}


def described_file(name, content, scratch):
    use(load_ksy(descriptions.write_library(scratch).with_stem(name)), content, scratch)


TARGETS = {
    "kaitai-description": Target(_descriptions, description),
    "kaitai-file": Target(lambda: {name: FILES[name] for name in ("archive", "picture")}, described_file),
}
