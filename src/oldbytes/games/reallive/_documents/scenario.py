"""A scenario as a document: a loose file, or a member of an archive."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

from oldbytes.core import (
    BYTES,
    GAP,
    LIST,
    RECORD,
    Branch,
    Error,
    InvalidValueError,
    LazyList,
    Leaf,
    Location,
    Part,
    Problem,
    Source,
    Stream,
    Transaction,
    Type,
    Value,
    decode_text,
    located,
    operation,
)
from oldbytes.layout import record_part

from .._archive.headers import HEADER_BYTES, Container, Metadata
from .._archive.key_search import NO_KEY
from .._archive.relocation import Replacement, relocate
from .._archive.scenario import (
    Scenario,
    is_rldev_metadata,
    needs_key,
    read_container,
    read_header,
    transform_in,
)
from .._archive.stripping import strip_debug_data
from .._assembly import assemble, format_element, format_marker, parse_element
from .._bytecode import Kind, Marker
from .._files import ScenarioFile
from .._game import Novel
from .._scenario_checks import check_scenario
from .base import RealLiveDocument

_DERIVED = ("kidoku", "names", "code_offset", "unpacked_size", "packed_size", "entrypoints")
_NAME = Type("text")
_ELEMENTS = [Type("text", kind.name.lower(), help="One statement of assembly") for kind in Kind]


class ScenarioDocument(RealLiveDocument, ScenarioFile):
    def read(self) -> Scenario:
        with located(file=self.name):
            body = self.data
            if "key" not in self.workspace.options or not needs_key(read_header(body)):
                return Scenario.from_body(body)
            stored = Scenario.from_body(body, NO_KEY)
            key = Novel.of(self).key_for(stored)
            return replace(stored, data=key.apply(stored.data), key=key)

    def store(self, scenario: Scenario) -> Transaction:
        with located(file=self.name):
            return self.replace(Novel.of(self).keyed(scenario).to_body())

    @operation
    def assemble(self, source: bytes, line_markers: bool = False) -> None:
        """Replace the whole scenario by what an assembly file says."""
        self.store(assemble(decode_text(source), file="source", line_markers=line_markers).scenario)

    @operation
    def strip_debug_data(self) -> None:
        """Remove line markers, the name table and debug messages."""
        self.store(strip_debug_data(self.scenario))

    def summary(self) -> Mapping[str, object]:
        scenario = self.scenario
        code = scenario.code
        return {
            "compiler_version": scenario.compiler_version,
            **({"key": str(scenario.key)} if scenario.key else {}),
            "transform": scenario.transform.name.lower(),
            "debug_data": Kind.LINE in code.kinds,
            "code_bytes": len(code.data),
            "elements": len(code),
            "markers": len(code.markers),
            "entrypoints": sorted(scenario.entrypoints),
            "names": [scenario.transform.decode(name) for name in scenario.names],
        }

    def check(self) -> Iterator[Problem]:
        novel = Novel.of(self)
        return check_scenario(self.read(), novel.entrypoints_of if novel.archive else None)

    def describe(self) -> Part:
        source, parts = self.source, []
        container = record_part(Container, source, write=self.splice)
        if len(source) >= HEADER_BYTES:
            parts.append(_with_derived_marked(container.children[0]))
        everything = [Location.of_bytes(0, len(source))]
        try:
            read_header(source)
            if container.error:
                raise container.error
            parts += self._after_header(*(part for part in container.children[1:] if part.type is not GAP))
        except Error as error:
            return Branch("", RECORD, parts, everything, error=error)
        return Branch("", RECORD, parts, everything)

    def _after_header(
        self, kidoku: Part, names: Part, metadata: Part, code: Part, tail: Part
    ) -> Iterator[Part]:
        """The container's parts, with labels for the markers, the names as text, and the code unpacked."""
        stored = bytes(metadata.content())
        markers = LazyList(len(kidoku.children), lambda index: _labelled(kidoku.children[index]))
        yield Branch("kidoku", LIST, markers, kidoku.locations)
        yield Branch("names", LIST, lambda: list(self._names(names, stored)), names.locations)
        if is_rldev_metadata(stored):
            yield record_part(
                Metadata, self.source, metadata.locations[0].start, name="metadata", write=self.splice
            )
        elif stored:
            yield Leaf("metadata", BYTES, stored, metadata.locations)
        yield _CodePart(self, code.locations[0])
        if len(tail.content()):
            yield Leaf("tail", GAP, tail.content(), tail.locations)

    def _names(self, listed: Part, metadata: bytes) -> Iterator[Part]:
        names, transform = [name.text for name in read_container(self.data).names], transform_in(metadata)

        def store(index: int, text: Value) -> None:
            changed = (*names[:index], transform.encode(str(text)), *names[index + 1 :])
            self.store(replace(self.scenario, names=changed))

        for index, (name, part) in enumerate(zip(names, listed.children, strict=True)):
            yield Leaf("", _NAME, transform.decode(name), part.locations, store=partial(store, index))


