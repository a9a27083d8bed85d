"""Working out a scenario's new code from translations, and everything that is wrong with them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import groupby

from oldbytes.core import InvalidValueError, Problem

from .._archive.relocation import Replacement, relocate
from .._archive.scenario import Scenario
from .._bytecode import Assignment, Kind, Line, Store, String, Variable
from .._rlbabel import Installation, keeps_a_result
from .._transforms import Transform
from .control_codes import name_of
from .markup import DELETE, END_SPEAKER, SPEAKER, Control, Token, parse, speaker_span, spell
from .passages import plain, rlbabel_calls
from .passages.labels import write_labels
from .passages.literals import literal, write_literals
from .passages.places import Display, Label, Passage, Place, padded
from .passages.script import script_of
from .speakers import Names, rename_in_place, renamed
from .strings import encode
from .translation_checks import lost_codes, stray_brackets
from .word_wrap import Layout, Window, lay_out, shown_as, width_of

_NO_EFFECT = Assignment(Store(), "=", Store()).encode()
"""Stands where a message was deleted, so that the next one is not taken to start at its read flag."""


@dataclass(frozen=True)
class Settings:
    transform: Transform | None
    """None keeps each scenario's own."""
    window: Callable[[Place], Window | None]
    wraps: bool
    scratch: Callable[[int], Variable]
    rlbabel: Installation | None = None
    """If set, plain messages that are translated go through rlBabel."""


def whole_message(passage: Passage, translation: Sequence[Token]) -> list[Token]:
    """The translation with the original's speaker, unless it names its own."""
    if speaker_span(translation) or not passage.speaker:
        return list(translation)
    return [SPEAKER, *passage.speaker, END_SPEAKER, *translation]


