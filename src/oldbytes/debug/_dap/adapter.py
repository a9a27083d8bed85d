"""One client's conversation: which request does what, and when the script may start."""

import hmac
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from functools import partial
from typing import Any, TypeAlias, TypeVar

from oldbytes.core import (
    ConflictError,
    Error,
    FormatError,
    InvalidValueError,
    NotFoundError,
    UnsupportedError,
    convert_json,
)
from oldbytes.core._errors import as_error

from .._debugger import Debugger, skip_pauses
from .._machine.screen import Click
from .._runs.scripted import Player, Scripted, in_turn
from . import arguments as asked
from .breakpoints import FILTERS, Wishes
from .console import Console
from .inspecting import Inspector
from .launching import Host
from .places import Places
from .running import Runner
from .wire import Body, Request, Sender

A = TypeVar("A", bound=asked.Arguments)
Handler: TypeAlias = Callable[[object], Body | None]

_SUPPORTED = """
    BreakpointLocationsRequest ClipboardContext CompletionsRequest ConditionalBreakpoints
    ConfigurationDoneRequest DataBreakpoints DelayedStackTraceLoading DisassembleRequest EvaluateForHovers
    ExceptionFilterOptions ExceptionInfoRequest FunctionBreakpoints GotoTargetsRequest
    HitConditionalBreakpoints InstructionBreakpoints LoadedSourcesRequest LogPoints ModulesRequest
    RestartRequest SetExpression SetVariable StepBack SteppingGranularity TerminateRequest
    ValueFormattingOptions
"""

_log = logging.getLogger("oldbytes.dap")


