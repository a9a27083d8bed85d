"""A C struct, as one ABI lays it out, written as an oldbytes layout declaration."""

import keyword
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from oldbytes.core import InvalidValueError, Problem, UnsupportedError, limits, warn

from .._abi.c_types import CType, Member, Placed, Struct
from .report import Comparison

_MOST_DIMENSIONS = 64  # Python limits how deep brackets nest.
_METHODS = ("parse", "build", "view", "annotate")
_IMPORTS = (
    *("Bits", "Bytes", "Count", "Int", "Pad", "Record", "Text", "f32", "f64"),
    *(f"{sign}{bits}" for sign in "iu" for bits in (8, 16, 24, 32, 64)),
)
_NAMES_IN_USE = (*_IMPORTS, "Annotated", "IntEnum", "bool", "bytes", "int", "list", "str")


def declaration_source(comparisons: Sequence[Comparison]) -> str:
    """A Python module with a record for each struct. They must have been laid out under one ABI only."""
    if any(len(comparison.layouts) != 1 for comparison in comparisons):
        raise InvalidValueError(
            "a declaration describes one layout; name the ABI that wrote the files, as in --abi msvc-x86"
        )
    module = _Module(comparisons[0].layouts[0])
    for comparison in comparisons:
        module.record(comparison.layouts[0].struct, comparison.name)
    return module.source()


def _python_name(name: str, taken: set[str]) -> str:
    """Python takes two names for one if they have the same normal form."""
    letters = (each if f"a{each}".isidentifier() else " " for each in unicodedata.normalize("NFKC", name))
    name = re.sub(" +", "_", "".join(letters)).lstrip("_") or "unnamed"
    name = name if name.isidentifier() else f"n{name}"
    while name in taken or keyword.iskeyword(name):
        name += "_"
    taken.add(name)
    return name


@dataclass
class _Module:
    placed: Placed
    classes: list[str] = field(default_factory=list)
    taken: set[str] = field(default_factory=lambda: set(_NAMES_IN_USE))
    known: dict[object, str] = field(default_factory=dict)

    def source(self) -> str:
        body = "\n\n\n".join(self.classes)
        code = re.sub(r"#.*|__c_type__.*|^ +\w+(?=:| =)", "", body, flags=re.MULTILINE)
        used = set(re.findall(r"\w+", code))
        standard = [
            f"from {m} import {name}"
            for m, name in (("enum", "IntEnum"), ("typing", "Annotated"))
            if name in used
        ]
        names = ", ".join(name for name in _IMPORTS if name in used)
        parts = [f'"""As laid out under {self.placed.abi.name}."""', "\n".join(standard)]
        return "\n\n".join([*filter(None, parts), f"from oldbytes.layout import {names}\n", body]) + "\n"

    def record(self, struct: Struct, fallback_name: str) -> str:
        key = struct.members, struct.name, struct.size_bytes
        if key not in self.known:
            limits.require("file_bytes", struct.size_bytes, f"the size in bytes of {fallback_name}")
            name = self.known[key] = _python_name(struct.name or fallback_name, self.taken)
            lines, end = self._fields(struct, name)
            padded = ", padded=True" if end < struct.size_bytes else ""
            options = f'endian="{self.placed.abi.byte_order}", size={struct.size_bytes}{padded}'
            lines.insert(0, f"__c_type__ = {f'{struct.keyword} {struct.name}'.strip()!r}".replace("'", '"'))
            self.classes.append("\n    ".join([f"class {name}(Record, {options}):", *lines]))
        return self.known[key]

    def _fields(self, struct: Struct, class_name: str) -> tuple[list[str], int]:
        """The lines of the class, and the offset at which its last field ends."""
        kept, left_out = _without_overlaps(struct)
        words = _words(kept, struct.size_bytes)
        lines, end, taken = [], 0, set(_METHODS)
        for member in kept:
            name = _python_name(member.name.strip("()"), taken)
            if member.role == "bit-field":
                start, end = words[member.bit_offset]
                annotation = self._bits(member, start, end, f"{class_name}_{name}")
            else:
                gap, end = member.bit_offset // 8 - end, member.bit_end // 8
                padding = [f"Pad({gap})"] if gap else []
                annotation = self._annotation(member.type, f"{class_name}_{name}", *padding)
            lines.append(f"{name}: {annotation}  # {_as_in_c(member)}")
        for member, why in left_out:
            lines.append(f"# Left out, as {why}: {_as_in_c(member)} at byte {member.bit_offset // 8}")
            message = f"left out {member.name}, as {why}"
            warn(
                Problem("left-out", "warning", message, file=struct.file, line=struct.line, where=class_name)
            )
        return lines, end

    def _annotation(self, type_: CType, fallback_name: str, *specs: str) -> str:
        base, *own = self._parts(type_, fallback_name)
        return f"Annotated[{', '.join([base, *specs, *own])}]" if specs or own else base

    def _parts(self, type_: CType, fallback_name: str) -> list[str]:
        """A Python type, and the specs that go with it."""
        size, item = type_.size_bytes, type_.item
        if len(type_.shape) > _MOST_DIMENSIONS:
            raise UnsupportedError(f"{fallback_name} is an array of over {_MOST_DIMENSIONS} dimensions")
        if item and item.kind == "char":
            return ["str", f'Text({size}, "cp437")']
        if item and not (item.kind == "int" and item.size_bytes == 1 and not item.signed):
            return [f"list[{self._annotation(item, fallback_name)}]", f"Count({type_.count})"]
        if type_.struct:
            return [self.record(type_.struct, fallback_name)]
        if type_.kind == "float" and size in (4, 8):
            return [f"f{8 * size}"]
        if type_.kind in ("array", "float", "other"):
            return ["bytes", f"Bytes({size})"]
        if type_.kind == "enum" and type_.enumerators:
            return [self._enum(type_, fallback_name), _integer(size, type_.signed)]
        return ["bool"] if type_.kind == "bool" else [_integer(size, type_.signed)]

    def _bits(self, member: Member, start: int, end: int, fallback_name: str) -> str:
        is_little = self.placed.abi.byte_order == "little"
        first = member.bit_offset - 8 * start if is_little else 8 * end - member.bit_end
        last = f", {first + member.bit_size - 1}" if member.bit_size > 1 else ""
        signed = ", signed=True" if member.type.signed else ""
        base = "bool" if member.type.kind == "bool" else "int"
        base = self._enum(member.type, fallback_name) if member.type.enumerators else base
        return f"Annotated[{base}, Bits({_integer(end - start, False)}, {first}{last}, at={start}{signed})]"

    def _enum(self, type_: CType, fallback_name: str) -> str:
        key = (type_.enum_name, type_.enumerators)
        if key not in self.known:
            name = self.known[key] = _python_name(type_.enum_name or fallback_name, self.taken)
            taken = {"mro", "name", "value"}
            lines = [f"{_python_name(label, taken)} = {value}" for label, value in type_.enumerators]
            self.classes.append("\n    ".join([f"class {name}(IntEnum):", *lines]))
        return self.known[key]


