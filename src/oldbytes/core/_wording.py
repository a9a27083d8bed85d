"""Phrases that every message spells the same way."""

from collections.abc import Iterable
from itertools import islice


def plural(count: int, noun: str) -> str:
    """``1 file``, ``1,200 files``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def abridged(items: Iterable[object], most: int = 5) -> str:
    """``a, b, c``, with an ellipsis in place of the items after the first ``most``."""
    first = [str(item) for item in islice(items, most + 1)]
    return ", ".join(first if len(first) <= most else [*first[:most], "…"])


def brief(value: object) -> str:
    """A value as a message quotes it: on one line, and short however long the value is."""
    if isinstance(value, int) and value.bit_length() > 256:
        return f"a number of {value.bit_length():,} bits"
    try:
        text = repr(value[:61] if isinstance(value, str | bytes) else value)
    except (ValueError, RecursionError):
        return f"a {type(value).__name__} too large to show"
    return text if len(text) <= 60 else f"{text[:59]}…"


def closest(word: str, known: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """The known name that ``word`` is most likely a slip for, in any letter case."""
    from difflib import get_close_matches

    by_case = {name.casefold(): name for name in known if name}
    # Comparing takes quadratic time, and nobody mistypes a name of this length.
    close = get_close_matches(word.casefold(), by_case, n=1, cutoff=cutoff) if len(word) <= 200 else []
    return by_case[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str], *, cutoff: float = 0.6) -> str:
    """The end of a message: ``; did you mean 'NAME'?``, or nothing if no known name is `closest`."""
    close = closest(word, known, cutoff=cutoff)
    return f"; did you mean {close!r}?" if close else ""


def suggestion(word: str, known: Iterable[str]) -> str:
    """``did you mean 'NAME'?``, or failing that ``there are a, b, …``."""
    choices = list(dict.fromkeys(filter(None, known)))
    return did_you_mean(word, choices).removeprefix("; ") or f"there are {abridged(choices, 12) or 'none'}"
