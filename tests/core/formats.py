"""Small formats that are not flat files: XML, a compressed stream, and an index into another file."""

import re
import struct
import zlib
from html import escape, unescape

from oldbytes.core import (
    BYTES,
    LIST,
    RECORD,
    Branch,
    Document,
    Format,
    FormatError,
    Leaf,
    Location,
    Match,
    Member,
    Problem,
    Source,
    Stream,
    Type,
    cached,
    operation,
)

TEXT = Type("text")
U16 = Type("integer", "u16", minimum=0, maximum=0xFFFF)


class Party(Document):
    """``<party class="…">`` of ``<hero name="…"/>``. A hero with no class inherits the party's."""

    def describe(self):
        heroes = list(re.finditer(rb"<hero\b[^>]*/>", self.data))
        party = self._attributes(re.search(rb"<party\b[^>]*>", self.data))

        def insert(index, value):
            at = heroes[index].start() if index < len(heroes) else self.data.index(b"</party>")
            self.splice(at, 0, f'<hero name="{escape(value["name"])}"/>'.encode())

        def remove(index):
            self.splice(heroes[index].start(), len(heroes[index][0]), b"")

        items = [self._hero(hero, party) for hero in heroes]
        return Branch("", RECORD, [*party, Branch("heroes", LIST, items, insert=insert, remove=remove)])

    def _attributes(self, tag):
        return [self._attribute(tag.start(), found) for found in re.finditer(rb'(\w+) *= *"([^"]*)"', tag[0])]

    def _attribute(self, base, found):
        offset, size = base + found.start(2), len(found[2])
        return Leaf(
            found[1].decode(),
            TEXT,
            unescape(found[2].decode()),
            [Location.of_bytes(offset, size)],
            store=lambda text: self.splice(offset, size, escape(text).encode()),
        )

    def _hero(self, tag, party):
        def override(name):
            return lambda text: self.splice(tag.end() - 2, 0, f' {name}="{escape(text)}"'.encode())

        fields = self._attributes(tag)
        own = {field.name for field in fields}
        fields += [Leaf(a.name, TEXT, a.value, store=override(a.name)) for a in party if a.name not in own]
        return Branch("", RECORD, fields, [Location.of_bytes(tag.start(), len(tag[0]))])


class Scores(Document):
    """``ZSCO``, then a zlib stream of u16."""

    @cached
    def stream(self):
        try:
            return Stream("zlib", Source.of(zlib.decompress(self.data[4:])))
        except zlib.error:
            raise FormatError("expected a zlib stream", where="scores", offset=4) from None

    def describe(self):
        scores = Branch(
            "scores", LIST, lambda: [self._score(at) for at in range(0, len(self.stream.source), 2)]
        )
        return Branch("", RECORD, [Leaf("magic", BYTES, b"ZSCO", [Location.of_bytes(0, 4)]), scores])

    def _score(self, at):
        def store(value):
            plain = self.stream.source.spliced(at, 2, struct.pack("<H", value))
            self.replace(b"ZSCO" + zlib.compress(bytes(plain)))

        value = int.from_bytes(self.stream.source.read(at, 2), "little")
        return Leaf("", U16, value, [Location.of_bytes(at, 2, self.stream)], store=store)

    @operation
    def add_bonus(self, points: int, only: list[int] | None = None) -> None:
        """Raise the scores."""
        for position, score in enumerate(self["scores"]):
            if only is None or position in only:
                score.set(score.value + points)


def blob_starts(source):
    starts, at = [], 4
    while at < len(source):
        starts.append(at)
        at += 2 + int.from_bytes(source.read(at, 2), "little")
    return starts


class Blobs(Document):
    """``BLOB``, then length-prefixed members. The file ``index.ptr`` points at them."""

    def describe(self):
        blobs = Branch("blobs", LIST, [self._blob(at) for at in blob_starts(self.source)])
        return Branch("", RECORD, [blobs])

    def _blob(self, at):
        size = int.from_bytes(self.source.read(at, 2), "little")
        return Leaf(
            "",
            BYTES,
            self.source.window(at + 2, size),
            [Location.of_bytes(at + 2, size)],
            store=lambda data: self.splice(at, 2 + size, struct.pack("<H", len(data)) + data),
        )

    def members(self):
        return [Member(f"B-{n}", f"blobs[{n}]") for n in range(len(blob_starts(self.source)))]

    def edited(self, before):
        moved = dict(zip(blob_starts(before), blob_starts(self.source), strict=True))
        if self.workspace.find("index.ptr"):
            for pointer in self.workspace.document("index.ptr")["pointers"]:
                pointer.set(moved[pointer.value])


class Pointers(Document):
    """``PNTR``, then u16 offsets into ``data.blob``."""

    def describe(self):
        pointers = [self._pointer(at) for at in range(4, len(self.source), 2)]
        return Branch("", RECORD, [Branch("pointers", LIST, pointers)])

    def _pointer(self, at):
        value = int.from_bytes(self.source.read(at, 2), "little")
        place = [Location.of_bytes(at, 2)]
        return Leaf("", U16, value, place, store=lambda new: self.splice(at, 2, struct.pack("<H", new)))


def check_pointers(workspace):
    starts = blob_starts(workspace.document("data.blob").source)
    for pointer in workspace.document("index.ptr")["pointers"]:
        if pointer.value not in starts:
            yield Problem("bad-pointer", "error", "point it at a blob", file="index.ptr", where=pointer.path)


def starting(magic):
    return lambda source, name: Match.CERTAIN if source.read(0, len(magic)) == magic else Match.NO


FORMATS = [
    Format("test/party", "party", starting(b"<party"), Party),
    Format("test/scores", "score table", starting(b"ZSCO"), Scores),
    Format("test/blobs", "blob file", starting(b"BLOB"), Blobs),
    Format("test/pointers", "pointer file", starting(b"PNTR"), Pointers, check_folder=check_pointers),
]

PARTY = (
    b'<party class = "monk">\r\n\t<!-- keep me -->\r\n'
    b'\t<hero name="Ann"/>\r\n\t<hero name="Bo"  class="bard"/>\r\n</party>'
)
SCORES = b"ZSCO" + zlib.compress(struct.pack("<3H", 10, 20, 30), level=0)
BLOBS = b"BLOB" + b"".join(struct.pack("<H", len(blob)) + blob for blob in (SCORES, PARTY, b"plain"))
POINTERS = b"PNTR" + struct.pack("<3H", *reversed(blob_starts(Source.of(BLOBS))))
FILES = {"party.xml": PARTY, "Saves/Scores.Z": SCORES, "data.blob": BLOBS, "index.ptr": POINTERS}
