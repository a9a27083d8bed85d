"""One record's accessors in each style."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from oldbytes.layout import Record, RecordInfo

from .expressions import Expressions, function
from .naming import Case, Naming
from .slots import Slot, all_slots, overlays, own_slots
from .words import Identifiers, comment, identifier, snake_case, upper_camel_case

_NUMBERS = ("int", "bool", "float")


class Writer(ABC):
    """Writes the records inside one record, and then that one."""

    def __init__(self, expressions: Expressions, naming: Naming) -> None:
        self.naming = naming
        self.names = Identifiers()
        self.expressions = expressions
        self._stems = Identifiers()

    def record(self, record: type[Record], info: RecordInfo) -> Iterator[str]:
        """Blocks of code."""
        wanted = self.naming.prefix + self.stem(self.naming.record(info.name))
        # A stem is never used alone, so it may be a keyword.
        stem = self._stems.claim(f"{wanted}_").removesuffix("_")
        lines = [f"#define {self.names.claim(f'{stem.upper()}_SIZE_BYTES')} {info.size_bytes}"]
        if info.size_bytes and info.size_bytes % 2 == 0:
            lines.append(f"#define {self.names.claim(f'{stem.upper()}_SIZE_WORDS')} {info.size_bytes // 2}")
        for slot in own_slots(info, self.naming):
            for what, value in _constants(slot):
                lines.append(f"#define {self.names.claim(f'{stem}_{slot.name}_{what}'.upper())} {value}")
        yield "\n".join(lines)
        yield from self.accessors(record, info, stem)

    def claim(self, stem: str, words: str, usual: Case = "snake") -> str:
        return self.names.claim(f"{stem}_{self.naming.cased(words, usual)}")

    def stem(self, record_name: str) -> str:
        return snake_case(record_name)

    @abstractmethod
    def accessors(self, record: type[Record], info: RecordInfo, stem: str) -> Iterator[str]: ...

    def slots(self, record: type[Record], info: RecordInfo) -> Iterator[Slot]:
        for each in (info, *overlays(record, info)):
            yield from all_slots(each, self.naming)

    def load(self, slot: Slot, at: str) -> str:
        number = self.expressions.get(slot, at)
        return slot.wrapper.wrap(number) if slot.wrapper else number

    def store(self, slot: Slot, at: str, value: str) -> str:
        if slot.form in _NUMBERS:
            value = slot.wrapper.unwrap(value, slot.c_type) if slot.wrapper else value
            return self.expressions.set(slot, at, value)
        if slot.form == "text":
            return self.expressions.set_text(slot, at, value)
        return f"memmove({at}, {value}, {slot.size_bytes})"


def _constants(slot: Slot) -> Iterator[tuple[str, int]]:
    yield "offset_bytes", slot.offset_bytes
    if slot.field.bits:
        yield "width_bits", slot.width_bits
    if slot.form not in _NUMBERS or slot.axes:
        yield "item_size_bytes" if slot.axes else "size_bytes", slot.size_bytes
    for index, (count, _) in zip(slot.indexes, slot.axes, strict=True):
        yield f"count{index.removeprefix('index')}_items", count


class InlineWriter(Writer):
    def accessors(self, record: type[Record], info: RecordInfo, stem: str) -> Iterator[str]:
        for slot in self.slots(record, info):
            at = f"data + {slot.offset_code()}"
            indexes = "".join(f", size_t {index}" for index in slot.indexes)
            if slot.form in _NUMBERS:
                result, got, taken = slot.value_type, self.load(slot, at), f"{slot.value_type} "
            else:
                result, got = "const uint8_t *", at
                taken = "const char *" if slot.form == "text" else "const uint8_t *"
            getter, setter = (self.claim(stem, f"{verb}_{slot.name}") for verb in ("get", "set"))
            stored = self.store(slot, at, "value")
            yield "\n".join(
                [
                    comment(slot.description()),
                    function(result, getter, f"const uint8_t *data{indexes}", f"return {got};"),
                    function("void", setter, f"uint8_t *data{indexes}, {taken}value", f"{stored};"),
                ]
            )


class MacroWriter(Writer):
    def stem(self, record_name: str) -> str:
        return identifier(record_name).replace("_", "").upper()

    def accessors(self, record: type[Record], info: RecordInfo, stem: str) -> Iterator[str]:
        for slot in self.slots(record, info):
            at = f"OLDBYTES_AT(address, {slot.offset_code('({})')})"
            parameters = ", ".join(["address", *slot.indexes])
            asks = slot.form == "bool" and not slot.name.startswith(("is_", "has_", "can_"))
            getter = self.claim(stem, f"is_{slot.name}" if asks else slot.name, "camel")
            setter = self.claim(stem, f"set_{slot.name}", "camel")
            got = f"({self.load(slot, at)})" if slot.form in _NUMBERS else at
            yield "\n".join(
                [
                    comment(slot.description()),
                    f"#define {getter}({parameters}) {got}",
                    f"#define {setter}({parameters}, value) {self.store(slot, at, '(value)')}",
                ]
            )


class StructWriter(Writer):
    def __init__(self, expressions: Expressions, naming: Naming) -> None:
        super().__init__(expressions, naming)
        self._tags: dict[type[Record], str] = {}
        self._members: dict[tuple[type[Record], str], str] = {}
        for parameter in ("data", "record", "index"):
            self.names.claim(parameter)

    def accessors(self, record: type[Record], info: RecordInfo, stem: str) -> Iterator[str]:
        name = self.naming.prefix + identifier(self.naming.record(info.name))
        is_the_engines_name = hasattr(record, "__c_type__") and name == identifier(record.__name__)
        tag = self._tags[record] = self.names.claim(
            f"Portable{upper_camel_case(name)}" if is_the_engines_name else name
        )
        member_names = Identifiers()
        members = []
        for slot in own_slots(info, self.naming):
            name = self._members[record, slot.field.name] = member_names.claim(slot.name)
            members.append(f"    {self._declaration(slot, name)}; {comment(slot.description())}")
        body = "\n".join(members or ["    char unused; /* C has no empty structs. */"])
        yield f"typedef struct {tag} {{\n{body}\n}} {tag};"
        loads, saves = [], []
        for slot in sorted(all_slots(info, self.naming), key=lambda slot: slot.offset_bytes):
            at, member = f"data + {slot.offset_code()}", self._member(record, slot)
            if slot.form in _NUMBERS:
                loads += _loops(slot, f"{member} = {self.load(slot, at)};")
                saves += _loops(slot, f"{self.store(slot, at, member)};")
            elif slot.form != "record":
                loads += _loops(slot, f"memcpy({member}, {at}, {slot.size_bytes});")
                saves += _loops(slot, f"memcpy({at}, {member}, {slot.size_bytes});")
        load, save = (self.claim(stem, verb) for verb in ("load", "save"))
        nothing = ["memcpy(record, data, 0);"], ["memcpy(data, record, 0);"]
        yield function("void", load, f"{tag} *record, const uint8_t *data", *(loads or nothing[0]))
        note = comment("Bits that no field uses keep what data had in them, so clear a new buffer first.")
        yield f"{note}\n" + function(
            "void", save, f"const {tag} *record, uint8_t *data", *(saves or nothing[1])
        )

    def _declaration(self, slot: Slot, name: str) -> str:
        name += "".join(f"[{count}]" for count in slot.field.shape)
        if slot.form in _NUMBERS:
            return f"{slot.value_type} {name}"
        if slot.form == "record" and slot.field.record:
            return f"struct {self._tags[slot.field.record]} {name}"
        return f"{'char' if slot.form == 'text' else 'uint8_t'} {name}[{slot.size_bytes}]"

    def _member(self, record: type[Record], slot: Slot) -> str:
        indexes, parts = iter(slot.indexes), []
        for field in slot.chain:
            parts.append(
                self._members[record, field.name] + "".join(f"[{next(indexes)}]" for _ in field.shape)
            )
            record = field.record or record
        return "record->" + ".".join(parts)


def _loops(slot: Slot, statement: str) -> list[str]:
    lines = [
        f"for (size_t {index} = 0; {index} < {count}; {index}++)"
        for index, (count, _) in zip(slot.indexes, slot.axes, strict=True)
    ]
    return ["    " * depth + line for depth, line in enumerate([*lines, statement])]
