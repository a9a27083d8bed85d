"""Archives of many shapes, made from a seed, with the members that each holds."""

from dataclasses import dataclass
from random import Random


@dataclass
class Archive:
    shape: str
    data: bytes
    members: list[bytes]
    names: list[str] | None


def _content(random, most):
    size = random.randint(8, random.choice([60, most // 8, most]))
    kind = random.randrange(4)
    if kind == 0:
        return random.randbytes(size)
    if kind == 1:
        return (b"The quick fox %d runs. " % size * size)[:size]
    if kind == 2:
        return bytes(random.choices([0, 0, 0, 1, 7, 255], k=size))
    return b"".join(random.randrange(300).to_bytes(4, "little") for _ in range(size // 4))


def archive(seed):
    random = Random(seed)
    order = random.choice(["little", "big"])
    place = random.choice(["front", "front", "end", "end", "footer", "chain"])
    columns = (
        "size"
        if place == "chain"
        else random.choice(["both", "both", "offset"] + ["size"] * (place == "front"))
    )
    name_bytes, extra = random.choice([0, 9, 12, 13, 32, 56]), random.choice([0, 0, 0, 1, 2, 4])
    closes = columns == "offset" and random.random() < 0.5
    is_relative = place == "front" and columns != "size" and random.random() < 0.25
    align = random.choice([1, 1, 4, 16]) if columns == "both" else 1
    count = random.choice([4, 7, 20, 150])
    members = [_content(random, 3000) for _ in range(count)]
    names = [f"{random.choice(['ART', 'M', 'SND'])}{index}.{random.choice('ABC')}" for index in range(count)]
    fields = ["name"] * bool(name_bytes) + ["offset"] * (columns != "size") + ["size"] * (columns != "offset")
    fields += ["extra"] * bool(extra)
    random.shuffle(fields)

    def number(value, size=4):
        return value.to_bytes(size, order)

    def entry(name, offset, size):
        values = {
            "name": name.encode().ljust(name_bytes, b"\0"),
            "offset": number(offset),
            "size": number(size),
        }
        return b"".join(values.get(field) or number(random.randrange(3), extra) for field in fields)

    magic, stated = random.choice([b"", b"ARC1", b"Game data\x1a"]), number(count, random.choice([2, 4]))
    table_bytes = len(entry("", 0, 0)) * (count + closes)
    head = len(magic) + {"front": len(stated) + table_bytes, "end": len(stated) + 4}.get(place, 0)
    body, entries = b"", []
    for name, member in zip(names, members, strict=True):
        entries.append(entry(name, len(body) + head * (not is_relative), len(member)))
        body += entries[-1] * (place == "chain") + member
        body += bytes(-(len(body) + head * (not is_relative)) % align) * (member is not members[-1])
    entries += [entry("", len(body) + head * (not is_relative), 0)] * closes
    table, pointer = b"".join(entries), number(head + len(body))
    parts = {
        "front": [stated, table, body],
        "end": [stated, pointer, body, table],
        "footer": [body, table, pointer, stated],
        "chain": [body],
    }
    shape = f"{place} {order} {fields} {count} {name_bytes=} {extra=} {closes=} {is_relative=} {align=}"
    return Archive(shape, b"".join([magic, *parts[place]]), members, names if name_bytes else None)
