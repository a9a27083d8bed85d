"""Seeded random programs. They loop a fixed number of times, and then print all that they worked on."""

import random

OPERATORS = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
CONSTANTS = [0, 1, 2, 3, 7, 31, 100, 255, 65536, 2**30, 2**31 - 1, -1, -2, -7, -1000, 1 - 2**31]
INTEGERS = [f"int{bank}[{index}]" for bank in "ABG" for index in range(8)]
STRINGS = [f"strS[{index}]" for index in range(4)]


class Generator:
    """A ``wild`` program also has faults, and what rlvm gets wrong or crashes on."""

    def __init__(self, seed, *, wild):
        self.random, self.wild = random.Random(seed), wild
        self.labels = 0
        self.prefix = f"p{seed}_"

    def pick(self, *options):
        return self.random.choice(options)

    def label(self):
        self.labels += 1
        return f"{self.prefix}{self.labels}"

    def variable(self, depth=0):
        bank = self.pick("intA", "intA", "intB", "intG", "intL", "intAb", "intB2b", "intA4b", "intB8b")
        if depth and self.random.random() < 0.3:
            is_loose = self.wild and self.random.random() < 0.05
            return f"{bank}[({self.integer(depth - 1)}) {'% 50' if is_loose else '& 7'}]"
        return f"{bank}[{self.random.randrange(8)}]"

    def integer(self, depth=2):
        if depth == 0 or self.random.random() < 0.15:
            return self.pick(str(self.pick(*CONSTANTS)), self.variable(depth), self.variable(depth), "store")
        text = self.term(depth - 1)
        for _ in range(self.random.randint(1, 3)):
            operator = self.pick(*OPERATORS[:10], *OPERATORS)
            text += f" {operator} {self.right(operator, depth - 1)}"
        return text

    def term(self, depth):
        return self.pick("({})", "({})", "- ({})").format(self.integer(depth)) if depth else self.integer(0)

    def right(self, operator, depth):
        """C leaves other shift counts undefined, and the lowest number divided by -1."""
        if self.wild and operator in ("/", "%") and self.random.random() < 0.1:
            return "-2147483648"
        if not self.wild and operator in ("<<", ">>"):
            return f"({self.term(depth)} & 31)"
        if not self.wild and operator in ("/", "%"):
            return self.pick("0", "3", "-7", f"({self.term(depth)} & -2)")
        return self.term(depth)

    def small(self):
        return f"{self.variable()} % 1000"

    def string(self):
        return self.pick(
            *STRINGS, '"abc"', '"12 Apples"', '"-34"', '"b"', *['"あaヂ表"', "strK[1]"] * self.wild
        )

    def string_statement(self):
        target, text = self.pick(*STRINGS, *["strK[1]"] * self.wild), self.string()
        return self.pick(
            f"strcpy({target}, {text})",
            f"strcat({target}, {text});;strtrunc({target}, 9)",
            f"{self.pick('itoa', 'itoa_s')}({self.small()}, {target}{self.pick('', ', 5')})",
            f"{self.pick('Uppercase', 'Lowercase')}({text}, {target})",
            f"strsub({target}, {text}, {self.small() if self.wild else 0}, 2)",
            f"{self.pick('strlen', 'strcharlen', 'atoi')}({text})",
            f'{self.pick("strpos", "strlpos")}({text}, "b")',
            f"strcmp({text}, {self.string()});;store = (store > 0) - (store < 0)",
        )

    def function(self):
        a, b = self.small(), self.small()
        first = self.random.randrange(4)
        return self.pick(
            f"{self.pick('abs', 'digits', 'sin', 'cos', 'power')}({a})",
            f"{self.pick('min', 'max')}({a}, {b})",
            f"constrain(-50, {a}, 50)",
            f"pcnt({a}, 7)",
            f"setarray(intB8b[{first}], {a}, {b})",
            f"setrng(intA4b[{first}], intA4b[9], {a})",
            f"cpyrng(intA[{first}], intA[2], 4)",
            f"setarray_stepped(intB[{first}], 2, {a}, {b})",
            f"cpyvars(intB[{first}], 1, intA[0], intG[3])",
            "sum(intA8b[0], intA8b[20])",
        )

    def statement(self, depth, callees):
        kind = self.pick(*"aaaasf", *"io" * bool(depth), *"cc" * bool(callees))
        if kind == "a":
            operator = self.pick("", "", *OPERATORS[:10])
            return f"{self.variable(1)} {operator}= {self.right(operator, 2)}"
        if kind in "sf":
            return self.string_statement() if kind == "s" else self.function()
        if kind == "c":
            callee = self.pick(*callees)
            return self.pick(
                f"gosub {callee}",
                f"gosub_{self.pick('if', 'unless')}({self.integer()}) {callee}",
                f"gosub_on({self.variable()} % 3) {{{callee}, {callees[0]}}}",
                f"gosub_with(special<0>({self.integer()}), special<1>({self.string()})) {callee}",
                f"farcall_with(2, 0, special<0>({self.integer(1)}))",
            )
        one, other = self.label(), self.label()
        default = "" if self.wild and self.random.random() < 0.1 else f", default: {other}"
        jump = self.pick(
            f"goto_{self.pick('if', 'unless')}({self.integer()}) {one}",
            f"goto_on({self.variable()} % 3) {{{one}, {other}}}",
            f"goto_case({self.variable()} & 3) {{0: {one}, 2: {one}{default}}}",
        )
        return f"{jump};;{self.block(depth - 1, callees)};;{one}:;;{self.block(depth - 1, callees)};;{other}:"

    def block(self, depth, callees):
        return ";;".join(self.statement(depth, callees) for _ in range(self.random.randint(1, 5)))

    def program(self, turns):
        """It goes on after its last line, so that programs can be joined."""
        inner, outer, start, loop = (self.label() for _ in range(4))
        endings = ["ret", "ret", *["rtl"] * (self.wild and self.random.random() < 0.1)]
        return ";;".join(
            [
                f"goto {start}",
                f"{inner}:;;{self.block(1, [])};;ret_with({self.integer()})",
                f"{outer}:;;{self.block(1, [inner])};;{self.pick(*endings)}",
                f"{start}:;;intF[0] = 0",
                *(f"{name} = {self.pick(*CONSTANTS)}" for name in INTEGERS),
                f"{loop}:;;{self.block(2, [inner, outer])};;{self.block(2, [inner, outer])}",
                f"intF[0] += 1;;goto_if(intF[0] < {turns}) {loop}",
                *(f"DebugMessage({name})" for name in (*INTEGERS, *STRINGS)),
            ]
        )


FAR_ROUTINE = "intG[7] += intL[0];;rtl_with(intL[0] / 3)"
