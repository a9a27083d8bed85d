"""What can go wrong with a declaration, with data, and with values to be written."""

from __future__ import annotations

from collections.abc import Iterable

from oldbytes.core import Error, FormatError, InvalidValueError


class DeclarationError(Error, TypeError):
    """A mistake in a record's declaration."""

    code = "declaration"


class ParseError(FormatError):
    """The data does not match the declaration. ``where`` is the field, ``offset`` is in bytes."""


class BuildError(InvalidValueError):
    """The value of the field ``where`` does not fit, or contradicts another."""


class MisfitError(Exception):
    """A value cannot be encoded. Whoever knows the place turns this into a BuildError."""


def path_text(trail: Iterable[str | int]) -> str:
    """``Archive.index[1].offset`` from its steps."""
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in trail).lstrip(".")
