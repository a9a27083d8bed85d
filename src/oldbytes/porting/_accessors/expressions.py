"""The C expressions that get and set a slot, and the small functions that they call.

Every style is made of these. None has a cast, shifts a signed number or loads more than a byte at once.
"""

from .slots import Slot, storage_bits


class Expressions:
    """With ``scummvm``, words of 16 and 32 bits go through ``READ_LE_UINT16`` and its relatives."""

    def __init__(self, *, scummvm: bool) -> None:
        self._scummvm = scummvm
        self._helpers: dict[str, str] = {}
        self._stand_ins: dict[str, str] = {}

    def get(self, slot: Slot, at: str) -> str:
        """The value of a number or a truth value whose word is at the address ``at``."""
        if slot.form == "float":
            return f"{self._to_float(slot)}({self._read(slot, at)})"
        bits = self._bits(slot, at)
        if slot.form == "bool":
            return f"{bits} != 0"
        bias = slot.field.bias
        wide = max(slot.value_bits, slot.width_bits) > (31 if bias else 32)
        if slot.field.signed or slot.lowest < 0:
            width = slot.width_bits + (not slot.field.signed)
            bits = f"{self._to_signed(64 if wide else 32)}({bits}, {width})"
        suffix = ("ll" if slot.lowest < 0 else "ull") if wide else "l" if slot.value_bits > 15 else ""
        return f"{bits} {'+' if bias > 0 else '-'} {abs(bias)}{suffix}" if bias else bits

    def set(self, slot: Slot, at: str, value: str) -> str:
        """Store ``value``, which is evaluated once, and keep the word's other bits."""
        if slot.form == "float":
            return self._write(slot, at, f"{self._from_float(slot)}({value})")
        suffix = {8: "u", 16: "u", 32: "ul", 64: "ull"}[
            storage_bits(max(8 * slot.size_bytes, slot.value_bits))
        ]
        mask = (1 << slot.width_bits) - 1
        if slot.form == "bool" and slot.width_bits == 1:
            word = f"({value} ? 0x{1 << slot.shift:X}{suffix} : 0{suffix})"
        else:
            if slot.form == "bool":
                # A true that is stored as another number than 1 stays as it is.
                old = self._bits(slot, at)
                value = f"({value} ? {old} + ({old} == 0) : 0)"
            elif bias := slot.field.bias:
                value = f"({value} {'-' if bias > 0 else '+'} {abs(bias)}{suffix})"
            word = f"({value} & 0x{mask:X}{suffix})"
            word = f"({word} << {slot.shift})" if slot.shift else word
        if kept := (1 << 8 * slot.size_bytes) - 1 & ~(mask << slot.shift):
            return self._write(slot, at, f"({self._read(slot, at)} & 0x{kept:X}{suffix}) | {word}")
        return self._write(slot, at, word[1:-1])

    def set_text(self, slot: Slot, at: str, value: str) -> str:
        room = slot.size_bytes - slot.field.terminated
        pad = slot.field.pad[0] if slot.field.pad else 0
        name = self._helper(
            "void",
            "oldbytes_write_text",
            "uint8_t *at, size_t size, size_t room, const char *text, int pad",
            "size_t old = 0, length = 0;",
            "while (old < size && (pad != 0 || at[old] != 0)) old++;",
            "while (length < room && text[length] != 0) length++;",
            "memmove(at, text, length);",
            "/* What lies beyond the old text's NUL is kept. */",
            "if (length < size) memset(at + length, pad, old > length ? old - length : 1);",
        )
        return f"{name}({at}, {slot.size_bytes}, {room}, {value}, {pad})"

    def support(self) -> list[str]:
        """The blocks of code that the expressions made so far need."""
        blocks = [self._helpers[name] for name in sorted(self._helpers)]
        if self._stand_ins:
            lines = [self._stand_ins[name] for name in sorted(self._stand_ins)]
            blocks.append("\n".join([_USE_SCUMMVM, "#ifndef COMMON_ENDIAN_H", *lines, "#endif"]))
        return [*blocks, guarded("OLDBYTES_AT_DEFINED", _BYTE_POINTER)] if self._scummvm else blocks

    def _bits(self, slot: Slot, at: str) -> str:
        word = self._read(slot, at)
        if slot.width_bits == 8 * slot.size_bytes:
            return word
        shifted = f"({word} >> {slot.shift})" if slot.shift else word
        return f"({shifted} & 0x{(1 << slot.width_bits) - 1:X})"

    def _read(self, slot: Slot, at: str) -> str:
        size, type_ = slot.size_bytes, _unsigned(slot)
        first, *others = _significance(slot)
        name = self._helper(
            type_,
            f"oldbytes_read_{_word_name(slot)}",
            "const void *at",
            f"uint8_t bytes[{size}];",
            f"{'uint64_t' if size > 4 else 'uint32_t'} word;",
            f"memcpy(bytes, at, {size});",
            f"word = bytes[{first}];",
            *(f"word = (word << 8) | bytes[{index}];" for index in others),
            f"return word & 0x{'FF' * size}u;",
        )
        return f"{self._alias(slot, 'READ', name, 'at')}({at})"

    def _write(self, slot: Slot, at: str, word: str) -> str:
        size = slot.size_bytes
        shifts = {index: 8 * place for place, index in enumerate(reversed(_significance(slot)))}
        name = self._helper(
            "void",
            f"oldbytes_write_{_word_name(slot)}",
            f"void *at, {_unsigned(slot)} word",
            f"uint8_t bytes[{size}];",
            *(
                f"bytes[{index}] = {f'(word >> {shift})' if shift else 'word'} & 0xFFu;"
                for index, shift in sorted(shifts.items())
            ),
            f"memcpy(at, bytes, {size});",
        )
        return f"{self._alias(slot, 'WRITE', name, 'at, word')}({at}, {word})"

    def _alias(self, slot: Slot, verb: str, helper: str, parameters: str) -> str:
        if not self._scummvm or slot.size_bytes not in (2, 4):
            return helper
        name = f"{verb}_{'BE' if slot.field.endian == 'big' else 'LE'}_UINT{8 * slot.size_bytes}"
        self._stand_ins[name] = f"#ifndef {name}\n#define {name}({parameters}) {helper}({parameters})\n#endif"
        return name

    def _to_signed(self, bits: int) -> str:
        return self._helper(
            f"int{bits}_t",
            f"oldbytes_signed{bits}",
            f"uint{bits}_t bits, int width",
            f"uint{bits}_t sign = 1;",
            f"int{bits}_t number;",
            "sign <<= width - 1;",
            "bits = (bits ^ sign) - sign;",
            "memcpy(&number, &bits, sizeof number);",
            "return number;",
        )

    def _to_float(self, slot: Slot) -> str:
        name = f"oldbytes_{slot.c_type}_from_bits"
        body = (f"{slot.c_type} number;", "memcpy(&number, &bits, sizeof bits);", "return number;")
        return self._helper(slot.c_type, name, f"{_unsigned(slot)} bits", *body)

    def _from_float(self, slot: Slot) -> str:
        name = f"oldbytes_{slot.c_type}_to_bits"
        body = (f"{_unsigned(slot)} bits;", "memcpy(&bits, &number, sizeof bits);", "return bits;")
        return self._helper(_unsigned(slot), name, f"{slot.c_type} number", *body)

    def _helper(self, result: str, name: str, parameters: str, *body: str) -> str:
        """Each has a guard of its own, so that several generated headers can be included together."""
        self._helpers[name] = guarded(f"{name.upper()}_DEFINED", function(result, name, parameters, *body))
        return name


