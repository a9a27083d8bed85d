"""Levels of 1,000 and 10,000 actors: loading should grow in step with them, and one edit not at all."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from harness import race, report

import oldbytes
from oldbytes.games.actors import Level
from oldbytes.games.actors._editor import LevelBackend
from oldbytes.games.actors._sample import sample

SIZES = (1_000, 10_000)
EDITS = 100
ACTOR = """\
        <Actor resource="actors\\{}.xml" name="Thing {}">
            <TransformComponent>
                <Position x="{}" y="1" z="{}"/>
            </TransformComponent>
        </Actor>
"""


def write_level(path: Path, size: int) -> Path:
    actors = (
        ACTOR.format("ball" if number % 10 else "teapot", number, number % 100 * 3, number // 100 * 3)
        for number in range(size)
    )
    path.write_text(
        f"<World>\n\t<StaticActors>\n{''.join(actors)}\t</StaticActors>\n</World>\n", encoding="utf-8"
    )
    return path


def open_level(path: Path) -> Level:
    level = oldbytes.open(path).document()
    assert isinstance(level, Level)
    return level


def load(path: Path) -> object:
    """Open a level and merge every actor."""
    return [(actor.type, actor.position, actor.components) for actor in open_level(path).actors]


def load_view(path: Path) -> object:
    return json.dumps(LevelBackend(open_level(path)).scene())


def editing(path: Path, edit: Callable[[Level, int], object], *, shown: bool) -> Callable[[], None]:
    """Edits all over the level. ``shown`` adds what the view is sent after each."""
    level, numbers = open_level(path), count()
    backend, size = LevelBackend(level), len(level.actors)
    seen = backend.scene() if shown else {}

    def work() -> None:
        for _ in range(EDITS):
            edit(level, next(numbers) * 7919 % size + 1)
            if shown:
                seen.update(backend.scene(seen["epoch"], seen["count"]))
                json.dumps(seen)

    return work


def move(level: Level, actor: int) -> None:
    level.place_actor(actor, (actor, 2.5, level.workspace.revision))


def delete_and_undo(level: Level, actor: int) -> None:
    level.delete_actor(actor)
    level.workspace.undo()


def compare(what: str, contenders: list[Callable[[], object]], at_most: float, each: int = 1) -> None:
    times = race(dict(zip(("small", "large"), contenders, strict=True)))
    report(f"{what}: 10,000 actors to 1,000", times["large"] / times["small"], at_most=at_most)
    report("  with 10,000", times["large"] * 1000 / each, unit="ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        for file, data in sample().items():
            (Path(name) / file).parent.mkdir(parents=True, exist_ok=True)
            (Path(name) / file).write_bytes(data)
        paths = [write_level(Path(name) / f"Assets/World/{size}.xml", size) for size in SIZES]
        compare("Load and merge", [partial(load, path) for path in paths], 12)
        compare("Load for the view", [partial(load_view, path) for path in paths], 12)
        for what, edit, shown in [
            ("Move one actor", move, False),
            ("Move one actor and update the view", move, True),
            ("Delete one actor, undo and update the view", delete_and_undo, True),
        ]:
            compare(what, [editing(path, edit, shown=shown) for path in paths], 1.25, EDITS)


if __name__ == "__main__":
    main()
