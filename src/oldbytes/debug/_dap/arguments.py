"""The arguments of the requests, as far as they are used. Members that are not listed are ignored."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

Count: TypeAlias = Annotated[int, Meta(ge=0, le=2**31 - 1)]
PathText: TypeAlias = Annotated[str, Meta(pattern=r"^[^\x00\ud800-\udc7f\udd00-\udfff]*$")]
"""The surrogates that are let through stand for a file name's undecodable bytes."""


class Arguments(Struct, rename="camel", frozen=True, kw_only=True):
    pass


class Initialize(Arguments, frozen=True):
    lines_start_at1: bool = True
    columns_start_at1: bool = True
    path_format: str = "path"
    supports_invalidated_event: bool = False


class Launch(Arguments, frozen=True):
    """What is None is as the command line has it."""

    program: PathText | None = None
    scene: int | None = None
    stop_on_entry: bool = False
    entry: int | None = None
    variables: dict[str, int | str] | None = None
    seed: int | None = None
    time: str | None = None
    lenient: bool | None = None
    choose: tuple[int, ...] = ()
    clicks: tuple[tuple[int, int], ...] = ()
    media: bool = False
    symbols: tuple[PathText, ...] = ()
    options: dict[str, str | int | bool] | None = None
    game: PathText | None = None
    other_build: bool = False
    cwd: PathText = ""
    no_debug: bool = False
    password: str = ""


class Attach(Arguments, frozen=True):
    program: PathText | None = None
    build: str | None = None
    local_root: PathText | None = None
    stop_on_entry: bool = True
    password: str = ""


class Restart(Arguments, frozen=True):
    arguments: Launch | None = None


class Source(Arguments, frozen=True):
    name: str | None = None
    path: PathText | None = None
    source_reference: int | None = None


class Conditions(Arguments, frozen=True, kw_only=True):
    condition: str | None = None
    hit_condition: str | None = None
    log_message: str | None = None


class SourceBreakpoint(Conditions, frozen=True):
    line: int


class FunctionBreakpoint(Conditions, frozen=True):
    name: str


class InstructionBreakpoint(Conditions, frozen=True):
    instruction_reference: str
    offset: int = 0


class DataBreakpoint(Conditions, frozen=True):
    data_id: str
    access_type: str | None = None


class SetBreakpoints(Arguments, frozen=True):
    source: Source
    breakpoints: tuple[SourceBreakpoint, ...] | None = None
    lines: tuple[int, ...] = ()


class SetFunctionBreakpoints(Arguments, frozen=True):
    breakpoints: tuple[FunctionBreakpoint, ...]


class SetInstructionBreakpoints(Arguments, frozen=True):
    breakpoints: tuple[InstructionBreakpoint, ...]


class SetDataBreakpoints(Arguments, frozen=True):
    breakpoints: tuple[DataBreakpoint, ...]


class Filter(Arguments, frozen=True):
    filter_id: str
    condition: str | None = None


class SetExceptionBreakpoints(Arguments, frozen=True):
    filters: tuple[str, ...] = ()
    filter_options: tuple[Filter, ...] = ()


class Lines(Arguments, frozen=True):
    source: Source
    line: int
    end_line: int | None = None


class GetSource(Arguments, frozen=True):
    source: Source | None = None
    source_reference: int = 0


class Step(Arguments, frozen=True):
    granularity: Literal["statement", "line", "instruction"] | None = None


class Goto(Arguments, frozen=True):
    target_id: int


class StackTrace(Arguments, frozen=True):
    start_frame: Count = 0
    levels: Count = 0


class Format(Arguments, frozen=True):
    hex: bool = False


class InFrame(Arguments, frozen=True, kw_only=True):
    frame_id: Count | None = None
    format: Format | None = None

    @property
    def level(self) -> int:
        return max((self.frame_id or 1) - 1, 0)


class Variables(InFrame, frozen=True):
    variables_reference: int
    filter: str | None = None
    start: Count = 0
    count: Count = 0


class SetVariable(InFrame, frozen=True):
    variables_reference: int
    name: str
    value: str


class SetExpression(InFrame, frozen=True):
    expression: str
    value: str


class Evaluate(InFrame, frozen=True):
    expression: str
    context: str | None = None


class DataBreakpointInfo(Arguments, frozen=True):
    name: str


class Completions(InFrame, frozen=True):
    text: str
    column: Count


class Disassemble(Arguments, frozen=True):
    memory_reference: str
    instruction_count: Annotated[int, Meta(ge=0, le=100_000)]
    offset: int = 0
    instruction_offset: int = 0


class Modules(Arguments, frozen=True):
    start_module: Count = 0
    module_count: Count = 0
