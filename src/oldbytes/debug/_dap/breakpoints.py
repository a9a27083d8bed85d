"""The breakpoints that a client wants. It may name them before there is a script to put them in."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count

from oldbytes.core import Error, NotFoundError, UnsupportedError

from .._debugger import Breakpoint, Debugger
from .._debugger.breakpoints import Options
from . import arguments as asked
from .places import Places, address_of, reference_to
from .wire import Body, Sender

FILTERS: list[Body] = [
    {
        "filter": "check",
        "label": "Failed invariant",
        "description": "Stop at the first step after which the condition does not hold.",
        "supportsCondition": True,
        "conditionDescription": "What must always hold, such as intA[0] >= 0",
    },
    {"filter": "unset", "label": "Read of an unset variable"},
    {"filter": "stack", "label": "Unbalanced call stack"},
    {"filter": "pause", "label": "Wait for a key"},
    {"filter": "end", "label": "End of the script", "description": "Stop there, so that you can go back."},
]


@dataclass
class _Wish:
    id: int
    wanted: asked.Arguments
    source: asked.Source | None
    placed: Breakpoint | None = None
    undo: Callable[[], None] | None = None
    refusal: str = ""


class Wishes:
    def __init__(self, sender: Sender) -> None:
        self._sender = sender
        self._groups: dict[Hashable, list[_Wish]] = {}
        self._ids = count(1)
        self._target: tuple[Debugger, Places] | None = None

    def _all(self) -> Iterator[_Wish]:
        return (wish for group in self._groups.values() for wish in group)

    def bind(self, debugger: Debugger, places: Places) -> None:
        """Put them all into a script that has just been opened."""
        self._target = debugger, places
        for wish in self._all():
            self._place(wish)
            if not isinstance(wish.wanted, asked.Filter):
                self._sender.event("breakpoint", reason="changed", breakpoint=self._describe(wish))

    def unbind(self) -> None:
        for wish in self._all():
            self._lift(wish)
        self._target = None

    def has_filter(self, name: str) -> bool:
        filters = (wish.wanted for wish in self._groups.get("exception", ()) if wish.undo)
        return any(isinstance(each, asked.Filter) and each.filter_id == name for each in filters)

    def ids_of(self, fired: Iterable[Breakpoint]) -> list[int]:
        return [wish.id for each in fired for wish in self._all() if wish.placed is each]

    def reason_for(self, fired: Breakpoint) -> str:
        group = next((key for key, all in self._groups.items() if any(w.placed is fired for w in all)), None)
        return f"{group} breakpoint" if group in ("function", "instruction") else "breakpoint"

    # Requests. Each replaces a whole group.

    def set_lines(self, arguments: asked.SetBreakpoints) -> Body:
        source, wanted = arguments.source, arguments.breakpoints
        if wanted is None:
            wanted = tuple(asked.SourceBreakpoint(line) for line in arguments.lines)
        # A client may name one source in several ways.
        unit, known = self._unit_of(source), (key for key in self._groups if isinstance(key, asked.Source))
        same = (
            key
            for key in known
            if (source.path and key.path == source.path) or (unit is not None and self._unit_of(key) == unit)
        )
        return self._replace(next(same, source), wanted, source)

    def _unit_of(self, source: asked.Source) -> int | None:
        try:
            return self._target[1].unit_of(source) if self._target else None
        except Error:
            return None

    def set_functions(self, arguments: asked.SetFunctionBreakpoints) -> Body:
        return self._replace("function", arguments.breakpoints)

    def set_instructions(self, arguments: asked.SetInstructionBreakpoints) -> Body:
        return self._replace("instruction", arguments.breakpoints)

    def set_data(self, arguments: asked.SetDataBreakpoints) -> Body:
        return self._replace("data", arguments.breakpoints)

    def set_exceptions(self, arguments: asked.SetExceptionBreakpoints) -> Body:
        for wish in self._groups.pop("exception", ()):
            self._lift(wish)
        return self._replace("exception", [*map(asked.Filter, arguments.filters), *arguments.filter_options])

    def _replace(
        self, key: Hashable, wanted: Iterable[asked.Arguments], source: asked.Source | None = None
    ) -> Body:
        """Those that are unchanged stay, and so keep their hit counts."""
        old, new = self._groups.get(key, []), []
        for each in wanted:
            if wish := next((wish for wish in old if wish.wanted == each and wish.undo), None):
                old.remove(wish)
            else:
                wish = _Wish(next(self._ids), each, source)
                self._place(wish)
            new.append(wish)
        for wish in old:
            self._lift(wish)
        self._groups[key] = new
        return {"breakpoints": [self._describe(wish) for wish in new]}

    def _lift(self, wish: _Wish) -> None:
        undo, wish.undo, wish.placed = wish.undo, None, None
        try:
            if undo:
                undo()
        except NotFoundError:
            pass  # It was deleted in the debug console.

    def _place(self, wish: _Wish) -> None:
        if not self._target:
            return
        debugger, places = self._target
        wish.refusal = ""
        try:
            if isinstance(wish.wanted, asked.Conditions):
                wish.placed = _add(debugger, places, wish.wanted, wish.source or asked.Source())
                wish.undo = partial(debugger.breakpoints.remove, wish.placed.id)
            elif isinstance(wish.wanted, asked.Filter):
                wish.undo = _add_filter(debugger, wish.wanted)
        except Error as error:
            wish.refusal = str(error)

    def _describe(self, wish: _Wish) -> Body:
        if not self._target:
            return {"id": wish.id, "verified": False, "reason": "pending", "message": "No script is open."}
        if not wish.undo:
            return {"id": wish.id, "verified": False, "reason": "failed", "message": wish.refusal}
        described: dict[str, object] = {"id": wish.id, "verified": True}
        if address := wish.placed and wish.placed.address:
            described |= self._target[1].location(address) | {"instructionReference": reference_to(address)}
        return described


def _add(debugger: Debugger, places: Places, wanted: asked.Conditions, source: asked.Source) -> Breakpoint:
    breakpoints = debugger.breakpoints
    options = Options(condition=wanted.condition, hits=wanted.hit_condition, log=wanted.log_message)
    match wanted:
        case asked.SourceBreakpoint():
            return breakpoints.at(places.at_line(source, wanted.line), **options)
        case asked.InstructionBreakpoint():
            return breakpoints.at(address_of(wanted.instruction_reference, wanted.offset), **options)
        case asked.DataBreakpoint() if wanted.access_type in (None, "write"):
            return breakpoints.on_write(wanted.data_id, **options)
        case asked.FunctionBreakpoint():
            word, _, rest = wanted.name.strip().partition(" ")
            kinds = {
                "opcode": breakpoints.on_opcode,
                "text": breakpoints.on_text,
                "write": breakpoints.on_write,
            }
            if rest and word in kinds:
                return kinds[word](rest.strip(), **options)
            return breakpoints.at(wanted.name, **options)
    raise UnsupportedError("a data breakpoint can only stop at a write")


def _add_filter(debugger: Debugger, wanted: asked.Filter) -> Callable[[], None]:
    """Returns what takes it away again."""
    checks = debugger.checks
    if wanted.filter_id == "check":
        if not wanted.condition:
            raise UnsupportedError("give the invariant as this breakpoint's condition")
        return partial(checks.remove, checks.add(wanted.condition))
    if label := {"unset": "unset-read", "stack": "stack-balance"}.get(wanted.filter_id):
        return partial(checks.remove, checks.add(label))
    if wanted.filter_id in ("pause", "end"):
        return lambda: None
    raise NotFoundError(f"there is no filter {wanted.filter_id!r}; a fault always stops the script")
