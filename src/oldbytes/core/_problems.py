"""Faults found in files."""

from dataclasses import KW_ONLY, asdict, dataclass
from typing import Literal, Self

from ._errors import Error, describe_place

Severity = Literal["error", "warning", "note"]


@dataclass(frozen=True, slots=True)
class Problem:
    """A fault, with a stable ``code`` and a ``message`` that says what to do.

    ``where`` is a node's path wherever there is one, so that a tool can jump to the cause.
    """

    code: str
    severity: Severity
    message: str
    _: KW_ONLY
    file: str | None = None
    where: str | None = None
    offset: int | None = None
    line: int | None = None
    column: int | None = None

    @classmethod
    def from_error(cls, error: Error, severity: Severity = "error") -> Self:
        return cls(
            error.code,
            severity,
            error.message,
            file=error.file,
            where=error.where,
            offset=error.offset,
            line=error.line,
            column=error.column,
        )

    @property
    def place(self) -> str:
        return describe_place(self.file, self.where, self.offset, self.line, self.column)

    def to_json(self) -> dict[str, object]:
        return asdict(self)

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.place, self.severity, f"{self.message} [{self.code}]"]))
