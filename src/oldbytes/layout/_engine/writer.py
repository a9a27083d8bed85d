"""The state of one build.

Everything is written once. A count, size or offset is written as the record holds it; when the value that
it describes turns out otherwise, the field is solved for and its bytes are patched. Only where a patch
cannot do, because the field has changed its width or other things depend on it, is there another pass.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, NamedTuple

from oldbytes.core import LimitError, brief, limits

from .._errors import BuildError, DeclinedError, EvaluationError, MisfitError, path_text
from .._expr.scope import ByteOrder, Scope, Span, Stream
from .._expr.terms import Path, Term
from .placement import Placement, fit_gap
from .remainder import Remainder, Target
from .solver import Changes, Solver

_BUILT = "the size in bytes of what is built"
Trail = tuple[str | int, ...]
Site = tuple[Any, Any, "Writer", int, int, ByteOrder]
"""Where a step of a record was written: the record, the step, the writer, start, end and byte order."""


class Demand(NamedTuple):
    """``term`` must come to ``wanted``. ``meaning`` says what that value is, with ``{}`` where it goes."""

    trail: Trail
    scope: Scope
    here: tuple[Any, int]
    term: Term
    wanted: Any
    meaning: str
    polite: bool

    def found(self) -> Any:
        return self.term.evaluate(self.scope.standing(*self.here))

    def verify(self) -> None:
        with blaming(self.trail):
            found = self.found()
        if found != self.wanted:
            name = str(self.term)
            said = f"the declaration says {name}" if name == repr(found) else f"{name} is {brief(found)}"
            if not self.polite and not isinstance(self.term, Path) and any(self.term.value_paths()):
                said += ", and building cannot run that backwards; set its fields yourself"
            meaning = re.sub(r"\b(1 [a-z]+)s\b", r"\1", self.meaning.format(brief(self.wanted)))
            raise BuildError(f"{meaning}, but {said}", where=path_text(self.trail))


@contextlib.contextmanager
def blaming(trail: Trail) -> Iterator[None]:
    try:
        yield
    except (EvaluationError, MisfitError) as error:
        raise BuildError(str(error), where=path_text(trail)) from None


class Writing:
    """What all the writers of one build share.

    ``plan`` has the generated code and knows which fields can be patched. With ``adapt``, values follow
    their flags and tags rather than having to agree with them. ``reencode`` ignores compressed bytes as read.
    """

    def __init__(
        self, name: str, plan: Any = None, *, fast: bool = False, reencode: bool = False, adapt: bool = False
    ) -> None:
        self.trail: list[str | int] = [name]
        self.plan = plan
        self.watched: Collection[Any] = plan.patchable if plan else ()
        self.fast = fast
        self.reencode = reencode
        self.adapt = adapt
        self.changes = Changes()
        self.encoded: dict[tuple[object, ...], bytes] = {}
        self.guesses: dict[int, int] = {}
        self.passes = -1
        self.begin_pass()

    def begin_pass(self) -> None:
        self.changes.begin_pass()
        self.passes += 1
        self.again = self._guessed_wrong = False
        self.turn = self.aside_bytes = self._indexed = 0
        self.pointed: Span | None = None  # Where the last pointer led.
        self.decoded: Span | None = None  # What was last encoded.
        self.sites: list[Site] = []
        self.waiting: list[tuple[Trail, Callable[[], None]]] = []  # For the stream to be complete.
        self.derivations: list[Callable[[], None]] = []
        self.doubts: list[Callable[[], None]] = []  # Checks that only count in the last pass.
        self.moved: list[tuple[OutputStream, int, int, int]] = []  # Unexplained bytes: offset, size, shift.
        self.has_unread = False  # Whether some pointer was written back without its value.
        self._sites: dict[tuple[int, object], Site] = {}

    @property
    def is_draft(self) -> bool:
        """Whether this first pass is known to hold wrong bytes. Where they led to must not be learnt."""
        return self.again and self.passes == 1

    def release(self, stream: OutputStream) -> None:
        """Undo the circles among what is no longer needed, so that the collector has nothing to look for."""
        self.begin_pass()
        stream.pieces.clear()

    def guess(self, first: int) -> tuple[int, int]:
        """A number that is needed before it is known, and the turn by which `revise` corrects it."""
        self.turn += 1
        return self.guesses.get(self.turn, first), self.turn

    def revise(self, turn: int, right: int) -> None:
        self.guesses[turn], self._guessed_wrong = right, True

    def when_known(self, trail: Trail, action: Callable[[], None]) -> None:
        """Do something now, or at the end if it needs what is not known yet."""
        try:
            action()
        except EvaluationError:
            self.waiting.append((trail, action))

    def meet(self, demand: Demand) -> None:
        if demand.found() != demand.wanted:
            demand.term.solve(demand.wanted, demand.scope, Solver(self.changes, demand.polite))
            self.doubts.append(demand.verify)

    def patch(self) -> None:
        """Bring the written bytes of changed fields up to date."""
        stale, self.changes.stale = self.changes.stale, {}
        if not stale or self.again:
            return
        sites, known = self.sites, self._sites
        known.update({(id(site[0]), site[1]): site for site in sites[self._indexed :]})
        self._indexed = len(sites)
        if len(known) < len(sites):  # Some record was written twice.
            self.again = True
            return
        for (identity, name), record in stale.items():
            field = record._layout_.fields[name]
            if field not in self.watched or (site := known.get((identity, field.step))) is None:
                self.again = True
                return
            _, step, writer, start, end, endian = site
            try:
                writer.patch(start, end, step.bytes_of(record, endian))
            except (BuildError, MisfitError):
                self.again = True  # The next pass says why, and where.

    def catch_up(self, since: int) -> None:
        """Work out what can be, before some bytes are encoded and so put out of reach."""
        for derive in self.derivations[since:]:
            self.patch()
            with contextlib.suppress(BuildError):
                derive()
        self.patch()

    def finish(self) -> bool:
        """Do what had to wait. True if the bytes stand; raises if the values contradict each other."""
        self.patch()
        for trail, action in self.waiting:
            try:
                action()
            except EvaluationError as error:
                self.doubts.append(partial(_refuse, str(error), trail))
        for _ in range(3):  # A checksum may cover one that comes later.
            self.patch()
            changed = len(self.changes.undo)
            for derive in self.derivations:
                derive()
                self.patch()
            if len(self.changes.undo) == changed:
                break
        else:
            self.again = True
        if self.again and (self.passes == 1 or self._guessed_wrong or not self.changes.are_nil()):
            return False
        for check in self.doubts:
            check()
        return True


def _refuse(reason: str, trail: Trail) -> None:
    raise BuildError(reason, where=path_text(trail))


class Writer:
    """Appends to ``out``: the start of a file, of decoded data, or of a value behind a pointer."""

    home: OutputStream | None = None  # The stream in which a pointer has it placed,
    position = 0  # and where.
    copied_to: tuple[Writer, int] | None = None
    is_tangled = False  # Whether something else rests on its bytes as they are: a patch will not do.
    is_encoded = False
    bits = (-1, 0)  # In a bit stream: a length of ``out``, and how many bits of its last byte are free.
    cuts: tuple[tuple[int, int], ...] = ()  # See `still_last`.
    region_ends: tuple[int, ...] = ()

    def __init__(self, writing: Writing) -> None:
        self.writing = writing
        self.out = bytearray()

    def where(self) -> int:
        """The offset of its first byte in ``home``."""
        return self.position

    def span_from(self, scope: Scope, pos: int) -> Span:
        return Span(scope.stream, self, pos, len(self.out))

    def offset(self, scope: Scope) -> int:
        """That of the next byte in the current stream."""
        return scope.stream.offset(self, len(self.out))

    def error(self, reason: str) -> BuildError:
        return BuildError(reason, where=path_text(self.writing.trail))

    def evaluate(self, term: Term, scope: Scope) -> Any:
        try:
            return term.evaluate(scope.standing(self, len(self.out)))
        except EvaluationError as error:
            raise self.error(str(error)) from None

    def demand(
        self,
        scope: Scope,
        term: Term,
        wanted: Any,
        meaning: str = "",
        *,
        polite: bool = False,
        at: int | None = None,
    ) -> None:
        """Have ``term``, evaluated at the position ``at``, come to ``wanted``. `Solver` has ``polite``."""
        writing, here = self.writing, (self, len(self.out) if at is None else at)
        if polite:
            self.decline_if_adapting()
        demand = Demand(tuple(writing.trail), scope, here, term, wanted, meaning, polite)
        writing.when_known(demand.trail, partial(writing.meet, demand))

    def decline_if_adapting(self) -> None:
        """Generated code stops where a value disagrees with its flag or tag: only the plain writer adapts."""
        if self.writing.adapt and self.writing.fast:
            raise DeclinedError

    def patch(self, start: int, end: int, data: bytes) -> None:
        if self.out[start:end] == data:
            return
        if len(data) != end - start or self.is_tangled or self.is_encoded:
            self.writing.again = True
            return
        self.out[start:end] = data
        if self.copied_to:
            writer, at = self.copied_to
            writer.patch(at + start, at + end, data)

    def overwrite(self, start: int, data: bytearray) -> None:
        if self.is_encoded:
            raise EvaluationError("it is a second reading of decoded data; change the first instead")
        self.out[start : start + len(data)] = data
        if self.copied_to:
            self.copied_to[0].overwrite(self.copied_to[1] + start, data)

    def pad(self, old: bytes | None, size: int) -> None:
        self.need(size)
        self.out += fit_gap(old, size)

    def need(self, size: int) -> None:
        """Refuse to go on by ``size`` bytes if the file would be too large to open again."""
        if len(self.out) + size > limits.file_bytes:
            self.require("file_bytes", len(self.out) + size, _BUILT)

    def set_aside(self, size: int) -> None:
        """Account for bytes that are not in ``out``: behind a pointer, or yet to be encoded."""
        self.writing.aside_bytes += size
        if self.writing.aside_bytes > limits.file_bytes:
            self.require("file_bytes", self.writing.aside_bytes, _BUILT)

    def require(self, limit: str, amount: int, what: str) -> None:
        """Hold ``amount`` to one of the core's limits."""
        try:
            limits.require(limit, amount, what)
        except LimitError as error:
            raise error.locate(where=path_text(self.writing.trail)) from None

    def still_last(self, size: int) -> bool:
        """Whether the stream or region still ends ``size`` bytes on, where it cut something short."""
        is_last, turn = self.writing.guess(True)
        if is_last:
            self.cuts += ((turn, len(self.out) + size),)
        return bool(is_last)

    def watch_end(self) -> None:
        """Have this position noted in ``region_ends`` if the stream or region turns out to end here."""
        self.cuts += ((0, len(self.out)),)

    def end_region(self, cuts_before: int, end: int) -> None:
        """Check what `still_last` has assumed since there were so many ``cuts``."""
        for turn, assumed in self.cuts[cuts_before:]:
            if not turn:
                self.region_ends += (end,) * (assumed == end)
            elif assumed != end and not self.writing.is_draft:
                self.writing.revise(turn, False)
                self.writing.again = True
        self.cuts = self.cuts[:cuts_before]


