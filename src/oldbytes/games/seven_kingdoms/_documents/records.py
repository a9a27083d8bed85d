"""A file of length-prefixed pictures as a document. Its edits keep the pointers into it right."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from oldbytes.core import (
    Error,
    Format,
    FormatError,
    Frame,
    HasAnimations,
    HasSheet,
    InvalidValueError,
    Member,
    NamePool,
    NotFoundError,
    Origin,
    Problem,
    Source,
    Transaction,
    cached,
    operation,
    refuse,
)

from .. import _manifest as formats
from .._format.bitmaps import Bitmap, oversize_fault, usual_form
from .._format.game_folder import base_name, stem
from .._format.layouts import RecordFile
from .._sprites import FRAME_MILLISECONDS, Animation, animations_of, mirrored
from .._tables.faults import pointer_faults
from .._tables.pointers import (
    Catalogue,
    PointerColumn,
    Spot,
    expected_column,
    picture_names,
    pointing_files,
    spots_of,
)
from .base import colouring_of
from .container import Container
from .table import TableDocument, table_in

if TYPE_CHECKING:
    from .._sheets import Sheet

T = TypeVar("T")


class Pointing(NamedTuple):
    """The rows of one table that point into a picture file."""

    table: TableDocument
    column: PointerColumn
    positions: Sequence[int]


class RecordFileDocument(Container[list[bytes]]):
    record = RecordFile

    def __init__(self, origin: Origin) -> None:
        super().__init__(origin)
        self._members_at: tuple[int, list[Member]] | None = None

    def decode(self, data: bytes) -> list[bytes]:
        entries = RecordFile.parse(data).entries
        if b"" in entries:
            position = entries.index(b"")
            offset = spots_of(entries[: position + 1])[-1].offset
            raise FormatError(
                "expected a picture's length, found 0", where=f"entries[{position}]", offset=offset
            )
        return entries

    @cached
    def spots(self) -> list[Spot]:
        return spots_of(self.content)

    def expected_format(self) -> Format:
        return formats.BITMAP

    def _tables(self) -> list[TableDocument]:
        column = expected_column(self.file)
        files = pointing_files(self.workspace, self.file) if self.holder is None else []
        found = (table_in(self.workspace.document(file), column.table) for file in files if column)
        return [table for table in found if table]

    def pointing(self) -> list[Pointing]:
        """Raises if such a table is damaged."""
        rows = ((table, table.pointing_rows.get(base_name(self.file))) for table in self._tables())
        return [Pointing(table, *found) for table, found in rows if found]

    def _readable_pointing(self) -> list[Pointing]:
        with suppress(Error):
            return self.pointing()
        return []

    def entry_names(self) -> Sequence[str]:
        return [member.name for member in self.members()]

    def members(self) -> Sequence[Member]:
        """Named by the rows that point at them, so an edit to another file can rename them."""
        if self._members_at is None or self._members_at[0] != self.workspace.revision:
            pointing = self._readable_pointing()
            rows = (
                table.content.rows[position] for table, _, positions in pointing for position in positions
            )
            names = picture_names(self.spots, expected_column(self.file), rows)
            members = [Member(name, f"entries[{position}]") for position, name in enumerate(names)]
            self._members_at = self.workspace.revision, members
        return self._members_at[1]

    def catalogue(self) -> Catalogue:
        pool = NamePool()
        return Catalogue(self.file, [pool.take(name) for name in self.entry_names()], self.spots)

    def summary(self) -> Mapping[str, object]:
        tables = [pointing.table.name for pointing in self._readable_pointing()]
        return {**super().summary(), "pointed_at_by": tables}

    def check(self) -> Iterator[Problem]:
        yield from super().check()
        for position, entry in enumerate(self.content):
            if fault := oversize_fault(self.file, entry):
                yield Problem("picture-too-large", "error", fault, where=f"entries[{position}]")
        for table, column, positions in self._readable_pointing():
            yield from pointer_faults(table.content, column, positions, self.catalogue())

    def edited(self, before: Source) -> None:
        super().edited(before)
        old = self.decode_former(before)
        if old is None:
            return
        fates = zip(spots_of(old), _new_positions(old, self.content), strict=True)
        spots = ((was, None if position is None else self.spots[position]) for was, position in fates)
        moves = {str(was.offset): now for was, now in spots if was != now}
        if moves and not self._tables():
            refuse(unfollowed_move(self.file))
        for pointing in self.pointing() if moves else ():
            _repoint(pointing, moves)

    @operation
    def add_entry(self, file: bytes, position: int | None = None) -> None:
        """Add a picture file: at the end, unless told where. A row that points at it gives it a name."""
        self["entries"].insert(self.checked_position(position), self.payload_from(file))

    def ability(self, protocol: Callable[..., T]) -> T | None:
        if protocol in (HasAnimations, HasSheet) and not self._is_animated():
            return None
        return super().ability(protocol)

    def _is_animated(self) -> bool:
        return any(not pointing.column.file for pointing in self._readable_pointing())

    def sprite_animations(self) -> list[Animation]:
        for frames, column, _ in self.pointing():
            if frames.holder and not column.file:
                sprites, actions = (table_in(frames.holder.document, role) for role in ("SPRITE", "SACTION"))
                if sprites and actions:
                    return animations_of(stem(self.file), sprites.content, actions.content, frames.content)
        return []

    def animations(self) -> Sequence[str]:
        return [animation.name for animation in self.sprite_animations()]

    def frames(self, animation: str) -> Sequence[Frame]:
        found = next((known for known in self.sprite_animations() if known.name == animation), None)
        if found is None:
            raise NotFoundError(f"it has no animation {animation!r}", file=self.name)
        colouring, frames = colouring_of(self), []
        for pointer, x, y, _ in found.poses:
            bitmap = self._bitmap_at(pointer)
            picture = colouring.picture(mirrored(bitmap) if found.is_mirrored else bitmap)
            member = f"entries[{self._positions[pointer]}]"
            frames.append(Frame(picture, x, y, FRAME_MILLISECONDS, member, found.is_mirrored))
        return frames

    @cached
    def _positions(self) -> dict[str, int]:
        return {str(spot.offset): position for position, spot in enumerate(self.spots)}

    def _bitmap_at(self, pointer: str) -> Bitmap:
        if pointer not in self._positions:
            raise FormatError(f"SFRAME points at offset {pointer}, where no picture starts", file=self.name)
        return Bitmap.decode(self.content[self._positions[pointer]], usual_form(self.file))

    def _sheet(self) -> "Sheet":
        from .._sheets import Sheet

        if not (animations := self.sprite_animations()):
            raise NotFoundError("it has no animations", file=self.name)
        pointers = {pose.pointer for animation in animations for pose in animation.poses}
        return Sheet(animations, {each: self._bitmap_at(each) for each in pointers}, colouring_of(self))

    def sheet(self, variant: str | None = None) -> bytes:
        return self._sheet().draw(variant)

    def replace_sheet(self, image: bytes) -> Transaction:
        changes, positions, entries = self._sheet().read(image), self._positions, list(self.content)
        for pointer, change in changes.items():
            entries[positions[pointer]] = change.bitmap.encode()
        frames, column, rows = self.pointing()[0]
        table, spots = frames.content.copy(), spots_of(entries)
        for animation in self.sprite_animations():
            for pose in (pose for pose in animation.poses if pose.pointer in changes):
                x, y = changes[pose.pointer].place(pose, animation.is_mirrored)
                table.rows[pose.position].update(OFFSET_X=str(x), OFFSET_Y=str(y))
        # `edited` would take two pictures that changed places for a reordering, and undo it.
        for row in (table.rows[position] for position in rows):
            if row[column.pointer] in positions:
                row.update(spots[positions[row[column.pointer]]].cells(column))
        with self.workspace.edit(f"Import a sheet: {self.name}") as transaction:
            if changes:
                self.replace(RecordFile(entries=entries).build())
                frames.replace(table.encode())
        return transaction


def unfollowed_move(file: str) -> Problem:
    message = (
        "pictures moved inside this file, and the table that points at them is not here to follow; "
        "for the game to use it, make the change in the game's whole folder"
    )
    return Problem("table-not-here", "error", message, file=file)


def _new_positions(old: Sequence[bytes], new: Sequence[bytes]) -> list[int | None]:
    """Where each old entry is now. One that is nowhere was replaced or, if the count changed, removed."""
    shift, same_count = len(new) - len(old), len(old) == len(new)
    by_content = {entry: position for position, entry in reversed(list(enumerate(new)))}
    is_reordering = not same_count or sorted(old) == sorted(new)
    found: list[int | None] = []
    undisturbed = True
    for position, entry in enumerate(old):
        undisturbed = undisturbed and position < len(new) and new[position] == entry
        if undisturbed or not is_reordering:
            found.append(position)
        elif 0 <= position + shift < len(new) and new[position + shift] == entry:
            found.append(position + shift)
        else:
            found.append(by_content.get(entry))
    return found


def _repoint(pointing: Pointing, moves: Mapping[str, Spot | None]) -> None:
    table, column = pointing.table.content.copy(), pointing.column
    for position in pointing.positions:
        row = table.rows[position]
        if row[column.pointer] not in moves:
            continue
        spot = moves[row[column.pointer]]
        if spot is None:
            error = InvalidValueError(
                "this row still uses the picture; change or remove it first", code="in-use"
            )
            raise table.blame(error, row, column.name)
        row.update(spot.cells(column))
    pointing.table.replace(table.encode())
