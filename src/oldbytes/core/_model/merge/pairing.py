"""Finding which item of an edited list was which item of the original."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ..._errors import LimitError

_SLACK = 8
"""How many inserts and removals that cancel out are looked for among items that all changed."""
_MOST_COMPARISONS = 1_000_000
_KEY_NAMES = ("id", "name", "code")


def frozen(value: object) -> Hashable:
    if isinstance(value, dict):
        return frozenset((name, frozen(item)) for name, item in value.items())
    return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value


def key_field(*lists: Sequence[object]) -> str | None:
    """The field that tells records apart: an id or a name, or else the first, if no value repeats in it."""
    records = [[item for item in items if isinstance(item, dict)] for items in lists]
    if list(map(len, records)) != list(map(len, lists)) or not any(records):
        return None
    first = next(items[0] for items in records if items)
    named = [name for name in first if name.lower() in _KEY_NAMES]
    for name in named + list(first)[:1] * (len(lists[0]) > 1):
        if all(len(set(_column(items, name))) == len(items) for items in records):
            return str(name)
    return None


def pair_items(old: Sequence[object], new: Sequence[object]) -> dict[int, int]:
    """For each item of ``new`` that ``old`` had too, its position there. It may have changed or moved."""
    in_place = {position: position for position in range(len(new))}
    is_fixed = isinstance(old, tuple) or all(isinstance(item, int | float) for item in old)
    if len(old) == len(new) and is_fixed:
        return in_place
    numbers: dict[Hashable, int] = {}
    before, after = ([numbers.setdefault(frozen(item), len(numbers)) for item in side] for side in (old, new))
    anchors = list(_equal_in_order(before, after))
    pairs = dict(anchors)
    if all(isinstance(item, dict) for item in old):
        _pair_moved(before, after, pairs)
    if key := key_field(old, new):
        _pair_moved(_column(old, key), _column(new, key), pairs)
    taken = set(pairs.values())
    for (new_start, old_start), (new_stop, old_stop) in zip(
        [(-1, -1), *anchors], [*anchors, (len(new), len(old))], strict=True
    ):
        lost = [at for at in range(old_start + 1, old_stop) if at not in taken]
        found = [at for at in range(new_start + 1, new_stop) if at not in pairs]
        if lost and found:
            alike = _alike_in_order([old[at] for at in lost], [new[at] for at in found])
            for now, was in ((found[now], lost[was]) for now, was in alike):
                if not (key and _is_another(old[was], new[now])):
                    pairs[now] = was
    # Among items that repeat, as tiles do, a shift may be chance.
    counts = Counter(before)
    is_sure = (
        key
        or len(counts) == len(before)
        or any(
            now != was and before[was] == after[now] and counts[before[was]] == 1
            for now, was in pairs.items()
        )
    )
    if len(old) == len(new) and not is_sure and _score(old, new, in_place) >= _score(old, new, pairs):
        return in_place
    return pairs


def _column(records: Sequence[object], key: str) -> list[Hashable]:
    return [frozen(record.get(key)) for record in records if isinstance(record, dict)]


def _equal_in_order(before: Sequence[int], after: Sequence[int]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import Levenshtein

    for block in Levenshtein.opcodes(before, after):
        if block.tag == "equal":
            yield from zip(
                range(block.dest_start, block.dest_end), range(block.src_start, block.src_end), strict=True
            )


def _pair_moved(before: Sequence[Hashable], after: Sequence[Hashable], pairs: dict[int, int]) -> None:
    """Pair what occurs once on each side, wherever it is."""
    counts = Counter(before), Counter(after)
    taken = set(pairs.values())
    places = {mark: at for at, mark in enumerate(before) if at not in taken}
    for at, mark in enumerate(after):
        if at not in pairs and mark in places and counts[0][mark] == counts[1][mark] == 1:
            pairs[at] = places[mark]


def _features(item: object) -> frozenset[Hashable]:
    if isinstance(item, dict):
        return frozenset((name, frozen(value)) for name, value in item.items())
    if isinstance(item, list | tuple):
        return frozenset(enumerate(map(frozen, item)))
    return frozenset(item.split() if isinstance(item, str) else [item])


def _likeness(one: frozenset[Hashable], other: frozenset[Hashable]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def _is_another(old: object, new: object) -> bool:
    """Of records with different keys: it was replaced, not renamed."""
    before, after = _features(old), _features(new)
    return len(before) > 1 and _likeness(before, after) < 0.5


def _score(old: Sequence[object], new: Sequence[object], pairs: dict[int, int]) -> float:
    alike = sum(_likeness(_features(old[was]), _features(new[now])) for now, was in pairs.items())
    return alike - (len(new) - len(pairs))


def _alike_in_order(old: Sequence[object], new: Sequence[object]) -> Iterator[tuple[int, int]]:
    """The pairs, in order, that are most alike in all."""
    low, high = min(0, len(new) - len(old)) - _SLACK, max(0, len(new) - len(old)) + _SLACK
    if len(old) * min(high - low, len(new)) > _MOST_COMPARISONS:
        raise LimitError(f"{len(old):,} items in a row became {len(new):,} others, too many to tell apart")
    before, after = list(map(_features, old)), list(map(_features, new))
    best: dict[tuple[int, int], tuple[float, tuple[int, int]]] = {(0, 0): (0, (0, 0))}
    for was in range(len(old) + 1):
        for now in range(max(0, was + low, int(was == 0)), min(len(new), was + high) + 1):
            ways = [(best[step][0], step) for step in ((was - 1, now), (was, now - 1)) if step in best]
            if (step := (was - 1, now - 1)) in best:
                # One close likeness outweighs many faint ones, and any pair is better than none.
                worth = _likeness(before[was - 1], after[now - 1]) ** 4 + 1e-6
                ways.append((best[step][0] + worth, step))
            best[was, now] = max(ways)
    was, now = len(old), len(new)
    while was and now:
        if (step := best[was, now][1]) == (was - 1, now - 1):
            yield now - 1, was - 1
        was, now = step
