"""From libclang's cursors and types to the model."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from oldbytes.core import LimitError, UnsupportedError, limits

from .._abi import gcc_rules
from .._abi.c_types import CType, Kind, Member, Struct, Variation
from .._abi.platforms import MEMORY_MODELS, Abi
from . import dos_keywords, libclang
from .known_types import FIXED_WIDTH_NAMES, LIBRARY_NAMES, POINTER_SIZED_NAMES
from .libclang import ClangType, Cursor, kind_of
from .parser import Parser
from .probes import Questions

VTABLE = "(vtable)"
_MOST_MEMBERS = 200_000
"""Counting those of nested structs, all of which libclang visits for every offset that it is asked."""

_SIGNED = frozenset({"CHAR_S", "SCHAR", "SHORT", "INT", "LONG", "LONGLONG", "INT128"})
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(_SIGNED, "int"),
    **dict.fromkeys(("UCHAR", "USHORT", "UINT", "ULONG", "ULONGLONG", "UINT128"), "int"),
    **dict.fromkeys(("WCHAR", "CHAR16", "CHAR32"), "int"),
    **dict.fromkeys(("CHAR_S", "CHAR_U"), "char"),
    **dict.fromkeys(("FLOAT", "DOUBLE", "LONGDOUBLE"), "float"),
    **dict.fromkeys(("POINTER", "MEMBERPOINTER", "LVALUEREFERENCE", "RVALUEREFERENCE"), "pointer"),
    "BOOL": "bool",
    "ENUM": "enum",
}
_VARIATIONS: dict[str, Variation] = {
    "LONG": "long",
    "ULONG": "long",
    "LONGDOUBLE": "long double",
    "WCHAR": "wchar_t",
}
_UNNAMED = re.compile(r"\((?:unnamed|anonymous)(?: \w+)? at .*?:\d+:\d+\)", re.DOTALL)
_ALIGNMENT = re.compile(r"(?:__attribute__\(\(|\[\[gnu::|__declspec\()align(?:ed)?\b|\b(_Alignas|alignas)\b")


def spell(type_: ClangType) -> str:
    """With ``{...}`` for a type that has no name, where clang gives its scopes and its place."""
    *pieces, last = _UNNAMED.split(type_.spelling)
    return "".join(f"{_without_scopes(piece)}{{...}}" for piece in pieces) + last


def _without_scopes(text: str) -> str:
    """Matched backwards, since a search from each position would take quadratic time."""
    return re.sub(r"\A(?:::\w+)+", "", text[::-1])[::-1]


def name_of(declaration: Cursor) -> str:
    """A record's or enum's tag, or its typedef's name if it has none; otherwise nothing."""
    name: str = declaration.spelling
    return name if name.replace("$", "_").isidentifier() else ""


