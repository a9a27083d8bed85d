"""The texts that players read, and the rules that a new one must keep."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from oldbytes.core import InvalidValueError, Message, NotFoundError, Problem, Severity

from .._format import text_codes
from .._format.things import NONE, Element, Square, Thing, ThingType
from .._model.dungeon import Dungeon, Script, stored_text
from .._model.list_walk import Survey
from .text_data import lay_out_texts, replace_texts

Use = Literal["inscription", "scroll", "message", "ending", "champion"]

_WINDOWS: Mapping[Use, tuple[int, int]] = {"inscription": (4, 14), "scroll": (8, 15)}
"""The most lines, and the most letters in each."""
_NAME_LETTERS, _TITLE_LETTERS = 7, 19


def _width(line: str) -> int:
    """In half-width cells."""
    return len(line.encode("cp932", "replace"))


def _unaccented(letter: str) -> str:
    if letter.isascii() or not unicodedata.name(letter, "").startswith(("LATIN", "COMBINING")):
        return letter
    from anyascii import anyascii

    return anyascii(letter)


@dataclass(frozen=True)
class Passage:
    """A text record in use. For a champion, ``text`` is only the name and title."""

    index: int
    use: Use
    square: Square | None
    text: str
    champion: text_codes.Champion | None
    japanese: bool

    @property
    def id(self) -> str:
        return f"texts[{self.index}]"

    @property
    def window(self) -> tuple[int, int] | None:
        """What the game has room for, or what the text already takes if that is more."""
        if self.use not in _WINDOWS:
            return None
        lines = self.text.split("\n")
        rows, columns = _WINDOWS[self.use]
        return max(rows, len(lines)), max(columns, *map(_width, lines))

    def message(self) -> Message:
        rows, columns = self.window or (0, 0)
        rule = {
            "inscription": f"Inscription: up to {rows} lines of {columns}",
            "scroll": f"Scroll: 2 to {rows} lines of {columns}",
            "message": "Message: line breaks are shown as spaces",
            "ending": "Ending: keep the first letter, which orders the parts and is not shown",
            "champion": f"Champion: a name of up to {_NAME_LETTERS}, then a title of up to {_TITLE_LETTERS}",
        }[self.use]
        letters = "Shift JIS; a full-width character counts as 2" if self.japanese else text_codes.ALPHABET
        return Message(
            self.id,
            self.text,
            group=f"map {self.square.map}" if self.square else "unplaced",
            note=f"{rule}. Letters: {letters}" + (f" (at {self.square})" if self.square else ""),
        )

    def lettered(self, text: str) -> str:
        """``text`` in capitals and without accents, unless it is stored as Japanese or was so already."""
        if self.japanese or text == self.text:
            return text
        return "".join(map(_unaccented, unicodedata.normalize("NFC", text))).upper()

    def whole(self, text: str) -> str:
        """The record's text with ``text`` for the part that is translated."""
        if self.champion is None:
            return text
        return self.champion._replace(names="\n".join([*text.split("\n"), "", ""][:3])).stored()

    def objections(self, text: str) -> Iterator[tuple[str, Severity, str]]:
        """The rules that ``text`` breaks, alphabet aside: a code, a severity and a sentence."""
        lines = text.split("\n")
        if self.champion:
            yield from _champion_objections(lines)
        if self.use == "ending" and text[:1] != self.text[:1]:
            yield (
                "ending-order",
                "warning",
                f"start it with {self.text[0]}, which gives its place in the ending",
            )
        if self.use == "inscription" and not self.japanese and (set(text) - set(self.text)) & set("?!"):
            yield (
                "unsure-letters",
                "warning",
                "a wall does not show ? or !; end the sentence with a full stop",
            )
        if self.use == "scroll" and len(lines) < 2:
            yield "too-few-lines", "error", "a scroll of one line makes the game read stray memory; use two"
        if self.window:
            rows, columns = self.window
            if len(lines) > rows:
                yield (
                    "too-many-lines",
                    "error",
                    f"it has {len(lines)} lines, and this {self.use} has room for {rows}",
                )
            for number, line in enumerate(lines, 1):
                if _width(line) > columns:
                    found = f"line {number} takes {_width(line)} letters"
                    yield "line-too-long", "error", f"{found}, and this {self.use} has room for {columns}"


