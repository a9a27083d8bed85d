"""Mutations that know bytes, text and JSON, so that few are wasted on a parser's first check."""

import json
import re
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

_EDGES = [0, 1, 2, 3, 7, 8, 15, 16, 31, 32, 33, 63, 64, 99, 100, 127, 128, 255, 256, 1023, 1024, 9999, 10_000]
_EDGES += [(1 << bits) + step for bits in (15, 16, 24, 31, 32, 63, 64) for step in (-1, 0)]
_NUMBERS = [*map(str, _EDGES), "-1", "-2", "-100", "-129", "-32769", "-2147483648", "1000000000"]
_EXTREMES = ["0", "-1", "2147483647", "-2147483648", "9" * 18, "9" * 400, "9" * 5000]
_ODD_NUMBERS = ["", "00", "-0", "1.5", "1e9", "1e308", "1e999", "1e-320", "nan", "inf", "0x", "0xFF", "1_0"]
_ODD_NUMBERS += ["²", "٣", "-2147483649", "9" * 30, "0" * 5000, "0x" + "F" * 5000]
_WORDS = [
    "",
    " ",
    "\t",
    "\n",
    "\r",
    "\0",
    "\x1a",
    "\x1b",
    "\x85",
    "\u2028",
    "\ufeff",
    "é",
    "ß",
    "İ",
    "あ",
    "ｱ",
    "😀",
]
_WORDS += [
    *"\"'\\/{}[]()<>,;:.=#@$%&*+-|~!?",
    "..",
    "../x",
    "CON",
    "\\u",
    "\\ud800",
    "\\x",
    "&#0;",
    "A" * 300,
]
_VALUES: list[object] = [None, True, False, -1, 0.5, 1e308, float("nan"), float("inf"), 10**30, -(1 << 40)]
_VALUES += [[], {}, [[]], [None], [0], [""], {"": 0}, "\ud800", "00", "zz"]
_TOKEN = re.compile(r"[0-9]+|[^\W0-9]+|\s+|.", re.DOTALL)


def mutate(content: bytes, others: Sequence[bytes], random: Random) -> bytes:
    """``content`` after a few changes, some of which borrow from ``others``."""
    for _ in range(random.choice([1, 1, 1, 2, 2, 4])):
        content = _mutate_once(content, random.choice(others), random)
    return content


def _mutate_once(content: bytes, other: bytes, random: Random) -> bytes:
    if b"\0" in content[:200] or random.random() < 0.05:
        return _mutate_bytes(content, other, random)
    if content[:1] in (b"{", b"[") and random.random() < 0.9:
        try:
            return json.dumps(_mutate_json(json.loads(content), random)).encode()
        except (ValueError, RecursionError):
            pass
    text, other_text = (each.decode(errors="surrogateescape") for each in (content, other))
    return _mutate_text(text, other_text, random).encode(errors="surrogateescape")


def _mutate_bytes(content: bytes, other: bytes, random: Random) -> bytes:
    # Headers and indexes come first, and a byte there decides more than one of a payload.
    at = random.randint(0, min(len(content), random.choice([16, 64, 512, len(content), len(content)])))
    size = random.choice([1, 1, 2, 4])
    span = random.choice([1, 2, 4, 8, 32, 256])
    match random.randrange(12):
        case 0:
            return content[: random.choice([at, max(len(content) - span, 0)])]
        case 1:
            return content[:at] + content[at + span :]
        case 2:
            return content[:at] + content[at : at + span] * random.choice([1, 2, 200]) + content[at:]
        case 3:
            return content + random.randbytes(span)
        case 4:
            start = random.randint(0, len(other))
            piece = other[start : start + span]
            return content[:at] + piece + content[at + random.choice([0, len(piece)]) :]
        case 5 | 6:
            number = int.from_bytes(content[at : at + size], "little") + random.randint(-8, 8)
        case 7 | 8:
            number = int.from_bytes(content[at : at + size], "little") ^ 1 << random.randrange(8 * size)
        case 9:
            number = random.getrandbits(32)
        case _:
            number = random.choice([*_EDGES, len(content)])
    return content[:at] + (number % (1 << 8 * size)).to_bytes(size, "little") + content[at + size :]


def _mutate_text(text: str, other: str, random: Random) -> str:
    by_line = random.random() < 0.25
    pieces, donors = (
        (each.splitlines(True) if by_line else _TOKEN.findall(each)) or [""] for each in (text, other)
    )
    at = random.randrange(len(pieces))
    numbers = [index for index, piece in enumerate(pieces) if piece.isdigit()]
    words = [index for index, piece in enumerate(pieces) if piece.isidentifier()]
    match random.randrange(10):
        case 0 | 1 | 2 if numbers:
            pieces[random.choice(numbers)] = random.choice(
                random.choice([_NUMBERS, _EXTREMES, _EXTREMES, _ODD_NUMBERS])
            )
        case 3 | 4 if words:
            pieces[random.choice(words)] = random.choice(
                [each for each in donors if each.isidentifier()] or _WORDS
            )
        case 5:
            del pieces[at : at + random.choice([1, 1, 2, 5, len(pieces)])]
        case 6:
            pieces[at:at] = pieces[at : at + random.randint(1, 4)] * random.choice(
                [1, 1, 2, 40, 70 if by_line else 1200]
            )
        case 7:
            pieces[at : at + random.randrange(2)] = [random.choice(_WORDS)]
        case _:
            start = random.randrange(len(donors))
            pieces[at : at + random.randrange(2)] = donors[start : start + random.randint(1, 5)]
    return "".join(pieces)


def _places(holder: Any) -> Iterator[tuple[Any, Any]]:
    for key in holder if isinstance(holder, dict) else range(len(holder)) if isinstance(holder, list) else ():
        yield holder, key
        yield from _places(holder[key])


def _mutate_json(value: object, random: Random) -> object:
    top = [value]
    places = list(_places(top))
    (holder, key), (donor, donor_key) = random.choice(places), random.choice(places)
    old, borrowed = holder[key], json.loads(json.dumps(donor[donor_key]))
    match random.randrange(10):
        case 0 if holder is not top:
            del holder[key]
        case 1 if isinstance(holder, dict):
            holder[random.choice([_mutate_text(key, key, random), str(donor_key)])] = holder.pop(key)
        case 1 if holder is not top:
            holder.insert(key, old)
        case 2:
            holder[key] = borrowed
        case 3 | 4 | 5 | 6 if isinstance(old, str):
            holder[key] = _mutate_text(old, str(borrowed), random)
        case 3 | 4 | 5 | 6 if isinstance(old, int):
            holder[key] = random.choice([random.choice(_EDGES), old + 1, old - 1, -1, 1 << 40, 1 << 70])
        case _:
            holder[key] = random.choice(random.choice([_VALUES, _VALUES, _EDGES, _WORDS]))
    return top[0]
