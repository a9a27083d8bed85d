"""A scenario, a tutorial or a player's saved game as a document."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from oldbytes.core import Document, Error, Problem, Source, operation, refuse
from oldbytes.layout import LayoutDocument

from .._saves.copies import SECOND_EDITION, attach, copies_in, detach, saves_of, stale_faults
from .._saves.layouts import SavedGame


class SavedGameDocument(LayoutDocument):
    record = SavedGame

    def summary(self) -> Mapping[str, object]:
        return {name: self.get(name) for name in ("original_name", "player")}

    @property
    def counts_rows(self) -> bool:
        """Whether it loads only with as many rows as it was saved with."""
        return int(str(self.get("version"))) >= SECOND_EDITION

    def check(self) -> Iterator[Problem]:
        SavedGame.parse(bytes(self.source))
        yield from ()

    @operation
    def fit_to(self, tables: bytes, former: bytes | None = None) -> None:
        """Make it load with a mod, given the mod's STD.SET.

        Given also the one that it was saved with, it takes the mod's costs and drops rows that are gone.
        """
        copies = copies_in(tables)
        data = attach(self.data if former is None else detach(self.data, copies_in(former)), copies)
        refuse(*stale_faults(SavedGame.parse(data), copies, self.file))
        self.replace(data)


def carry_over(table_set: Document, before: Source) -> None:
    """Bring the scenarios into step with an edit to the tables. The rules report any that stay behind."""
    workspace = table_set.workspace
    if not (saves := saves_of(workspace, table_set.file)):
        return
    try:
        old, new = copies_in(bytes(before)), copies_in(table_set.data)
    except Error:
        return
    for name in saves if old != new else ():
        with suppress(Error):
            workspace.document(name).replace(attach(detach(bytes(workspace.source(name)), old), new))
