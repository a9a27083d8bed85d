"""All the text of one scenario, under ids that go by its markers, which a translation leaves as they are."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary, ref

from ..._archive.scenario import Scenario
from ..._bytecode import Code, Kind
from ..control_codes import name_of
from ..markup import speaker_span, spell
from . import plain as plain_messages
from . import rlbabel_calls
from .labels import find_labels
from .literals import find_literals
from .places import Label, Passage, Place, has_words

SPEAKER_SUFFIX = ".speaker"


class Script:
    """Ids here lack the scenario's name: ``0012``, ``0012.2``, ``0015.choice1``, ``title1``."""

    def __init__(self, scenario: Scenario) -> None:
        code, transform = scenario.code, scenario.transform
        entries = {code.index_at(offset) for offset in scenario.entrypoints.values()}
        self.landings = {*map(code.index_at, code.targets()), *entries, *(index + 1 for index in entries)}
        """The elements that can be reached other than from the one before, and those after entrypoints."""
        shown = list(rlbabel_calls.find_passages(code, transform, self.landings))
        taken = entries.union(*(range(passage.start, passage.stop) for passage in shown))
        plain = plain_messages.find_passages(code, transform, self.landings, taken)
        self.passages = sorted([*shown, *plain], key=lambda passage: passage.start)
        self._labels = labels = list(find_labels(code, transform, self.landings))
        self._code, self._transform = ref(code), transform
        named = sorted(_named(code, self.passages, labels, self.landings), key=lambda pair: start_of(pair[1]))
        self.places: dict[str, Place] = {id: place for id, place in named if _is_row(place)}
        """What can be translated, in the order of the code."""
        self.speakers = {
            id + SPEAKER_SUFFIX: spell(place.speaker)
            for id, place in named
            if isinstance(place, Passage) and any(isinstance(t, str) and t.strip() for t in place.speaker)
        }
        """Each use of a speaker's name, unless that is only a variable."""

    @cached_property
    def strings(self) -> dict[str, Label]:
        """Every other literal, text or not, under an id such as ``0012.string1``."""
        code = self._code()
        assert code is not None
        taken = {index for label in self._labels for index in (label.index, *label.writers)}
        taken.update(*(range(passage.start, passage.stop) for passage in self.passages))
        display = next((passage.display for passage in self.passages if passage.display), None)
        # The routine that rlBabel's installer adds after the last marker has a message of its own.
        routine = min([*display.starts, *display.loops]) if display else len(code.data)
        if routine > max(code.markers, default=0):
            taken.update(range(code.index_at(routine), len(code)))
        flags, uses, found = code.marker_indices() or [0], Counter[int](), {}
        for label in find_literals(code, self._transform, taken):
            flag = flags[max(0, bisect_right(code.markers, code.offsets[label.index]) - 1)]
            uses[flag] += 1
            found[f"{flag:04}.string{uses[flag]}"] = label
        return found

    def find(self, id: str) -> Place | None:
        return self.places.get(id) or (self.strings.get(id) if ".string" in id else None)


def start_of(place: Place) -> int:
    return place.start if isinstance(place, Passage) else place.index


def _is_row(place: Place) -> bool:
    span = speaker_span(place.tokens) if isinstance(place, Passage) else None
    return has_words(place.tokens[span[1] :] if span and isinstance(place, Passage) else place.body)


def _opening(code: Code, passage: Passage, landings: Collection[int]) -> int:
    """Where a message's markers start. Those of one for rlBabel stand before it, and may be several."""
    start = passage.start
    while passage.display and start > 0 and start not in landings:
        is_silent = (
            code.kinds[start - 1] in (Kind.MARKER, Kind.LINE)
            or code.raw(start - 1) == plain_messages.EMPTY_TEXT
        )
        if not is_silent and (start < passage.start or name_of(code, start - 1) != "strout"):
            break
        start -= 1
    return start


def _named(
    code: Code, passages: Sequence[Passage], labels: Sequence[Label], landings: Collection[int]
) -> Iterator[tuple[str, Place]]:
    flags = code.marker_indices() or [0]

    def flag(start: int, stop: int) -> str:
        """The first marker among these elements, or else the last one before them."""
        first = bisect_left(code.markers, code.offsets[start])
        last = bisect_right(code.markers, code.offsets[stop] - 1) - 1
        return f"{flags[max(0, min(first, last))]:04}"

    uses: Counter[str] = Counter()
    for passage in passages:
        if passage.speaker or has_words(passage.tokens):
            name = flag(_opening(code, passage, landings), passage.stop)
            uses[name] += 1
            yield name if uses[name] == 1 else f"{name}.{uses[name]}", passage
    for label in labels:
        name = f"{flag(label.index, label.index)}.choice" if label.kind == "choice" else label.kind
        uses[name] += 1
        yield f"{name}{uses[name]}", label


_SCRIPTS: WeakKeyDictionary[Code, Script] = WeakKeyDictionary()


def script_of(scenario: Scenario) -> Script:
    """It is worked out once for as long as the scenario is kept."""
    if scenario.code not in _SCRIPTS:
        _SCRIPTS[scenario.code] = Script(scenario)
    return _SCRIPTS[scenario.code]
