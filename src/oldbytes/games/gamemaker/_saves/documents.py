"""A wrapped save as a document."""

from collections.abc import Iterable, Mapping

from oldbytes.core import (
    BYTES,
    GAP,
    RECORD,
    Branch,
    Document,
    Leaf,
    Location,
    Part,
    Problem,
    Source,
    Stream,
    Value,
    cached,
)

from .detect import starts_json
from .ds_parts import DsTree
from .json_parts import JsonTree
from .wrappings import Unwrapped, unwrap


class WrappedSave(Document):
    """JSON and a ds_map have fields. Anything else is one, ``content``, until a layout describes it."""

    def _unwrap(self) -> Unwrapped:
        return unwrap(self.data)

    @cached
    def unwrapped(self) -> Unwrapped:
        return self._unwrap()

    def _stream(self) -> Stream | None:
        decoded = [name for name in self.unwrapped.wrappings if name != "nul"]
        return Stream(", then ".join(decoded), Source.of(self.unwrapped.content)) if decoded else None

    def _write(self, offset: int, size: int, data: bytes) -> None:
        content = self.unwrapped.content
        self.replace(self.unwrapped.rewrap(content[:offset] + data + content[offset + size :]))

    def _store(self, content: Value) -> None:
        assert isinstance(content, bytes)
        self.replace(self.unwrapped.rewrap(content))

    def describe(self) -> Part:
        content, stream = self.unwrapped.content, self._stream()
        if self._is_ds():
            return DsTree(content, stream, self._write).root()
        if not starts_json(content):
            places = [Location.of_bytes(0, len(content), stream)]
            return Branch("", RECORD, [Leaf("content", BYTES, content, places, store=self._store)], places)
        root = JsonTree(content, stream, self._write).root()
        return root if stream else with_tail(root, "(closing NUL)", self.source, len(content), None)

    def summary(self) -> Mapping[str, object]:
        content = "JSON" if self._is_json() else "ds" if self._is_ds() else "binary"
        return {**self._wrapping_facts(), "content": content}

    def _is_ds(self) -> bool:
        return self.unwrapped.wrappings[-1:] == ("hex",)

    def _is_json(self) -> bool:
        """Raises if the content is broken."""
        return self.root.type.is_container and starts_json(self.unwrapped.content)

    def _wrapping_facts(self) -> dict[str, object]:
        return {"wrappings": list(self.unwrapped.wrappings), "content_size": len(self.unwrapped.content)}

    def check(self) -> Iterable[Problem]:
        self._is_json()
        return ()


def with_tail(root: Part, name: str, source: Source, start: int, stream: Stream | None) -> Part:
    """A record with the bytes from ``start`` on as a last gap."""
    size = len(source) - start
    if size <= 0 or root.type.kind != "record":
        return root
    tail = Leaf(name, GAP, source.window(start, size), [Location.of_bytes(start, size, stream)])
    return Branch("", root.type, lambda: [*root.children, tail], root.locations, error=root.error)
