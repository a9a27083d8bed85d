"""Stretches of text, in the encodings that games use."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

from oldbytes.core import brief, plural

from ._findings import Finding

_MOST_BETWEEN_BYTES = 48
"""Strings that lie no further apart are one stretch of text, as in a table of names."""
_WORD = re.compile(
    r"(?i)(?<![a-z])(?=[a-z]{0,4}[aeiouy])(?=[aeiouy]{0,2}[^\Waeiouy\d_])(?![a-z]*(.)\1\1)[a-z]{2,16}"
)
_HIRAGANA = re.compile("[\u3041-\u3093]")


def _is_words(text: str) -> bool:
    """Pixels and samples often fall in the range of ASCII, but seldom in the pattern of words."""
    text = text[:200]
    words = [word[0] for word in _WORD.finditer(text) if word[0][1:].islower() or word[0].isupper()]
    letters = sum(map(len, words))
    has_breaks = len(words) > 1 and bool(re.search(r"\w[ _./\\]\w", text))
    if not has_breaks or letters < max(8, 0.5 * len(text.strip())) or len(set(text)) < 7:
        return False
    # Neighbouring pixels differ by little, and neighbouring letters by about 8.
    steps = [abs(ord(one) - ord(other)) for word in words for one, other in pairwise(word.lower())]
    return sum(steps) >= 6 * len(steps) and sum(letter in "aeiouAEIOU" for letter in text) >= letters / 5


def _is_japanese(text: str) -> bool:
    hiragana = _HIRAGANA.findall(text[:200])
    return len(set(hiragana)) >= 4 and 3 * len(hiragana) >= len(text[:200])


def _is_letters(text: str) -> bool:
    return len(set(text)) >= 5 and sum(map(str.isalpha, text)) >= 0.7 * len(text)


@dataclass(frozen=True)
class _Encoding:
    name: str
    codec: str
    run: re.Pattern[bytes]
    is_text: Callable[[str], bool]


_PAIR = rb"[\x81-\x9f\xe0-\xea][\x40-\x7e\x80-\xfc]"
_ENCODINGS = (
    _Encoding("ASCII", "ascii", re.compile(rb"[ -~][ -~\t\r\n]{9,}"), _is_words),
    _Encoding(
        "UTF-16", "utf-16-le", re.compile(rb"[ -~]\0(?:[ -\xff\t\r\n]\0|[\0-\x5f]\x04){9,}"), _is_words
    ),
    _Encoding(
        "Shift-JIS", "cp932", re.compile(rb"[\x81-\x9f\xe0-\xea][\x40-\xfc](?:%b){4,}" % _PAIR), _is_japanese
    ),
    _Encoding(
        "UTF-8",
        "utf-8",
        re.compile(rb"[\xc2-\xef][\x80-\xbf]{1,2}(?:[ ,.]{0,2}[\xc2-\xef][\x80-\xbf]{1,2}){7,}"),
        _is_letters,
    ),
)
_ACCENT = re.compile(rb"[a-z][\x80-\xff]{1,2}[a-z]")
_UTF8_ACCENT = re.compile(rb"[a-z][\xc3-\xc5][\x80-\xbf][a-z]")


def text_runs(data: bytes, start: int, stop: int) -> Iterator[Finding]:
    for encoding in _ENCODINGS:
        stretch: list[tuple[int, int, str]] = []
        reached = start
        for run in encoding.run.finditer(data, start, stop):
            if stretch and run.start() - reached > _MOST_BETWEEN_BYTES:
                yield _finding(data, encoding, stretch)
                stretch = []
            text = data[run.start() : min(run.end(), run.start() + 400)].decode(encoding.codec, "ignore")
            if encoding.is_text(text):
                stretch.append((*run.span(), text))
                reached = run.end()
        if stretch:
            yield _finding(data, encoding, stretch)


def _finding(data: bytes, encoding: _Encoding, runs: list[tuple[int, int, str]]) -> Finding:
    start, stop, name = runs[0][0], runs[-1][1], encoding.name
    if name == "ASCII" and _ACCENT.search(data, start, stop):
        name = "UTF-8" if _UTF8_ACCENT.search(data, start, stop) else "a code page of single bytes"
    sample = max((text for *_, text in runs[:8]), key=len)
    evidence = f"{plural(len(runs), 'run')} of words, such as {brief(sample)}"
    return Finding("text", start, stop - start, f"text in {name}", evidence, {"encoding": name})
