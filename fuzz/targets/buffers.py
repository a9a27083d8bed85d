"""GameMaker's functions, called in any order with any arguments; and its wrappings on their own."""

import base64
import inspect
import zlib
from functools import cache

from fuzz.harness import Target, refusable
from oldbytes.games.gamemaker import Runtime, unwrap

_FUNCTIONS = {
    name: list(inspect.signature(function).parameters)[1:]
    for name, function in inspect.getmembers(Runtime, inspect.isfunction)
    if name.startswith(("buffer_", "vertex_", "surface_"))
}
_NAMES = list(_FUNCTIONS)
_VALUES = [
    *range(20),
    *(-1, -2, -7, -100, 31, 64, 255, 256, 1023, 1025, 70_000),
    *((1 << bits) + step for bits in (31, 32, 53, 63, 64) for step in (-1, 0)),
    *(-(1 << 31), -(1 << 63) - 1, 10**400, 10**5000),
    *(0.5, -0.5, 2.9, 1e39, -1e308, float("inf"), float("-inf"), float("nan"), True, None),
    *("", "é\0x", "\ud800", "AQID", "=A=", "eJxLBAAAYgBi", "a.sav", "A.SAV/b", "default", "x" * 300),
]
"""What GML has: reals, int64s, strings and ``undefined``. A byte of the input chooses one."""
_MOST_CALLS = 24


def _prepared(dialect, scratch):
    """A buffer of each kind and, where the dialect has them, a vertex format and an open vertex buffer."""
    gm = Runtime(dialect=dialect, directory=scratch)
    for size, kind, alignment in ((9, 0, 1), (4, 1, 4), (7, 2, 2), (5, 3, 1), (0, 1, 1), (0, 2, 1)):
        gm.buffer_get_address(gm.buffer_create(size, kind, alignment))[:3] = b"A\0B"[:size]
    with refusable():
        gm.vertex_format_begin()
        gm.vertex_format_add_position()
        gm.vertex_format_add_colour()
        gm.vertex_begin(gm.vertex_create_buffer(), gm.vertex_format_end())
    return gm


def calls(seed, content, scratch):
    """The input is a byte for a function and a byte for each of its arguments, again and again."""
    stream = iter(content)
    with _prepared(seed.partition(":")[0], scratch) as gm:

        def argument(parameter):
            choice = next(stream, 0)
            if parameter == "surface" and choice < len(_VALUES):
                return gm.surface_create(choice % 3 + 1, 2, (6, 9, 10, 11, 12, 13, 14, 15)[choice % 8])
            return _VALUES[choice % len(_VALUES)]

        for _, choice in zip(range(_MOST_CALLS), stream, strict=False):
            name = _NAMES[choice % len(_NAMES)]
            with refusable():
                getattr(gm, name)(*map(argument, _FUNCTIONS[name]))
        gm.events(wait=True)
        for buffer in gm._live.values():
            assert len(buffer.getvalue()) <= buffer.size, "more bytes are used than there are"
            assert buffer.tell() >= 0


@cache
def _programs():
    """Between them, they call every function."""
    usual = {"filename": "a.sav", "groupname": "default", "option": "", "text": "AQID", "vertex_buffer": 0}
    usual |= {"dest_buffer": 2, "format": 0, "size": 6, "value": 7}
    steps = [
        bytes([number, *(_VALUES.index(usual.get(parameter, 1)) for parameter in _FUNCTIONS[name])])
        for number, name in enumerate(_NAMES)
    ]
    return {
        f"{dialect}:{_NAMES[at]}": b"".join(steps[at : at + 4])
        for dialect in ("gamemaker", "enigma")
        for at in range(0, len(steps), 4)
    }


def wrappings(name, data, scratch):
    save = unwrap(data)
    assert save.rewrap(save.content) == data
    save.rewrap(save.content + b" ")


def _wrapped():
    text = b'{"name": "Maren", "bag": [1, 2.5, null, true], "notes": "a line that is long"}\0'
    return {
        "nul": text,
        "zlib": zlib.compress(text, 0),
        "lines": base64.encodebytes(text).replace(b"\n", b"\r\n"),
        "both": base64.b64encode(zlib.compress(text)),
    }


TARGETS = {"gamemaker-calls": Target(_programs, calls), "gamemaker-wrappings": Target(_wrapped, wrappings)}