def _champion_objections(lines: list[str]) -> Iterator[tuple[str, Severity, str]]:
    if len(lines) > 3:
        yield "champion-statistics", "error", "give only the name and the title; the statistics are protected"
    if not 1 <= len(lines[0]) <= _NAME_LETTERS:
        yield "line-too-long", "error", f"a name has 1 to {_NAME_LETTERS} letters, found {len(lines[0])}"
    if (title := len("".join(lines[1:3]))) > _TITLE_LETTERS:
        yield "line-too-long", "error", f"a title has up to {_TITLE_LETTERS} letters, found {title}"


def unsure_letters(stored: str) -> Iterator[tuple[str, Severity, str]]:
    if found := sorted({letter for letter in stored if letter.islower() or letter.isdigit()}):
        yield (
            "unsure-letters",
            "warning",
            f"no original text has {', '.join(found[:8])}, and the game may draw other signs for them; "
            f"write with {text_codes.ALPHABET}",
        )


def passages(survey: Survey) -> dict[str, Passage]:
    """By id, every text that is not free."""
    dungeon, script, scrolls = survey.dungeon, Script(survey.dungeon), survey.scroll_texts()
    found = {}
    for index, record in enumerate(dungeon.things.text[: ThingType.TEXT.cap]):
        if record.next == NONE:
            continue
        home = survey.home(scrolls.get(index, Thing.of(ThingType.TEXT, index)))
        square, text = home.square if home else None, script.read(index)
        champion = text_codes.as_champion(text)
        use: Use = (
            "champion" if champion else "scroll" if index in scrolls else _use_on(survey, script, square)
        )
        shown = champion.shown if champion else text
        japanese = script.is_japanese(stored_text(dungeon, index).text)
        passage = Passage(index, use, square, shown, champion, japanese)
        found[passage.id] = passage
    return found


def _use_on(survey: Survey, script: Script, square: Square | None) -> Use:
    if square is None:
        return "message"
    dungeon = survey.dungeon
    if dungeon.element(square) is Element.WALL:
        return "inscription"
    texts = [thing.index for thing in survey.on(square) if thing.type is ThingType.TEXT]
    initials = "".join(sorted(script.read(index)[:1] for index in texts)) if 1 < len(texts) <= 8 else ""
    return "ending" if len(initials) > 1 and "ABCDEFGH".startswith(initials) else "message"


def check_translations(survey: Survey, texts: Mapping[str, str]) -> list[Problem]:
    known, script = passages(survey), Script(survey.dungeon)
    problems, writable = [], {}
    for id, text in _lettered(known, texts).items():
        try:
            stored = _spelled(script, known, id, text)
            text_codes.encode(stored)
            writable[known[id].index] = stored
        except (InvalidValueError, NotFoundError) as error:
            problems.append(Problem.from_error(error.locate(where=id)))
            stored = ""
        found = [*known[id].objections(text), *unsure_letters(stored)] if id in known else []
        problems += [Problem(code, severity, sentence, where=id) for code, severity, sentence in found]
    try:
        lay_out_texts(survey.dungeon, writable)
    except InvalidValueError as error:
        problems.append(Problem.from_error(error.locate(where=max(texts, key=lambda id: len(texts[id])))))
    return problems


def _lettered(known: Mapping[str, Passage], texts: Mapping[str, str]) -> dict[str, str]:
    return {id: known[id].lettered(text) if id in known else text for id, text in texts.items()}


def _spelled(script: Script, known: Mapping[str, Passage], id: str, text: str) -> str:
    if id not in known:
        raise NotFoundError("the dungeon has no such text", where=id)
    return script.spell(known[id].whole(text), known[id].index)


def translate(dungeon: Dungeon, texts: Mapping[str, str]) -> None:
    survey = Survey(dungeon)
    known, script = passages(survey), Script(dungeon)
    texts = _lettered(known, texts)
    changed = {id: text for id, text in texts.items() if id not in known or known[id].text != text}
    for problem in check_translations(survey, changed):
        if problem.severity == "error":
            raise InvalidValueError(problem.message, where=problem.where, code=problem.code)
    replace_texts(
        dungeon, {known[id].index: _spelled(script, known, id, text) for id, text in changed.items()}
    )
