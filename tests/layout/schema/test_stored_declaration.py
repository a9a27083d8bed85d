"""The declaration in an unpacked folder is data, and what is written there can be loaded again."""

import builtins
import json
import struct
from typing import Annotated

import pytest

from oldbytes import Error
from oldbytes.core import Workspace, listening
from oldbytes.layout import layout_format, make_record, u8
from oldbytes.layout._folder.packer import Memory, pack, unpack
from oldbytes.layout._folder.stored_declaration import _CLASSES
from tests.layout import every_kind
from tests.layout.declarations import define

U8, CODE = {"type": "u8"}, "print('it ran') or int"


def unpacked(record, data):
    return unpack(Workspace.in_memory({"file": data}, [layout_format(record)]).document("file"))


def counted(term):
    return {"annotated": [{"list of": U8}, {"Count": {"amount": {"expression": term}}}]}


@pytest.fixture
def compiled(monkeypatch):
    """The source texts that are handed to Python from here on."""
    seen = []
    for name in ("compile", "exec", "eval"):
        real = getattr(builtins, name)
        monkeypatch.setattr(
            builtins,
            name,
            lambda code, *rest, real=real, **more: seen.append(code) or real(code, *rest, **more),
        )
    return seen


def test_packing_runs_no_code_at_all(request):
    top, data = every_kind.in_one()
    files = unpacked(top, data)
    assert not [name for name in _CLASSES if f'"{name}"' not in files["kept.json"].decode()]
    compiled = request.getfixturevalue("compiled")
    assert pack(files, None, rebuild=False)[1].data == data
    assert not compiled


@pytest.mark.parametrize(
    "field",
    [
        ["a", CODE],
        ["a", {"list of": CODE}],
        ["a", {"union": [CODE, U8]}],
        ["a", {"annotated": [CODE, U8]}],
        ["a", {"type": CODE}],
        ["a", {"annotated": [U8, {"Switch": {"tag": 1, "cases": {"mapping": [[1, CODE]]}}}]}],
        [CODE, U8],
        ["__annotations__", U8, {"mapping": [["a", CODE]]}],
        ["_is_view_", U8, True],
        ["a", U8, {"Checksum": {"algorithm": CODE, "over": "before"}}],
        ["a", {"annotated": [{"enum": ["E", {"__new__": 1}]}, U8]}],
        ["a", {"annotated": [U8, {"Pointer": {"offset": U8, "null": CODE}}]}],
        ["a", counted({"Operation": {"symbol": CODE, "operands": {"tuple": [{"Position": {}}] * 2}}})],
        ["a", counted({"Operation": {"symbol": "+", "operands": {"tuple": []}}})],
        ["a", counted({"Path": {"base": "root", "steps": {"tuple": ["__class__"]}}})],
        ["a", {"Expr": {"term": CODE}}],
    ],
)
def test_anything_but_a_declaration_is_refused(field, compiled):
    files = unpacked(make_record("Top", [("a", u8)]), b"\1")
    kept = json.loads(files["kept.json"])
    kept["declaration"][0]["fields"] = [field]
    with pytest.raises(Error) as refusal:
        pack(Memory({**files, "kept.json": json.dumps(kept).encode()}), None, rebuild=False)
    assert refusal.value.file == "kept.json"
    assert not any(CODE in str(code) for code in compiled)


def test_a_declaration_that_would_not_load_is_not_stored():
    top, notes = make_record("My table", [("a", Annotated[u8, "a remark"])]), []
    with listening(notes.append):
        files = unpacked(top, b"\1")
    assert [note.code for note in notes] == ["needs-layout"]
    assert pack(files, top, rebuild=False)[1].data == b"\1"


@pytest.mark.parametrize(
    ("body", "data"),
    [
        ('a: Annotated[str, CText("utf-16-le", or_end=True)]', b"a\0\0"),
        ('a: Annotated[str, CText("ascii", terminator="$$", or_end=True)]', b"a$"),
        ("f: f16; a: Annotated[bytes, Bytes(1), AsPicture(this.f, 1)]", b"\0\x3c\1"),
        (
            "n: Annotated[u8 | None, If(start_of(this))]; a: Annotated[bytes, Rest(), AsSound(rate=this.n)]",
            b"\1",
        ),
        ("scale: f32; a: Annotated[u8 | None, If(this.scale > 0.1)]", struct.pack("<fB", 0.1, 7)),
        ('a: Annotated[bytes, Bytes(u8), Transform(Xor(1))]; total: i8 = checksum("sum")', b"\1\x7f\x80"),
    ],
)
def test_awkward_values_come_back(body, data):
    top = define(f'class Top(Record, endian="little"):\n    {body}')
    assert top.parse(data).build() == pack(unpacked(top, data), None, rebuild=False)[1].data == data
    assert not Workspace.in_memory({"file": data}, [layout_format(top)]).check()
