"""The methods that the Map's page calls."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from oldbytes.core import Error, InvalidValueError, NotFoundError, Problem, Transaction, warn
from oldbytes.layout import describe

from .._documents.dungeon import DungeonDocument, ElementName
from .._drawing.plan import text_index
from .._edit.editor import Editor
from .._edit.messages import passages
from .._edit.repair import lost_items, repair
from .._format.records import Text
from .._format.structure import StairsSquare
from .._format.things import NONE, Element, Square, Thing
from .._mechanisms.goals import Goal, usual_goal
from .._mechanisms.player import Action
from .._mechanisms.reach import Reach, reach
from .._mechanisms.walk import Walk
from .._mechanisms.world import World
from .._model import vocabulary
from .._model.dungeon import Script
from .._model.list_walk import Survey
from .._textform import Fields, read_champion
from .._textform.routes import read_action, write_route
from .catalogue import Entry, catalogue, whole_part
from .scene import Found, Place, Scene, find, place_of, scene_of, words_of
from .walking import WalkScene, replayed, walk_scene

_MOST_FOUND = 200


@dataclass(frozen=True)
class Repairs:
    """All that a repair would do."""

    changes: list[str]
    lost_items: int


class MapBackend:
    """For wiring, reordering, repairing and whole maps, the page runs the document's operations."""

    def __init__(self, document: DungeonDocument) -> None:
        self._document = document
        self._surveyed: tuple[bytes, Survey] | None = None
        self._walk: Walk | None = None

    @property
    def _survey(self) -> Survey:
        data = self._document.data
        if self._surveyed is None or self._surveyed[0] != data:
            self._surveyed = data, Survey(self._document.parse())
        return self._surveyed[1]

    def catalogue(self) -> list[Entry]:
        return catalogue()

    def ornaments(self) -> dict[str, list[str]]:
        """By the name of a map's list, the names of the ornaments that it can have."""
        return {name: list(names.values()) for name, names in vocabulary.ORNAMENTS.items()}

    def scene(self, map: int) -> Scene:
        """The last map stands in for one that is gone, as after undoing its addition."""
        return scene_of(self._survey, min(map, len(self._survey.dungeon.maps) - 1))

    def find(self, text: str) -> list[Found]:
        return list(islice(find(self._survey, text), _MOST_FOUND))

    def reach(self) -> Reach:
        world = World.playable(self._survey)
        return reach(world, usual_goal(world))

    def place(self, path: str) -> Place | None:
        """Where a node is on the maps, if it is."""
        return place_of(self._survey, path)

    def shows(self, path: str) -> bool:
        """Whether a problem at this path is better seen on the map than in the bytes."""
        try:
            place = self.place(path)
        except Error:
            return False
        return place is not None and place.square is not None

    def paint(
        self, map: int, squares: Sequence[tuple[int, int]], element: ElementName, up: bool = False
    ) -> Transaction:
        """One stroke. Squares that cannot take the element are passed over, unless that is all of them."""
        editor, refusals = Editor(self._document.parse()), []
        for x, y in squares:
            try:
                editor.paint(Square(map, x, y), Element[element.upper()])
            except InvalidValueError as refusal:
                refusals.append(refusal)
                continue
            if isinstance(record := editor.dungeon.maps[map].square(x, y), StairsSquare):
                record.up = up
        if refusals and len(refusals) == len(squares):
            raise refusals[0]
        if refusals:
            text = f"{len(refusals)} of {len(squares)} squares stayed as they were: {refusals[0]}"
            warn(Problem("not-painted", "warning", text))
        return self._store(f"Paint {element} on map {map}", editor)

    def set_square_field(self, map: int, x: int, y: int, name: str, value: int) -> Transaction:
        """Set one of the fields that a square's element gives its low bits."""
        editor = Editor(self._document.parse())
        record = editor.dungeon.map(map).square(x, y)
        if name not in {field.name for field in describe(type(record)).fields} - {"element", "has_things"}:
            raise NotFoundError(f"the square at {Square(map, x, y)} has no field {name!r}")
        setattr(record, name, value)
        return self._store(f"Set {name} at {Square(map, x, y)}", editor)

    def set_words(self, thing: str, name: str, value: str) -> Transaction:
        """Change one of the `Scene.words` of a text or a scroll."""
        survey, subject = self._survey, Thing.named(thing)
        words, index = words_of(survey, Script(survey.dungeon), subject), text_index(survey, subject)
        if index is None or name not in words or survey.dungeon.things.text[index].next == NONE:
            raise NotFoundError(f"{subject} has no {name}")
        words[name] = value
        text = passages(survey)[f"texts[{index}]"].lettered(words.pop("text"))
        if words:
            numbers = (f"{key}={number}" for key, number in words.items() if key != "gender")
            fields = Fields(" ".join(["champion", words["gender"], *numbers]))
            text = read_champion(fields, text.splitlines(), Text())
            fields.finish()
        editor = Editor(self._document.parse())
        editor.set_text(index, text)
        return self._store(f"Set the {name} of {subject}", editor)

    def start_party(self, map: int, x: int, y: int) -> Transaction:
        """Move the party's start. On the square where it is already, turn it clockwise."""
        editor = Editor(self._document.parse())
        if map != 0 or editor.dungeon.element(Square(map, x, y)) is Element.WALL:
            raise InvalidValueError("the party starts on map 0, on a square that is no wall")
        start = editor.dungeon.party_start
        if (start.x, start.y) == (x, y):
            start.direction = (start.direction + 1) % 4
        start.x, start.y = x, y
        return self._store("Set the party's start", editor)

    def set_ornament(self, thing: str, ornament: int | None) -> Transaction:
        editor = Editor(self._document.parse())
        editor.set_ornament(Thing.named(thing), ornament)
        return self._store(f"Set the ornament of {thing}", editor)

    def add(self, entry: int, map: int, x: int, y: int, cell: int = 0, inside: str | None = None) -> str:
        """Add an entry of the catalogue to a square, or inside a thing there. Gives the new thing's path."""
        if not 0 <= entry < len(catalogue()):
            raise NotFoundError(f"the catalogue has no entry {entry}")
        chosen = catalogue()[entry]
        on_wall = self._survey.dungeon.element(Square(map, x, y)) is Element.WALL
        if chosen.on_wall not in (None, on_wall):
            raise InvalidValueError(f"this {chosen.type} needs a {'floor' if on_wall else 'wall'}")
        with self._document.workspace.edit(f"Add {chosen.name}: {self._document.name}"):
            for line in chosen.lines:
                before = self._survey
                if inside is None:
                    self._document.add_thing(f"{line} cell={cell}", map=map, x=x, y=y, text=chosen.text)
                else:
                    self._document.add_thing(line, inside=inside, text=chosen.text)
        return Thing(min(self._survey.homes.keys() - before.homes.keys())).path

    def move(self, thing: str, map: int, x: int, y: int, cell: int | None = None) -> Transaction:
        """Move a thing to a square. Both sensors of a lever go."""
        editor = Editor(self._document.parse())
        for part in whole_part(self._survey, Thing.named(thing)):
            editor.move(part, Square(map, x, y), cell=cell)
        return self._store(f"Move {thing}", editor)

    def remove(self, thing: str) -> Transaction:
        editor = Editor(self._document.parse())
        for part in whole_part(self._survey, Thing.named(thing)):
            editor.remove(part)
        return self._store(f"Remove {thing}", editor)

    def repairs(self, put_back: bool) -> Repairs:
        """What the operation ``repair_lists`` would do."""
        return Repairs(repair(self._document.parse(), put_back=put_back), len(lost_items(self._survey)))

    def walk(self, action: str | None = None, *, back: bool = False, afresh: bool = False) -> WalkScene:
        """Do a line of a route, or take one back. After an edit, the walk so far is played anew."""
        survey, walk = self._survey, None if afresh else self._walk
        if walk is None or walk.simulator.world.survey is not survey:
            walk = replayed(World.playable(survey), list(walk.actions) if walk else [])
        if back:
            walk.back()
        if action:
            walk.do(read_action(action, survey.dungeon))
        self._walk = walk
        return walk_scene(walk)

    def route(self) -> str:
        """The walk so far, for ``dungeon walk``. It ends by expecting what is so now."""
        if self._walk is None:
            raise NotFoundError("no walk has begun")
        game = self._walk.simulator
        goal = Goal("ending") if game.has_won else Goal("at", game.state.party)
        return write_route([*self._walk.actions, Action("expect", goal=goal)])

    def _store(self, label: str, editor: Editor) -> Transaction:
        with self._document.workspace.edit(f"{label}: {self._document.name}") as transaction:
            self._document.store(editor.dungeon)
        return transaction
