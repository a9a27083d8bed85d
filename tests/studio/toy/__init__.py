"""A game from outside the project, with a view in plain JavaScript and a backend."""

from dataclasses import replace

from oldbytes.core import Lazy, Problem, refuse
from oldbytes.plugin import Game, View
from tests.core.formats import FORMATS


class Tally:
    def __init__(self, document):
        self._document = document
        self._count = 0
        self._running = False

    def shows(self, path):
        return path.startswith("scores[")

    def count(self):
        return self._count

    def run(self):
        """Like a script that loops for ever, run in slices."""
        self._running = True
        yield "started"
        while self._running:
            self._count += 1
            yield None
        return self._count

    def pause(self):
        self._running = False

    def hang(self):
        with self._document.workspace.edit("Never finished"):
            self._document.set("scores[0]", 1)
            while True:
                self._count += 1

    def double(self):
        with self._document.workspace.edit("Double the scores") as transaction:
            for score in self._document["scores"]:
                score.set(score.value * 2)
        return transaction

    def cheat(self):
        refuse(Problem("overflow", "error", "the game cannot count so far"))
        return self._document.set("scores[0]", 9999)

    def backwards(self, data):
        return data[::-1] if isinstance(data, bytes) else data[::-1].encode()


TALLY = View(
    "tally", "Tally", "tests.studio.toy:tally.js", ("test/scores",), backend=Lazy(f"{__name__}:Tally")
)


def hazards(workspace, names):
    for name in names:
        if workspace.document(name).get("class") == "ghost":
            yield Problem("no-face", "error", "a ghost has no face to draw", file=name, where="class")


GUARDED = [replace(each, hazards=hazards) if each.name == "test/party" else each for each in FORMATS]
GAME = Game("toy", "Toy", GUARDED, views=[TALLY])
