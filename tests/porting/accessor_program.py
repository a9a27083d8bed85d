"""A C program that fails wherever the generated accessors disagree with Python's own records."""

import itertools
import math
import random
import re

from oldbytes.layout import ParseError, describe


def leaves(record, path=()):
    """The path to every value: pairs of a field and its indexes."""
    for field in describe(record).fields:
        for indexes in itertools.product(*map(range, field.shape)):
            here = (*path, (field, indexes))
            yield from leaves(field.record, here) if field.kind == "record" else [here]


def _steps(path):
    return [step for field, indexes in path for step in (field.name, *indexes)]


def _follow(value, steps):
    for step in steps:
        value = getattr(value, step) if isinstance(step, str) else value[step]
    return value


def _assign(parsed, path, value):
    *steps, last = _steps(path)
    holder = _follow(parsed, steps)
    setattr(holder, last, value) if isinstance(last, str) else holder.__setitem__(last, value)


def _string(data):
    return '"' + "".join(f"\\x{byte:02x}" for byte in data) + '"'


def _literal(value):
    if isinstance(value, float):
        return repr(value)
    value = int(value)
    return f"({value + 1}ll - 1)" if value < 0 else f"{value}u" if value >= 1 << 31 else str(value)


def _random_record(record, endian, chance):
    """Random bytes and their parse. NaN equals nothing, and terminated text needs its NUL."""
    while True:
        data = bytes(
            chance.choice([0, 255, *chance.randbytes(6)]) for _ in range(describe(record).size_bytes)
        )
        try:
            parsed = record.parse(data, endian=endian)
        except ParseError:
            continue
        values = [_follow(parsed, _steps(path)) for path in leaves(record)]
        if all(math.isfinite(value) for value in values if isinstance(value, float)):
            return data, parsed


def _spellings(style, record, path):
    """How to get the value, and a pattern for setting it."""
    snake = re.sub("(?<=[a-z])(?=[A-Z])", "_", record.__name__).lower()
    name = "_".join(field.name for field, _ in path)
    arguments = ", ".join(["p", *(str(index) for _, indexes in path for index in indexes)])
    if style == "inline":
        return f"{snake}_get_{name}({arguments})", f"{snake}_set_{name}({arguments}, {{}});"
    if style == "macros":
        stem, title = record.__name__.upper(), name.title().replace("_", "")
        getter = f"is{title}" if path[-1][0].kind == "bool" else title[0].lower() + title[1:]
        return f"{stem}_{getter}({arguments})", f"{stem}_set{title}({arguments}, {{}});"
    member = "s" + "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in _steps(path))
    return f"({snake}_load(&s, p), {member})", f"{member} = {{}}; {snake}_save(&s, p);"


def _checks(style, record, endian, chance):
    before, parsed = _random_record(record, endian, chance)
    other = _random_record(record, endian, chance)[1]
    yield f"memcpy(p, {_string(before)}, {len(before)});"
    for path in leaves(record):
        field = path[-1][0]
        old, new = _follow(parsed, _steps(path)), _follow(other, _steps(path))
        get, put = _spellings(style, record, path)
        if field.kind in ("text", "bytes"):
            old_bytes = old.encode(field.encoding) if field.kind == "text" else old
            yield f"CHECK(memcmp({get}, {_string(old_bytes)}, {len(old_bytes)}) == 0);"
            if style == "struct":
                continue
            if field.kind == "text":
                new = new[: field.size_bytes - field.terminated].partition("\0")[0]
                yield put.format(_string(new.encode(field.encoding)))
            else:
                yield f"memcpy(raw, {_string(new)}, {len(new)}); {put.format('raw')}"
        else:
            yield f"CHECK({get} == {_literal(old)});"
            yield put.format(_literal(new))
        _assign(parsed, path, new)
        yield f"CHECK(memcmp(p, {_string(parsed.build())}, {len(before)}) == 0);"


def checking_program(style, records, endian):
    """Each record lies at an odd address, with guard bytes around it. The header is ``made.h``."""
    chance = random.Random(style)
    lines = [
        '#include <stdio.h>\n#include "made.h"\n#include "made.h"',
        "static int failures;\nstatic union { uint64_t aligned; uint8_t bytes[4096]; } memory;",
        "uint8_t raw[16];",
        'static void check(int passed, int line) { if (!passed) { failures++; printf("%d\\n", line); } }',
        "#define CHECK(condition) check(condition, __LINE__)",
    ]
    for number, record in enumerate(records):
        lines.append(f"static void check{number}(uint8_t *p) {{")
        lines += [f"{record.__name__} s;"] * (style == "struct")
        lines += _checks(style, record, endian, chance)
        lines.append(f"CHECK(p[-1] == 0xA5 && p[{describe(record).size_bytes}] == 0xA5); }}")
    calls = [
        f"memset(&memory, 0xA5, sizeof memory); check{n}(memory.bytes + 1);" for n in range(len(records))
    ]
    return "\n".join([*lines, "int main(void) {", *calls, 'puts("done"); return failures != 0; }', ""])
