"""Adding a field to a declaration, or starting one. What the user wrote in its file is never changed."""

import ast
import json
import keyword
import re
from collections.abc import Collection, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from oldbytes.core import (
    Document,
    Error,
    FormatError,
    InvalidValueError,
    UnsupportedError,
    brief,
    located,
    read_file,
    write_file,
)
from oldbytes.core._model.documents import UNKNOWN

from .._hex.pages import field_within
from .._hex.text import encode
from .._session.session import Session
from .pictures import Look

_NUMBER = re.compile(r"[ui](8|16|24|32|64)|f(32|64)")
_EMPTY = b"""from typing import Annotated

from oldbytes.layout import Record


class Guess(Record, endian="little"):
    pass
"""


class NewField(NamedTuple):
    """``annotation`` is what goes inside ``Annotated[...]``, but for the field's place."""

    name: str
    offset: int
    size: int
    annotation: Sequence[str]


def value_field(name: str, offset: int, size: int, type: str, order: str, encoding: str) -> NewField:
    """``type`` is ``bytes``, ``text`` or a number's; several of those numbers make a list."""
    if type == "bytes":
        return NewField(name, offset, size, ["bytes", f"Bytes({size})"])
    if type == "text":
        encode("", encoding)
        return NewField(name, offset, size, ["str", f"Text({size}, {_literal(encoding)})"])
    if not _NUMBER.fullmatch(type) or order not in ("little", "big"):
        raise InvalidValueError(f"there is no type {brief(type)} in the order {brief(order)}")
    items, rest = divmod(size, each := int(type[1:]) // 8)
    if rest:
        raise InvalidValueError(f"each {type} takes {each} bytes, which {size} is no multiple of")
    annotation = [type] if items == 1 else [f"list[{type}]", f"Count({items})"]
    return NewField(name, offset, size, annotation + [f'Endian("{order}")'] * (each > 1))


def picture_field(name: str, offset: int, size: int, look: Look) -> NewField:
    height, keywords = look.height_in(size), look.keywords()
    size = height * look.row_bytes
    arguments = [str(look.width), str(height), *(f"{key}={_literal(each)}" for key, each in keywords.items())]
    order = ['Endian("little")'] * ("colour" in keywords)
    return NewField(
        name, offset, size, ["bytes", f"Bytes({size})", *order, f"AsPicture({', '.join(arguments)})"]
    )


def _literal(value: str | int | bytes) -> str:
    return f'bytes.fromhex("{value.hex()}")' if isinstance(value, bytes) else json.dumps(value)


def why_undeclarable(document: Document) -> str | None:
    if document.holder:
        return "a member cannot have a declaration of its own; save it as a file, and open that"
    if document.format is not UNKNOWN and not document.format.name.startswith("layout/"):
        return "its format is built in"
    return None


def start_declaration(session: Session, document: Document, text: str) -> str:
    """Write ``text`` to a new file beside the document's, and read the document with its ``Guess``.

    A file that is there already is neither replaced nor run, since it may have come with the game.
    """
    _require_declarable(document)
    beside = session.workspace.root / document.file
    stem = re.sub(r"\W", "_", beside.name.lower())
    paths = (beside.with_name(f"{stem}_layout{number if number > 1 else ''}.py") for number in count(1))
    path = next(path for path in paths if not path.exists() and not path.is_symlink())
    heading = f"# Any command reads the file with this if it is given --layout {path.name}:Guess\n\n"
    write_file(path, (heading + text).encode(), backup=False, replaces=b"")
    try:
        session.declare(document.file, f"{path}:Guess")
    except Error:
        path.unlink()
        raise
    return f"{path}:Guess"


def add_field(session: Session, document: Document, field: NewField) -> str:
    """Add it to the document's declaration, and read that again. Returns what ``--layout`` calls it."""
    _require_declarable(document)
    reference = session.declaration_of(document.file)
    if reference is not None:
        session.load_declarations()  # The user may just have saved it, perhaps with a mistake.
    _check(session.document(document.file), field)
    if reference is None:
        return start_declaration(session, document, with_field(_EMPTY, "Guess", field).decode())
    place, _, record = reference.rpartition(":")
    if not place.lower().endswith(".py"):
        raise UnsupportedError(
            f"a field can be added only to a declaration in a .py file, not to {reference}"
        )
    start = getattr(document, "offset", 0)
    if field.offset < start:
        raise InvalidValueError(f"{record} starts after those bytes, at 0x{start:X}")
    before = read_file(place)
    with located(file=place):
        after = with_field(before, record, field._replace(offset=field.offset - start))
    write_file(Path(place), after, backup=False, replaces=before)
    try:
        session.load_declarations()
        if error := session.document(document.file).root.error:
            raise error
    except Error as error:
        write_file(Path(place), before, backup=False, replaces=after)
        session.load_declarations()
        raise InvalidValueError(f"it cannot go at the end of {record}: {error.message}") from None
    return reference


def _require_declarable(document: Document) -> None:
    if reason := why_undeclarable(document):
        raise UnsupportedError(reason, file=document.name)


def _check(document: Document, field: NewField) -> None:
    name, offset, size, _ = field
    if not re.fullmatch("[a-z][a-z0-9_]*", name, re.ASCII | re.IGNORECASE) or keyword.iskeyword(name):
        raise InvalidValueError(f"expected a name such as gold or hit_points, found {brief(name)}")
    if any(child.name == name and child.type.kind != "gap" for child in document.root):
        raise InvalidValueError(f"there is a field {name} already")
    if not 0 <= offset < offset + size <= len(document.source):
        raise InvalidValueError(f"{size:,} bytes from 0x{offset:X} are not inside the file")
    if error := document.root.error:
        raise error
    if owner := field_within(document, offset, offset + size):
        raise InvalidValueError(f"some of those bytes belong to {owner}; change that in the declaration")


def with_field(source: bytes, record: str, field: NewField) -> bytes:
    """A module's ``source`` with a line at the end of the class ``record``, and the imports that it needs."""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError) as error:
        reason = "save it as UTF-8" if b"\0" in source else f"mend it first: {error.args[0]}"
        raise FormatError(reason, line=getattr(error, "lineno", None), code="declaration") from None
    classes = [each for each in module.body if isinstance(each, ast.ClassDef) and each.name == record]
    if not classes:
        raise UnsupportedError(f"it has no class {record} to add the field to")
    lines, body = source.splitlines(keepends=True), classes[-1].body
    indent, last = lines[body[0].lineno - 1][: body[0].col_offset], body[-1].end_lineno or 0
    if indent.strip():
        raise UnsupportedError(f"put the body of {record} on lines of its own first")
    newline = b"\r\n" if b"\r\n" in source else b"\n"
    lines[last - 1] = lines[last - 1].rstrip(b"\r\n") + newline
    kind, *specs = field.annotation
    place = f"At(0x{field.offset:X})"
    annotation = f"Annotated[{', '.join([kind, place, *specs])}]"
    is_filler = lines[last - 1].strip() == b"pass" and body[-1].lineno == last
    lines[last - is_filler : last] = [indent + f"{field.name}: {annotation}".encode() + newline]
    used = {node.id for node in ast.walk(ast.parse(annotation)) if isinstance(node, ast.Name)}
    _import(lines, module.body[: module.body.index(classes[-1])], used - {"bytes", "str", "list"}, newline)
    return b"".join(lines)


def _import(lines: list[bytes], above: Sequence[ast.stmt], names: Collection[str], newline: bytes) -> None:
    """Add those of ``names`` that the statements ``above`` do not import yet."""
    imports = [each for each in above if isinstance(each, ast.Import | ast.ImportFrom)]
    missing = set(names) - {alias.asname or alias.name for each in imports for alias in each.names}
    at = max((each.end_lineno or 0 for each in imports), default=0)
    if "Annotated" in missing:
        lines.insert(at, b"from typing import Annotated" + newline)
    if listed := ", ".join(sorted(missing - {"Annotated"})).encode():
        start = b"from oldbytes.layout import "
        plain = re.compile(re.escape(start) + rb"[\w, ]+\r?\n")
        if (row := next((row for row in range(at) if plain.fullmatch(lines[row])), None)) is None:
            lines.insert(at, start + listed + newline)
        else:
            lines[row] = lines[row].rstrip() + b", " + listed + newline
