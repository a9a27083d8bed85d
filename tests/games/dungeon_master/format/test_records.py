"""The declarations, against bytes worked out apart from them."""

import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oldbytes import Error
from oldbytes.games import dungeon_master as dm
from oldbytes.games.dungeon_master import (
    DISK_RECORDS,
    Pool,
    ScummVMGroup,
    ScummVMProjectile,
    Thing,
    ThingType,
)
from oldbytes.games.dungeon_master._format import text_codes as _text
from oldbytes.games.dungeon_master._model import vocabulary as _names
from oldbytes.layout import describe


def test_every_exported_name_exists():
    assert all(getattr(dm, name) is not None for name in dm.__all__)


def test_sizes():
    assert [describe(record).size_bytes for record in DISK_RECORDS.values()] == [
        (4, 6, 4, 8, 16, 4, 4, 4, 4, 8, 4, 0, 0, 0, 8, 4)[type] for type in ThingType
    ]
    wide = {**DISK_RECORDS, ThingType.GROUP: ScummVMGroup, ThingType.PROJECTILE: ScummVMProjectile}
    words = [describe(record).size_bytes // 2 for record in wide.values()]
    assert words == [2, 3, 2, 4, 9, 2, 2, 2, 2, 4, 2, 5, 2]


@pytest.mark.parametrize(("order", "mark"), [("little", "<"), ("big", ">")])
def test_a_teleporter_has_five_bits_for_each_coordinate(order, mark):
    data = bytearray(struct.pack(f"{mark}3H", 0xFFFE, 17 | 30 << 5 | 3 << 10 | 2 << 13, 9 << 8 | 0x5A))
    view = dm.Teleporter.view(data, endian=order)
    assert (view.x, view.y, view.rotation, view.absolute, view.scope, view.map) == (17, 30, 3, False, 2, 9)
    view.map = 200
    assert struct.unpack(f"{mark}3H", data)[2] == 200 << 8 | 0x5A
    with pytest.raises(Error, match="5 bits"):
        view.x = 32
    assert view.x == 17


def test_a_change_of_byte_order_leaves_the_single_bytes_alone():
    group = Pool(dm.Group, bytes(range(16))).converted(byte_order="big")
    assert list(group.data) == [1, 0, 3, 2, 4, 5, 7, 6, 9, 8, 11, 10, 13, 12, 15, 14]
    assert list(Pool(dm.Container, bytes(range(8))).converted(byte_order="big").data) == [
        1,
        0,
        3,
        2,
        5,
        4,
        7,
        6,
    ]


@given(st.binary(min_size=16, max_size=16))
def test_scummvm_widens_two_bytes_and_keeps_every_bit(data):
    wide = Pool(dm.Group, data).converted(dm.ScummVMGroup)
    assert wide.data == data[:4] + bytes([data[4], 0, data[5], 0]) + data[6:]
    assert wide.converted(dm.Group).data == data


def test_a_value_too_wide_for_the_disk_layout_is_refused():
    with pytest.raises(Error, match="300"):
        Pool(dm.ScummVMProjectile, dm.ScummVMProjectile(energy=300).build()).converted(dm.Projectile)


def test_references():
    thing = Thing(0x5403)
    assert (thing.type, thing.index, thing.cell, str(thing)) == (ThingType.WEAPON, 3, 1, "weapon 3")
    assert Thing.named("things.weapon[3]") == Thing.named("Weapon:3") == thing.identity
    assert Thing(0)
    assert [str(Thing(word)) for word in (0, 0xFFFE, 0xFFFF, 0x2C01)] == [
        "door 0",
        "end",
        "none",
        "type-11 1",
    ]


def test_names_are_complete_and_distinct():
    assert [len(names) for names in _names.KINDS.values()] == [27, 46, 58, 21, 1, 53, 11]
    assert len(set(_names.ICONS.values())) == len(_names.ICONS) == 2 + 21 + 46 + 58 + 53
    assert (_names.ICONS[176], _names.ICONS[4], _names.ICONS[196]) == ("iron key", "torch", "halter")


def test_text_words():
    assert _text.encode("THE END.") == [0x7844, 0x347B, 0x7C00]
    # The operand of an escape can be 31, and can lie in the next word.
    assert _text.decode([0 << 10 | 1 << 5 | 29, 31 << 10 | 2 << 5 | 31]) == ("AB7C", 2, True)


@given(st.lists(st.integers(0, 0x7FFF), max_size=12))
def test_any_words_decode_to_a_text_that_encodes(words):
    text = _text.decode(words).text
    assert _text.decode(_text.encode(text)).text == text
