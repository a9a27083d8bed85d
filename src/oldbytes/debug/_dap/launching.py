"""Opening what a client asks to debug."""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path

from oldbytes.core import ConflictError, Error, InvalidValueError, NotFoundError, Problem, Workspace, warn

from .._debugger import Debugger
from .._history.dumps import Dump, game_of, is_saved_run, read_run
from .._machine.opening import open_machine
from .._machine.protocol import Setup
from .arguments import Attach, Launch


@dataclass
class Host:
    """What the adapter was started with. It outlasts each client."""

    open: Callable[[Path, Mapping[str, object]], Workspace]
    """Opens a path with a game's options."""
    program: Path | None = None
    setup: Setup = field(default_factory=Setup)
    symbols: tuple[Path, ...] = ()
    password: str | None = None
    """What a client must give. There is one whenever any program on this computer may be the client."""
    held: Debugger | None = None
    """The run that clients attach to."""

    def launch(self, arguments: Launch, resources: ExitStack) -> Debugger:
        """The workspace is left to ``resources`` to close."""
        folder = Path(arguments.cwd)
        program = folder / arguments.program if arguments.program else self.program
        if program is None:
            raise InvalidValueError('launch needs a "program": a game, its source, a dump or a recording')
        symbols = [*(folder / each for each in arguments.symbols), *self.symbols]

        def open_game(path: Path) -> Workspace:
            return resources.enter_context(self.open(Path(os.path.abspath(path)), arguments.options or {}))

        if not is_saved_run(program):
            if arguments.game or arguments.other_build:
                raise InvalidValueError(
                    '"game" and "otherBuild" are for a "program" that is a dump or a recording'
                )
            return Debugger.launch(open_game(program), self._setup(arguments), symbols=symbols)
        for name in ("scene", "entry", "variables", "seed", "time", "lenient"):
            if getattr(arguments, name) is not None:
                raise InvalidValueError(
                    f'a saved run has its own start; leave out "{name}"', file=str(program)
                )
        run = read_run(program)
        try:
            game = folder / arguments.game if arguments.game else game_of(run)
            if game is None:
                raise NotFoundError('its game is not where it was; name that as "game"')
            return Debugger.open(run, open_game(game), symbols=symbols, other_build=arguments.other_build)
        except Error as error:
            if arguments.game or not isinstance(run, Dump):
                raise
            warn(Problem("no-game", "warning", f"{error.message}. The dump can only be looked at"))
            return Debugger.open(run)

    def hold(self, resources: ExitStack) -> Debugger:
        """Start the run that clients attach to."""
        self.held = self.launch(Launch(), resources)
        return self.held

    def attach(self, arguments: Attach) -> Debugger:
        if self.held is None:
            raise NotFoundError("there is no run to attach to; start one with `oldbytes dap PATH --port N`")
        ours = self.held.code.build_hash()
        theirs = [arguments.build.strip().lower()] if arguments.build else []
        if arguments.program:
            with self.open(Path(arguments.program), {}) as workspace:
                machine = open_machine(workspace, self.held.machine.setup)
                theirs.append(Debugger(machine, workspace).code.build_hash())
        if not theirs:
            raise InvalidValueError(
                'attach checks that both sides hold the same build, so it needs your copy as "program", '
                'or as "build" what `oldbytes dap PATH --print-build` prints for it'
            )
        if other := next((each for each in theirs if each != ours), None):
            raise ConflictError(
                f"the adapter holds another build, {ours}, and yours is {other}; "
                "give both sides the same files",
                code="other-build",
            )
        return self.held

    def _setup(self, arguments: Launch) -> Setup:
        setup = self.setup
        return replace(
            setup,
            scene=setup.scene if arguments.scene is None else arguments.scene,
            entry=setup.entry if arguments.entry is None else arguments.entry,
            variables={**setup.variables, **(arguments.variables or {})},
            seed=setup.seed if arguments.seed is None else arguments.seed,
            start_time=arguments.time or setup.start_time,
            lenient=setup.lenient if arguments.lenient is None else arguments.lenient,
        )
