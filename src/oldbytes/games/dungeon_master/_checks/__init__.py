"""The faults that a dungeon can have, by subject.

`file` checks the header and the tables, `lists` the links between things, `things` one record at a time,
`squares` the maps, `texts` the texts and scrolls, and `wiring` the mechanisms. Each yields the `Fault` of
`faults`, where a new code gets its severity. `find_faults` runs them all.
"""

from collections.abc import Iterator
from typing import Any

from oldbytes.core import Problem

from .._mechanisms.world import World
from .._model.dungeon import Dungeon
from .._model.list_walk import Survey
from .._model.pools import Pool
from .dumped_pools import pool_faults
from .faults import Fault, severity_of
from .file import file_faults, map_data_faults, table_faults
from .lists import leak_fault, list_faults, may_be_carried
from .squares import square_faults
from .texts import text_faults
from .things import record_faults, thing_faults
from .wiring import wiring_faults

__all__ = ["Fault", "check", "find_faults", "may_be_carried", "record_faults", "severity_of"]


def check(dungeon: Dungeon | Pool[Any]) -> list[Problem]:
    """Everything that is wrong with a dungeon, or with one pool that was dumped from an engine's memory."""
    faults = pool_faults(dungeon) if isinstance(dungeon, Pool) else find_faults(Survey(dungeon))
    return [fault.problem() for fault in faults]


def find_faults(survey: Survey) -> Iterator[Fault]:
    dungeon = survey.dungeon
    yield from file_faults(dungeon)
    yield from table_faults(dungeon)
    yield from map_data_faults(dungeon)
    for chain in survey.chains.values():
        yield from list_faults(survey, chain)
        for thing in chain.things:
            yield from thing_faults(dungeon, thing.identity, chain.square)
    yield from square_faults(survey)
    yield from text_faults(survey)
    yield from wiring_faults(World(survey))
    for thing in survey.leaks():
        yield leak_fault(dungeon, thing)
