"""Declarations put together with no regard for sense, as a user who is guessing might write them."""

_BASES = ["u8", "u8", "u8", "i8", "u16", "f16", "bool", "bytes", "bytes", "str", "Annotated[Colour, u8]"]
_BASES += ["vlq", "Annotated[int, BitInt(3)]", "Annotated[int, BitInt(this.n)]"]
_PREFIXES = ["u8", "u8", "u8", "i8", "u16", "vlq", "Annotated[u8, WORDS]", "Annotated[int, BitInt(4)]"]
_PLACES = ["stream_size", "stream_position", "peek(u8)", "peek(2)", "previous", "when(this.n, 1, 2)"]
_SYMBOLS = ["+", "-", "*", "/", "//", "%", "<<", ">>", "&", "|", "^", "==", "<"]
_ENCODINGS = ["ascii", "utf-8", "cp932", "utf-16-le", "utf-32-be", "utf-7", "iso2022_jp", "idna", "cp500"]


class Wild:
    """``pick`` chooses one of its arguments."""

    def __init__(self, pick):
        self.pick = pick
        self.records, self.fields = [], []

    def source(self):
        lines = []
        for name in [*["Inner"] * self.pick(0, 1), "Top"]:
            self.fields = ["n"]
            options = self.pick(*[""] * 6, ", pad_to=2", ", align=2", ", size=12, padded=True")
            lines += [
                f'class {name}(Record, endian="little"{options}):',
                f"    n: u8{self.pick('', ' = derived()')}",
            ]
            for number in range(self.pick(1, 1, 2, 3)):
                lines.append(f"    f{number}: {self.annotation(0)}{self.default()}")
                self.fields.append(f"f{number}")
            self.records.append(name)
        return "\n".join(lines)

    def path(self):
        start = self.pick(*["this"] * 8, "root", "parent")
        return f"{start}.{self.pick(*self.fields)}" + self.pick(
            *[""] * 9, ".each", "[0]", "[-1]", ".n", ".each.n"
        )

    def expression(self, depth=0):
        match self.pick(*["path"] * 4, "binary", "binary", "call", "other") if depth < 2 else "path":
            case "binary":
                other = self.pick("0", "1", "2", "-1", "0.5", "b'a'", "'a'", "2**70", None, None)
                operands = [self.expression(depth + 1), other or self.expression(depth + 1)]
                step = 1 if "'" in operands[1] else self.pick(1, 1, -1)  # Text would take % for itself.
                return "(" + f" {self.pick(*_SYMBOLS)} ".join(operands[::step]) + ")"
            case "call":
                function = self.pick("length_of", "sum_of", "size_of", "start_of", "end_of", "~", "-")
                return f"{function}({self.path()})"
            case "other":
                return self.pick(
                    "item_index", "this", "root", "item", "start_of(this)", "size_of(this)", *_PLACES
                )
        return self.path()

    def amount(self):
        return self.pick("0", "1", "2", "3", "this.n", "this.n", *_PREFIXES, *[None] * 4) or self.expression()

    def origin(self):
        origin = self.pick("", "", "", '"file"', '"record"', '"stream"', '"end"', None)
        return "" if origin == "" else f", origin={origin or self.expression()}"

    def annotation(self, depth):
        base = self.pick(*_BASES, *self.records * 3, *["list", "list", "list", "object"] * (depth < 2))
        specs = []
        if base == "list":
            base = f"list[{self.annotation(depth + 1)}]"
            specs.append(self.ending())
        elif base == "object":
            cases = f"{{0: {self.annotation(depth + 1)}, 1: {self.annotation(depth + 1)}, 2: None}}"
            specs.append(f"Switch({self.expression()}, {cases}{self.pick('', ', default=u8')})")
        elif base == "bytes":
            specs.append(self.pick("Rest()", "Until(b'\\1')", None, None) or f"Bytes({self.amount()})")
        elif base == "str":
            encoding = repr(self.pick(*_ENCODINGS))
            options = self.pick("", "", ", pad=' '", ", pad='\\0'", ", terminated=True")
            ended = f"CText({encoding}{self.pick('', ', or_end=True')})"
            specs.append(self.pick(ended, None, None) or f"Text({self.amount()}, {encoding}{options})")
        specs += [self.frame() for _ in range(self.pick(0, 0, 0, 1, 1, 2))]
        return f"Annotated[{', '.join([base, *specs])}]" if specs else base

    def ending(self):
        match self.pick("count", "count", "count", "rest", "until", "between", "while"):
            case "while":
                return f"While({self.expression()})"
            case "count":
                return f"Count({self.amount()})"
            case "until":
                marker = self.pick("0", "b'\\0'", "item == 0", "item.n < 2", "item_index > 1")
                return f"Until({marker})"
            case "between":
                return (
                    f"Between({self.path()}{self.origin()}{self.pick('', ', to_end=True', ', unit=WORDS')})"
                )
        return "Rest()"

    def frame(self):
        match self.pick("size", "if", "pointer", "pointer", "pointer", "at", "gap", "coded", "mark", "other"):
            case "other":
                return self.pick(
                    "Peek()", "Rest(leave=1)", "Valid(item != 2)", 'Endian(when(this.n, "big", "little"))'
                )
            case "size":
                return f"{self.pick('Bytes', 'Words')}({self.amount()})"
            case "if":
                return f"If({self.expression()})"
            case "pointer":
                options = self.pick("", "", ", null=0", ", lazy=True", ", align=2", ", unit=WORDS")
                return f"Pointer({self.amount()}{self.origin()}{options})"
            case "at":
                return f"At({self.pick('4', None) or self.expression()}{self.origin()})"
            case "gap":
                return self.pick("Pad(1)", None) or f"Align(2{self.origin()})"
            case "coded":
                return f"Transform(Xor(1){self.pick('', ', size=u8', ', size=this.n')})"
        mark = self.pick(
            "AsMember(name={})", "AsPicture({}, 1)", "AsSound(rate={})", "AsPicture(1, 1, palette={})"
        )
        return self.pick("AsTable()", None, None) or mark.format(self.expression())

    def default(self):
        role = self.pick(
            *[""] * 12, "derived()", "derived({})", "computed({})", "checksum('sum')", "const(0)"
        )
        return role and f" = {role.format(self.expression())}"
