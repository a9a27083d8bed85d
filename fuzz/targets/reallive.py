"""RealLive's parsers, each by itself: no workspace and no files, so that many inputs are tried."""

from dataclasses import replace

from fuzz.harness import Target
from oldbytes.core import Source
from oldbytes.games.reallive._archive.arrangement import Arrangement
from oldbytes.games.reallive._archive.key_search import NO_KEY, find_key, fits
from oldbytes.games.reallive._archive.keys import Key
from oldbytes.games.reallive._archive.scenario import Scenario
from oldbytes.games.reallive._archive.seen_txt import (
    INDEX_BYTES,
    body_in,
    read_index,
    rewrite_archive,
    sound_slots,
)
from oldbytes.games.reallive._bytecode import Code
from oldbytes.games.reallive._bytecode import scanner as _scanner
from oldbytes.games.reallive._bytecode.opcodes import SHAPE_TABLE
from oldbytes.games.reallive._gameexe import Gameexe
from oldbytes.games.reallive._text import markup as _markup
from oldbytes.games.reallive._text.options import chosen_window
from oldbytes.games.reallive._text.rldev.syntax import read_resources
from oldbytes.games.reallive._text.word_wrap import lay_out
from oldbytes.games.reallive._transforms import Transform
from tests.games.reallive.making import plain_twin

from . import samples
from .translating import CODED, exported

_KEY = "3ca1f05e97d2084b6e11c5b8297fe463"


_PLAIN_SCANNER = plain_twin(_scanner)


def scanning(name, data, scratch):
    def scanned(module):
        scanner = module.Scanner(data, SHAPE_TABLE, False)
        error = str(scanner.run())
        return error, list(scanner.offsets), bytes(scanner.kinds), list(scanner.jump_operands)

    assert scanned(_scanner) == scanned(_PLAIN_SCANNER), "the forms disagree"
    code = Code(data, partial=True)
    for index, element in enumerate(code):
        assert element.encode() == code.raw(index), "parsing and encoding changed an element"


def header(name, body, scratch):
    scenario = Scenario.from_body(body, NO_KEY)
    assert scenario.to_body() == body, "reading and writing changed a scenario"
    for transform in Transform:
        assert scenario.with_transform(transform).transform is transform


def _index_seeds():
    slots = [(0, 0), (0, 9), (12, 20), (12, 20), (9, 2), (40, 0), (33, 99)]
    words = (word for offset, size in slots for word in (offset and INDEX_BYTES + offset, size))
    return {"slots": b"".join(word.to_bytes(4, "little") for word in words)}


def index(name, slots, scratch):
    """The input is the first slots, before 64 bytes of bodies."""
    archive = slots[:INDEX_BYTES].ljust(INDEX_BYTES, b"\0") + bytes(range(64))

    def bodies(data):
        sound = sound_slots(read_index(Source.of(data)), len(data))
        return {number: bytes(body_in(Source.of(data), number, slot)) for number, slot in sound.items()}

    before = bodies(archive)
    arrangement, _ = Arrangement.of(Source.of(archive))
    assert arrangement.build({number: before[number] for number in arrangement.numbers()}) == archive
    after = bodies(rewrite_archive(archive, {2: b"another"}))
    assert (before | {2: b"another"}).items() <= after.items(), "storing one scenario changed another"


def settings(name, data, scratch):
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
        "window": window,
        "odd": '#CAPTION = "表; a"\r#DSTRACK=1-99-0="a"="b";c\n#SYSCOM.5=U:'.encode("cp932"),
    }


def keys(name, content, scratch):
    key = Key.parse(content.decode(errors="replace"))
    assert Key.parse(str(key)) == key
    fits(next(iter(samples.scenarios().values())), key)


def _enciphered():
    return {name: Key.parse(_KEY).apply(scenario.data) for name, scenario in samples.scenarios().items()}


def key_search(name, code, scratch):
    """What ``--key auto`` does with a game of this one scenario."""
    stored = replace(samples.scenarios()[name], data=code)
    key = find_key([stored])
    assert key is None or fits(stored, key)


TARGETS = {
    "reallive-scanner": Target(lambda: {n: each.data for n, each in samples.scenarios().items()}, scanning),
    "reallive-header": Target(samples.scenario_bodies, header),
    "reallive-index": Target(_index_seeds, index),
    "reallive-settings": Target(_settings_seeds, settings),
    "reallive-resources": Target(
        lambda: exported(".utf"),
        lambda name, content, scratch: read_resources(content.decode(errors="replace")),
    ),
    "reallive-key": Target(lambda: {"key": f"{_KEY},0x180:128:{_KEY}".encode()}, keys),
    "reallive-key-auto": Target(_enciphered, key_search),
}