class Rewrite:
    """``texts`` go by the ids of the scenario's `Script`, and so do the problems."""

    def __init__(
        self, scenario: Scenario, texts: Mapping[str, str], names: Names, settings: Settings
    ) -> None:
        self.scenario, self._script, self._settings = scenario, script_of(scenario), settings
        self._code = scenario.code
        self._starts = {passage.start for passage in self._script.passages}
        self._names = {old: names[old] for old in self._script.speakers.values() if old in names}
        is_ascii = all(spell(name).isascii() for name in self._names.values())
        chosen = None if is_ascii and not texts else settings.transform
        self.transform = scenario.transform if chosen is None else chosen
        self.problems: list[Problem] = []
        self.garbled = 0
        """How many untranslated texts the new transform cannot show. `result` counts them."""
        self._base = scenario
        self._plain: dict[int, bool] = {}
        self._display = next((each.display for each in self._script.passages if each.display), None)
        self.routed = 0
        """How many plain messages now go through rlBabel."""
        places = ((self._script.find(id), text) for id, text in texts.items())
        in_plain = [text for place, text in places if isinstance(place, Passage) and self._stays_plain(place)]
        self.has_plain_text = bool(in_plain)
        self.is_plain_text_ascii = all(map(str.isascii, in_plain))
        self._replacements: list[Replacement] = []
        self._labels: list[tuple[Label, Sequence[Token]]] = []
        self._literals: dict[int, dict[int, String]] = {}
        self._done = set(texts)
        self._check_names()
        for id, text in texts.items():
            with self._reporting(id):
                if (place := self._script.find(id)) is None:
                    raise InvalidValueError("the game has no message with this id", code="unknown-id")
                self._translate(id, place, parse(text.rstrip("\n")))

    @property
    def label_count(self) -> int:
        """How many of the texts are no messages."""
        return len(self._labels) + sum(map(len, self._literals.values()))

    def result(self) -> Scenario:
        """Ask only once. What is not translated is looked at only now, since a check has no need of it."""
        if self._names or self.transform is not self.scenario.transform:
            self._follow_with_the_rest()
        for _, group in groupby(
            sorted(self._labels, key=lambda each: each[0].index), lambda each: each[0].index
        ):
            self._replacements += self._label_code(list(group))
        self._replacements += (write_literals(self._code, *each) for each in self._literals.items())
        return relocate(self._base, self._replacements).with_transform(self.transform)

    @contextmanager
    def _reporting(self, id: str) -> Iterator[None]:
        try:
            yield
        except InvalidValueError as error:
            self.problems.append(Problem(error.code, "error", error.message, where=id))

    def _check_names(self) -> None:
        uses = {name: id for id, name in reversed(self._script.speakers.items())}
        for old, name in list(self._names.items()):
            del self._names[old]
            with self._reporting(uses[old]):
                encode(_words(name), self.transform)
                self._names[old] = name

    def _translate(self, id: str, place: Place, tokens: Sequence[Token]) -> None:
        self.problems += (replace(problem, where=id) for problem in lost_codes(place.body, tokens))
        encode(_words(tokens), self.transform)
        if isinstance(place, Label) and place.kind == "string":
            self._literals.setdefault(place.index, {})[place.position] = literal(
                padded(tokens, place), self.transform
            )
        elif isinstance(place, Label):
            self._check_width(id, place, tokens)
            self._add_label(place, padded(tokens, place))
        elif DELETE in tokens:
            self._delete(place)
        else:
            self.problems += (replace(problem, where=id) for problem in stray_brackets(place.body, tokens))
            self._check_babel(id, place, tokens)
            tokens = renamed(whole_message(place, tokens), self._names)
            self._check_speaker(replace(place, tokens=tokens).speaker, place.speaker)
            if (window := self._settings.window(place)) and self._stays_plain(place):
                layout = lay_out(tokens, window, self.transform)
                self._check_fit(id, layout, window)
                tokens = layout.tokens if self._settings.wraps else tokens
            write = self._write if place.display or self._stays_plain(place) else self._route
            write(place, padded(tokens, place))

    def _stays_plain(self, passage: Passage) -> bool:
        if passage.start not in self._plain:
            can_route = self._settings.rlbabel and not keeps_a_result(self.scenario, passage.stop)
            self._plain[passage.start] = not (passage.display or can_route)
        return self._plain[passage.start]

    def _route(self, passage: Passage, tokens: Sequence[Token]) -> None:
        """Write a plain message as one for rlBabel, adding the routine if the scenario has none."""
        rlbabel = self._settings.rlbabel
        assert rlbabel is not None
        if self._display is None:
            self._base, start, loop = rlbabel.with_routine(self.scenario)
            self._display = Display(rlbabel.buffer, rlbabel.slot, [start], [loop])
        data = plain.kept_markers(self._code, passage, before_text=True) + rlbabel.message_start
        data += self._through_babel(passage, tokens, self._display)
        self._replacements.append(Replacement(passage.start, passage.stop, data))
        self.routed += 1

    def _through_babel(self, passage: Passage, tokens: Sequence[Token], display: Display) -> bytes:
        at = self._plain_name_length(passage, tokens)
        name = plain.write_passage(tokens[:at], self.transform) if at else b""
        return name + rlbabel_calls.write_passage(tokens[at:], self.transform, display)

    def _plain_name_length(self, passage: Passage, tokens: Sequence[Token]) -> int:
        """rlvm 0.14 drops a message whose name box rlBabel fills with more than ASCII. Plain text is safe."""
        span = speaker_span(tokens)
        if self.transform or not span or span[0]:
            return 0
        if all(isinstance(token, str) and token.isascii() for token in tokens[1 : span[1] - 1]):
            return 0
        window = self._settings.window(passage)
        return span[1] if window and not window.name_inline else 0

    def _check_babel(self, id: str, passage: Passage, tokens: Sequence[Token]) -> None:
        if self._settings.rlbabel and self._stays_plain(passage):
            message = (
                "it stays plain text, since the script keeps a result across it that rlBabel would spoil"
            )
            self.problems.append(Problem("left-out-of-rlbabel", "warning", message, where=id))
        notes = [token.arguments[0] for token in tokens if isinstance(token, Control) and token.name == "/g"]
        for note in notes:
            window = self._settings.window(passage)
            if window and (layout := lay_out(parse(note), window, self.transform)).added_pages:
                lines = sum(map(len, layout.pages))
                message = f"a gloss's note takes {lines} lines and the window has {window.rows}; shorten it"
                self.problems.append(Problem("overflow", "warning", message, where=id))

    def _check_speaker(self, speaker: Sequence[Token], original: Sequence[Token]) -> None:
        if speaker == original and self.transform.unencodable(_words(speaker)):
            raise InvalidValueError(
                f"the {self.transform.name.lower()} transform cannot show its speaker {spell(speaker)}; "
                "translate that name in its own row",
                code="unencodable",
            )

    def _check_width(self, id: str, label: Label, tokens: Sequence[Token]) -> None:
        window = self._settings.window(label)
        if window and label.kind == "choice":
            width = width_of("".join(shown_as(token, window) for token in tokens), self.transform)
            if width > window.columns:
                message = f"the choice is {width} cells wide and the window {window.columns}; shorten it"
                self.problems.append(Problem("overflow", "warning", message, where=id))

    def _check_fit(self, id: str, layout: Layout, window: Window) -> None:
        if layout.added_pages:
            lines = sum(map(len, layout.pages))
            message = f"it takes {lines} lines and the window has {window.rows}"
            if self._settings.wraps:
                self.problems.append(
                    Problem("overflow", "note", f"{message}, so it goes on after a click", where=id)
                )
            else:
                self.problems.append(Problem("overflow", "warning", f"{message}; shorten it", where=id))
        elif layout.added_lines and not self._settings.wraps:
            message = f"a line is wider than the window's {window.columns} cells; break it with \\n"
            self.problems.append(Problem("overflow", "warning", message, where=id))

    def _write(self, passage: Passage, tokens: Sequence[Token]) -> None:
        code, (start, stop) = self._code, (passage.start, passage.stop)
        if passage.display:
            data = plain.kept_markers(code, passage, before_text=False)
            data += self._through_babel(passage, tokens, passage.display)
        else:
            data = plain.kept_markers(code, passage, before_text=True)
            data += plain.write_passage(tokens, self.transform)
            # Two text elements in a row would be one.
            if data[0] not in b"\n@!" and code.kinds[start - 1 : start] == bytes([Kind.TEXT]):
                data = Line(0).encode() + data
            if plain.ends_in_text(tokens) and self._may_start_with_text(stop):
                data += Line(0).encode()
        self._replacements.append(Replacement(start, stop, data))

    def _may_start_with_text(self, index: int) -> bool:
        kind = self._code.kinds[index] if index < len(self._code) else Kind.HALT
        return kind in (Kind.TEXT, Kind.COMMA) or (kind == Kind.COMMAND and index in self._starts)

    def _delete(self, passage: Passage) -> None:
        """The click that ends the message goes with it."""
        code, stop = self._code, passage.stop
        while stop < len(code) and code.kinds[stop] == Kind.LINE and stop not in self._script.landings:
            stop += 1
        has_pause = stop < len(code) and stop not in self._script.landings and name_of(code, stop) == "pause"
        gone = replace(passage, stop=stop + 1) if has_pause else passage
        data = plain.kept_markers(code, gone, before_text=False) + _NO_EFFECT
        self._replacements.append(Replacement(gone.start, gone.stop, data))

    def _follow_with_the_rest(self) -> None:
        """Untranslated texts get the new speakers, and the new transform if it has their characters."""
        places = self._script.places
        done = {place.start for id in self._done if isinstance(place := places.get(id), Passage)}
        for passage in self._script.passages:
            if passage.start not in done:
                self._follow(passage)
        for id, place in places.items():
            if isinstance(place, Label) and id not in self._done and self._must_recode(place.body):
                with suppress(InvalidValueError):
                    self._add_label(place, place.tokens)

    def _follow(self, passage: Passage) -> None:
        tokens = renamed(passage.tokens, self._names)
        recodes = self._must_recode([token for token in tokens if token in passage.tokens])
        if tokens == passage.tokens and not recodes:
            return
        old, new, window = self.scenario.transform, self.transform, self._settings.window(passage)
        in_place = list(rename_in_place(self._code, passage, self._names, old, new))
        moves_name = passage.display and self._plain_name_length(passage, tokens)
        if in_place and not (recodes or passage.wrapped or moves_name):
            self._replacements += in_place
            return
        try:
            self._write(
                passage, lay_out(tokens, window, new).tokens if window and passage.wrapped else tokens
            )
        except InvalidValueError:
            self._replacements += in_place

    def _must_recode(self, tokens: Sequence[Token]) -> bool:
        old, new, text = self.scenario.transform, self.transform, _words(tokens)
        if old is new or text.isascii():
            return False
        if new.unencodable(text):
            self.garbled += 1
            return False
        return bool(old.unencodable(text)) or old.encode(text) != new.encode(text)

    def _add_label(self, label: Label, tokens: Sequence[Token]) -> None:
        """Raise if it cannot be written. Those of one element are written together, in the end."""
        self._label_code([(label, tokens)])
        self._labels.append((label, tokens))

    def _label_code(self, labels: Sequence[tuple[Label, Sequence[Token]]]) -> list[Replacement]:
        return write_labels(self._code, labels, self.transform, self._script.landings, self._settings.scratch)


def _words(tokens: Sequence[Token]) -> str:
    """All the characters that are stored as text."""
    halves = (t.arguments[0] for t in tokens if isinstance(t, Control) and t.name in ("/ruby", "/g"))
    return "".join([*(token for token in tokens if isinstance(token, str)), *halves])
