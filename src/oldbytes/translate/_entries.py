"""A row of a translation file, whatever the file's format."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

from oldbytes.core import Message, Problem, Severity

STALE = "stale"
"""The status of a translation whose source has changed since. It is PO's ``fuzzy``."""
OBSOLETE = "obsolete"
"""The status of a translation whose message is gone. The status that it had follows after a colon."""
REPEAT = "repeat"
"""The status of a translation that was copied from a row with the same source."""
SENT = "sent"
"""The column of a sheet that was sent out, which tells what each row held then."""
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Entry:
    """A message and its translation. ``source`` is empty if the file does not record it."""

    id: str
    source: str = ""
    translation: str = ""
    _: KW_ONLY
    speaker: str = ""
    status: str = ""
    notes: str = ""
    context: str = ""
    """What the game says about the message. Each export writes it afresh."""
    extra: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The columns that a team added."""
    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)

    @property
    def is_translated(self) -> bool:
        """Whether its translation is more than blanks."""
        return bool(self.translation.strip())

    @property
    def is_ready(self) -> bool:
        """Whether an import uses it."""
        return self.is_translated and not (self.status and (self.is_stale or self.is_obsolete))

    @property
    def is_stale(self) -> bool:
        return self.status.strip().casefold() in (STALE, "fuzzy")

    @property
    def is_obsolete(self) -> bool:
        return self.status.partition(":")[0].strip().casefold() == OBSOLETE


def obsolete_status(status: str) -> str:
    return f"{OBSOLETE}: {before}" if (before := status_before(status)) else OBSOLETE


def status_before(status: str) -> str:
    """The status that a row had before it became obsolete, if it is."""
    word, _, before = status.partition(":")
    return before.strip() if word.strip().casefold() == OBSOLETE else status


def entry_of(message: Message) -> Entry:
    return Entry(message.id, message.text, speaker=message.speaker, context=message.note)


def place_of(entry: Entry) -> str:
    return ":".join(str(part) for part in (entry.file, entry.line) if part)


def problem_at(entry: Entry, code: str, severity: Severity, message: str) -> Problem:
    return Problem(code, severity, message, file=entry.file, line=entry.line, where=entry.id or None)


def comparable(text: str) -> str:
    """``text`` without what another program can change, or a game that gives a line break back as a code."""
    return " ".join(unicodedata.normalize("NFC", text).replace("\\n", " ").split())


def same_text(ours: str, theirs: str) -> bool:
    return ours == theirs or comparable(ours) == comparable(theirs)


def shortened(text: str) -> str:
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def with_repeats(entries: Sequence[Entry]) -> list[Entry]:
    """Give each untranslated entry the commonest translation of its source, by its speaker if possible."""
    known: dict[tuple[str, str | None], Counter[str]] = {}
    for entry in entries:
        if entry.is_ready and entry.source:
            for speaker in (entry.speaker, None):
                known.setdefault((entry.source, speaker), Counter())[entry.translation] += 1

    def filled(entry: Entry) -> Entry:
        found = known.get((entry.source, entry.speaker)) or known.get((entry.source, None))
        if entry.is_translated or not found:
            return entry
        return replace(entry, translation=found.most_common(1)[0][0], status=entry.status or REPEAT)

    return [filled(entry) for entry in entries]