class Reader:
    """Reads the types of one parse. With ``own_rules`` it lays structs out itself, as GCC does."""

    def __init__(
        self, parser: Parser, abi: Abi, questions: Questions, shown: Callable[[str], str], *, own_rules: bool
    ) -> None:
        self.met_dispute = False
        """Whether clang's answer for something that was read may not be GCC's."""
        self._own_rules = own_rules
        self._parser = parser
        self._abi = abi
        self._shown = shown
        self._questions = questions
        self._structs: dict[int, list[tuple[Cursor, Struct]]] = {}
        self._extents: dict[Struct, tuple[int, int]] = {}
        """How deep each struct is nested, and how many members it has in all."""
        self._depth = 0

    def type(self, type_: ClangType) -> CType:
        spelling = dos_keywords.respelled(spell(type_)) if self._abi.is_dos else spell(type_)
        bare, typedefs = _unwrap(type_)
        kind = kind_of(bare)
        if kind in ("CONSTANTARRAY", "INCOMPLETEARRAY"):
            item, count = self.type(bare.element_type), max(bare.get_array_size(), 0)
            made = CType("array", spelling, item.size_bytes * count, item.align_bytes, item=item, count=count)
        elif kind == "RECORD":
            struct = self._struct(bare)
            made = CType("struct", spelling, struct.size_bytes, struct.align_bytes, struct=struct)
        else:
            made = self._scalar(bare, spelling, {typedef.spelling for typedef in typedefs})
        for typedef in typedefs:
            if aligned_bytes := self._aligned_bytes(typedef, libclang.attributes(typedef)):
                align = aligned_bytes if self._own_rules else type_.get_align()
                return replace(made, align_bytes=align, has_own_alignment=True)
        return made

    def _scalar(self, type_: ClangType, spelling: str, aliases: set[str]) -> CType:
        kind = kind_of(type_)
        size, align = type_.get_size(), type_.get_align()
        if kind.endswith("REFERENCE"):
            size = align = self._abi.pointer_bytes
        if self._abi.has_own_rules and kind != "VECTOR":
            if "long double" in type_.spelling and kind in ("LONGDOUBLE", "COMPLEX"):
                size = gcc_rules.LONG_DOUBLE_BYTES[self._abi.name] * (2 if kind == "COMPLEX" else 1)
            align = min(align, self._abi.largest_align_bytes)
        varies = None if aliases & FIXED_WIDTH_NAMES else _VARIATIONS.get(kind)
        if self._abi.is_dos and _KINDS.get(kind) == "pointer":
            stated, model = dos_keywords.stated_size(type_), self._abi.memory_model
            size = stated or MEMORY_MODELS[model or "small"][dos_keywords.points_to_code(type_)]
            varies = None if stated or model else "memory model"
        if aliases & POINTER_SIZED_NAMES:
            varies = "pointer-sized"
        elif aliases & LIBRARY_NAMES:
            varies = "library"
        elif "wchar_t" in aliases:
            varies = "wchar_t"
        signed = kind in _SIGNED or (kind == "WCHAR" and size == 4 and not self._abi.is_arm)
        made = CType(_KINDS.get(kind, "other"), spelling, size, align, signed, varies)
        return self._enum(made, type_.get_declaration()) if kind == "ENUM" else made

    def _enum(self, made: CType, declaration: Cursor) -> CType:
        stored = self.type(declaration.enum_type)
        is_fixed = declaration.is_scoped_enum() or " : " in libclang.printed(declaration).partition("{")[0]
        constants = [child for child in declaration.get_children() if kind_of(child) == "ENUM_CONSTANT_DECL"]
        mask = -1 if stored.signed else (1 << 8 * made.size_bytes) - 1
        return replace(
            made,
            signed=stored.signed,
            varies=stored.varies if is_fixed else "enum",
            enum_name=name_of(declaration),
            enumerators=tuple((constant.spelling, constant.enum_value & mask) for constant in constants),
        )

    def _struct(self, type_: ClangType) -> Struct:
        record = type_.get_declaration()
        bucket = self._structs.setdefault(record.hash, [])
        for seen, struct in bucket:
            if seen == record:
                return struct
        self._depth += 1
        try:
            limits.require("nesting", self._depth, "the depth of structs inside structs")
            struct = self._read_struct(type_, record)
        finally:
            self._depth -= 1
        bucket.append((record, struct))
        return struct

    def _read_struct(self, type_: ClangType, record: Cursor) -> Struct:
        attributes = libclang.attributes(record)
        fields = list(type_.get_fields())
        types = [self.type(field.type) for field in fields]
        body = _class_body(record) if self._parser.language == "c++" else []
        hidden = list(self._hidden_members(record, body))
        inside = [each.element.struct for each in (*types, *(member.type for member in hidden))]
        extent = self._checked_extent(inside)
        struct = Struct(
            name_of(record),
            kind_of(record).removesuffix("_DECL").lower(),
            (*hidden, *map(self._member, fields, types)),
            type_.get_size(),
            type_.get_align(),
            self._shown(libclang.place_of(record.location)[0]),
            record.location.line,
            packed=any(kind_of(attribute) == "PACKED_ATTR" for attribute in attributes),
            is_plain=type_.is_pod()
            and not hidden
            and all(inner.is_plain for inner in inside if inner)
            and not any(map(_spoils_plainness, body)),
        )
        default_pack = self._parser.options.pack or self._abi.default_pack
        if self._own_rules:
            pack = self._pragma_pack(record, attributes) or default_pack
            rules = gcc_rules.Rules(self._abi, pack, default_pack, self._parser.language == "c++")
            struct = rules.lay_out(struct, self._aligned_bytes(record, attributes))
            if self._abi.is_dos and (struct.has_vtable or gcc_rules.differs_between_dos_compilers(struct)):
                what = "virtual methods" if struct.has_vtable else "bit-fields that do not fill whole words"
                raise self._refusal(record, f"under dos16 {struct.name or 'a struct'} has {what}")
        elif not self._abi.is_microsoft:
            self.met_dispute |= any(gcc_rules.is_disputed(member, default_pack) for member in struct.members)
            # GCC counts an unnamed bit-field that is private against plainness, and clang does not.
            self.met_dispute |= any(not child.spelling and _spoils_plainness(child) for child in body)
        self._extents[struct] = extent
        return struct

    def _checked_extent(self, inside: list[Struct | None]) -> tuple[int, int]:
        extents = [self._extents[inner] for inner in inside if inner]
        depth = 1 + max((depth for depth, _ in extents), default=0)
        member_count = len(inside) + sum(count for _, count in extents)
        limits.require("nesting", depth, "the depth of structs inside structs")
        if member_count > _MOST_MEMBERS:
            raise LimitError(
                f"a struct has over {_MOST_MEMBERS:,} members, counting those of the structs in it; "
                "choose one of those with --struct"
            )
        return depth, member_count

    def _member(self, field: Cursor, type_: CType) -> Member:
        attributes = libclang.attributes(field)
        is_bit_field = field.is_bitfield()
        if is_bit_field and not 0 <= field.get_bitfield_width() <= 8 * type_.size_bytes:
            raise self._refusal(field, f"a bit-field is wider than its type, {type_.spelling}")
        if attributes and "no_unique_address" in libclang.printed(field):
            raise self._refusal(field, "a member is marked no_unique_address")
        return Member(
            name_of(field),
            type_,
            0 if self._own_rules else field.get_field_offsetof(),
            field.get_bitfield_width() if is_bit_field else 8 * type_.size_bytes,
            "bit-field" if is_bit_field else "field",
            packed=any(kind_of(attribute) == "PACKED_ATTR" for attribute in attributes),
            aligned_bytes=self._aligned_bytes(field, attributes),
        )

    def _refusal(self, field: Cursor, what: str) -> UnsupportedError:
        return UnsupportedError(
            f"{what}, which each compiler treats in its own way; declare it plainly",
            file=self._shown(libclang.place_of(field.location)[0]),
            line=field.location.line,
        )

    def _hidden_members(self, record: Cursor, body: list[Cursor]) -> Iterator[Member]:
        """The vtable pointer and the base classes."""
        bases = [self._base(record, child) for child in body if kind_of(child) == "CXX_BASE_SPECIFIER"]
        inherits_vtable = any(base.type.struct and base.type.struct.has_vtable for base in bases)
        if not inherits_vtable and any(child.is_virtual_method() for child in body):
            size = self._abi.pointer_bytes
            align = min(size, self._abi.largest_align_bytes)
            yield Member(VTABLE, CType("pointer", "void *", size, align), 0, 8 * size, "vtable")
        yield from bases

    def _base(self, record: Cursor, base: Cursor) -> Member:
        base_type = base.type.get_canonical()
        if libclang.is_virtual_base(base) or base_type.get_size() < 0:
            why = (
                "is a virtual base, which is found through a hidden pointer and so is never safe to read "
                "from a file"
                if libclang.is_virtual_base(base)
                else "depends on a template's argument"
            )
            raise UnsupportedError(
                f"{spell(record.type)} cannot be laid out: its base {spell(base.type)} {why}; "
                "move the stored members to a plain struct",
                file=self._shown(libclang.place_of(base.location)[0]),
                line=base.location.line,
            )
        type_, offset = self.type(base_type), 0
        if not self._own_rules:
            inner, outer = (_nameable(each) for each in (base_type, record.type.get_canonical()))
            # A null pointer would stay null, so convert another address.
            offset = self._questions.value(f"(long long)({inner} *)({outer} *)4096 - 4096") or 0
        return Member("", type_, 8 * offset, 8 * type_.size_bytes, "base")

    def _aligned_bytes(self, declaration: Cursor, attributes: list[Cursor]) -> int:
        """The largest alignment that attributes ask for. Without our own rules, 1 will do."""
        if not any(kind_of(attribute) == "ALIGNED_ATTR" for attribute in attributes):
            return 0
        if not self._own_rules:
            return 1
        text = libclang.printed(declaration)
        asked = [0]
        for match in _ALIGNMENT.finditer(text):
            argument = _bracketed(text, match.end())
            if not argument or argument.isdecimal():
                asked.append(int(argument or self._abi.largest_align_bytes))
            else:
                asked.append(self._questions.alignment(argument, may_be_type=bool(match[1])))
        return max(asked)

    def _pragma_pack(self, record: Cursor, attributes: list[Cursor]) -> int | None:
        """The pragma leaves an attribute that has no place in the source, and does not show its value."""
        if not any(attribute.location.file is None for attribute in attributes):
            return None
        return self._questions.pack(record) or int(record.type.get_align())


