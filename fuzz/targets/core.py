"""The readers that every game shares, and the core's own stored formats."""

import io

from fuzz.harness import Target, must_succeed, refusable
from oldbytes.core import (
    Build,
    Picture,
    Workspace,
    cell_integer,
    digest,
    dump_json,
    read_csv,
    restore_image,
    to_png,
    twin_indices,
    write_csv,
)
from oldbytes.core._model.merge import merge_for_git
from oldbytes.core._model.packing import pack

from .examining import files_in, write_files

_TABLE = 'id,full name,cost\n1,"Zoë; the, bold","1 200"\n2,"two\nlines",\'-007\n'
_PALETTE = bytes(range(21)) + bytes(range(3))
_PICTURE = Picture(4, 2, bytes(range(8)), _PALETTE, transparent=6)
_GAME = {"a": b"old a", "sub/b": b"old b", "gone": b"old c"}


def _in_encodings(text):
    return {name: text.encode(name) for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")}


def _tables():
    spaced = "Title\r\n\r\nID; Full_Name; cost\r\n1; a; 5,00\r\n;;\r\n"
    return {
        **_in_encodings(_TABLE),
        "semicolons": spaced.encode(),
        "tabs": _TABLE.replace(",", "\t").encode(),
    }


def table(name, content, scratch):
    columns = ["id", "full name"]
    rows = read_csv(content, columns, ["cost"]).rows
    for row in rows:
        with refusable():
            cell_integer(row.cells.get("cost", ""))
    cells = [["key", row.cells["full name"]] for row in rows if "\x1a" not in row.cells["full name"]]
    with must_succeed("our own table"):
        again = read_csv(write_csv(columns, cells), columns).rows
    assert [list(row.cells.values()) for row in again] == cells, "writing and reading changed a cell"


def _pictures():
    from PIL import Image

    seeds = {"indexed": to_png(_PICTURE), "twins": twin_indices(_PICTURE)}
    kinds = [("RGBA", "PNG"), ("RGB", "BMP"), ("P", "BMP"), ("P", "GIF"), ("P", "PCX")]
    for mode, kind in (*kinds, ("RGB", "TGA"), ("RGB", "TIFF")):
        Image.open(io.BytesIO(seeds["indexed"])).convert(mode).save(file := io.BytesIO(), kind)
        seeds[f"{mode}.{kind}"] = file.getvalue()
    return seeds


def picture(name, content, scratch):
    file, twins = (TARGETS["core-picture"].seeds["RGBA.PNG"], content) if name == "twins" else (content, b"")
    found = restore_image(file, _PALETTE, transparent=6, twins=twins)
    assert len(found.pixels) == found.width * found.height


def plan(name, content, scratch):
    pending = {"plan.json": content, "files/a": b"new a", "files/more/d": b"new d", "backup/a": b"old a"}
    write_files(scratch, {"outside": b"precious"})
    write_files(scratch / "game", _GAME | {f".oldbytes/pending/{key}": data for key, data in pending.items()})
    with refusable():
        Workspace(scratch / "game", ())
    left = {file.read_bytes() for file in scratch.rglob("*") if file.is_file()}
    assert left >= {b"precious", *_GAME.values()}, "a file was lost"
    assert sorted(entry.name for entry in scratch.iterdir()) == ["game", "outside"]


def _manifests():
    folder = {"packs_to": "folder", "files": dict.fromkeys(_GAME, "copied"), "empty_folders": ["save"]}
    file = {"packs_to": "file", "files": {"a": "copied"}, "empty_folders": []}
    return {each["packs_to"]: dump_json({"version": 1, **each}).encode() for each in (folder, file)}


def manifest(name, content, scratch):
    write_files(scratch / "work", {**_GAME, "oldbytes.json": content})
    pack(scratch / "work", scratch / "out", ())
    assert files_in(scratch / "work") == {**_GAME, "oldbytes.json": content}
    assert {entry.name for entry in scratch.iterdir()} - {".oldbytes"} == {"out", "work"}


def _records():
    files = {name: {"sha256": digest(data), "is_added": name != "a"} for name, data in _GAME.items()}
    source = digest(b"../work")[:16]
    return {"record": dump_json({"version": 1, "sources": {source: files}}).encode()}


def build_record(name, content, scratch):
    write_files(scratch, {"outside": b"precious"})
    write_files(scratch / "game", _GAME | {".oldbytes/build.json": content})
    with refusable(), Build(scratch / "game", source=scratch / "work") as build:
        build.write("a", b"new a")
    left = {file.read_bytes() for file in scratch.rglob("*") if file.is_file()}
    assert left >= {b"precious", *_GAME.values()}, "a file was lost"


_PLAN = b'{"version": 1, "write": ["a", "more/d"], "delete": ["gone"], "folders": ["empty"]}'
_JSON = '{"version": 1, "items": [{"name": "Zo\\u00eb", "at": [1.5, -2e9, null]}, true]}'


def merging(name, content, scratch):
    """The three versions are parted by form feeds."""
    base, a, b = (*content.split(b"\f"), b"", b"")[:3]
    merge_for_git(name, (base, a, b))
    assert merge_for_git(name, (base, a, a)) == (a, []), "the same change on both sides was not kept as it is"


def _versions():
    texts = {"t.csv": _TABLE, "t.json": _JSON, "t.txt": _TABLE}
    return {
        name: "\f".join([text, text.replace("1", "7"), text.replace("2", "8")]).encode()
        for name, text in texts.items()
    }


TARGETS = {
    "core-merge": Target(_versions, merging),
    "core-table": Target(_tables, table),
    "core-picture": Target(_pictures, picture),
    "core-plan": Target(lambda: {"plan": _PLAN}, plan),
    "core-manifest": Target(_manifests, manifest),
    "core-build": Target(_records, build_record),
}
