"""Faults of texts, and of the scrolls that name them."""

from collections.abc import Iterator

from .._format import text_codes
from .._format.things import (
    MAX_RECORDS,
    NONE,
    Thing,
    ThingType,
)
from .._model.dungeon import stored_text
from .._model.list_walk import Survey
from .faults import FIX, Fault


def text_faults(survey: Survey) -> Iterator[Fault]:
    dungeon = survey.dungeon
    texts, size = dungeon.things.text, len(dungeon.text_words)
    for index, record in enumerate(texts[:MAX_RECORDS]):
        if record.next != NONE and not text_codes.decode(dungeon.text_words, record.offset).complete:
            thing = Thing.of(ThingType.TEXT, index)
            text = f"{thing} starts at word {record.offset} of {size} and has no end; set it anew"
            yield _placed(survey, "text-range", thing, "offset", text)
    for index, scroll in enumerate(dungeon.things.scroll[:MAX_RECORDS]):
        if scroll.next != NONE and (scroll.text >= len(texts) or texts[scroll.text].next == NONE):
            thing = Thing.of(ThingType.SCROLL, index)
            state = "does not exist" if scroll.text >= len(texts) else "is free"
            text = f"{thing} names text {scroll.text}, which {state}; {FIX} makes it blank"
            yield _placed(survey, "scroll-text", thing, "text", text)
        elif (
            scroll.next != NONE
            and (words := stored_text(dungeon, scroll.text)).complete
            and "\n" not in words.text
        ):
            thing = Thing.of(ThingType.SCROLL, index)
            text = f"{thing} has one line, which makes the game read stray memory; use two"
            yield _placed(survey, "too-few-lines", thing, "text", text)


def _placed(survey: Survey, code: str, thing: Thing, field: str, text: str) -> Fault:
    home = survey.home(thing)
    return Fault(code, f"{thing.path}.{field}", text, home.square if home else None, thing)