_BYTE_POINTER = """\
/* On a uint16 * every offset would count double, so any pointer but a byte * makes a negative array size. */
#define OLDBYTES_NEEDS_BYTE_POINTER(address) sizeof(char[sizeof(*(address)) == 1 ? 1 : -1])
#define OLDBYTES_AT(address, offset) ((address) + (offset) * OLDBYTES_NEEDS_BYTE_POINTER(address))"""
_USE_SCUMMVM = """\
/* Inside ScummVM these are its own. */
#if defined(__cplusplus) && defined(__has_include)
#if __has_include("common/endian.h")
#include "common/endian.h"
#endif
#endif"""


def function(result: str, name: str, parameters: str, *body: str) -> str:
    head = f"static inline {result}{'' if result.endswith('*') else ' '}{name}({parameters}) {{"
    return "\n".join([head, *(f"    {line}" for line in body), "}"])


def guarded(guard: str, code: str) -> str:
    return f"#ifndef {guard}\n#define {guard}\n{code}\n#endif"


def _unsigned(slot: Slot) -> str:
    return f"uint{storage_bits(8 * slot.size_bytes)}_t"


def _word_name(slot: Slot) -> str:
    order = "u" if slot.size_bytes == 1 else "be" if slot.field.endian == "big" else "le"
    return f"{order}{8 * slot.size_bytes}"


def _significance(slot: Slot) -> list[int]:
    """The indexes of a word's bytes, the most significant first."""
    return sorted(range(slot.size_bytes), reverse=slot.field.endian != "big")
