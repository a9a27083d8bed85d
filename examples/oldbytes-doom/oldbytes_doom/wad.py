"""A WAD file: a header, lumps of data, and a directory that says where each lump lies."""

from typing import Annotated

from oldbytes.core import Node
from oldbytes.layout import AsMember, Bytes, Count, LayoutDocument, Pointer, Record, Text, derived, this, u32

MAP_LUMPS = {
    *("THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SECTORS"),
    *("SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"),  # These are worked out by a node builder.
}


class Lump(Record, endian="little"):
    offset: u32 = derived()
    size: u32 = derived()
    name: Annotated[str, Text(8, "cp437")]
    data: Annotated[bytes, Pointer(this.offset), Bytes(this.size), AsMember(name=this.name)]


class Wad(Record, endian="little"):
    kind: Annotated[str, Text(4, "ascii")]
    count: u32 = derived()
    directory_offset: u32 = derived()
    lumps: Annotated[list[Lump], Pointer(this.directory_offset), Count(this.count)]


class WadDocument(LayoutDocument):
    record = Wad

    def maps(self) -> dict[str, dict[str, Node]]:
        """The lumps of each map, by name. They follow a marker lump that has the map's name."""
        maps: dict[str, dict[str, Node]] = {}
        marker = ""
        for lump in self["lumps"]:
            name = str(lump["name"].value)
            if name in MAP_LUMPS:
                maps.setdefault(marker, {})[name] = lump["data"]
            else:
                marker = name
        return maps