def _without_nulls(value: Any) -> Any:
    """Many clients write a member that they mean to leave out as null."""
    if isinstance(value, dict):
        return {name: _without_nulls(each) for name, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _taking(kind: type[A], handle: Callable[[A], Body | None]) -> Handler:
    def handler(given: object) -> Body | None:
        try:
            # Lua cannot tell an empty object from an empty list, and editors' prompts give numbers as text.
            arguments = convert_json({} if given in (None, []) else _without_nulls(given), kind, strict=False)
        except (FormatError, RecursionError) as error:
            raise InvalidValueError(f"the request's arguments are wrong: {error}") from None
        return handle(arguments)

    return handler


def _as_error(error: Exception) -> Error:
    if (failure := as_error(error)).code == "internal":
        _log.error("the debug adapter failed", exc_info=error)
    return failure


def _script_handlers(
    places: Places, runner: Runner, inspector: Inspector, console: Console
) -> dict[str, Handler]:
    return {
        "continue": _taking(asked.Arguments, runner.resume),
        "next": _taking(asked.Step, partial(runner.step, "over")),
        "stepIn": _taking(asked.Step, partial(runner.step, "in")),
        "stepOut": _taking(asked.Step, partial(runner.step, "out")),
        "stepBack": _taking(asked.Step, runner.step_back),
        "reverseContinue": _taking(asked.Arguments, runner.reverse),
        "pause": _taking(asked.Arguments, runner.pause),
        "goto": _taking(asked.Goto, runner.goto),
        "exceptionInfo": _taking(asked.Arguments, runner.exception_info),
        "threads": lambda _: {"threads": inspector.threads()},
        "stackTrace": _taking(asked.StackTrace, inspector.stack_trace),
        "scopes": _taking(asked.InFrame, inspector.scopes),
        "variables": _taking(asked.Variables, inspector.variables),
        "setVariable": _taking(asked.SetVariable, inspector.set_variable),
        "setExpression": _taking(asked.SetExpression, inspector.set_expression),
        "dataBreakpointInfo": _taking(asked.DataBreakpointInfo, inspector.data_breakpoint_info),
        "evaluate": _taking(asked.Evaluate, console.evaluate),
        "completions": _taking(asked.Completions, console.completions),
        "source": _taking(asked.GetSource, places.text),
        "loadedSources": _taking(asked.Arguments, places.loaded_sources),
        "modules": _taking(asked.Modules, places.modules),
        "breakpointLocations": _taking(asked.Lines, places.breakpoint_locations),
        "gotoTargets": _taking(asked.Lines, places.goto_targets),
        "disassemble": _taking(asked.Disassemble, places.disassemble),
    }


class Adapter:
    """The script starts once both ``launch`` and ``configurationDone`` have come, in either order."""

    def __init__(self, host: Host, sender: Sender) -> None:
        self._host, self._sender = host, sender
        self.is_finished = False
        self.is_admitted = host.password is None
        self._client = asked.Initialize()
        self._wishes = wishes = Wishes(sender)
        self._resources = ExitStack()
        self._runner: Runner | None = None
        self._launch: asked.Launch | None = None
        self._is_configured = self._stop_on_entry = False
        self._script_handlers: Mapping[str, Handler] = {}
        self._handlers: Mapping[str, Handler] = {
            "initialize": _taking(asked.Initialize, self._initialize),
            "launch": _taking(asked.Launch, self._first_launch),
            "attach": _taking(asked.Attach, self._attach),
            "restart": _taking(asked.Restart, self._restart),
            "configurationDone": self._configuration_done,
            "terminate": self._terminate,
            "disconnect": self._disconnect,
            "threads": lambda _: {"threads": []},
            "setBreakpoints": _taking(asked.SetBreakpoints, wishes.set_lines),
            "setFunctionBreakpoints": _taking(asked.SetFunctionBreakpoints, wishes.set_functions),
            "setInstructionBreakpoints": _taking(asked.SetInstructionBreakpoints, wishes.set_instructions),
            "setDataBreakpoints": _taking(asked.SetDataBreakpoints, wishes.set_data),
            "setExceptionBreakpoints": _taking(asked.SetExceptionBreakpoints, wishes.set_exceptions),
        }

    @property
    def is_running(self) -> bool:
        return bool(self._runner and self._runner.is_running)

    def handle(self, request: Request) -> None:
        """Reply to a request, whatever goes wrong."""
        try:
            body = self._handler(request)(request.arguments)
        except Exception as error:
            self._sender.refuse(request, _as_error(error))
        else:
            self._sender.reply(request, body)
        self._sender.flush()

    def _handler(self, request: Request) -> Handler:
        if handler := self._script_handlers.get(request.command) or self._handlers.get(request.command):
            return handler
        if self._runner:
            raise UnsupportedError(f"there is no request {request.command[:50]!r} in this adapter")
        raise NotFoundError(f"cannot do {request.command[:50]!r}: no script is open; launch or attach first")

    def advance(self) -> None:
        """Let the script run a little, if it is running."""
        if runner := self._runner:
            try:
                runner.advance()
            except Exception as error:
                runner.abandon(_as_error(error))
            self._sender.flush()

    def close(self) -> None:
        self._wishes.unbind()
        if self._runner:
            self._runner.close()
        self._runner, self._script_handlers = None, {}
        self._resources.close()

    def _initialize(self, client: asked.Initialize) -> Body:
        self._client = client
        self._sender.event("initialized")
        return {f"supports{name}": True for name in _SUPPORTED.split()} | {
            "exceptionBreakpointFilters": FILTERS
        }

    def _admit(self, password: str) -> None:
        """Nothing is read or written for a client until this has passed."""
        given, wanted = (
            each.encode(errors="surrogatepass") for each in (password, self._host.password or "")
        )
        if wanted and not hmac.compare_digest(given, wanted):
            raise InvalidValueError('expected as "password" the one that the adapter was started with')
        self.is_admitted = True

    def _require_no_script(self) -> None:
        if self._runner:
            raise ConflictError("a script is open already; restart or terminate it")

    def _first_launch(self, launch: asked.Launch) -> None:
        self._admit(launch.password)
        self._require_no_script()
        self._open(launch)

    def _restart(self, restart: asked.Restart) -> None:
        if not self._launch:
            raise UnsupportedError("only a launched script can restart; use reverse continue")
        self._open(restart.arguments or self._launch)

    def _open(self, launch: asked.Launch) -> None:
        """A script that does not open, as after a typing mistake in its source, leaves the old one be."""
        with ExitStack() as resources:
            debugger = self._host.launch(launch, resources)
            self.close()
            self._resources = resources.pop_all()
        self._launch = launch
        places = Places(debugger, self._client, is_remote=False)
        if not launch.no_debug:
            self._wishes.bind(debugger, places)
        player: Player = Scripted(launch.choose, [Click(*each) for each in launch.clicks])
        if debugger.player is not skip_pauses:  # It has a recording's answers.
            player = in_turn(debugger.player, player)
        # A dump is opened to be looked at.
        stops = (launch.stop_on_entry and not launch.no_debug) or debugger.machine.steps > 0
        runner = self._take(debugger, places, player, stop_on_entry=stops)
        runner.shows_media = launch.media

    def _attach(self, attach: asked.Attach) -> None:
        self._admit(attach.password)
        self._require_no_script()
        debugger = self._host.attach(attach)
        is_remote = not attach.program or not os.path.samefile(attach.program, self._host.program or "")
        places = Places(debugger, self._client, is_remote=is_remote, local_root=attach.local_root)
        self._wishes.bind(debugger, places)
        self._take(debugger, places, Scripted(), stop_on_entry=attach.stop_on_entry)

    def _take(self, debugger: Debugger, places: Places, player: Player, *, stop_on_entry: bool) -> Runner:
        self._runner = runner = Runner(debugger, places, self._wishes, self._sender, player)
        inspector = Inspector(debugger, places, runner)
        console = Console(
            debugger,
            runner,
            inspector,
            self._sender,
            self._client,
            is_on_port=self._host.password is not None,
        )
        self._script_handlers = _script_handlers(places, runner, inspector, console)
        self._stop_on_entry = stop_on_entry
        self._start_if_ready()
        return runner

    def _configuration_done(self, _: object) -> None:
        self._is_configured = True
        self._start_if_ready()

    def _start_if_ready(self) -> None:
        if self._is_configured and self._runner and not self._runner.is_started:
            self._runner.start(stop_on_entry=self._stop_on_entry)

    def _terminate(self, _: object) -> None:
        self.close()
        self._sender.event("terminated")

    def _disconnect(self, _: object) -> None:
        self.close()
        self.is_finished = True
