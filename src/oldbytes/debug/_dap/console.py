"""The editor's debug console, which takes expressions and the terminal's commands."""

import os
import re
from collections.abc import Callable

from oldbytes.core import InvalidValueError, UnsupportedError

from .._debugger import Debugger, Stop
from .._terminal.commands import COMMANDS, Session
from . import arguments as asked
from .inspecting import Inspector
from .running import Runner
from .wire import Body, Sender

_LEFT_TO_THE_EDITOR = {
    "quit": "its stop button",
    "display": "its watch list",
    "frame": "its call stack",
    "channels": 'the launch argument "media"',
}
_ASSIGNMENT = re.compile(r"[^\W\d][\w.]*+\s*+(\[.*\]\s*+)?=(?!=)")


class _EditorSession(Session):
    """Leaves motions to the runner, so that the editor can pause them and sees where they end."""

    runner: Runner

    def move(self, begin: Callable[[int], Stop], times: int = 1) -> None:
        self.runner.carry_on(begin, times)

    def report(self) -> None:
        self.runner.carry_on(lambda _: self.debugger.stop)


class _PortSession(_EditorSession):
    """Anyone may be at the port, so what is written for them must not be a file that something else runs."""

    def file(self, text: str, suffix: str) -> str:
        path = super().file(text, suffix)
        if not os.path.realpath(path).lower().endswith(suffix):
            raise InvalidValueError(f"over a port, the file's name must end in {suffix}")
        return path


class Console:
    def __init__(
        self,
        debugger: Debugger,
        runner: Runner,
        inspector: Inspector,
        sender: Sender,
        client: asked.Initialize,
        *,
        is_on_port: bool,
    ) -> None:
        self._debugger, self._runner, self._inspector = debugger, runner, inspector
        self._sender, self._client = sender, client
        self._session_type = _PortSession if is_on_port else _EditorSession

    def evaluate(self, arguments: asked.Evaluate) -> Body:
        """Only what is typed at the console can be a command, so that a watch never changes the run."""
        text = arguments.expression.strip()
        if arguments.context != "repl":
            return self._inspector.evaluate(arguments)
        name, rest = ["set", text] if _ASSIGNMENT.match(text) else [*text.split(None, 1), "", ""][:2]
        if name not in COMMANDS or name in self._inspector.names(arguments.level):
            return self._inspector.evaluate(arguments)
        command, lines = COMMANDS[name], list[str]()
        if instead := _LEFT_TO_THE_EDITOR.get(command.names[0]):
            raise UnsupportedError(f"{name} is for the terminal; in an editor, use {instead}")
        session = self._session_type(self._debugger, lines.append, frame=arguments.level)
        session.runner = self._runner
        command.run(session, rest)
        if command.group in ("Change", "Keep") and self._client.supports_invalidated_event:
            self._sender.event("invalidated", areas=["stacks", "variables"])
        return {"result": "\n".join(lines), "variablesReference": 0}

    def completions(self, arguments: asked.Completions) -> Body:
        before = arguments.text[: max(arguments.column - self._client.columns_start_at1, 0)]
        word = re.split(r"[\s(=+*/<>!&|,]", before)[-1]
        offers = dict.fromkeys(self._inspector.names(arguments.level), "variable")
        if word == before.lstrip():
            names = {each.names[0] for each in COMMANDS.values()} - _LEFT_TO_THE_EDITOR.keys()
            offers |= dict.fromkeys(names, "keyword")
        else:
            labels = self._debugger.code.labels(self._debugger.machine.address.unit)
            offers |= dict.fromkeys(labels.values(), "function")
        span = {"start": len(before) - len(word) + self._client.columns_start_at1, "length": len(word)}
        fitting = sorted(name for name in offers if name.startswith(word))
        return {"targets": [{"label": name, "type": offers[name], **span} for name in fitting]}