def _unwrap(type_: ClangType) -> tuple[ClangType, list[Cursor]]:
    """What a type really is, and the typedefs that lead there, outermost first."""
    typedefs = []
    while (kind := kind_of(type_)) in ("ELABORATED", "TYPEDEF"):
        if kind == "TYPEDEF":
            typedefs.append(type_.get_declaration())
        type_ = typedefs[-1].underlying_typedef_type if kind == "TYPEDEF" else type_.get_named_type()
    return (type_ if kind.endswith("ARRAY") else type_.get_canonical()), typedefs


def _class_body(record: Cursor) -> list[Cursor]:
    """libclang shows the bases and methods of a template's instance only in the template."""
    body = [child for child in record.get_children() if not kind_of(child).endswith(("_ATTR", "_REF"))]
    template = libclang.template_of(record)
    if template is not None and not any(
        kind_of(child) in ("FIELD_DECL", "CXX_BASE_SPECIFIER") for child in body
    ):
        return list(template.get_children())
    return body


def _spoils_plainness(child: Cursor) -> bool:
    kind = kind_of(child)
    if kind == "FIELD_DECL":
        return child.access_specifier.name in ("PRIVATE", "PROTECTED")
    is_special = kind in ("CONSTRUCTOR", "DESTRUCTOR") or child.is_copy_assignment_operator_method()
    return is_special and not child.is_default_method() and not child.is_deleted_method()


def _nameable(record_type: ClangType) -> str:
    return str(record_type.spelling).replace("(anonymous namespace)::", "")


def _bracketed(text: str, start: int) -> str:
    """What is between the bracket at ``start`` and its partner; nothing if there is no bracket."""
    depth = 0
    for index in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[index], 0)
        if depth <= 0:
            return text[start + 1 : index]
    return ""
