"""Seeded random C and C++ declarations."""

import random
from dataclasses import dataclass, field

INTEGERS = {
    "char": 8,
    "signed char": 8,
    "unsigned char": 8,
    "short": 16,
    "unsigned short": 16,
    "int": 32,
    "unsigned": 32,
    "long": 32,
    "long long": 64,
    "unsigned long long": 64,
    "enum Small": 32,
    "enum Tiny": 8,
    "_Bool": 1,
}
SCALARS = [*INTEGERS, "char", "short", "float", "double", "long double", "void *", "Wide", "Loose"]
COMMON = """
enum Small { SMALL_A, SMALL_B };
enum __attribute__((packed)) Tiny { TINY_A, TINY_B };
typedef int Wide __attribute__((aligned(8)));
typedef long long Loose __attribute__((aligned(1)));
"""


@dataclass
class Made:
    """A type as C spells it, with its members' names; a true value marks a bit-field."""

    spelling: str
    members: dict = field(default_factory=dict)

    @property
    def name(self):
        return self.spelling.split()[-1]


class Maker:
    def __init__(self, seed, *, for_gcc=True):
        self.for_gcc = for_gcc
        self.random = random.Random(seed)
        self.made = []
        self.counter = 0

    def chance(self, share):
        return self.random.random() < share

    def attribute(self, share):
        choices = [
            "packed",
            "packed",
            "aligned(1)",
            "aligned(2)",
            "aligned(4)",
            "aligned(16)",
            "packed, aligned(4)",
        ]
        return f" __attribute__(({self.random.choice(choices)}))" if self.chance(share) else ""

    def name(self, members, *, is_bits=False):
        self.counter += 1
        members[f"m{self.counter}"] = is_bits
        return f"m{self.counter}"

    def bit_field(self, members):
        type_, bits = self.random.choice(list(INTEGERS.items()))
        width = min(bits, self.random.choice([1, 2, 3, 7, 8, 16, 32, self.random.randint(1, bits)]))
        if self.chance(0.2):
            return f"{type_} : {self.random.choice([0, width])};"
        attribute = self.attribute(0.1 if self.for_gcc else 0)
        return f"{type_} {self.name(members, is_bits=True)} : {width}{attribute};"

    def member(self, members, depth=0):
        if self.chance(0.35):
            return self.bit_field(members)
        if depth < 2 and self.chance(0.08):
            return f"{self.random.choice(['struct', 'union'])} {{ {self.body(members, depth + 1)} }};"
        earlier = self.random.choice(self.made[:8]).spelling if self.made else "long"
        if self.chance(0.03):
            operator = self.random.choice(["sizeof", "__alignof__"])
            return f"char {self.name(members)}[{operator}({earlier}) % 7 + 1];"
        type_ = earlier if self.chance(0.15) else self.random.choice(SCALARS)
        shape = f"[{self.random.randint(1, 5)}]" if self.chance(0.25) and type_ != "Wide" else ""
        return f"{type_} {self.name(members)}{shape}{self.attribute(0.08)};"

    def body(self, members, depth=0):
        lines = [self.member(members, depth) for _ in range(self.random.randint(0, 6 - 2 * depth))]
        lines.insert(self.random.randint(0, len(lines)), f"char {self.name(members)};")
        return " ".join(lines)

    def packed(self, code):
        if not self.chance(0.3):
            return code
        return f"#pragma pack(push, {self.random.choice([1, 2, 4, 8])})\n{code}\n#pragma pack(pop)"

    def struct(self):
        made = Made(f"{'union' if self.chance(0.12) else 'struct'} S{len(self.made)}")
        code = f"{made.spelling} {{ {self.body(made.members)} }}{self.attribute(0.2)};"
        self.made.append(made)
        return self.packed(code)

    def cplusplus_class(self):
        made = Made(f"struct S{len(self.made)}")
        # Bases with no ancestor in common keep every member's name unambiguous.
        bases, lines = [], []
        for base in self.random.sample(
            self.made[-12:], min(len(self.made), self.random.choice([0, 0, 1, 1, 2]))
        ):
            if not base.members.keys() & made.members.keys() and len(base.members) < 16:
                bases.append(base.name)
                made.members |= base.members
        made.members[f"is_{made.name}"] = None
        for _ in range(self.random.randint(0, 3)):
            earlier = self.random.choice(self.made[:8]).name if self.made else "int"
            type_ = self.random.choice(["char", "char", "short", "int", "double", "void *", earlier])
            lines.append(f"{type_} {self.name(made.members)};")
        extras = [
            f"{made.name}();",
            "virtual void f();",
            "private:",
            "void g() {}",
            "static int s;",
            "int : 3;",
        ]
        for extra in extras:
            if self.chance(0.15):
                lines.insert(self.random.randint(0, len(lines)), extra)
        self.made.append(made)
        return self.packed(f"{made.spelling}{' : ' * bool(bases)}{', '.join(bases)} {{ {' '.join(lines)} }};")


def random_structs(seed, count, *, for_gcc=True):
    """Without ``for_gcc``, no bit-field has an attribute, since clang and GCC disagree about those."""
    maker = Maker(seed, for_gcc=for_gcc)
    return COMMON + "\n".join(maker.struct() for _ in range(count)) + "\n", maker.made


def random_classes(seed, count):
    maker = Maker(seed)
    source = "\n".join(maker.cplusplus_class() for _ in range(count)) + "\n"
    for made in maker.made:
        made.members = {name: is_bits for name, is_bits in made.members.items() if is_bits is not None}
    return source, maker.made
