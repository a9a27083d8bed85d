"""Scripts to debug, and ways to look at them."""

import oldbytes
from oldbytes.debug import Debugger, Setup

LOOP = """\
    intA[0] = 0
again:
    intA[0] += 1
    rnd(0, 99)
    intA[1] = store
    gosub_with(special<0>(intA[0])) twice
    goto_if(intA[0] < 5) again
    "The end."
    pause
    end
twice:
    intA[2] = intL[0] * 2
    ret
"""

ENDLESS = """\
again:
    intA[0] += 1
    rnd(0, 999)
    intB[store] += 1
    Timer
    goto_if(intA[0] % 7) again
    gosub_with(special<0>(intA[0])) ask
    goto again
ask:
    intout(intL[0])
    select {
        option "Left"
        option "Right"
    }
    intA[1] += store * 3
    pause
    msgClear
    ret
"""

FORK = """\
    select {
        option "Safe"
        option "Bad index"
        option "Bad return"
    }
    intA[0] = store
    goto_on(intA[0]) {safe, index, stray}
index:
    strcpy(strS[0], "abc")
    strlen(strS[0])
    intA[1] = store * 1000
    intB[intA[1]] = 1
safe:
    end
stray:
    ret
"""


def write(folder, text, name="script.rlasm"):
    (path := folder / name).write_text(f".format 1\n{text}", encoding="utf-8")
    return path


def launch(folder, text, seed=0, **keywords):
    return Debugger.launch(oldbytes.open(write(folder, text)), Setup(seed=seed), **keywords)


def line(debugger):
    """The text of the line that is next."""
    frame = debugger.stack(1)[0]
    return debugger.code.source(frame.address.unit).lines[frame.line - 1].strip()


def alternate():
    """A player who never gives the same answer twice, so that asking again would show."""
    turns = iter(range(10**9))
    return lambda wait: next(turns) % 2 if wait.kind == "choice" else 0
