"""Reading commands: from a terminal, with history and completion, or from lines of text."""

import logging
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import Path

from oldbytes.core import Error, NotFoundError, did_you_mean

from .._debugger import CHANNELS, Debugger, Logged
from .._runs.scripted import MAX_STEPS
from .commands import COMMANDS, Session, command

for _module in ("moving", "looking", "changing"):
    import_module(f".{_module}", __package__)

_TAKE_PLACES = ("break", "list", "disassemble", "symbol", "jump", "tweak")


@command("Keep", "help h ?", "[COMMAND]")
def _help(session: Session, text: str) -> None:
    """List the commands."""
    group = None
    for each in [COMMANDS[_known(text)]] if text else dict.fromkeys(COMMANDS.values()):
        if group != each.group and not text:
            session.show(f"{(group := each.group)}:")
        usage = f"{', '.join(each.names[: None if text else 2])} {each.arguments}"
        session.say(
            [f"  {usage:<32} {each.help}"] if len(usage) <= 32 else [f"  {usage}", " " * 35 + each.help]
        )


@command("Keep", "quit q exit")
def _quit(session: Session, text: str) -> None:
    """Leave."""
    session.is_over = True


def _known(name: str) -> str:
    if name not in COMMANDS:
        raise NotFoundError(f"there is no command {name!r}{did_you_mean(name, COMMANDS) or '; try help'}")
    return name


class Prompt:
    """The debugger's command language. A command that fails is reported, and the next one still runs."""

    def __init__(
        self,
        debugger: Debugger,
        *,
        show: Callable[[str], None] = print,
        complain: Callable[[str], None] = print,
        max_steps: int | None = MAX_STEPS,
    ) -> None:
        """``max_steps`` pauses any motion that goes on for so long."""
        self._session = Session(debugger, show, max_steps, channels=set(CHANNELS) - {"media"})
        self._complain = complain
        debugger.listeners.append(self._hear)
        self._session.report()

    def _hear(self, line: Logged) -> None:
        is_quiet = line.channel == "machine" and line.level < logging.INFO
        if line.channel in self._session.channels and not is_quiet:
            tag = "warning" if line.level >= logging.WARNING else line.channel
            self._session.say(f"[{tag}] {each}" for each in line.text.splitlines())

    def _execute(self, line: str) -> bool:
        """Whether it went well."""
        name, rest = [*line.split(None, 1), "", ""][:2]
        if not name or name.startswith("#"):
            return True
        try:
            COMMANDS[_known(name)].run(self._session, rest.strip())
        except Error as error:
            self._complain(f"{name}: {error}" if name in COMMANDS else str(error))
            return False
        return True

    def read(self, lines: Iterable[str]) -> int:
        """Run commands, showing each, until they end or one is ``quit``. Returns how many failed."""
        failures = 0
        for line in () if self._session.is_over else lines:
            if line := line.removeprefix("\ufeff").strip():
                self._session.show(f"(debug) {line}")
                failures += not self._execute(line)
            if self._session.is_over:
                break
        return failures

    def _completions(self, before: str) -> Iterator[str]:
        """The words that could end the text before the cursor."""
        debugger, words = self._session.debugger, before.lstrip().split(" ")
        name = COMMANDS[words[0]].names[0] if words[0] in COMMANDS else ""
        if len(words) == 1 or name == "help":
            offers: Iterable[str] = (each.names[0] for each in COMMANDS.values())
        elif name in _TAKE_PLACES and len(words) == 2:
            offers = debugger.code.labels(debugger.machine.address.unit).values()
        elif name == "break-opcode" and len(words) == 2:
            offers = (each.opcode for each in debugger.machine.instructions(debugger.machine.address.unit))
        elif name in ("off", "channels", "uncheck"):
            offers = (
                debugger.machine.modules()
                if name == "off"
                else CHANNELS
                if name == "channels"
                else debugger.checks
            )
        else:
            offers = (*debugger.code.variable_names, *debugger.machine.variables())
        return iter(sorted({each for each in offers if each.startswith(words[-1])}))

    def interact(self, history_file: Path | None = None) -> None:
        """Read from the terminal until ``quit`` or Ctrl+D. An empty line repeats a motion."""
        from prompt_toolkit import PromptSession
        from prompt_toolkit.completion import CompleteEvent, Completer, Completion
        from prompt_toolkit.document import Document
        from prompt_toolkit.history import FileHistory

        completions = self._completions

        class Words(Completer):
            def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
                before = document.text_before_cursor
                return (Completion(each, -len(before.rpartition(" ")[2])) for each in completions(before))

        history = FileHistory(history_file) if history_file else None
        reader = PromptSession[str](
            "(debug) ", history=history, completer=Words(), complete_while_typing=False
        )
        repeated = ""
        while not self._session.is_over:
            try:
                line = reader.prompt().strip() or repeated
            except KeyboardInterrupt:
                continue
            except EOFError:
                return
            found = COMMANDS.get(line.partition(" ")[0])
            repeated = line if found and found.group == "Move" and found.arguments in ("", "[N]") else ""
            self._execute(line)
