"""The thing database with the engine's semantics."""

import pytest

from oldbytes import Error
from oldbytes.games.dungeon_master import END, NONE, Square, Thing, ThingDatabase, ThingType
from tests.games.dungeon_master.dungeons import codes, from_text, small

ROW = "squares\n| " + "." * 20 + "\n| " + "." * 20 + "\n"


@pytest.fixture
def game():
    database = ThingDatabase(small())
    database.start_new_game()
    return database


def test_a_new_game_adds_slots_up_to_the_caps():
    before, dungeon = small(), small()
    dungeon.things.explosion.grow(760)
    ThingDatabase(dungeon).start_new_game()
    added = [len(dungeon.things.pool(type)) - len(before.things.pool(type)) for type in ThingType]
    assert added == [0, 0, 0, 0, 75, 100, 120, 0, 5, 0, 140, 60, 767]
    assert dungeon.first_things == before.first_things + [NONE] * 300


def test_allocation_takes_the_lowest_free_record_and_zeroes_it(game):
    game.free(game.unlink(Thing.named("group 0"), Square(0, 4, 1)))
    thing = game.allocate(ThingType.GROUP)
    assert thing == Thing.named("group 0")
    assert game.dungeon.things.group.data[:16] == b"\xfe\xff" + bytes(14)


def test_the_last_three_junk_records_are_for_bones():
    dungeon = from_text(ROW)
    dungeon.things.junk.grow(4)
    database = ThingDatabase(dungeon)
    assert [database.allocate(ThingType.JUNK) for _ in range(2)] == [Thing.named("junk 0"), None]
    assert database.allocate(ThingType.JUNK, bones=True) == Thing.named("junk 1")


def test_linking_and_unlinking_keep_the_tables_in_step(game):
    dungeon, square = game.dungeon, Square(0, 2, 2)
    before = list(dungeon.first_things), list(dungeon.column_index)
    thing = game.allocate(ThingType.WEAPON).in_cell(2)
    game.link(thing, square)
    assert game.walk(square) == [thing]
    assert dungeon.column_index == before[1][:3] + [count + 1 for count in before[1][3:]]
    assert codes(dungeon) == []
    assert game.unlink(thing.identity, square) == thing
    assert (dungeon.first_things, dungeon.column_index) == before
    assert codes(dungeon) == ["leak"]
    game.free(thing)
    assert codes(dungeon) == []


def test_the_engine_appends_even_where_that_breaks_the_order(game):
    game.move(Thing.named("sensor 1"), Square(0, 3, 2), Square(0, 2, 1))
    assert [str(thing) for thing in game.walk(Square(0, 2, 1))] == ["container 0", "weapon 0", "sensor 1"]


def test_a_full_table_is_refused_and_nothing_changes():
    database = ThingDatabase(small())
    before = database.dungeon.build()
    with pytest.raises(Error, match="table is full"):
        database.move(Thing.named("weapon 0"), Square(0, 2, 1), Square(0, 5, 2))
    assert database.dungeon.build() == before
    database.move(Thing.named("junk 1"), Square(1, 16, 1), Square(0, 5, 2))
    assert codes(database.dungeon) == []


def test_nothing_loops(game):
    thing = game.allocate(ThingType.WEAPON)
    with pytest.raises(Error, match="would make it loop"):
        game.link(Thing.named("weapon 0"), Square(0, 2, 1))
    game.dungeon.things.projectile[0].next = 0
    door = Square(0, 3, 1)
    for use in (lambda: game.walk(door), lambda: game.link(thing, door), lambda: game.unlink(thing, door)):
        with pytest.raises(Error, match="door 0 -> projectile 0 -> door 0"):
            use()


def test_discarding_from_a_full_pool():
    near_and_far = "at 6,1\n weapon axe\nat 7,1\n weapon bow\n"
    guarded = "at 0,0\n sensor anything target=0,0\n weapon club\nat 1,0\n weapon mace keep\n"
    free_for_all = "at 2,0\n sensor disabled\n weapon rock\n weapon wand\n"
    database = ThingDatabase(
        from_text(ROW + near_and_far, ROW + guarded + free_for_all, ROW + "at 0,0\n weapon fury")
    )
    taken = [database.allocate(ThingType.WEAPON) for _ in range(5)]
    assert [thing and thing.index for thing in taken] == [4, 5, 6, 1, None]
    assert database.dungeon.things.weapon[4].build() == b"\xfe\xff\0\0"


def test_the_search_goes_on_from_the_last_map():
    database = ThingDatabase(from_text(ROW, ROW, ROW + "at 0,0\n potion vi\nat 1,0\n potion vi\n"))
    database.start_new_game()
    first = [database.allocate(ThingType.POTION) for _ in range(6)][-1]
    database.link(first, Square(1, 0, 0))
    assert (first.index, database.allocate(ThingType.POTION).index) == (0, 1)


def test_explosions_and_carriers_stay_and_a_projectile_drops_its_item():
    things = (
        "at 0,0\n explosion smoke\n group mummy health=1\n  junk apple\n projectile cell=se\n  weapon rock"
    )
    database = ThingDatabase(from_text(ROW, "creatures mummy\n" + ROW + things))
    assert database.allocate(ThingType.EXPLOSION) is database.allocate(ThingType.GROUP) is None
    assert database.dungeon.things[database.allocate(ThingType.PROJECTILE)].next == END
    assert database.walk(Square(1, 0, 0))[-1] == Thing.of(ThingType.WEAPON, 0, 2)
