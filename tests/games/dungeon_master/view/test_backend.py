"""What the map's backend does beyond the document's operations."""

import pytest

from oldbytes import Error
from oldbytes.core import listening
from oldbytes.games.dungeon_master._map_backend import MapBackend
from oldbytes.games.dungeon_master._map_backend.scene import Place
from tests.games.dungeon_master.dungeons import opened, plan_in, small_bytes


@pytest.fixture
def document():
    return opened(small_bytes())


@pytest.fixture
def backend(document):
    return MapBackend(document)


def test_all_of_the_catalogue_can_be_added(document, backend):
    for number, entry in enumerate(backend.catalogue()):
        path = backend.add(number, 1, 3, 0 if entry.on_wall else 1, cell=2)
        (added,) = [thing for thing in plan_in(document, 1).things if thing.path == path]
        assert entry.type in ("text", "sensor") or added.label == entry.name
        assert ("local=nothing" in added.words) == entry.needs_target
        to_finish = {"dead-wire", "item-missing", "champion-missing", "launcher-empty"}
        assert {problem.code for problem in document.check()} <= to_finish, entry
        document.workspace.undo()
    assert document.data == small_bytes()


def test_a_stroke_passes_over_the_squares_that_refuse_it(document, backend):
    with pytest.raises(Error, match="the party starts"):
        backend.paint(0, [(1, 1)], "wall")
    told = []
    with listening(on_problem=told.append):
        backend.paint(0, [(1, 1), (2, 1)], "wall")
    assert [problem.message.partition(":")[0] for problem in told] == ["1 of 2 squares stayed as they were"]
    assert [square.element for square in plan_in(document, 0).rows[1][1:3]] == ["corridor", "wall"]


@pytest.mark.parametrize(
    ("path", "place"),
    [
        ("things.potion[0].power", Place(0, (2, 1), "things.potion[0]")),
        ("texts[3]", Place(0, (2, 1), "things.scroll[0]")),
        ("maps[1].squares[5][1]", Place(1, (5, 1))),
        ("maps[1].creatures[0]", Place(1)),
        ("party_start", Place(0, (1, 1))),
        ("things.weapon[9999]", None),
        ("maps[7]", None),
        ("checksum", None),
    ],
)
def test_paths_have_places(backend, path, place):
    assert backend.place(path) == place
    assert backend.shows(path) == bool(place and place.square)


def test_a_champion_is_edited_by_name_and_number(document, backend):
    before = backend.scene(0).words["text 1"]
    assert (before["text"], before["health"]) == ("OSRIC\nTHE PLAIN", "77")
    backend.set_words("text 1", "health", "255")
    backend.set_words("text 1", "text", "Ada")
    assert backend.scene(0).words["text 1"] == {**before, "text": "ADA", "health": "255"}
    assert document["texts[1]"].value.startswith("ADA\n\n\nM\nAAPP")
    with pytest.raises(Error, match="0 to 255"):
        backend.set_words("text 1", "luck", "256")


def test_the_party_turns_where_it_stands(document, backend):
    backend.start_party(0, 2, 1)
    backend.start_party(0, 2, 1)
    assert plan_in(document, 0).party == (2, 1, 1)
    with pytest.raises(Error, match="no wall"):
        backend.start_party(0, 0, 0)


def test_the_cycle_of_the_corpus_is_shown_and_repaired(corpus):
    document = opened((corpus / "dungeon-master/synthetic-cycle.dat").read_bytes())
    backend = MapBackend(document)
    scene = backend.scene(0)
    assert [(it.code, it.square) for it in scene.damage] == [("cycle", (0, 3, 1))]
    assert [it.chain for it in scene.plan.faults] == [["door 0", "projectile 0", "door 0"]]
    assert "it looped" in backend.repairs(put_back=True).changes[0]
    document.repair_lists()
    assert document.data == (corpus / "dungeon-master/synthetic-le.dat").read_bytes()


def add(backend, name, *place, **more):
    return backend.add([entry.name for entry in backend.catalogue()].index(name), *place, **more)


@pytest.mark.parametrize(
    ("name", "y", "words"),
    [
        ("torch", 1, "weapon torch charges=15"),
        ("vi", 1, "potion vi power=128"),
        ("empty flask", 1, "potion empty_flask"),
        ("oitu", 1, "group oitu health=77 centred"),
        ("pressure plate", 1, "sensor party local=nothing ornament=1 audible"),
        (
            "keyhole: gold key",
            0,
            "sensor lock item=gold_key local=nothing ornament=26 once audible side=north",
        ),
        ("fountain", 0, "sensor disabled ornament=35 side=north"),
    ],
)
def test_a_new_thing_is_ready_for_use(document, backend, name, y, words):
    path = add(backend, name, 1, 3, y)
    assert [it.words for it in plan_in(document, 1).things if it.path == path] == [words]


def test_both_sensors_of_a_lever_move_and_go_together(document, backend):
    lever = add(backend, "lever", 1, 3, 0, cell=2)
    backend.move(lever, 1, 4, 2, cell=0)
    assert [(it.square, it.label) for it in backend.find("LEVER")] == [((1, 4, 2), "lever")] * 2
    backend.remove(lever)
    assert not backend.find("lever")


def test_things_are_found_by_their_text_and_inside_others(backend):
    assert [it.path for it in backend.find("goes there")] == ["things.text[2]"]
    assert [it.label for it in backend.find("iron key")] == ["keyhole: iron key", "iron key"]


def test_a_walk_is_played_anew_after_an_edit(backend):
    backend.walk("turn right")
    scene = backend.walk("forward")
    assert (scene.party, scene.actions) == ((0, 2, 1), 2)
    assert backend.route() == "version 1\nturn right\nforward\nexpect at 0:2,1\n"
    backend.paint(0, [(2, 1)], "fakewall")
    assert (backend.walk().party, backend.walk().actions) == ((0, 1, 1), 1)
