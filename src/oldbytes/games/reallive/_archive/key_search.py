"""Judging a key by the code that it gives, and working one out. The format has no checksum to go by."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from .._bytecode import END_TEXT, Kind
from .._transforms import Transform
from .keys import KEY_BYTES, USUAL_LENGTH, USUAL_START, Key, Segment
from .scenario import Scenario

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

NO_KEY = Key((Segment(USUAL_START, USUAL_LENGTH, bytes(KEY_BYTES)),))
"""Reads a scenario as it is stored, which is how the functions here take them."""
_SHAPES = (((USUAL_START, USUAL_LENGTH),), ((256, 128), (384, 128), (512, 16), (528, 113)))
"""The start and length of each segment, in the two arrangements that games are known to use."""
_CLEAR_FROM = max(start + length for shape in _SHAPES for start, length in shape)
_NOT_TEXT = re.compile("[\x00-\x1f\x7f\x80\uf8f0-\uf8f3\ufffd]")
_JUDGED = 24
_LEARNT_BYTES = 1 << 16
_ROUNDS = 6


def fits(stored: Scenario, key: Key) -> bool:
    """Whether the key gives sound code: garbage often scans, as one long text, so that is not enough."""
    scenario = replace(stored, data=key.apply(stored.data))
    code = scenario.readable_code
    if code.error or code.marker_indices() != list(range(len(scenario.kidoku))):
        return False
    for operand, target in zip(code.jump_operands, code.targets(), strict=True):
        if (key.covers(operand, operand + 4) or key.covers(target, target + 1)) and not code.is_boundary(
            target
        ):
            return False
    for start, length, _ in key.segments:
        for index in range(code.index_at(start), min(len(code), code.index_at(start + length) + 1)):
            if code.kinds[index] == Kind.TEXT and not _is_text(code.raw(index), scenario.transform):
                return False
    return True


def _is_text(raw: bytes, transform: Transform) -> bool:
    # Korean has codes that `Transform` cannot read, so there only single bytes can tell.
    text = transform.decode(raw.removesuffix(END_TEXT))
    return not _NOT_TEXT.search(text.replace("\ufffd", "") if transform is Transform.KOREAN else text)


def find_key(scenarios: Sequence[Scenario]) -> Key | None:
    """The key that fits the most of these, if it fits more than half."""
    judged = scenarios[:: max(1, len(scenarios) // _JUDGED)]
    best, best_count = None, len(judged) // 2
    for key in _guesses([scenario.data for scenario in scenarios]):
        count = sum(fits(scenario, key) for scenario in judged)
        if count > best_count:
            best, best_count = key, count
        if count == len(judged):
            break
    return best


def _guesses(codes: Sequence[bytes]) -> Iterator[Key]:
    """Zero is the commonest byte of plain code, so the commonest byte of a column is usually the key's.

    That needs many scenarios. With few, it is better to ask which key makes neighbouring bytes as likely as
    they are in the parts of the code that no key covers.
    """
    import numpy as np

    rows = np.full((len(codes), _CLEAR_FROM + 1), -1)
    counts = np.zeros(1 << 16)
    for row, code in zip(rows, codes, strict=True):
        data = np.frombuffer(code, np.uint8).astype(int)
        row[: len(data)] = data[: len(row)]
        for clear in (data[:USUAL_START], data[_CLEAR_FROM : _CLEAR_FROM + _LEARNT_BYTES]):
            np.add.at(counts, clear[:-1] << 8 | clear[1:], 1)
    pairs = counts.reshape(256, 256)
    singles = (pairs.sum(axis=0) + 0.5) / (pairs.sum() + 128)
    likelihood = np.log((pairs + 4 * np.outer(singles, singles) * 256) / (pairs.sum() + 1024))
    for shape in _SHAPES:
        columns = [
            np.arange(start + at, start + size, KEY_BYTES) for start, size in shape for at in range(KEY_BYTES)
        ]
        seen = [np.bincount(rows[:, column].ravel() + 1, minlength=257)[1:] for column in columns]
        flips = np.arange(256)[:, None] ^ np.arange(256)
        likeliest = [int((np.log(singles)[flips] @ frequencies).argmax()) for frequencies in seen]
        commonest = [int(frequencies.argmax()) for frequencies in seen]
        refined = [_refine(rows, columns, start, likelihood) for start in (likeliest, commonest)]
        for mask in (*(mask for _, mask in sorted(refined, reverse=True)), bytes(commonest)):
            masks = (mask[at : at + KEY_BYTES] for at in range(0, len(mask), KEY_BYTES))
            yield Key(tuple(Segment(*place, part) for place, part in zip(shape, masks, strict=True)))


def _refine(
    rows: "NDArray[np.int_]",
    columns: Sequence["NDArray[np.int_]"],
    start: list[int],
    likelihood: "NDArray[np.float64]",
) -> tuple[float, bytes]:
    """Improve one byte of the key at a time. Gives how likely the result is, and the key's bytes."""
    import numpy as np

    mask = list(start)
    present = rows >= 0
    plain = np.where(present, rows, 0)
    for column, byte in zip(columns, mask, strict=True):
        plain[:, column] ^= byte
    flips = np.arange(256)[:, None]
    for _ in range(_ROUNDS):
        before = list(mask)
        for position, column in enumerate(columns):
            here, both = present[:, column], present[:, column + 1]
            score = likelihood[plain[:, column - 1][here], plain[:, column][here] ^ flips].sum(axis=1)
            score += likelihood[plain[:, column][both] ^ flips, plain[:, column + 1][both]].sum(axis=1)
            flip = int(score.argmax())
            plain[:, column] ^= flip
            mask[position] ^= flip
        if mask == before:
            break
    return float(likelihood[plain[:, :-1], plain[:, 1:]][present[:, 1:]].sum()), bytes(mask)
