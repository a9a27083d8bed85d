"""RealLive's settings and its search for a key."""

from dataclasses import replace

from fuzz.harness import Target, refusable
from oldbytes.games.reallive._archive.key_search import find_key, fits
from oldbytes.games.reallive._archive.keys import Key
from oldbytes.games.reallive._gameexe import Gameexe
from oldbytes.games.reallive._text import markup as _markup
from oldbytes.games.reallive._text.options import chosen_window
from oldbytes.games.reallive._text.word_wrap import lay_out
from oldbytes.games.reallive._transforms import Transform

from . import samples
from .examining import examine
from .running import play
from .translating import CODED

_KEY = "3ca1f05e97d2084b6e11c5b8297fe463"


def settings(name, data, scratch):
    with refusable():
        examine({"Gameexe.ini": data}, "Gameexe.ini", scratch)
    with refusable():
        play({"Gameexe.ini": data})
    gameexe = Gameexe(data)
    window = chosen_window({}, gameexe)
    if window:
        lay_out(_markup.parse(CODED["flow"]), window, Transform.NONE)
    for position, setting in list(enumerate(gameexe.settings))[:3]:
        for field in setting.fields[:2]:
            value = {int: 7, bytes: b"new", str: "N"}[type(field.value)]
            edited = gameexe.with_fields([(field, value)])
            assert value in [each.value for each in edited.settings[position].fields], "an edit was lost"
    assert gameexe.with_setting("SEEN_START", b"12").numbers("SEEN_START") == [12], "a setting was lost"


def _settings_seeds():
    lines = samples.game("reallive")["Gameexe.ini"].splitlines(keepends=True)
    window = b"".join(line for line in lines if line.startswith((b"#NAME", b"#WINDOW.000.MOJI")))
    return {
        "Gameexe.ini": b"".join(lines),
        "window": window,
        "odd": '#CAPTION = "表; a"\r#DSTRACK=1-99-0="a"="b";c\n#SYSCOM.5=U:'.encode("cp932"),
    }


def _enciphered():
    return {name: Key.parse(_KEY).apply(scenario.data) for name, scenario in samples.scenarios().items()}


def key_search(name, code, scratch):
    """What ``--key auto`` does with a game of this one scenario."""
    stored = replace(samples.scenarios()[name], data=code)
    key = find_key([stored])
    assert key is None or fits(stored, key)


TARGETS = {
    "reallive-settings": Target(_settings_seeds, settings),
    "reallive-key-auto": Target(_enciphered, key_search),
}
