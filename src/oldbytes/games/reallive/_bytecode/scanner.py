# cython: wraparound=False, annotation_typing=False, initializedcheck=False
"""The quick pass over code: it checks the grammar and finds the elements, and builds no trees.

Compiled with the types in scanner.pxd. Each method takes the offset where its construct starts and
returns the offset after it. Reading past the end raises IndexError, which `Scanner.run` explains.
"""

from oldbytes.core import Error, FormatError, LimitError, limits

# The values of `Kind` and `Shape`, as plain numbers that compile to C.
_HALT, _COMMA, _LINE, _MARKER, _ASSIGNMENT, _COMMAND, _JUMP, _SELECT, _TEXT = range(9)
_PLAIN, _GOTO, _GOTO_IF, _GOTO_ON, _GOTO_CASE, _GOSUB_WITH, _OPTIONS, _MAYBE_OPTIONS = range(8)
_DEEPEST = 1000
"""However far the limit is raised, compiled code must not run out of stack."""


def is_lead(byte: int) -> bool:
    """Whether this byte takes the next one with it."""
    return 0x81 <= byte <= 0x9F or 0xE0 <= byte <= 0xFC


def starts_string(byte: int) -> bool:
    return is_lead(byte) or 0x41 <= byte <= 0x5A or 0x30 <= byte <= 0x39 or byte in b'" ?_'


