"""What the translation view may ask for."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Literal

from oldbytes.core import Document, Error, Message, NotFoundError, read_file
from oldbytes.translate import Entry, Status, Term
from oldbytes.translate._entries import entry_of
from oldbytes.translate._exchange.files import parsed, updated
from oldbytes.translate._folding import folded
from oldbytes.translate._originals import Originals, originals_of
from oldbytes.translate._project.settings import FileFormat
from oldbytes.translate._project.sharing import compare_sheet, rows_to_send, taken_over

from ..._wire import Json
from . import projects
from .browsing import Browsing
from .desk import Desk

Shown = Literal["all", "todo", "done", "problems"]


class TranslationBackend:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._browsing = Browsing(document)
        self._originals: tuple[int, Originals] | None = None
        self._filter: object = None
        self._listed: dict[str, list[Message]] = {}
        """By group, the messages that pass the filter. A row does not leave the list as it is translated."""

    def _source(self, *, looks_at_disk: bool = False) -> Desk | Browsing:
        if desk := projects.desk_of(self._document):
            desk.follow(looks_at_disk=looks_at_disk)
            return desk
        self._browsing.follow()
        return self._browsing

    @property
    def _desk(self) -> Desk:
        if not isinstance(desk := self._source(), Desk):
            raise NotFoundError("this needs a translation project; start one first")
        return desk

    # The project

    def state(self) -> Json:
        """The page asks again and again, which is how it learns of changes on disk and in other windows."""
        source = self._source(looks_at_disk=True)
        groups = list(source.groups)
        own = self._browsing.catalog.groups()[:1] if self._document.holder else []
        facts: Json = {"groups": groups, "group": next((name for name in own if name in groups), "")}
        if isinstance(source, Browsing):
            offers = [folder.name for folder in projects.projects_for(self._document)]
            takes_font = source.catalog.takes_font
            return facts | {"project": None, "offers": offers, "takesFont": takes_font, "revision": ""}
        project = source.project
        return facts | {
            "project": str(project.folder),
            "revision": f"{project.folder} {project.revision}",
            "done": len(source.done),
            "total": len(project.messages),
            "undecided": project.undecided,
            "statuses": sorted(source.statuses - {""}),
            "conflicts": len(source.conflicts),
            "canUndo": bool(source.earlier),
        }

    def start(self, language: str, format: FileFormat, font: bytes | None) -> None:
        projects.start(self._document, language, format, font)

    def choose(self, name: str) -> None:
        projects.choose_project(self._document, name)

    def settings(self) -> Json:
        project = self._desk.project
        return {
            "settings": project.settings,
            "takesFont": self._browsing.catalog.takes_font,
            "others": [
                folder.name for folder in projects.projects_for(self._document) if folder != project.folder
            ],
        }

    def set_font(self, font: bytes) -> None:
        self._desk.project.set_font(font)

    def set_substitute(self, character: str, text: str | None) -> None:
        self._desk.project.change_settings(substitutes={character: text})

    def set_rules(self, fill_repeats: bool, allow: list[str]) -> None:
        self._desk.project.change_settings(fill_repeats=fill_repeats, allow=allow)

    def options(self) -> list[Json]:
        """The game's own options for writing text."""
        given = self._desk.project.settings.options
        return [
            {
                "name": option.name,
                "help": option.help,
                "kind": option.type.kind,
                "choices": list(option.type.choices),
                "value": given.get(option.name),
            }
            for option in projects.text_options(self._document)
        ]

    def set_option(self, name: str, value: bool | str | None) -> None:
        if name not in (option.name for option in projects.text_options(self._document)):
            raise NotFoundError(f"the option {name!r} cannot be set here")
        self._desk.project.change_settings(options={name: None if value == "" else value})

    def update(self) -> None:
        self._desk.project.update()

    # Messages

    def _entry(self, source: Desk | Browsing, message: Message) -> Entry:
        if isinstance(source, Desk):
            return source.project.entry(message.id)
        if self._originals is None or self._originals[0] != source.generation:
            self._originals = source.generation, originals_of(source.catalog)
        original = self._originals[1].sources.get(message.id, message.text)
        return entry_of(message) if original == message.text else Entry(message.id, original, message.text)

    def _fits(self, source: Desk | Browsing, message: Message, text: str, shown: Shown, status: str) -> bool:
        row = self._entry(source, message)
        if shown == "problems":
            passes = isinstance(source, Desk) and message.id in source.problems
        else:
            is_done = message.id in source.done if isinstance(source, Desk) else row.is_translated
            passes = shown == "all" or is_done == (shown == "done")
        fields = message.id, message.speaker, row.source, row.translation, row.notes
        return passes and status in ("", row.status) and (not text or text in "\n".join(fields).casefold())

    def _row(self, source: Desk | Browsing, message: Message) -> Json:
        row, desk = self._entry(source, message), source if isinstance(source, Desk) else None
        problem = desk.problems.get(message.id) if desk else None
        is_done = message.id in desk.done if desk else row.is_translated
        return {
            "id": message.id,
            "speaker": message.speaker,
            "context": message.note,
            "source": message.text if desk else row.source,
            "translation": row.translation,
            "status": row.status if is_done or not row.is_translated else "stale",
            "notes": row.notes,
            "done": is_done,
            "severity": problem and problem.severity,
        }

    def rows(self, start: int, count: int, text: str, shown: Shown, status: str, group: str) -> Json:
        source = self._source()
        groups = [group] if group in source.groups else list(source.groups)
        if self._filter != (wanted := (source, source.generation, text, shown, status, group)):
            self._filter, self._listed = wanted, {}
        unread = source.unread if isinstance(source, Browsing) else {}
        if isinstance(source, Browsing):
            source.read_some(groups)
        listed = []
        for name in (name for name in groups if name not in unread):
            if name not in self._listed:
                self._listed[name] = [
                    message
                    for message in source.groups[name]
                    if (not text and not status and shown == "all")
                    or self._fits(source, message, text.casefold(), shown, status)
                ]
            listed += self._listed[name]
        items = [self._row(source, message) for message in listed[max(start, 0) : start + count]]
        return {"total": len(listed), "items": items, "growing": any(name in unread for name in groups)}

    def place(self, id: str) -> Json | None:
        """A message's group, its row when only that group is listed, and its index when all are."""
        source = self._source()
        message = source.project.messages.get(id) if isinstance(source, Desk) else source.catalog.find(id)
        before = 0
        for name in source.groups if message else ():
            if isinstance(source, Browsing):
                source.read_some([name])
            ids = [each.id for each in source.groups[name]]
            if message and message.id in ids:
                return {"group": name, "row": ids.index(message.id), "index": before + ids.index(message.id)}
            before += len(ids)
        return None

    def review(self, id: str, text: str) -> Json:
        """What is wrong with a translation, and how it would look. Changes nothing."""
        source, preview = self._source(), None
        with suppress(Error):  # The check says why.
            preview = (source.project if isinstance(source, Desk) else source.catalog).preview(id, text)
        problems = source.project.check(id, text) if isinstance(source, Desk) else []
        return {"id": id, "problems": problems, "preview": preview}

    def hints(self, id: str) -> Json:
        """The glossary's terms in a message, and the translations of lines like it."""
        desk = self._desk
        like = [
            {"id": row.id, "source": row.source, "translation": row.translation, "likeness": likeness}
            for row, likeness in desk.like(desk.project.entry(id).id)
        ]
        return {
            "id": id,
            "terms": desk.project.glossary.terms_in(desk.project.messages[id].text),
            "like": like,
        }

    def translate(self, id: str, text: str, was: str) -> Json:
        """It is saved even if it has an error, which only stops a build."""
        return {"problems": self._desk.edit(id, text, was)}

    def annotate(self, id: str, status: str | None = None, notes: str | None = None) -> None:
        with (desk := self._desk).changing([id]):
            desk.project.edit(id, status=status, notes=notes)

    def undo(self) -> str | None:
        return self._desk.undo()

    # The glossary, and doubtful strings

    def glossary(self) -> Sequence[Term]:
        return self._desk.project.glossary.terms

    def put_term(self, source: str, translation: str, notes: str) -> None:
        self._desk.project.put_term(Term(source.strip(), translation.strip(), notes))

    def doubtful(self) -> list[Json]:
        return [
            {"id": message.id, "source": message.text, "context": message.note, "decision": decision}
            for message, decision in self._desk.project.doubtful()
        ]

    def decide(self, decisions: Mapping[str, bool]) -> None:
        self._desk.project.decide(decisions)

    # Sheets

    def sheet(self, format: FileFormat, group: str) -> bytes:
        project = self._desk.project
        rows = [row for row in rows_to_send(project) if group in ("", project.messages[row.id].group)]
        return updated(parsed(f"sheet.{format}", b""), rows, language=project.settings.language)

    def take_back(self, name: str, data: bytes) -> Json:
        desk = self._desk
        received = compare_sheet(desk.project, parsed(PurePosixPath(name).name, data).entries)
        with desk.changing([row.id for row in received.changed]):
            desk.project.put(received.changed)
        desk.conflicts |= {conflict.ours.id: conflict for conflict in received.conflicts}
        return {"changed": len(received.changed), "problems": folded(received.problems)}

    def conflicts(self) -> list[Json]:
        desk = self._desk
        return [
            {
                "id": id,
                "source": desk.project.messages[id].text,
                "ours": desk.project.entry(id).translation,
                "theirs": theirs.translation,
            }
            for id, (_, theirs) in desk.conflicts.items()
            if id in desk.project.messages
        ]

    def settle(self, ids: list[str], take_theirs: bool) -> None:
        desk = self._desk
        theirs = [
            desk.conflicts[id].theirs for id in ids if id in desk.conflicts and id in desk.project.messages
        ]
        with desk.changing([row.id for row in theirs]):
            desk.project.put([taken_over(desk.project.entry(row.id), row) for row in theirs if take_theirs])
        for id in ids:
            desk.conflicts.pop(id, None)

    # Building

    def _report(self, status: Status) -> Json:
        desk = self._desk
        desk.problems, desk.generation = {}, desk.generation + 1
        desk.note(status.problems)
        return {
            "problems": sorted(folded(status.problems), key=lambda problem: problem.severity != "error"),
            "errors": sum(problem.severity == "error" for problem in status.problems),
            "translated": sum(each.translated for each in status.progress),
            "output": status.output and str(status.output),
            "advice": list(dict.fromkeys(status.advice)),
        }

    def check(self) -> Json:
        return self._report(self._desk.project.status())

    def build(self, skip_errors: bool, overwrite: bool) -> Json:
        """``overwrite`` replaces the files that were changed in the build itself, keeping backups."""
        return self._report(self._desk.project.build(skip_errors=skip_errors, overwrite=["*"] * overwrite))

    @property
    def _patch(self) -> Path:
        folder = self._desk.project.folder
        return folder / f"{folder.resolve().name}.patch"

    def make_patch(self, skip_errors: bool) -> Json:
        """From a build of its own, since players' saves may have come into the one that was played."""
        status = self._desk.project.make_patch(self._patch, skip_errors=skip_errors)
        return self._report(status) | {"patch": status.output and self._patch.name}

    def patch(self) -> bytes:
        return read_file(self._patch)