def _integer(size_bytes: int, signed: bool) -> str:
    if size_bytes in (1, 2, 3, 4, 8):
        return f"{'i' if signed else 'u'}{8 * size_bytes}"
    return f"Annotated[int, Int({size_bytes}{', signed=True' if signed else ''})]"


def _as_in_c(member: Member) -> str:
    """For a comment, which nothing in the header may end."""
    width = f" : {member.bit_size}" if member.role == "bit-field" else ""
    spelling = " ".join(member.type.spelling.split())
    return "the vtable pointer" if member.role == "vtable" else spelling + width


def _without_overlaps(struct: Struct) -> tuple[list[Member], list[tuple[Member, str]]]:
    """A record gives each bit one meaning, so of a union it takes the first of the largest members."""
    kept = sorted(_chosen(struct, 0), key=lambda member: member.bit_offset)
    places = {(member.name, member.bit_offset) for member in kept}
    left_out = [
        (member, "it overlaps another member of a union" if member.bit_size else "it has no size of its own")
        for member in struct.fields()
        if (member.name, member.bit_offset) not in places
    ]
    return kept, left_out


def _chosen(struct: Struct, bit_start: int) -> Iterator[Member]:
    members = [member for member in struct.members if member.bit_size and not member.is_filler]
    if struct.keyword == "union" and members:
        members = [max(members, key=lambda member: member.bit_size)]
    for member in members:
        if member.name:
            yield member.moved(bit_start)
        elif member.type.struct:
            yield from _chosen(member.type.struct, bit_start + member.bit_offset)


def _words(members: Sequence[Member], size_bytes: int) -> dict[int, tuple[int, int]]:
    """The bytes of each bit-field's word, by its offset: its C unit if that is free, or else the fewest."""
    spans: list[tuple[int, int, list[int]]] = []
    floor = 0
    for is_bits, group in groupby(enumerate(members), lambda entry: entry[1].role == "bit-field"):
        indexes, run = zip(*group, strict=True)
        following = members[indexes[-1] + 1 : indexes[-1] + 2]
        ceiling = following[0].bit_offset // 8 if following else size_bytes
        for member in run if is_bits else ():
            start, end, unit = member.bit_offset // 8, (member.bit_end + 7) // 8, member.type.size_bytes
            unit_start = start - start % unit
            if floor <= unit_start and end <= unit_start + unit <= ceiling:
                start, end = unit_start, unit_start + unit
            offsets = [member.bit_offset]
            while spans and spans[-1][1] > start:
                other_start, other_end, others = spans.pop()
                start, end, offsets = min(start, other_start), max(end, other_end), others + offsets
            spans.append((start, end, offsets))
        floor = run[-1].bit_end // 8
    return {offset: (start, end) for start, end, offsets in spans for offset in offsets}
