"""The commands for objects, as rows of the opcode table. Each exists for both layers, and for children."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

Group: TypeAlias = Literal["manage", "create", "animate", "set", "get"]


class Family(NamedTuple):
    """A module of commands for objects."""

    group: Group
    layers: tuple[int, ...]
    """0 is the foreground and 1 the background."""
    is_child: bool
    is_range: bool = False

    @property
    def prefix(self) -> str:
        layer = {(0,): "", (1,): "Bg", (0, 1): "Both"}[self.layers]
        return f"obj{layer}{'Child' * self.is_child}{'Range' * self.is_range}"

    @property
    def leading(self) -> int:
        """How many parameters say which object is meant."""
        return 1 + self.is_child + self.is_range


class Property(NamedTuple):
    """What a setter changes. A ``#`` in a name stands for the first parameter, one of eight."""

    name: str
    values: tuple[str, ...]
    is_indexed: bool = False


_MODULES: dict[int, Group] = {61: "manage", 71: "create", 73: "animate", 81: "set", 84: "get", 90: "set"}
FAMILIES = {
    (type_, module + layer): Family(group, (layer,), type_ == 2, module == 90)
    for type_ in (1, 2)
    for module, group in _MODULES.items()
    for layer in (0, 1)
} | {(type_, 60): Family("manage", (0, 1), type_ == 2) for type_ in (1, 2)}
"""By type and module."""


def _properties(rows: str) -> dict[int, Property]:
    words = (row.split() for row in rows.strip().splitlines())
    return {int(number): Property(name, tuple(values), "#" in values[0]) for number, name, *values in words}


MOVING = _properties("""
    1000 Move x y
    1001 Left x
    1002 Top y
    1003 Alpha alpha
    1006 Adjust adjust#_x adjust#_y
    1007 AdjustX adjust#_x
    1008 AdjustY adjust#_y
    1009 Mono mono
    1010 Invert invert
    1011 Light light
    1012 Tint tint_r tint_g tint_b
    1013 TintR tint_r
    1014 TintG tint_g
    1015 TintB tint_b
    1016 Colour colour_r colour_g colour_b colour_level
    1017 ColourR colour_r
    1018 ColourG colour_g
    1019 ColourB colour_b
    1020 ColourLevel colour_level
    1040 AdjustAlpha adjust#_alpha
    1046 Scale scale_x scale_y
    1047 Width scale_x
    1048 Height scale_y
    1049 Rotate angle
    1050 RepOrigin pivot_x pivot_y
    1051 RepOriginX pivot_x
    1052 RepOriginY pivot_y
    1053 Origin origin_x origin_y
    1054 OriginX origin_x
    1055 OriginY origin_y
    1061 FineScale fine_x fine_y
    1062 FineWidth fine_x
    1063 FineHeight fine_y
""")
"""The properties that have mutators, by their setters' numbers."""
PROPERTIES = MOVING | _properties("""
    1004 Show shown
    1021 Composite blend
    1025 TextOpts text_size text_gap_x text_gap_y text_columns text_colour text_shadow
    1026 Layer layer
    1027 Depth depth
    1032 Order order
    1037 SetDigits number
    1038 NumOpts digits zeros sign pack pitch
    1039 PattNo pattern
    1066 ButtonState button_state
    1067 ButtonKeepPushed button_held
""")

# In these rows @ stands for the parameters that name the object, and ~ for all but the last of them.
_ROWS: dict[Group, str] = {
    "manage": """
        0 Free @ / @ i
        4 WipeCopyOn @ / @ i
        5 WipeCopyOff @ / @ i
        10 Init @ / @ i
        11 FreeInit @ / @ i
        12 InitAdjust @ / @ i
        14 CopyTo @ i
        15 GetFileName @ S
        16 GetGanName @ S
        100 FreeAll ~
        110 InitAll ~
        111 FreeInitAll ~
    """,
    "create": """
        1000 OfFile
        1001 OfFile2 @ s / @ s i / @ s i i i / @ s i i i i i
        1002 OfFile3 @ s / @ s i / @ s i i i / @ s i i i i i
        1003 OfFileGan
        1100 OfArea
        1101 OfRect
        1200 OfText
        1300 DriftOfFile
        1400 OfDigits
        1500 OfChildren @ i s s / @ i s s i / @ i s s i i i
    """,
    "animate": """
        0 AnimStop @
        1 AnimPause @
        2 AnimResume @
        3 AnimPlaying @ ->
        4 AnimWait @
        1000 Stop
    """
    + "".join(
        f"{base + number} {kind}{name} @ i\n"
        for base, kind in {1000: "Anm", 2000: "Patterns", 3000: "Gan", 3100: "GanNext"}.items()
        for number, name in {1: "Loop", 3: "Play", 5: "PlayOnce", 6: "PlayEx", 7: "PlayOnceEx"}.items()
    ),
    "set": """
        1005 DispArea
        1024 SetText
        1031 DriftOpts
        1034 DispRect
        1058 GanPattOffset @ / @ i
        1064,2 ButtonOpts @ i i i i
        1065 ButtonClear @
        1070 OwnDispArea @ / @ i i i i
        1071 OwnDispRect @ / @ i i i i
    """
    + "".join(f"{number} {each.name}\n" for number, each in PROPERTIES.items()),
    "get": """
        1000 GetPos
        1024 GetText @ S
        1034 GetDispRect @ I I I I
        1100 GetDims
    """
    + "".join(
        f"{number} Get{each.name.removeprefix('Set')} @ {'i ' * each.is_indexed}"
        + ("->\n" if len(each.values) == 1 else "I " * len(each.values) + "\n")
        for number, each in PROPERTIES.items()
        if number != 1000
    ),
}
_COPIES = {
    (1, 60): "1 objWipeErase i / i i\n2 objCopyFgToBg",
    (1, 61): "2 objCopy\n3 objCopyToBg",
    (1, 62): "2 objBgCopyToFg\n3 objBgCopy",
}


def _mutators() -> Iterator[str]:
    yield "2004 EveShow @ i / @ i i i i / @ i i i i i i i i"
    for number, each in (MOVING | {1004: PROPERTIES[1004]}).items():
        which = "@ i" if each.is_indexed else "@"
        if number in MOVING:
            targets = which + " i" * len(each.values)
            yield f"{number + 1000} Eve{each.name} {targets} / {targets} i i i"
        yield f"{number + 2000} Eve{each.name}Check {which} ->"
        yield f"{number + 3000} Eve{each.name}Wait {which}"
        yield f"{number + 4000} Eve{each.name}WaitC {which} ->"
        yield f"{number + 5000} Eve{each.name}End {which} i"


def _table(key: tuple[int, int], family: Family) -> str:
    rows = [row.strip() for row in _ROWS[family.group].strip().splitlines()]
    rows += _mutators() if family.group == "set" and not family.is_range else ()
    text = "\n".join(row.replace(" ", f" {family.prefix}", 1) for row in rows)
    text = text.replace("@", " i" * family.leading).replace("~", " i" * (family.leading - 1) or "-")
    return f"{text}\n{_COPIES.get(key, '')}"


OBJECT_TABLE = {key: _table(key, family) for key, family in FAMILIES.items()}
