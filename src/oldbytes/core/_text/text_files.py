"""Text files as editors really save them, and text that is safe to print."""

import codecs
import re

from .._errors import FormatError
from .._wording import brief

_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_INTEGER = re.compile(r"[+-]?(?:0[xX]([0-9a-fA-F]{1,32})|[0-9]{1,40})")


def decode_text(data: bytes, *, encoding: str = "utf-8") -> str:
    """Decode strictly, as the byte order mark says or else in ``encoding``. Line ends are left alone.

    Name an ``encoding`` only where the format fixes one, or the file declares it.
    """
    mark = next(filter(data.startswith, _MARKED), b"")
    body, encoding = data[len(mark) :], _MARKED.get(mark, encoding)
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        line = unix_lines(body[: error.start].decode(encoding, "replace")).count("\n") + 1
        wanted = "UTF-8" if mark else encoding.upper()
        message = f"byte 0x{body[error.start]:02X} is not {encoding.upper()}; save the file as {wanted}"
        raise FormatError(message, line=line, code="encoding") from None
    except (LookupError, UnicodeError):
        message = f"it declares the unknown encoding {brief(encoding)}; save it as UTF-8, and declare that"
        raise FormatError(message, code="encoding") from None
    if "\0" in text[:2]:
        message = "it has zero bytes, as UTF-16 without a byte order mark does; save the file as UTF-8"
        raise FormatError(message, line=1, code="encoding")
    return text


def encode_like(original: bytes, text: str) -> bytes:
    """``text`` with the byte order mark of ``original``, in the encoding that goes with it."""
    mark = next(filter(original.startswith, _MARKED), b"")
    return mark + text.encode(_MARKED.get(mark, "utf-8"))


def unix_lines(text: str) -> str:
    """``text`` with ``\\n`` for every kind of line end, and without the end mark that DOS adds."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def refuse_merge_conflict(text: str) -> None:
    """Raise if git has left its markers in ``text``, which has `unix_lines`."""
    start = re.search(r"^<{7} ", text, re.MULTILINE)
    if start and re.compile(r"^={7}$", re.MULTILINE).search(text, start.end()):
        raise merge_conflict(text.count("\n", 0, start.start()) + 1)


def merge_conflict(line: int | None, file: str | None = None) -> FormatError:
    """The error for a parser that meets one of git's markers by itself."""
    return FormatError("it has an unresolved merge conflict", file=file, line=line, code="merge-conflict")


def parse_integer(text: str) -> int | None:
    """``12``, ``-3``, ``007`` or ``0x1F`` as a number; None for anything else, which ``int`` may take."""
    match = _INTEGER.fullmatch(text)
    return int(text, 16 if match[1] else 10) if match else None


def printable(text: str) -> str:
    """``text`` with whatever could steer a terminal written as an escape. Line feeds and tabs stay."""
    return CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
