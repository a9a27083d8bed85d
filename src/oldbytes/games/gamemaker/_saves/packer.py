"""Unpacking a wrapped save ``X``, and packing it again. Version 1 has these files:

- ``X.json`` or ``X.bin``: the content, to edit.
- ``X.wrappings``: JSON with ``version``, ``content`` (``json`` or ``bin``) and ``wrappings``, outermost
  first. Each of those has the ``name`` of a `Layer` as its ``kind``, and that class's fields, with bytes in
  hex. A ``tail`` is the bytes that follow the wrapping.
- ``X.original``: the save itself, only if wrapping the content again would give other bytes. It is used while
  the content is unchanged, except by ``pack --rebuild``.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Literal, get_args

from oldbytes.core import (
    Document,
    FormatError,
    UnpackedFolder,
    Unpacker,
    brief,
    convert_json,
    decode_text,
    located,
    refuse_merge_conflict,
    unix_lines,
    versioned,
)

from .detect import starts_json
from .documents import WrappedSave
from .json_parts import JsonTree
from .wrappings import Layer, unwrap, wrap

_VERSION = 1
_LAYERS: dict[str, type[Layer]] = {layer.name: layer for layer in get_args(Layer)}
_IN_HEX = ("head", "tail", "line_end")


class SavePacker:
    def unpack(self, documents: Sequence[Document], out: Unpacker) -> None:
        for document in documents:
            assert isinstance(document, WrappedSave)
            with out.decoding(document) as name:
                save = document.unwrapped
                is_json = starts_json(save.content) and _is_json(save.content)
                layers = [{"kind": layer.name, **asdict(layer)} for layer in save.layers]
                facts = {"version": _VERSION, "content": "json" if is_json else "bin", "wrappings": layers}
                out.write(f"{name}.{facts['content']}", save.content)
                out.write_json(f"{name}.wrappings", facts)
                if wrap(save.layers, save.content) != document.data:
                    out.write(f"{name}.original", document.data)

    def pack(self, files: Mapping[str, str], folder: UnpackedFolder) -> Iterator[tuple[str, bytes]]:
        for name in files:
            with located(file=f"{name}.wrappings"):
                suffix, layers = _read_facts(folder.read_json(f"{name}.wrappings"))
            with located(file=f"{name}.{suffix}"):
                content = folder.read(f"{name}.{suffix}")
                if suffix == "json":
                    content = _checked_json(content)
            original = folder.read(f"{name}.original") if folder.find(f"{name}.original") else b""
            unchanged = original and not folder.rebuild and _holds(original, content, layers)
            yield name, original if unchanged else wrap(layers, content)


def _is_json(content: bytes) -> bool:
    try:
        return _checked_json(content) == content
    except FormatError:
        return False


def _checked_json(content: bytes) -> bytes:
    """As UTF-8 without a mark, which is all that GameMaker parses, however an editor saved it."""
    text = decode_text(content)
    content = text.encode()
    try:
        JsonTree(content, None, lambda offset, size, data: None).root()
    except FormatError as error:
        refuse_merge_conflict(text)
        lines = unix_lines(content[: error.offset].decode(errors="replace")).split("\n")
        raise FormatError(error.message, line=len(lines), column=len(lines[-1]) + 1) from None
    return content


def _holds(original: bytes, content: bytes, layers: Sequence[Layer]) -> bool:
    with suppress(FormatError):
        before, after = unwrap(original), unwrap(wrap(layers, content))
        return before.content == after.content and before.layers == after.layers
    return False


@dataclass
class _Facts:
    content: Literal["json", "bin"]
    wrappings: list[dict[str, object]]


def _read_facts(stored: object) -> tuple[str, list[Layer]]:
    facts = convert_json(versioned(stored, _VERSION), _Facts)
    return facts.content, [_read_layer(layer) for layer in facts.wrappings]


def _read_layer(stored: dict[str, object]) -> Layer:
    with suppress(ValueError, LookupError):
        fields = {
            key: bytes.fromhex(str(value)) if key in _IN_HEX else value for key, value in stored.items()
        }
        return convert_json(fields, _LAYERS[str(stored["kind"])])
    raise FormatError(f"expected a wrapping as unpack wrote it, found {brief(stored)}")
