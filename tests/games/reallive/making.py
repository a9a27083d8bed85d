"""Small games for the tests, and the codecs in both their forms."""

import importlib.util
import random
import struct
from pathlib import Path

from oldbytes.games.reallive import build_archive
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._assembly import assemble

KEY = "3ca1f05e97d2084b6e11c5b8297fe463"

EVERYTHING = r"""
.rldev 140, 1.2.3.5
.name "Mira"
.unused_entries first
    line 1
    entrypoint 0
top:
    intA[0] = -5 + - 5 * (intB4b[intC[1] + 2] << 1) - + 3
    store |= 1 < 2 && 3 != 4 || (5)
    marker 7
    "" "【Mira】\"Hi\" #1 @home, $5" '表ソ　,＊Ａ'
    halt
    comma
    strcpy(strS[1], 'BG01' "x" print(intA[1]))
    strcmp("a", "b")
    setarray(intA[0], 1, - 2, comma, line 9, 3)
    sums((intA[0], intA[3]), (intB[0], intB[1]))
    op<1:33:999,2>('AB', special<48> special<1>(1, "x"), (), ("y")) argc=9
    goto_unless(intA[0] == 3) below
    goto_on(intA[0]) {top, below}
    goto_case(store) {1: top, (2) + 1: below, default: end}
    gosub_with(special<0> 1, special<1> "s", special<0>(2)) below
    kinetic_goto top
    alt_goto_if(1) top
below:
    entrypoint 7
    marker
    select_w(2) { line 3
        option "One" line 4
        comma option 'TWO' hide if (intA[0]) colour(2) if (1) cursor
        option print(strS[0]) " and more"
        option
        line 8
    }
    op<0:2:10,0> { no_line
        option "Only"
    }
    op<0:2:10,0>(1)
    gosub_with top
    seen_end
end:
"""


def scenario(text):
    return assemble(text).scenario


def body(text="entrypoint 0\npause"):
    return scenario(text).to_body()


def archive(*texts):
    """Scenarios 1, 2, … from assembly."""
    return build_archive({number: body(text) for number, text in enumerate(texts, 1)})


def raw_body(code, kidoku=()):
    return Scenario(code, kidoku).to_body()


def with_u32(data, offset, value):
    return data[:offset] + struct.pack("<I", value) + data[offset + 4 :]


def story(seed, length=60):
    """Assembly that is long and varied enough to be enciphered."""
    rng = random.Random(seed)
    lines = ["entrypoint 0", "top:"]
    for number in range(length):
        word = "".join(rng.choices("abcdefghijklmnop ", k=rng.randint(5, 30)))
        statement = rng.choice(
            [
                f"intA[{rng.randrange(300)}] = intB[{rng.randrange(9)}] + {rng.randrange(99)}",
                f'marker\n"{word}"\npause',
                f"goto_if(intC[{rng.randrange(20)}] == {rng.randrange(3)}) top",
                f"objMove({rng.randrange(9)}, {rng.randrange(640)}, 0)",
            ]
        )
        lines += [f"line {number}", statement]
    return "\n".join(lines)


def plain_twin(module):
    """The module's Python source, run as it is even if a compiled form is installed."""
    name = module.__name__.rpartition(".")[2]
    spec = importlib.util.spec_from_file_location(
        f"plain{name}", Path(module.__file__).with_name(f"{name}.py")
    )
    twin = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(twin)
    return twin
