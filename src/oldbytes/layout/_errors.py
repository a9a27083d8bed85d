"""What can go wrong with a declaration, with data, and with values to be written."""

from collections.abc import Iterable

from oldbytes.core import Error, FormatError, InvalidValueError, brief, limits

TOO_DEEP = "records are nested deeper than Python can follow"


class DeclarationError(Error, TypeError):
    """A mistake in a record's declaration."""

    code = "declaration"


class ParseError(FormatError):
    """The data does not match the declaration. ``where`` is the field, ``offset`` is in bytes."""


class BuildError(InvalidValueError):
    """The value of the field ``where`` does not fit, or contradicts another."""


class EvaluationError(Exception):
    """An expression has no value for this data. The reader or writer adds the place."""


class MisfitError(Exception):
    """A value cannot be encoded. Whoever knows the place turns this into a BuildError."""


class DeclinedError(Exception):
    """Generated code met something that may be right, and leaves it to the plain code."""


def path_text(trail: Iterable[str | int]) -> str:
    """``Archive.index[1].offset`` from its steps."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in trail).lstrip(".")


def whole_number(value: object, what: str, least: int = 0) -> int:
    """An argument of a declaration, checked."""
    if not isinstance(value, int) or value < least:
        raise DeclarationError(f"{what} must be a whole number from {least} up, not {value!r}")
    return int(value)


def check_size(size_bytes: int) -> None:
    """Refuse to declare what no file could hold."""
    if size_bytes > limits.file_bytes:
        raise DeclarationError(f"it takes {brief(size_bytes)} bytes, which is over the limit for a file")