def _with_derived_marked(header: Part) -> Part:
    fields = list(header.children)
    for field in fields:
        field.placement = field.name in _DERIVED
    return Branch(header.name, header.type, fields, header.locations)


def _labelled(marker: Part) -> Part:
    value = marker.value
    assert isinstance(value, int)
    return Leaf("", marker.type, value, marker.locations, store=marker.set, label=format_marker(value))


class _CodePart(Part):
    """The elements, each as a statement of assembly. Changing one moves whatever points past it."""

    name = "code"
    type = LIST

    def __init__(self, document: ScenarioDocument, packed: Location) -> None:
        self._document = document
        self._packed = packed

    @cached_property
    def _read(self) -> tuple[Sequence[Part], Error | None]:
        try:
            scenario = self._document.scenario
        except Error as error:
            return (), error
        code = scenario.readable_code
        stream = Stream("code", Source.of(scenario.data))
        return LazyList(len(code), partial(self._element, scenario, stream)), code.error

    def _element(self, scenario: Scenario, stream: Stream, index: int) -> Part:
        code = scenario.readable_code
        element = code[index]
        is_listed = isinstance(element, Marker) and element.index < len(scenario.kidoku)
        return Leaf(
            "",
            _ELEMENTS[code.kinds[index]],
            format_element(element, scenario.transform),
            [Location.of_bytes(code.offsets[index], code.offsets[index + 1] - code.offsets[index], stream)],
            store=lambda text: self._change(index, index + 1, text),
            label=format_marker(scenario.kidoku[element.index])
            if isinstance(element, Marker) and is_listed
            else None,
        )

    @property
    def locations(self) -> Sequence[Location]:
        return [self._packed]

    @property
    def children(self) -> Sequence[Part]:
        return self._read[0]

    def child_keys(self) -> Sequence[Hashable] | None:
        if self.error:
            return None
        return self._document.scenario.code.keys(self._document.scenario.kidoku)

    @property
    def error(self) -> Error | None:
        return self._read[1]

    @property
    def resizable(self) -> bool:
        return True

    def insert(self, index: int, value: Value) -> None:
        if not isinstance(value, str):
            raise InvalidValueError("expected a statement of assembly, such as pause")
        self._change(index, index, value)

    def remove(self, index: int) -> None:
        self._change(index, index + 1, None)

    def _change(self, start: int, stop: int, statement: Value) -> None:
        scenario = self._document.scenario
        try:
            data = b"" if statement is None else parse_element(str(statement), scenario.transform).encode()
        except Error as error:
            column = f" (column {error.column} of the statement)" if error.column else ""
            raise InvalidValueError(error.message + column) from None
        changed = relocate(scenario, [Replacement(start, stop, data)])
        if len(changed.code) != len(scenario.code) - (stop - start) + bool(data):
            raise InvalidValueError(
                "the engine would not read this as one element; put its text in double quotes"
            )
        self._document.store(changed)
