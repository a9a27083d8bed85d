"""The layout engine: declarations, the data that they read, and the JSON of an unpacked folder."""

import json
import re
import warnings
from functools import cache
from random import Random

from fuzz.harness import Target, must_succeed, refusable
from oldbytes.core import Workspace, load_json
from oldbytes.layout import DeclarationError, layout_format
from oldbytes.layout._folder import packer
from oldbytes.layout._folder.stored_declaration import dump_declaration, load_declaration
from oldbytes.layout._kinds.choices import Choice
from oldbytes.layout._schema.running import build, parse
from tests.layout import declarations, every_kind
from tests.layout.samples import outcome, tree
from tests.layout.wild import Wild

_LIKELY_BYTES = [0, 0, 1, 1, 2, 2, 3, 4, 6, 9, 97, 255]
SAMPLES = {record.__name__: (record, data) for record, data in every_kind.SAMPLES.items()}


def _unpacked(record, data):
    return packer.unpack(Workspace.in_memory({"file": data}, [layout_format(record)]).document("file"))


def agree(record, data):
    """Generated code and the plain implementation read alike, and either builds the bytes back."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        read = [
            outcome(lambda fast=fast: parse(record._layout_, data, fast=fast)[0]) for fast in (False, True)
        ]
        plain, quick = (outcome(lambda each=each: tree(each)) for each in read)
        if isinstance(quick, str) and not isinstance(read[1], str):  # A lazy value failed.
            plain, quick = (re.sub(r"in the decoded \S+", "", str(each)) for each in (plain, quick))
        assert quick == plain, "generated code reads otherwise"
        for each, fast in zip(read, (True, False), strict=True):
            if not isinstance(each, str):
                with must_succeed("building what was parsed"):
                    assert build(each, fast=fast) == data, "building changed a byte"
    return not isinstance(plain, str)


def picker(content):
    """Each byte makes one choice in a declaration."""
    numbers = iter(content)
    return lambda *among: among[next(numbers, 0) % len(among)]


def wild(name, content, scratch):
    source, random = Wild(picker(content)).source(), Random(content)
    record = declarations.define(source)
    for _ in range(6):
        data = bytes(random.choices(_LIKELY_BYTES, k=random.choice([3, 6, 12, 24])))
        try:
            use(record, data)
        except BaseException as fault:
            fault.add_note(f"{source}\n{data.hex()}")
            raise


def use(record, data):
    for node in record.annotate(data).walk():
        with refusable():
            _ = node.locations, node.type.is_container or node.value
    if agree(record, data):
        refusal = str(outcome(lambda: _unpacked(record, data) and ""))
        assert not refusal or _chooses_by_place(record), f"unpacking was refused: {refusal}"


def _chooses_by_place(record):
    """docs/reference/layouts.md states this limit: a Switch whose tag rests on the stream."""
    kinds = (kind for layout in record._layout_.reachable for kind in layout.kinds())
    return any(isinstance(kind, Choice) and kind.tag.is_placed for kind in kinds)


def choices():
    return {str(seed): bytes(60) if not seed else Random(seed).randbytes(90) for seed in range(12)}


def declared(name, content, scratch):
    """A stored declaration can say whatever a user's can, and much that makes no sense."""
    stored = load_json(content)
    files = _folder(name)
    kept = json.loads(files["kept.json"]) | {"declaration": stored}
    with refusable():
        _pack({**files, "kept.json": json.dumps(kept).encode()})
    try:
        record = load_declaration(stored)
    except packer.DAMAGE:
        raise DeclarationError("this is no declaration") from None
    use(record, SAMPLES[name][1])


@cache
def _folder(name):
    return _unpacked(*SAMPLES[name])


def _pack(files):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        return packer.pack(_Files(files), None, rebuild=False)[1].data


class _Files(packer.Memory):
    def __missing__(self, name):
        raise DeclarationError(f"there is no file {name!a}")


def folder_file(seed, content, scratch):
    name, file = seed.split(":")
    if file == "notes":
        kept = json.loads(_folder(name)["kept.json"]) | {"notes": load_json(content)}
        file, content = "kept.json", json.dumps(kept).encode()
    _pack({**_folder(name), file: content})


def _folder_files():
    seeds = {}
    for name in SAMPLES:
        seeds[f"{name}:fields.json"] = _folder(name)["fields.json"]
        seeds[f"{name}:notes"] = json.dumps(json.loads(_folder(name)["kept.json"])["notes"]).encode()
    return seeds


def _each(make):
    return lambda: {name: make(name) for name in SAMPLES}


TARGETS = {
    "layout-wild": Target(choices, wild, seconds=40),  # It may go through 20,000 empty items a dozen times.
    "layout-declaration": Target(
        _each(lambda name: json.dumps(dump_declaration(SAMPLES[name][0]._layout_)).encode()), declared
    ),
    "layout-folder": Target(_folder_files, folder_file),
}
