"""The family of errors that bad input raises."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

current_file: ContextVar[str | None] = ContextVar("current_file", default=None)


def describe_place(
    file: str | None, where: str | None, offset: int | None, line: int | None, column: int | None
) -> str:
    """Spell a place the same way in every message: ``file:line:column: where at 0x18``."""
    position = [str(number) for number in (line, column) if number is not None]
    outer = ":".join([file, *position]) if file else f"line {':'.join(position)}" if position else ""
    inner = " ".join(filter(None, [where, None if offset is None else f"at 0x{offset:X}"]))
    return ": ".join(filter(None, [outer, inner]))


class Error(Exception):
    """The base of every error that bad input causes. ``str(error)`` is a whole sentence, place included."""

    code = "error"

    def __init__(
        self,
        message: str,
        *,
        file: str | None = None,
        where: str | None = None,
        offset: int | None = None,
        line: int | None = None,
        column: int | None = None,
        code: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.file = file
        self.where = where
        self.offset = offset
        self.line = line
        self.column = column
        if code is not None:
            self.code = code

    def locate(self, *, file: str | None = None, where: str | None = None, line: int | None = None) -> Self:
        """Fill in the parts of the place that the code which raised the error did not know."""
        self.file = self.file or file
        self.where = self.where or where
        self.line = self.line or line
        return self

    def __str__(self) -> str:
        place = describe_place(self.file, self.where, self.offset, self.line, self.column)
        return f"{place}: {self.message}" if place else self.message


class FormatError(Error, ValueError):
    """The bytes or the text are not what the format allows."""

    code = "malformed"


class InvalidValueError(Error, ValueError):
    """A new value does not fit where it was to go. Nothing was changed."""

    code = "invalid-value"


class NotFoundError(Error, LookupError):
    """A file, field or member is missing, or its name is ambiguous."""

    code = "not-found"


class UnsupportedError(Error):
    """The input may be sound, but this cannot be done with it."""

    code = "unsupported"


class LimitError(Error):
    """The input asks for more than a limit allows."""

    code = "limit"


class StorageError(Error):
    """The file system refused to read or write."""

    code = "storage"


class ConflictError(Error):
    """Going on would overwrite something that changed, or that was not ours to replace."""

    code = "conflict"


@contextmanager
def located(*, file: str | None = None, where: str | None = None, line: int | None = None) -> Iterator[None]:
    """Give this place to any error raised inside that has none yet, and this file to any warning."""
    outer = current_file.get()
    current_file.set(file or outer)
    try:
        yield
    except Error as error:
        error.locate(file=file, where=where, line=line)
        raise
    finally:
        current_file.set(outer)


@contextmanager
def storage_errors(action: str, path: object) -> Iterator[None]:
    """Turn the operating system's refusal to ``action`` the file into a `StorageError`."""
    try:
        yield
    except OSError as error:
        raise StorageError(f"cannot {action}: {_reason(error)}", file=str(path)) from error


def as_error(error: Exception) -> Error:
    """Any failure as an `Error`, for a face that must answer with a sentence. Our own are ``internal``."""
    if isinstance(error, Error):
        return error
    if isinstance(error, OSError):
        return StorageError(_reason(error), file=error.filename and str(error.filename))
    if isinstance(error, MemoryError):
        return LimitError("the machine ran out of memory")
    if isinstance(error, RecursionError):
        return LimitError(
            "it is nested more deeply than this command can follow, whatever the limit nesting is"
        )
    return Error(
        f"this is a fault in oldbytes ({type(error).__name__}: {error}); "
        "please report it, with what --debug prints",
        code="internal",
    )


def _reason(error: OSError) -> str:
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
