"""Which fields are members, what they are called, and their forms as PNG and WAV files."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from oldbytes import core
from oldbytes.core import FormatError, InvalidValueError, Picture, to_wav

from .._codecs.base import Xor
from .._engine.solver import store
from .._errors import EvaluationError
from .._expr.operators import Expr, term_of
from .._expr.scope import Scope
from .._expr.terms import Path, Position, Term
from .._kinds.base import Kind
from .._kinds.choices import Choice
from .._kinds.frames import Frame
from .._kinds.lists import Items
from .._kinds.strings import Chars
from .._schema.layout import Field, Layout
from .._schema.marks import AsMember, AsPicture, AsSound, Mark
from .._schema.records import Nested
from .edits import companions
from .pixels import Pixels

M = TypeVar("M", bound=Mark)
_LARGEST_VALUE_BYTES = 64  # Raw bytes of a fixed size up to this are a value, not a member.
Settings = list[tuple[str, object, int]]
"""What a mark says of a picture or a sound: each thing in words, as declared, and its new value."""
_UNMARKED = AsMember()


def mark_of(field: Field, sort: type[M]) -> M | None:
    return next((mark for mark in field.marks if isinstance(mark, sort)), None)


def member_mark(field: Field) -> AsMember | None:
    """The field's own mark; without one, any sizeable raw bytes count as a member."""
    if mark := mark_of(field, AsMember):
        return mark
    sizeable = (
        kind for kind in field.kind.innermost() if kind.size is None or kind.size > _LARGEST_VALUE_BYTES
    )
    return _UNMARKED if not field.is_supplied and any(kind.is_raw for kind in sizeable) else None


def is_typed_member(declared: Kind, kind: Kind, mark: AsMember) -> bool:
    """Whether a value of ``kind`` is a member as a whole, though it is not plain bytes.

    That is one case of a union whose others are bytes, or a value with a size that is marked. One that
    has marked members, or can hold its own sort again as a FORM in an IFF file does, is a folder instead.
    """
    if kind.is_raw or not any(isinstance(inner, Frame) for inner in declared.passages()):
        return False
    bare = declared.bare
    if isinstance(bare, Items) and (mark is _UNMARKED or not isinstance(bare.item, Nested)):
        return False  # The mark is for its items.
    return not any(
        inner.layout.once(_is_folder, partial(_is_folder, inner.layout))
        for inner in kind.innermost()
        if isinstance(inner, Nested)
    )


def _is_folder(layout: Layout) -> bool:
    return layout.is_recursive or any(
        mark_of(field, AsMember) for inner in layout.reachable for field in inner.fields.values()
    )


def holds_members(field: Field) -> bool:
    inside = (
        inner
        for kind in field.kind.innermost()
        if isinstance(kind, Nested)
        for inner in kind.layout.reachable
    )
    return member_mark(field) is not None or any(
        member_mark(own) for inner in inside for own in inner.fields.values()
    )


def name_field(layout: Layout) -> str | None:
    """The text field that evidently names a record."""
    texts = [
        field.name
        for field in layout.fields.values()
        if isinstance(field.kind.bare, Chars) and not field.is_supplied
    ]
    return min(texts, key=lambda name: "name" not in name.lower(), default=None)


def item_name(layout: Layout, field: Field) -> Term | None:
    """What the items of a list are called: as marked, or by their own text, or by their index entries'."""
    mark, kind = mark_of(field, AsMember), field.kind.bare
    if mark and mark.name is not None:
        return term_of(mark.name)
    if not isinstance(kind, Items):
        return None
    for name, item in [(field.name, kind.item), *companions(layout, field.name)]:
        entry = item.bare
        if isinstance(entry, Chars) and name != field.name:
            return Path("this", 0, (name, Position()))
        if isinstance(entry, Nested) and (text := name_field(entry.layout)):
            return Path("this", 0, (name, Position(), text))
    return None


def label(term: Term | None, scope: Scope) -> str:
    try:
        value = term.evaluate(scope) if term else None
    except EvaluationError:
        return ""
    return (
        ""
        if value is None
        else value.partition(b"\0")[0].decode("latin-1")
        if isinstance(value, bytes)
        else str(value)
    )


def chosen(kind: Kind, scope: Scope, suits: Callable[[Kind], bool]) -> Kind:
    """The kind of a value, inside whatever frames it and whichever case it is.

    Where that rests on the stream, which is not at hand, it is the first case that ``suits``.
    """
    kind = kind.bare
    while isinstance(kind, Choice):
        tag = None if kind.tag.is_placed else _evaluate(kind.tag, scope)
        case = next(filter(suits, kind.kinds), None) if kind.tag.is_placed else kind.case_for(tag)
        if case is None:
            raise InvalidValueError(f"{kind.tag} is {tag!r}, for which there is no case")
        kind = case.bare
    return kind


