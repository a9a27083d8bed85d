"""Dungeon Master: ``dungeon reach`` against ``check``, and against the size of the dungeon."""

import random
import tempfile
from functools import partial
from pathlib import Path

from harness import race, report

import oldbytes
from oldbytes.games.dungeon_master._mechanisms.reach import reach
from oldbytes.games.dungeon_master._mechanisms.world import World
from oldbytes.games.dungeon_master._model.list_walk import Survey
from oldbytes.games.dungeon_master._textform import assemble

SIDE = 31
WAYS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}
CORNERS = [(1, 1), (SIDE - 2, SIDE - 2)]


def maze(rng: random.Random) -> list[tuple[int, int]]:
    """The floors, in the order of digging: each can be reached through earlier ones."""
    floors, path = {CORNERS[0]: None}, [CORNERS[0]]
    while path:
        x, y = path[-1]
        ways = [(e, s) for e, s in WAYS.values() if 0 < x + 2 * e < SIDE and 0 < y + 2 * s < SIDE]
        if ways := [(e, s) for e, s in ways if (x + 2 * e, y + 2 * s) not in floors]:
            east, south = rng.choice(ways)
            path.append((x + 2 * east, y + 2 * south))
            floors |= {(x + east, y + south): None, path[-1]: None}
        else:
            path.pop()
    return list(floors)


def level(rng: random.Random, number: int, is_last: bool) -> str:
    """A map with a fourteenth of the original's things. Each door's lock, lever or gate comes before it."""
    floors, lines = maze(rng), dict[tuple[int, int], list[str]]()
    up, down = CORNERS[number % 2], CORNERS[1 - number % 2]
    grid = dict.fromkeys(floors, ".") | ({up: "<"} if number else {}) | ({} if is_last else {down: ">"})
    free = [spot for spot in floors if spot not in CORNERS]

    def add(spot: tuple[int, int], *things: str) -> None:
        lines.setdefault(spot, []).extend(things)

    for count, at in enumerate(range(20, len(free) - 20, 34)):
        door = free[at] if sum(free[at]) % 2 else free[at + 1]
        grid[door], wire = "D", "target={},{}".format(*door)
        for x, y in (free[at - 6], free[at + 6]):
            side, (east, south) = next(it for it in WAYS.items() if (x - it[1][0], y - it[1][1]) not in grid)
            wall = x - east, y - south
            sensors = [
                [f"lock item=gold_key {wire} ornament=gold_keyhole"],
                ["click local=rotate ornament=lever_down", f"click {wire} effect=toggle ornament=lever_up"],
                [
                    f"gate wants=1000 {wire} effect=hold",
                    "click target={},{} effect=toggle ornament=7".format(*wall),
                ],
            ][count % 3]
            add(wall, *(f"sensor {sensor} side={side}" for sensor in sensors))
        add(free[at - 3], f"sensor {rng.choice(['party', 'anything', 'creature'])} {wire} effect=toggle")
        add(free[at - 9], "group mummy health=30", *["  junk bread"] * (count % 8 == 0))
        if count % 2:
            grid[free[at + 10]] = "T"
            add(free[at + 10], "teleporter target={},{} scope=creatures".format(*free[at + 14]))
    for spot in (
        *rng.sample(free, 42),
        next(spot for spot in free if abs(spot[0] - up[0]) + abs(spot[1] - up[1]) == 1),
    ):
        add(spot, rng.choice(["junk apple", "weapon sword", "armour helmet", "junk gold_key"]))
    add(up, "junk gold_key")
    rows = ("|" + "".join(grid.get((x, y), "#") for x in range(SIDE)) for y in range(SIDE))
    places = (f"at {x},{y}" + "".join(f"\n  {line}" for line in each) for (x, y), each in lines.items())
    return "\n".join([f"level {number}", "creatures mummy", "squares", *rows, *places])


def make_dungeon(maps: int) -> bytes:
    rng = random.Random(21)
    files = {f"maps/{number:02}.txt": level(rng, number, number == maps - 1) for number in range(maps)}
    files["dungeon.txt"] = "version 1\nbyte_order little\nparty_start 1,1\n"
    return assemble({name: text.encode() for name, text in files.items()}).build()


def check(file: Path) -> None:
    with oldbytes.open(file) as workspace:
        assert not [problem for problem in workspace.check() if problem.severity == "error"]


def search(file: Path) -> int:
    with oldbytes.open(file) as workspace:
        found = reach(World.playable(Survey(workspace.document().parse())))
    assert found.squares_reached > 0.9 * found.squares
    return found.squares_reached


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        full, small = Path(folder, "full.dat"), Path(folder, "small.dat")
        full.write_bytes(make_dungeon(14))
        small.write_bytes(make_dungeon(2))
        many, few = search(full), search(small)
        print(f"Mazes in which {many:,} and {few:,} squares are reached; the original has 6,055")
        best = race(
            {"check": partial(check, full), "full": partial(search, full), "small": partial(search, small)}
        )
        report("reach, full size", best["full"] * 1000, unit="ms")
        report("reach, against check", best["full"] / best["check"], at_most=10)
        growth = (best["full"] / many) / (best["small"] / few)
        report("reach: time a square, full size against a seventh", growth, at_most=1.5)


if __name__ == "__main__":
    main()
