"""What static/view.js calls: the walls of a map, seen from above."""

from typing import Annotated

from oldbytes.core import FormatError, NotFoundError, located
from oldbytes.layout import Record, Rest, i16, u16

from .wad import WadDocument


class Vertex(Record, endian="little"):
    x: i16
    y: i16


class Line(Record, endian="little", size=14, padded=True):
    start: u16
    end: u16


class Vertexes(Record, endian="little"):
    items: Annotated[list[Vertex], Rest()]


class Lines(Record, endian="little"):
    items: Annotated[list[Line], Rest()]


class Automap:
    def __init__(self, document: WadDocument) -> None:
        self._wad = document

    def names(self) -> list[str]:
        return list(self._wad.maps())

    def walls(self, name: str) -> list[tuple[int, int, int, int]]:
        """The x and y of both ends of each line of that map."""
        lumps = self._wad.maps().get(name, {})
        with located(file=self._wad.name):
            if "VERTEXES" not in lumps or "LINEDEFS" not in lumps:
                raise NotFoundError(f"{name} needs a VERTEXES and a LINEDEFS lump to be drawn")
            points = Vertexes.parse(bytes(lumps["VERTEXES"].content)).items
            lines = Lines.parse(bytes(lumps["LINEDEFS"].content)).items
            if any(max(line.start, line.end) >= len(points) for line in lines):
                raise FormatError(f"a line of {name} ends at a vertex past the {len(points)} that it has")
        ends = ((points[line.start], points[line.end]) for line in lines)
        return [(start.x, start.y, end.x, end.y) for start, end in ends]
