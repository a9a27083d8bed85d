"""A saved game is a dump of the engine's objects. It is declared as far as it repeats the tables.

The engine puts a u16 size before each block, and a numbered mark before each section.
"""

from typing import Annotated

from oldbytes.layout import (
    Bytes,
    Count,
    Doc,
    If,
    Record,
    Rest,
    Text,
    While,
    const,
    f32,
    i8,
    i16,
    i32,
    peek,
    this,
    u16,
    u32,
    when,
)

from .._format.layouts import ENCODING

_NATIONS = 7
_MAP_BYTES = 200 * 200 * 14
_RAW_MATERIALS = 3

Block = Annotated[bytes, Bytes(u16)]
NationBytes = Annotated[list[i8], Count(_NATIONS)]
NationWords = Annotated[list[i16], Count(_NATIONS)]


class Array(Record, endian="little"):
    """The engine's list that grows."""

    header_bytes: u16 = const(29)
    capacity: i32
    growth: i32
    position: i32
    count: i32
    item_bytes: i32
    sorting: Annotated[bytes, Bytes(9)]
    items_bytes: Annotated[u16 | None, If(this.count > 0), Doc("0 if there are over 65,535")]
    items: Annotated[bytes, Bytes(this.count * this.item_bytes)]


class SparseArray(Array):
    """One that remembers its free places."""

    free_count: i16
    free: Annotated[bytes | None, If(this.free_count > 0), Bytes(u16)]


class World(Record, endian="little"):
    """All that lies before the tables."""

    game_mark: u16 = const(0x1065)
    game: Block
    options_mark: u16 = const(0x1066)
    options: Block
    clock_mark: u16 = const(0x1067)
    random_seed: i32
    frames_today: i32
    frames: u32
    view_mode: i16
    info_mark: u16 = const(0x1068)
    info: Block
    power_mark: u16 = const(0x1069)
    power: Block
    weather_mark: u16 = const(0x106A)
    weather: Block
    magic_weather_mark: u16 = const(0x106B)
    magic_weather: Block
    news_mark: u16 = const(0x106C)
    news_kinds: Block
    news_about: i16
    news_cleared: i32
    news: Array
    map_mark: u16 = const(0x106D)
    map_bytes: Annotated[u16, Doc("0, since there are over 65,535")]
    map: Annotated[bytes, Bytes(_MAP_BYTES)]
    map_view: Annotated[bytes, Bytes(42)]
    tutorial_mark: u16 = const(0x106E)
    tutorial: Annotated[i16, Doc("A row of TUT_LIST, or 0")]
    tutorial_page: i16
    paths_mark: u16 = const(0x106F)
    path_nodes: i16


class SavedUnit(Record, endian="little"):
    levels_bytes: u16 = const(_NATIONS)
    levels: Annotated[NationBytes, Doc("How well each nation knows it; 0 for not at all")]
    counts_bytes: u16 = const(2 * _NATIONS)
    counts: NationWords
    generals_bytes: u16 = const(2 * _NATIONS)
    generals: NationWords


class SavedFirm(Record, endian="little", size=102):
    number: i8
    names: Annotated[bytes, Bytes(56), Doc("The game takes the table's")]
    terrain: i8
    is_buildable: i8
    lives_in_town: i8
    hit_points: i16
    needs_overseer: i8
    needs_workers: i8
    setup_cost: i16
    year_cost: i16
    first_build: i16
    build_count: i16
    width: i16
    height: i16
    skill: i8
    race: i8
    links_to_town: i8
    total: i16
    counts: NationWords
    levels: NationBytes


class SavedTechClass(Record, endian="little", size=22):
    number: i16
    first_tech: i16
    tech_count: i16
    icon: i16
    researching_firms: NationWords


class SavedTech(Record, endian="little", size=61):
    number: i16
    tech_class: i16
    highest_level: i16
    complexity: i16
    unit: i16
    firm: i16
    parent_unit: i16
    parent_firm: i16
    parent_level: i8
    icon: i16
    levels: NationBytes
    researching: NationBytes
    progress: Annotated[list[f32], Count(_NATIONS)]


class SavedGod(Record, endian="little", size=16):
    number: i8
    race: i8
    unit: i8
    exist_points: i16
    power_points: i16
    can_cast: i8
    cast_range: i8
    known: NationBytes


class SavedGame(Record, endian="little"):
    header_bytes: u16 = const(302)
    class_bytes: u32 = const(302)
    original_name: Annotated[str, Text(261, ENCODING)]
    player: Annotated[str, Text(21, ENCODING)]
    race: i8
    colour: i8
    date: Annotated[i32, Doc("A Julian day")]
    saved_at: Annotated[bytes, Bytes(8)]
    terrain_set: i16
    version: Annotated[i16, Doc("Under 200 for the first edition, which had seven peoples")]
    world: World
    races_mark: u16 = const(0x1001)
    town_names_taken: Annotated[list[i16], Count(when(this.version < 200, 7, 10))]
    names_used: Block
    units_mark: u16 = const(0x1002)
    roaming_monsters: i16
    units: Annotated[list[SavedUnit], While(peek(u16) == _NATIONS), Doc("One for each row of UNIT")]
    firms_mark: u16 = const(0x1003)
    firms: Annotated[list[SavedFirm], Bytes(u16), Rest()]
    towns_mark: u16 = const(0x1004)
    town_names_used: Block
    techs_mark: u16 = const(0x1005)
    tech_classes: Annotated[list[SavedTechClass], Bytes(u16), Rest()]
    techs: Annotated[list[SavedTech], Bytes(u16), Rest()]
    diplomacy_mark: u16 = const(0x1006)
    diplomacy: Block
    messages: SparseArray
    supplies_mark: u16 = const(0x1007)
    supplies: Annotated[list[Array], Count(2 * _RAW_MATERIALS)]
    gods_mark: u16 = const(0x1008)
    gods: Annotated[list[SavedGod], Bytes(u16), Rest()]
    monsters_mark: u16 = const(0x1009)
    monsters: Block
    objects: Annotated[bytes, Rest(), Doc("Units, towns, nations and buildings; not decoded")]
