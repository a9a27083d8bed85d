"""A short seeded run of every fuzz target, and the inputs that once showed a fault."""

from pathlib import Path
from random import Random

import pytest

from fuzz.harness import attempt, split_input
from fuzz.mutations import mutate
from fuzz.targets import TARGETS

KEPT = Path(__file__).parent / "kept"
MUTATIONS = 25
# The first input of a target also pays for imports and generated code.
SECONDS = 20


@pytest.mark.parametrize("name", TARGETS)
def test_mutated_seeds_give_a_result_or_an_error(name):
    target, random = TARGETS[name], Random(name)
    seeds = sorted(target.seeds.items())
    assert attempt(target, *seeds[0], SECONDS), "the seed itself is refused, so mutations of it show little"
    for _ in range(MUTATIONS):
        seed, content = random.choice(seeds)
        attempt(target, seed, mutate(content, [other for _, other in seeds], random), SECONDS)


@pytest.mark.parametrize("path", sorted(KEPT.glob("*/*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_kept_input_gives_a_result_or_an_error(path):
    target, (seed, content) = TARGETS[path.parent.name], split_input(path.read_bytes())
    assert seed in target.seeds
    attempt(target, seed, content, SECONDS)
