"""Random values and damaged bytes for any declaration, and a comparison that NaN does not upset."""

from oldbytes import Error
from oldbytes.layout import Record
from oldbytes.layout._kinds.base import Wrapper
from oldbytes.layout._kinds.bit_streams import BitInteger
from oldbytes.layout._kinds.choices import Choice
from oldbytes.layout._kinds.custom import Custom
from oldbytes.layout._kinds.frames import Sized
from oldbytes.layout._kinds.lists import Array, Items
from oldbytes.layout._kinds.numbers import FixedPointNumber, Integer, Real
from oldbytes.layout._kinds.strings import Blob, Chars
from oldbytes.layout._kinds.varints import VariableInteger
from oldbytes.layout._schema.records import Nested
from oldbytes.layout._tree.views import ListView


def random_record(record, rng):
    fields = record._layout_.fields.values()
    return record(**{field.name: random_value(field.kind, rng) for field in fields if not field.is_supplied})


def random_value(kind, rng):
    match kind:
        case Sized(size=int(size)):
            return rng.randbytes(size)
        case Wrapper():
            return None if kind.accepts(None) and rng.random() < 0.3 else random_value(kind.inner, rng)
        case Choice():
            return random_value(rng.choice(kind.inner_kinds()), rng)
        case Nested():
            return random_record(kind.layout.record, rng)
        case Items():
            return random_list(kind, rng)
        case Integer():
            return kind.interpret(rng.choice([kind.low, kind.high, rng.randint(kind.low, kind.high)]))
        case Real():
            return rng.choice([0.0, -1.5, 1024.0, float("inf"), float("nan")])
        case Chars():
            return "".join(rng.choices("abc", k=rng.randrange(4)))
        case Blob():
            return bytes(rng.choices(range(2, 256), k=kind.size or 2 * rng.randrange(3)))
        case BitInteger():
            return random_value(kind.word(kind.fixed_width or 5), rng)
        case FixedPointNumber():
            return random_value(kind.word, rng) / kind.one
        case VariableInteger(signed=True):
            return rng.randint(-100_000, 100)
        case Custom() | VariableInteger():
            return rng.randrange(100_000)
    return None


def random_list(kind, rng):
    if isinstance(kind, Array) and (kind.marker is not None or kind.last is not None):
        return [2 if kind.item.least_size == 1 else 0x0202] * rng.randrange(3) + [1] * (kind.last is not None)
    length = kind.count.constant if isinstance(kind, Array) and kind.count else None
    return [random_value(kind.item, rng) for _ in range(length or rng.randint(1, 3))]


def damaged(data, rng):
    """``data`` with some bytes changed, and cut short or given a tail."""
    changed = bytearray(data)
    for _ in range(rng.randrange(4) if data else 0):
        at = rng.randrange(len(data))
        changed[at] = rng.choice([0, 1, 2, 0x7F, 0x81, 0xFF, changed[at] ^ 1, rng.randrange(256)])
    return bytes(
        rng.choice([changed, changed, changed + rng.randbytes(9), changed[: rng.randint(0, len(data))]])
    )


def tree(value):
    """Records, views and lists as plain data that compares equal when the values are the same."""
    if isinstance(value, Record):
        return {name: tree(getattr(value, name)) for name in value._layout_.fields}
    if isinstance(value, dict):
        return {name: tree(item) for name, item in value.items()}
    if isinstance(value, list | ListView):
        return [tree(item) for item in value]
    return "nan" if value != value else value


def outcome(work):
    """What ``work`` gives, or the message of the error that it raises."""
    try:
        return work()
    except Error as error:
        return f"{type(error).__name__}: {error}"
