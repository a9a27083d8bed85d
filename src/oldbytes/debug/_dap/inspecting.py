"""The requests that show a stopped script, and those that set its variables."""

from oldbytes.core import Error, InvalidValueError, NotFoundError, UnsupportedError

from .._debugger import Debugger, Variable, engine_call, variable_of
from .._machine.program import Frame, Value
from .._symbols.watch_expressions import show_value
from . import arguments as asked
from .places import Places, reference_to
from .running import Runner
from .wire import Body

_CHOICE = "Choice"
_ANSWER = "answer"
_HINTS = {"Locals": "locals", "Registers": "registers"}


def _shown(value: Value, format: asked.Format | None) -> str:
    return f"{value:#x}" if isinstance(value, int) and format and format.hex else show_value(value)


def _typed(value: Value) -> Body:
    return {"type": "string" if isinstance(value, str) else "int", "variablesReference": 0}


class Inspector:
    """A frame's id is its level plus one."""

    def __init__(self, debugger: Debugger, places: Places, runner: Runner) -> None:
        self._debugger, self._places, self._runner = debugger, places, runner
        self._references: dict[tuple[int, str], int] = {}

    def threads(self) -> list[Body]:
        return [
            {
                "id": each.id,
                "name": each.name + (f" (waits for a {each.waiting.kind})" if each.waiting else ""),
            }
            for each in self._debugger.threads()
        ]

    def stack_trace(self, arguments: asked.StackTrace) -> Body:
        start = arguments.start_frame
        frames = self._debugger.stack(start + arguments.levels if arguments.levels else None)[start:]
        return {
            "stackFrames": [self._frame(id, frame) for id, frame in enumerate(frames, start + 1)],
            "totalFrames": self._debugger.machine.depth,
        }

    def _frame(self, id: int, frame: Frame) -> Body:
        arguments = f"({', '.join(map(show_value, frame.arguments))})" if frame.arguments else ""
        call = engine_call(self._debugger) if id == 1 else None
        return {
            "id": id,
            "name": frame.name + arguments + (f" in {call}" if call else ""),
            "instructionPointerReference": reference_to(frame.address),
            "moduleId": frame.address.unit,
            **self._places.location(frame.address),
        }

    def _groups(self, level: int) -> dict[str, list[Variable]]:
        """Editors open the first group, so that is the likeliest to matter."""
        groups = {}
        if isinstance(answer := self._runner.default_answer(), int) and (
            wait := self._debugger.machine.waiting
        ):
            options = [Variable(f"option {each.number}", each.text) for each in wait.choices if each.enabled]
            groups[_CHOICE] = [Variable(_ANSWER, answer), *options]
        groups |= self._debugger.scopes(level)
        groups["Operands"] = groups.pop("Operands", [])
        return {title: each for title, each in groups.items() if each or title not in ("Locals", "Operands")}

    def scopes(self, arguments: asked.InFrame) -> Body:
        scopes = [
            {
                "name": title,
                "variablesReference": self._reference(arguments.level, title),
                "namedVariables": len(variables),
                "expensive": False,
                **({"presentationHint": _HINTS[title]} if title in _HINTS else {}),
            }
            for title, variables in self._groups(arguments.level).items()
        ]
        return {"scopes": scopes}

    def _reference(self, level: int, title: str) -> int:
        return self._references.setdefault((level, title), len(self._references) + 1)

    def _scope(self, reference: int) -> tuple[int, str]:
        if not 1 <= reference <= len(self._references):
            raise NotFoundError(f"there are no variables with the reference {reference}")
        return list(self._references)[reference - 1]

    def variables(self, arguments: asked.Variables) -> Body:
        level, title = self._scope(arguments.variables_reference)
        found = [] if arguments.filter == "indexed" else self._groups(level).get(title, [])
        variables = [
            {
                "name": each.alias or each.name,
                "value": _shown(each.value, arguments.format),
                **_typed(each.value),
                **({} if title == _CHOICE else {"evaluateName": each.name}),
            }
            for each in found[arguments.start :][: arguments.count or None]
        ]
        return {"variables": variables}

    def names(self, level: int) -> list[str]:
        variables = (each for group in self._debugger.scopes(level).values() for each in group)
        return sorted({name for each in variables for name in (each.name, each.alias) if name})

    def evaluate(self, arguments: asked.Evaluate) -> Body:
        value = self._debugger.evaluate(arguments.expression, arguments.level)
        return {"result": _shown(value, arguments.format), **_typed(value)}

    def set_variable(self, arguments: asked.SetVariable) -> Body:
        level, title = self._scope(arguments.variables_reference)
        if title != _CHOICE:
            return self._assign(arguments.name, arguments.value, level, arguments.format)
        number = self._debugger.evaluate(arguments.value)
        if arguments.name != _ANSWER or isinstance(number, str):
            raise InvalidValueError(f"to choose, set `{_ANSWER}` to an option's number")
        self._runner.select(number)
        return {"value": str(number), **_typed(number)}

    def set_expression(self, arguments: asked.SetExpression) -> Body:
        return self._assign(arguments.expression, arguments.value, arguments.level, arguments.format)

    def _assign(self, variable: str, text: str, level: int, format: asked.Format | None) -> Body:
        debugger = self._debugger
        name = variable_of(debugger, variable)
        frames = debugger.stack(level + 1)
        if level and any(
            debugger.machine.cell_of(name) in each.variables for each in (frames[0], frames[-1])
        ):
            raise UnsupportedError(f"{name} belongs to a call, and only the innermost call's can be set")
        is_bare_text = isinstance(debugger.evaluate(name), str) and not text.lstrip().startswith(('"', "'"))
        value = debugger.set_variable(name, text if is_bare_text else debugger.evaluate(text, level))
        return {"value": _shown(value, format), **_typed(value)}

    def data_breakpoint_info(self, arguments: asked.DataBreakpointInfo) -> Body:
        try:
            name = variable_of(self._debugger, arguments.name)
        except Error as error:
            return {"dataId": None, "description": str(error)}
        return {"dataId": name, "description": name, "accessTypes": ["write"], "canPersist": True}