def _evaluate(term: Term, scope: Scope) -> Any:
    try:
        return term.evaluate(scope)
    except EvaluationError as error:
        raise FormatError(str(error)) from None


def setting(value: object, scope: Scope) -> Any:
    return _evaluate(term_of(value), scope) if isinstance(value, Expr) else value


def _number(value: object, scope: Scope) -> int:
    number = setting(value, scope)
    if not isinstance(number, int):
        raise FormatError(f"{value!r} is not a whole number here, so it cannot describe a picture or a sound")
    return number


def update(settings: Settings, scope: Scope) -> None:
    """Give the fields that a mark names the values of a new picture or sound."""
    for what, declared, value in settings:
        if (old := setting(declared, scope)) == value:
            continue
        term = term_of(declared)
        if not isinstance(term, Path) or term.base != "this" or term.up:
            raise InvalidValueError(f"its {what} is {value}, and has to stay {old}")
        store(*term.slot(scope), value)


def palette_of(mark: AsPicture, scope: Scope) -> bytes:
    """Empty for direct colour."""
    count, palette = 1 << _pixels(mark, scope, 0, 0).bits, setting(mark.palette, scope)
    greys = (level * 255 // (count - 1) for level in range(count) for _ in "rgb")
    try:
        colours = b"" if mark.colour else bytes(greys if palette is None else list(palette))
    except (TypeError, ValueError):
        raise FormatError(f"the palette {mark.palette!r} is not bytes") from None
    if not (mark.colour or len(colours) >= 3):
        raise FormatError(f"the palette {mark.palette!r} has no colour in it")
    return colours[: min(len(colours) // 3, count) * 3]


def _pixels(mark: AsPicture, scope: Scope, width: int, height: int) -> Pixels:
    return Pixels(mark, width, height, _number(mark.bits, scope), scope.endian)


def picture_of(mark: AsPicture, scope: Scope, data: bytes) -> Picture:
    width, height = _number(mark.width, scope), _number(mark.height, scope)
    pixels = _pixels(mark, scope, width, height).decode(data)
    return Picture(width, height, pixels, palette_of(mark, scope), transparent=mark.transparent)


def spare_bits(mark: AsPicture, scope: Scope, picture: Picture, data: bytes) -> bytes:
    """Those of ``data`` that belong to no pixel of its ``picture``; empty if they are all 0."""
    clean = _pixels(mark, scope, picture.width, picture.height).encode(picture.pixels)
    return b"" if clean == data else Xor(clean).encode(data)


def from_picture(mark: AsPicture, scope: Scope, picture: Picture, spare: bytes) -> tuple[bytes, Settings]:
    """The bytes to store, and the settings that go with them. ``spare`` is kept while the size is."""
    data = _pixels(mark, scope, picture.width, picture.height).encode(picture.pixels)
    is_same_size = (picture.width, picture.height) == (
        setting(mark.width, scope),
        setting(mark.height, scope),
    )
    if spare and is_same_size and len(spare) == len(data):
        data = Xor(spare).encode(data)
    return data, [("width", mark.width, picture.width), ("height", mark.height, picture.height)]


def wav_of(mark: AsSound, scope: Scope, data: bytes) -> bytes:
    if mark.rate is None:
        return data
    rate, channels, bits = (_number(value, scope) for value in (mark.rate, mark.channels, mark.bits))
    if not (0 < rate < 1 << 24 and 0 < channels < 64 and bits in (8, 16, 24, 32)) or len(data) % (
        channels * bits // 8
    ):
        raise FormatError(
            f"{len(data)} bytes are not a sound of {channels} channels and {bits} bits at {rate} Hz"
        )
    return to_wav(data, rate=rate, bits=bits, channels=channels)


def from_wav(mark: AsSound, file: bytes) -> tuple[bytes, Settings]:
    """The bytes to store, and the settings that go with them."""
    if mark.rate is None:
        if not is_wav(file):
            raise FormatError("this is not a WAV file")
        return file, []
    sound = core.from_wav(file)
    return sound.samples, [
        ("rate in Hz", mark.rate, sound.rate),
        ("number of channels", mark.channels, sound.channels),
        ("sample size in bits", mark.bits, sound.bits),
    ]


def is_wav(data: bytes) -> bool:
    return data[:4] == b"RIFF" and data[8:12] == b"WAVE"
