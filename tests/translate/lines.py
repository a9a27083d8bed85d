"""A game made for these tests: a text file with a line ``group/id|speaker|text`` for each message."""

from oldbytes.core import Document, Format, Match, Message, Problem, Workspace
from oldbytes.translate import Catalog

STORY = {
    "one/a1": ("Ann", "Good morning."),
    "one/a2": ("Bob", "=SUM(1) is my name"),
    "one/a3": ("", "Yes."),
    "two2/b1": ("Ann", 'She said "no", twice;\\nthen left.'),
    "two2/b2": ("Bob", "Yes."),
    "two2/MAR1": ("", " 1-2 "),
}


class Lines(Document):
    def _rows(self):
        return [line.split("|") for line in self.data.decode().split("\n")[1:]]

    def messages(self):
        for place, speaker, text in self._rows():
            group, id = place.split("/")
            yield Message(id, text, speaker=speaker, group=group, note="a hint" if id == "a1" else "")

    def check_translations(self, texts):
        return [
            Problem("bar", "error", "it has a bar", where=id) for id, text in texts.items() if "|" in text
        ]

    def translate(self, texts):
        story = {place: (who, texts.get(place.split("/")[1], text)) for place, who, text in self._rows()}
        return self.replace(encode(story))


def encode(story):
    return "\n".join(["LINES", *(f"{place}|{who}|{text}" for place, (who, text) in story.items())]).encode()


FORMAT = Format("test/lines", "lines", lambda source, name: Match(5 * (source.read(0, 5) == b"LINES")), Lines)


def catalog_of(story=STORY, **others):
    files = {"story": encode(story)} | {name: encode(other) for name, other in others.items()}
    return Catalog(Workspace.in_memory(files, [FORMAT]))


def texts_of(catalog):
    return {message.id: message.text for message in catalog.messages()}
