"""The debugger: one run of one machine, which can be moved through in both directions."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

from oldbytes.core import (
    ConflictError,
    InvalidValueError,
    NotFoundError,
    UnsupportedError,
    Workspace,
    located,
)

from .._file_envelope import AnyPath
from .._history.dumps import Dump, Remains, load_dump, make_dump, read_run, recent_instructions, recording_of
from .._history.journal import AnswerGiven, Entry, InputGiven, Jumped, SwitchedOff, Tweaked, VariableSet
from .._history.recordings import Recording, digest, record
from .._history.script_timeline import ScriptTimeline
from .._machine.opening import AnyMachine, open_machine
from .._machine.program import Address, Frame, Instruction, Value
from .._machine.protocol import Setup
from .._machine.screen import Answer, Control
from .._runs.scripted import MAX_STEPS, Player, skip_pauses
from .._symbols.sidecars import SymbolSearch
from .._symbols.source_map import Code
from .._symbols.watch_expressions import parse
from .breakpoints import Breakpoints, Triggers
from .channels import Channels, Logged
from .checks import ActiveChecks, Checker, Checks
from .motions import Kind, Motions, Unit, last_write, step_goal
from .profiles import Profile, make_profile
from .reopening import Reopener
from .stops import Stop, Thread, Write
from .variables import Variable, Variables

_FRAMES_IN_A_DUMP = 100


def path_of(workspace: Workspace | None) -> Path | None:
    try:
        return workspace.path if workspace else None
    except UnsupportedError:
        return None


class Debugger:
    """Runs a new machine forwards and backwards, with breakpoints.

    Look at `machine` freely, but change it only from here.

    Every motion takes ``max_steps`` and returns a `Stop`. A caller that must stay responsive passes a small
    number and calls `proceed` for as long as the reason is ``limit``. One thread may use it at a time.
    """

    def __init__(
        self,
        machine: AnyMachine,
        workspace: Workspace | None = None,
        *,
        symbols: Iterable[AnyPath] = (),
        player: Player | None = skip_pauses,
    ) -> None:
        """``workspace`` has the sources. ``symbols`` are symbol files and stores to look in first."""
        self.machine, self.workspace = machine, workspace
        self.player = player
        """Is asked at each new wait. Where it has no answer, or there is none, the run stops."""
        self._channels = Channels(machine)
        self.listeners: list[Callable[[Logged], None]] = self._channels.listeners
        """They hear the output of runs forwards, as do the loggers under ``oldbytes.script``."""
        self.code = Code(machine, workspace, SymbolSearch(symbols, path_of(workspace)), self._channels.warn)
        self._variables = Variables(machine, self.code)
        self.breakpoints = Breakpoints(machine, self.code, self._variables, self._channels)
        active_checks = ActiveChecks()
        self.checks = Checks(machine, self._variables, active_checks)
        self._triggers = Triggers(self.breakpoints, machine, self._variables, self._channels)
        self._timeline = timeline = ScriptTimeline(machine)
        self._checker = Checker(active_checks, timeline, self.code)
        self._motions = Motions(timeline, self._triggers, self._checker, self._ask_player)
        self._recording: Recording | None = None
        self._code_version = timeline.code_version
        self.stop: Stop = self._motions.standstill() or self._motions.stop("start")
        """The latest stop."""
        machine.listeners.append(self._channels.hear)
        if machine.switched_off:
            timeline.record(SwitchedOff(machine.steps, tuple(sorted(machine.switched_off))))

    @classmethod
    def launch(
        cls,
        workspace: Workspace,
        setup: Setup | None = None,
        *,
        symbols: Iterable[AnyPath] = (),
        player: Player | None = skip_pauses,
    ) -> Self:
        """Start the workspace's script, stopped before its first instruction."""
        return cls(open_machine(workspace, setup), workspace, symbols=symbols, player=player)

    @classmethod
    def open(
        cls,
        run: AnyPath | Dump | Recording,
        game: Workspace | Callable[[Setup], AnyMachine] | None = None,
        *,
        symbols: Iterable[AnyPath] = (),
        other_build: bool = False,
    ) -> Self:
        """Open a recording at its start, or a dump at its moment. ``game`` may be a machine's class.

        Without its game a dump can only be looked at. A game of another build is refused, unless
        ``other_build`` is set: it then starts afresh and is given the same answers and numbers in turn.
        What another version saved keeps as much of its history as still replays exactly.
        """
        symbols = list(symbols)
        with located(file=None if isinstance(run, Dump | Recording) else os.fspath(run)):
            saved = run if isinstance(run, Dump | Recording) else read_run(run)
            setup, opened = recording_of(saved).setup, None
            if game is not None:
                start = (
                    partial(cls.launch, game, setup, symbols=symbols)
                    if isinstance(game, Workspace)
                    else lambda: cls(game(setup), symbols=symbols)
                )
                reopener = Reopener(start, cls._load_history, cls._load_answers)
                opened = reopener.open(saved, other_build=other_build)
            if isinstance(saved, Dump):
                opened = opened or cls(Remains(saved))
                for name, variable in saved.variable_names.items():
                    opened.code.name_variable(name, opened.code.variable_names.get(name, variable))
            if not opened:
                raise NotFoundError("a recording needs its game; name that too")
        return opened

    def _load_history(self, run: Dump | Recording) -> None:
        self._recording = recording = recording_of(run)
        self._triggers.units_reached.update(recording.hashes)
        if isinstance(run, Dump):
            load_dump(run, self._timeline)
        else:
            self._timeline.foresee(recording.journal, recording.numbers, recording.steps)
            self._arrive(self._motions.stop("start"))

    def _load_answers(self, recording: Recording) -> None:
        self._timeline.foresee([], recording.numbers, 0)
        self.player = recording.player()

    # Moving

    @property
    def history(self) -> range:
        """The steps that `go_to` can reach. The present one is ``machine.steps``."""
        return range(self._timeline.first, self._timeline.last + 1)

    def resume(self, max_steps: int = MAX_STEPS) -> Stop:
        """Run to the next reason to stop. Over known ground, the same answers and edits are made again."""
        self._motions.begin(None)
        return self.proceed(max_steps)

    def reverse(self, max_steps: int = MAX_STEPS) -> Stop:
        """Run backwards to the latest breakpoint, or to the start."""
        self._motions.begin(None, is_backwards=True)
        return self.proceed(max_steps)

    def step(self, kind: Kind = "in", by: Unit = "line", max_steps: int = MAX_STEPS) -> Stop:
        """Step ``in``, ``over`` or ``out``, by ``line`` or ``instruction``."""
        self._motions.begin(step_goal(self.machine, self.code, kind, by, is_backwards=False))
        return self.proceed(max_steps)

    def step_back(self, kind: Kind = "in", by: Unit = "line", max_steps: int = MAX_STEPS) -> Stop:
        """As `step`, backwards. ``out`` goes to the call that led here."""
        goal = step_goal(self.machine, self.code, kind, by, is_backwards=True)
        if (kind, by) == ("in", "instruction") and self.machine.steps > self._timeline.first:
            return self.go_to(self.machine.steps - 1)
        self._motions.begin(goal, is_backwards=True)
        return self.proceed(max_steps)

    def proceed(self, max_steps: int = MAX_STEPS) -> Stop:
        """Go on with the motion that stopped at its limit or at a wait. If there is none, `resume`."""
        self._require_game()
        recording, now = self._recording, self.machine.steps
        if recording and now < recording.steps < now + max_steps and not self._motions.is_backwards:
            if self._arrive(self._motions.proceed(recording.steps - now)).reason != "limit":
                return self.stop
            max_steps -= recording.steps - now
        return self._arrive(self._motions.proceed(max_steps))

    def go_to(self, step: int) -> Stop:
        """Go straight to a step of the `history`, past any breakpoints."""
        self._require_game()
        if step not in (known := self.history):
            raise InvalidValueError(f"expected a step from {known[0]:,} to {known[-1]:,}, found {step:,}")
        self._timeline.go_to(step)
        self._motions.interrupt()
        return self._arrive(self._motions.standstill() or self._motions.stop("step"))

    def _arrive(self, stop: Stop) -> Stop:
        self.stop = stop
        if self._code_version != self._timeline.code_version:
            self._code_version = self._timeline.code_version
            self.code.index.refresh()
            self._triggers.update(code_changed=True)
        self._check_replay()
        return stop

    def _check_replay(self) -> None:
        """A replay must go on to the recording's last step, and be the same there."""
        machine, recording = self.machine, self._recording
        if recording and (machine.steps == recording.steps or machine.status != "ready"):
            self._recording = None
            if digest(machine) != recording.ending:
                raise ConflictError(
                    f"the replay is not exact: at step {machine.steps:,} the machine is not as it was "
                    "recorded; the game's settings or options must differ",
                    code="diverged",
                )

    def _require_game(self) -> None:
        if isinstance(self.machine, Remains):
            self.machine.refuse()

    # Changing the run. Each change joins the history, and ends what was known of the future.

    def answer(self, answer: Answer = 0) -> None:
        """Answer ``machine.waiting``. `proceed` then goes on with the motion that the wait held up."""
        if not self.machine.waiting:
            raise InvalidValueError("the script is not waiting for an answer")
        self._play(AnswerGiven(self.machine.steps, answer, self.machine.waiting.kind))

    def give(self, control: Control) -> None:
        """Do what a player does to a machine that has a screen. If that ends the wait, `proceed` goes on."""
        self._play(InputGiven(self.machine.steps, control))

    def _play(self, entry: Entry) -> None:
        self._triggers.update()
        self._motions.set_hooks()
        self._record(entry)
        self._motions.answered()
        self._arrive(self._motions.standstill() or self._motions.stop("step"))

    def _ask_player(self) -> bool:
        self._check_replay()
        wait = self.machine.waiting
        while wait and self.player and (answer := self.player(wait)) is not None:
            self._record(AnswerGiven(self.machine.steps, answer, wait.kind))
            wait = self.machine.waiting
        return not wait

    def _record(self, entry: Entry) -> None:
        self._require_game()
        has_future = self.machine.steps < self._timeline.last
        self._timeline.record(entry)
        self._recording = None
        if has_future:
            self._triggers.forget_future()

    def forget_future(self) -> None:
        """Drop the answers and edits after this step, so that the script asks again."""
        self._timeline.forget_future()
        self._triggers.forget_future()
        self._recording = None

    def set_variable(self, variable: str, value: Value) -> Value:
        """Set a variable, as the innermost frame sees it, and return what it now holds."""
        name = self._variables.resolve(variable)
        self._record(VariableSet(self.machine.steps, name, value))
        return self.machine.read(name)

    def set_next(self, place: str | Address) -> str | None:
        """Make this the next instruction, even after a fault. Warns if that unbalances the stack."""
        address = self.code.locate(place)
        old, new = self.code.index.routine_of(self.machine.address), self.code.index.routine_of(address)
        self._record(Jumped(self.machine.steps, address))
        self._triggers.units_reached.add(address.unit)
        self._motions.interrupt()
        self._arrive(self._motions.stop("step"))
        if old == new:
            return None
        warning = (
            f"this leaves {self.code.name_of(old)} for {self.code.name_of(new)} with no call or return, "
            "so the stack is unbalanced: the next return may go astray"
        )
        self._channels.warn(warning)
        return warning

    def switch_off(self, modules: Collection[str]) -> None:
        """From here on skip the opcodes of these modules, and of no others. See ``machine.modules()``."""
        self._record(SwitchedOff(self.machine.steps, tuple(sorted(modules))))

    def tweak(self, place: str | Address, value: Value, *, operand: int | None = None) -> Instruction:
        """Change a constant in the code. By default it is the instruction's last of the same type."""
        instruction = self.machine.instruction(self.code.locate(place))
        if operand is None:
            fitting = [
                at for at, each in enumerate(instruction.operands) if type(each.constant) is type(value)
            ]
            if not fitting:
                kind = "string" if isinstance(value, str) else "number"
                raise InvalidValueError(f"there is no constant {kind} in `{instruction.text}`")
            operand = fitting[-1]
        self._record(Tweaked(self.machine.steps, instruction.address, operand, value))
        self._triggers.units_reached.add(instruction.address.unit)
        self._arrive(self.stop)
        return self.code.disassemble(instruction.address, 1)[0]

    def store_tweaks(self) -> Sequence[str]:
        """Put the tweaks into the workspace's files, and name those. `Workspace.save` writes them."""
        files = self.machine.store_tweaks()
        self.code.index.refresh()
        return files

    # Looking, which never changes the run

    def threads(self) -> list[Thread]:
        """The running scripts. A machine runs one."""
        machine = self.machine
        return [
            Thread(
                1, machine.unit(machine.address.unit).name, machine.address, machine.status, machine.waiting
            )
        ]

    def stack(self, most: int | None = None) -> list[Frame]:
        """The calls, innermost first, with the symbols' names and the lines of `Code.source`."""
        frames = self.machine.frames(most)[:most]
        if isinstance(self.machine, Remains):
            return [replace(each, line=self.code.line_of(each.address)) for each in frames]
        return [
            replace(each, name=self._frame_name(each), line=self.code.line_of(each.address))
            for each in frames
        ]

    def _frame_name(self, frame: Frame) -> str:
        """A call is named for its routine, where the machine knows of any, and not for a label inside it."""
        code, address = self.code, frame.address
        start = code.index.routine_of(address) if code.index.routines(address.unit) else address
        name = code.name_of(start).partition("+")[0]
        return name if code.labels(address.unit) else frame.name or name

    def scopes(self, frame: int = 0) -> dict[str, list[Variable]]:
        """By title: ``Operands``, the frame's ``Locals``, any ``Named``, and the machine's."""
        return self._variables.scopes(frame)

    def evaluate(self, expression: str, frame: int = 0) -> Value:
        """The value of a watch expression, as a frame sees it."""
        return parse(expression)(self._variables.reader(frame))

    def last_write(self, variable: str) -> Write | None:
        """Who last wrote this? To stand at the writer, `go_to` the step before the answer's."""
        self._require_game()
        return last_write(self._timeline, self.machine.cell_of(self._variables.resolve(variable)))

    def recent(self, count: int = 20) -> list[Instruction]:
        """The last instructions that ran, oldest first."""
        if isinstance(self.machine, Remains):
            return self.machine.dump.recent[-count:] if count > 0 else []
        return recent_instructions(self._timeline, self.code, max(count, 0))

    def profile(self) -> Profile:
        """The costs of the run so far."""
        self._require_game()
        return make_profile(self._timeline, self.code)

    def recording(self) -> Recording:
        """The run so far."""
        self._require_game()
        if self._timeline.first:
            raise UnsupportedError("the start of this run is not known; save a dump instead")
        return self._run_so_far()

    def _run_so_far(self) -> Recording:
        path = path_of(self.workspace)
        return record(self._timeline, self._triggers.units_reached, os.path.abspath(path) if path else "")

    def dump(self) -> Dump:
        """A minidump of this moment."""
        if isinstance(self.machine, Remains):
            return self.machine.dump
        fault, failure = self.machine.fault, self.stop.failure
        cause = fault.code if fault else failure.label if failure else "request"
        message = fault.message if fault else self.stop.text if failure else ""
        return make_dump(
            self._timeline, self.code, self._run_so_far(), self.stack(_FRAMES_IN_A_DUMP), cause, message
        )


def engine_call(debugger: Debugger) -> str | None:
    """The built-in call that the script is inside, because it waits or failed there."""
    machine = debugger.machine
    found = debugger.code.disassemble(machine.address, 1) if machine.waiting or machine.fault else []
    return next((each.opcode for each in found if each.module and each.address == machine.address), None)


def variable_of(debugger: Debugger, text: str) -> str:
    """The machine's name for the variable that ``text`` means now. Anything else is an error."""
    return Variables(debugger.machine, debugger.code).resolve(text)
