"""One guess about a stretch of a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Kind = Literal["table", "embedded", "compressed", "text", "records", "high-entropy"]
Octets: TypeAlias = NDArray[np.uint8]
Span: TypeAlias = tuple[int, int]

CHUNK_BYTES = 1 << 18
"""How much NumPy works on at once, so that its temporary arrays stay small beside the file."""


@dataclass(frozen=True, slots=True)
class Finding:
    """Something that `scan` found in a file.

    ``what`` is the guess, and ``evidence`` the reason for it. ``facts`` has its numbers, for programs.
    """

    kind: Kind
    offset: int
    size: int
    what: str
    evidence: str
    facts: Mapping[str, object] = field(default_factory=dict)

    @property
    def span(self) -> Span:
        return self.offset, self.offset + self.size

    def to_json(self) -> dict[str, object]:
        names = ("kind", "offset", "size", "what", "evidence")
        return {name: getattr(self, name) for name in names} | dict(self.facts)