class Scanner:
    """``shapes`` gives the `Shape` of each type 0 command, at ``module * 32 + number``."""

    def __init__(self, code: bytes, shapes: bytes, bang_markers: bool) -> None:
        self.code = code
        self.size = len(code)
        self.shapes = shapes
        self.bang_markers = bang_markers
        self.depth_limit = min(limits.nesting, _DEEPEST)
        self.was_expression = False
        self.offsets: list[int] = []
        self.kinds = bytearray()
        self.jump_operands: list[int] = []
        self.markers: list[int] = []

    def run(self) -> Error | None:
        """Scan as far as the code is sound, and return what stopped it."""
        at = 0
        operand_count = 0
        try:
            while at < self.size:
                operand_count = len(self.jump_operands)
                stop = self.element(at)
                if stop > self.size:
                    raise IndexError
                self.offsets.append(at)
                at = stop
        except IndexError:
            error: Error = FormatError("the code ends in the middle of this element", offset=at)
        except RecursionError:
            error = LimitError("this is nested too deeply to be read", offset=at)
        except Error as raised:
            error = raised
            error.offset = at if error.offset is None else error.offset
        else:
            self.offsets.append(at)
            return None
        del self.kinds[len(self.offsets) :]
        del self.jump_operands[operand_count:]
        self.offsets.append(at)
        return error

    def element(self, at: int) -> int:
        byte = self.code[at]
        if byte == 0x0A:
            self.kinds.append(_LINE)
            return at + 3
        if byte == 0x23:
            return self.command(at)
        if byte == 0x24:
            self.kinds.append(_ASSIGNMENT)
            return self.assignment(at)
        if byte in b"@!":
            if at + 3 <= self.size:
                self.markers.append(at)
            self.bang_markers = self.bang_markers or byte == 0x21
            self.kinds.append(_MARKER)
            return at + 3
        if byte in b"\0,":
            self.kinds.append(_COMMA if byte else _HALT)
            return at + 1
        self.kinds.append(_TEXT)
        return self.text(at)

    def refuse(self, at: int, expected: str) -> int:
        raise FormatError(f"expected {expected}, found byte 0x{self.code[at]:02X}", offset=at)

    def expect(self, at: int, byte: int) -> int:
        if self.code[at] != byte:
            self.refuse(at, "a line marker" if byte == 0x0A else repr(chr(byte)))
        return at + 1

    def deeper(self, depth: int) -> int:
        if depth >= self.depth_limit:
            limits.require("nesting", depth + 1, "the nesting of this expression")
            raise LimitError("this is nested too deeply to be read")
        return depth + 1

    def next_is(self, at: int, byte: int) -> bool:
        return at < self.size and self.code[at] == byte

    def text(self, at: int) -> int:
        while at < self.size:
            byte = self.code[at]
            if byte == 0x22:
                at = self.quoted(at)
            elif byte in b"\0\n#$@" or (byte == 0x21 and self.bang_markers):
                break
            else:
                at += 2 if is_lead(byte) else 1
        return at

    def quoted(self, at: int) -> int:
        at += 1
        while self.code[at] != 0x22:
            byte = self.code[at]
            at += 2 if is_lead(byte) or (byte == 0x5C and self.code[at + 1] == 0x22) else 1
        return at + 1

    def assignment(self, at: int) -> int:
        if self.code[at + 1] == 0xFF:
            self.refuse(at + 1, "a variable to assign to")
        at = self.term(at, 0)
        if self.code[at] != 0x5C:
            self.refuse(at, "an assignment operator")
        if not 0x14 <= self.code[at + 1] <= 0x1E:
            self.refuse(at + 1, "an assignment operator")
        return self.expression(at + 2, 0)

    def term(self, at: int, depth: int) -> int:
        byte = self.code[at]
        if byte == 0x24:
            byte = self.code[at + 1]
            if byte == 0xFF:
                return at + 6
            if byte == 0xC8:
                return at + 2
            return self.expect(self.expression(self.expect(at + 2, 0x5B), self.deeper(depth)), 0x5D)
        if byte == 0x28:
            return self.bracketed(at, self.deeper(depth))
        if byte == 0x5C and self.code[at + 1] <= 1:
            return self.term(at + 2, self.deeper(depth))
        return self.refuse(at, "an expression")

    def bracketed(self, at: int, depth: int) -> int:
        return self.expect(self.expression(self.expect(at, 0x28), depth), 0x29)

    def expression(self, at: int, depth: int) -> int:
        return self.operators(self.term(at, depth), depth)

    def operators(self, at: int, depth: int) -> int:
        while at + 1 < self.size and self.code[at] == 0x5C:
            byte = self.code[at + 1]
            if not (byte <= 9 or 0x28 <= byte <= 0x2D or 0x3C <= byte <= 0x3D):
                break
            at = self.term(at + 2, depth)
        return at

    def parameters(self, at: int, depth: int) -> int:
        """``(…)``. Leaves `was_expression` true if that was one expression and nothing else."""
        at += 1
        count = 0
        while self.code[at] != 0x29:
            count += 1
            self.was_expression = False
            if self.code[at] == 0x2C:
                at += 1
            elif self.code[at] == 0x0A:
                at += 3
            else:
                at = self.parameter(at, depth)
        self.was_expression = self.was_expression and count == 1
        return at + 1

    def parameter(self, at: int, depth: int) -> int:
        byte = self.code[at]
        is_expression = False
        if byte == 0x61:
            at = self.parameter(at + 2, self.deeper(depth))
        elif starts_string(byte) or self.starts_print(at):
            at = self.string(at, depth)
        elif byte == 0x28:
            at = self.parameters(at, self.deeper(depth))
            is_expression = self.was_expression
            if is_expression:
                at = self.operators(at, depth)
        elif byte in b"$\\":
            at = self.expression(at, depth)
            is_expression = True
        else:
            self.refuse(at, "a parameter or ')'")
        self.was_expression = is_expression
        return at

    def starts_print(self, at: int) -> bool:
        return self.code[at] == 0x23 and bytes(self.code[at : at + 9]) == b"###PRINT("

    def string(self, at: int, depth: int) -> int:
        while True:
            if self.code[at] == 0x22:
                at = self.quoted(at)
            elif self.starts_print(at):
                at = self.bracketed(at + 8, depth)
            elif starts_string(self.code[at]):
                at = self.bare(at)
            else:
                return at

    def bare(self, at: int) -> int:
        """An unquoted piece. Some games go on in lower case, where ``a`` may start a special."""
        while True:
            byte = self.code[at]
            if byte == 0x61:
                tag = self.code[at + 1]
                if tag < 0x20 or (tag not in b")," and self.code[at + 2] == 0x28):
                    return at
            elif byte == 0x5C:
                if self.code[at + 1] <= 1:
                    return at
            elif byte == 0x22 or not (starts_string(byte) or 0x62 <= byte <= 0x7A):
                return at
            at += 2 if is_lead(byte) else 1

    def command(self, at: int) -> int:
        module = self.code[at + 2]
        number = self.code[at + 3] | self.code[at + 4] << 8
        count = self.code[at + 5] | self.code[at + 6] << 8
        shape = _PLAIN
        if self.code[at + 1] == 0 and module < 8 and number < 32:
            shape = self.shapes[module * 32 + number]
        at += 8
        if _GOTO <= shape <= _GOSUB_WITH:
            self.kinds.append(_JUMP)
            return self.jump(at, shape, count)
        if self.next_is(at, 0x28):
            at = self.parameters(at, 0)
        if shape == _OPTIONS or (shape == _MAYBE_OPTIONS and self.next_is(at, 0x7B)):
            self.kinds.append(_SELECT)
            return self.options(at, count)
        self.kinds.append(_COMMAND)
        return at

    def jump(self, at: int, shape: int, count: int) -> int:
        if shape == _GOSUB_WITH:
            if self.has_arguments(at):
                at = self.parameters(at, 0)
        elif shape != _GOTO:
            at = self.bracketed(at, 0)
        if shape not in (_GOTO_ON, _GOTO_CASE):
            self.jump_operands.append(at)
            return at + 4
        at = self.expect(at, 0x7B)
        for _ in range(count):
            if shape == _GOTO_CASE:
                is_default = self.code[at] == 0x28 and self.code[at + 1] == 0x29
                at = at + 2 if is_default else self.bracketed(at, 0)
            self.jump_operands.append(at)
            at += 4
        return self.expect(at, 0x7D)

    def has_arguments(self, at: int) -> bool:
        """Whether ``gosub_with`` has a list here, and not a target whose low byte happens to be ``(``."""
        if self.code[at] != 0x28:
            return False
        if self.code[at - 3] or self.code[at - 2]:
            return True
        # With an argc of 0 it is a target, unless that would lie outside the code.
        return int.from_bytes(bytes(self.code[at : at + 4]), "little") > self.size

    def options(self, at: int, count: int) -> int:
        at = self.expect(at, 0x7B)
        if self.code[at] == 0x0A:
            at += 3
        for _ in range(count):
            while self.code[at] == 0x2C:
                at += 1
            if self.code[at] == 0x28:
                at = self.effects(at)
            while self.code[at] != 0x0A:
                if self.starts_print(at):
                    at = self.bracketed(at + 8, 0)
                elif self.code[at] == 0x22:
                    at = self.quoted(at)
                else:
                    at = self.bare_option(at)
            at += 3
        while self.code[at] == 0x0A:
            at += 3
        return self.expect(at, 0x7D)

    def bare_option(self, at: int) -> int:
        while self.code[at] not in b'\n"' and not self.starts_print(at):
            at += 2 if is_lead(self.code[at]) else 1
        return at

    def effects(self, at: int) -> int:
        at += 1
        while True:
            if self.code[at] == 0x28:
                at = self.bracketed(at, 0)
            digit = self.code[at]
            if not 0x30 <= digit <= 0x39:
                self.refuse(at, "the digit of an option's effect")
            at += 1
            if digit not in b"23" and self.code[at] in b"$(\\":
                at = self.expression(at, 0)
            if self.code[at] == 0x29:
                return at + 1