class Piece(Writer):
    """A value behind a pointer. It is written apart, and placed when its stream is closed."""

    home: OutputStream
    pledge: Any = None  # By which its offset is stated, unless that is simply a field.
    was_asked = False  # For its position, while that was only a guess.

    def __init__(
        self, writer: Writer, home: OutputStream, pointer: Any, scope: Scope, memo: Target | None
    ) -> None:
        self.writing = writing = writer.writing
        self.out = bytearray()
        self.home = home
        self.pointer = pointer
        self.scope = scope
        self.source = writer  # Where the pointer itself lies.
        self.at = len(writer.out)
        self.old = memo if memo and memo.original and home.owns(memo) else None
        self.turn = writing.turn = writing.turn + 1
        self.position = writing.guesses.get(self.turn, self.old.start if self.old else 0)
        home.pieces.append(self)

    def where(self) -> int:
        self.was_asked |= not self.home.is_closed
        return self.position

    def origin(self) -> int:
        """Where its offset, and so its alignment, counts from."""
        try:
            return int(self.pointer.anchor.offset(self.scope.standing(self.source, self.at), self.home))
        except EvaluationError:
            return 0


class OutputStream(Stream):
    """A stream being written: its body, from ``start`` of a writer, then the values that pointers lead to."""

    is_closed = False
    keeps_places = False

    def __init__(
        self,
        writer: Writer,
        remainder: Remainder | None = None,
        outer: Stream | None = None,
        title: str = "",
        start: int | None = None,
    ) -> None:
        self.writer = writer
        self.start = len(writer.out) if start is None else start
        self.remainder = remainder and remainder.complete()
        self.outer = outer
        self.title = title
        self.pieces: list[Piece] = []
        self.others: dict[str, OutputStream] = {}
        self.parts: list[bytes | bytearray] = []  # What follows the body, until it is added to it.
        self._cuts_before = len(writer.cuts)
        self._size = 0

    @property
    def size(self) -> int:
        return self._size if self.is_closed else super().size

    def origin(self) -> int:
        writer = self.writer
        return (writer.home.origin() if writer.home else 0) + writer.where() + self.start

    def offset(self, chunk: Writer, pos: int) -> int:
        if chunk is self.writer:
            return pos - self.start
        return chunk.where() + pos + (self.start_of(chunk.home) if chunk.home else -self.origin())

    def slice(self, start: int, end: int) -> bytes:
        if self.parts:
            self.close()
        return bytes(self.writer.out[self.start + start : self.start + end])

    def owns(self, target: Target) -> bool:
        return self.remainder is not None and self.remainder.owns(target)

    def overlay(self, offset: int, data: bytearray, old: Target | None) -> None:
        """Write a second reading of some bytes over the first, unless that has changed too."""
        there = self.slice(offset, offset + len(data))
        if old is not None and len(data) != old.end - old.start:
            raise EvaluationError("other fields own its bytes, so it cannot change its size")
        if len(there) < len(data):
            raise EvaluationError("it is a second reading of bytes, and there are too few of them")
        if there != data:
            if old is None or not old.held(there):
                raise EvaluationError("it disagrees with another field that has the same bytes")
            self.writer.overwrite(self.start + offset, data)

    def beside(self, name: str) -> OutputStream:
        if name not in self.others:
            remainder = self.remainder.beside.get(name) if self.remainder else None
            self.others[name] = OutputStream(Writer(self.writer.writing), remainder, None, name)
        return self.others[name]

    def lay_out(self, room: int | None = None) -> None:
        """Place the pieces, and state their offsets. If ``room`` is fixed, the tail takes the slack."""
        writer, writing = self.writer, self.writer.writing
        guessed = [(piece, piece.position) for piece in self.pieces if piece.was_asked]
        if self.pieces:
            writing.patch()
        is_draft = writing.is_draft
        placement = Placement(writer.out, self.start, self.remainder, keeps_places=self.keeps_places)
        placement.place(self.pieces, room)
        self.parts, self._size, self.is_closed = placement.parts, placement.size, True
        writer.is_tangled |= placement.is_tangled
        writer.need(self._size - placement.body_size)
        writing.moved += [(self, *move) for move in placement.moved]
        writer.end_region(self._cuts_before, self.start + self._size)
        if is_draft:
            return
        for piece, position in guessed:
            if piece.position != position:
                writing.revise(piece.turn, piece.position)
                writing.again = True
        for piece in self.pieces:
            if piece.cuts:
                piece.end_region(0, self._size - piece.position)
            piece.pointer.state_offset(piece)

    def close(self, room: int | None = None) -> None:
        """`lay_out`, and add what follows the body to it."""
        if not self.is_closed:
            self.lay_out(room)
        for part in self.parts:
            self.writer.out += part
        self.parts = []
        for piece in self.pieces:
            piece.copied_to = self.writer, self.start + piece.position


class BorrowedStream(OutputStream):
    """A stream whose bytes other fields own. A changed value is written over them, at the very end.

    ``find`` gives that stream, which may not have been written yet.
    """

    def __init__(self, writer: Writer, outer: Stream, find: Callable[[], Any]) -> None:
        super().__init__(Writer(writer.writing), None, outer)
        self._find = find
        self._trail = tuple(writer.writing.trail)
        writer.writing.derivations.append(self._overlay)

    def owns(self, target: Target) -> bool:
        return True

    def _overlay(self) -> None:
        with blaming(self._trail):
            changed = [piece for piece in self.pieces if not (piece.old and piece.old.held(piece.out))]
            lender = self.lender = self._find() if changed else None
            for piece in changed:
                if not isinstance(lender, OutputStream) or not lender.is_closed:
                    raise EvaluationError("the stream that it lies in is not being built")
                lender.overlay(piece.pointer.borrowed_at(piece, lender), piece.out, piece.old)

    @property
    def size(self) -> int:
        return int(self._find().size)

    def slice(self, start: int, end: int) -> bytes:
        return bytes(self._find().slice(start, end))

    def origin(self) -> int:
        return int(self._find().origin())
