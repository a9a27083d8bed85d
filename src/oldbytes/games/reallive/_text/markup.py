"""A message as translators write it: text with the control codes of rldev's resource files."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from oldbytes.core import Error, InvalidValueError

from .._assembly import format_expression, parse_expression
from .._bytecode import BANKS, Expression, Variable, constant_value


class Control(NamedTuple):
    """A control code. Its arguments are spelled in one way only, so equal codes compare equal."""

    name: str
    arguments: tuple[str, ...] = ()
    digits: str = ""
    """The 3 of ``\\i:3{…}``."""

    def __str__(self) -> str:
        if self.name in ("/ruby", "/g"):
            return f"}}={{{self.arguments[0]}}}"
        if self.name in _BRACKETS:
            return _BRACKETS[self.name]
        if self.name in _BARE:
            return f"\\{self.name}"
        return f"\\{self.name}{self.digits and ':'}{self.digits}{{{', '.join(self.arguments)}}}"


Token: TypeAlias = str | Control

SPEAKER, END_SPEAKER = Control("name"), Control("/name")
RUBY, GLOSS = Control("ruby"), Control("g")
NEW_LINE, NEW_PARAGRAPH, NEW_PAGE, DELETE = Control("n"), Control("r"), Control("a"), Control("d")
VARIABLES = ("m", "l", "i", "s")
"""The codes that show a value."""

_BRACKETS = {"name": "\\{", "/name": "}", "ruby": "\\ruby{", "g": "\\g{"}
_BARE = "nrpbuad"
_ARGUMENT_COUNTS = {
    **dict.fromkeys(("i", "s", "wait", "shake", "posx", "posy", "mvx", "mvy"), (1,)),
    **dict.fromkeys(("m", "l", "e", "em"), (1, 2)),
    **dict.fromkeys(("ind", "noind"), (0,)),
    "pos": (2,),
    "mv": (2,),
    "size": (0, 1),
    "c": (0, 1, 2),
}
_TOKEN = re.compile(
    rf"""(?P<text>[^\\}}\n]+) | (?P<close>}}) | (?P<line>\n)
      | \\(?P<open>name|ruby|g|)\{{
      | \\(?P<code>{"|".join(_ARGUMENT_COUNTS)})(?::(?P<digits>[0-9]{{1,2}}))?\{{(?P<arguments>[^{{}}\\]*)}}
      | \\(?!(?:noind|pos[xy]?|ruby)\{{)(?P<bare>[{_BARE}])
      | \\(?P<escaped>[^A-Za-z\n])""",
    re.VERBOSE,
)
_SECOND_HALF = re.compile(r"=\{((?>(?:[^\\{}]|\\[a-z]+(?::[0-9]+)?\{[^{}]*}|\\.|\{)*))}")


def broken(message: str) -> InvalidValueError:
    return InvalidValueError(message, code="broken-code")


def parse(text: str) -> list[Token]:
    """The tokens of ``text``. A real line end is ``\\n``."""
    if "\\" not in text and "\n" not in text:
        return [text] if text else []
    tokens: list[Token] = []
    opened: list[str] = []
    at = 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        if match is None:
            raise broken(
                f"{text[at : at + 20]} does not start with a whole control code; a backslash itself is \\\\"
            )
        at = match.end()
        if match["open"] is not None:
            if opened:
                raise broken(f"{match[0]} cannot stand inside {Control(opened[0])}…}}")
            opened.append(match["open"] or "name")
            tokens.append(Control(opened[0]))
        elif match["close"] and opened:
            token, at = _closing(opened.pop(), text, at)
            tokens.append(token)
        else:
            tokens += _simple(match)
    if opened:
        raise broken(f"{Control(opened[0])} has no closing }}")
    return joined(tokens)


def _closing(name: str, text: str, at: int) -> tuple[Control, int]:
    if name == "name":
        return END_SPEAKER, at + text.startswith(" ", at)
    second = _SECOND_HALF.match(text, at)
    if second is None:
        raise broken(f"expected \\{name}{{text}}={{{'reading' if name == 'ruby' else 'note'}}}")
    inner = parse(second[1])
    if any(isinstance(token, Control) and token.name in _BRACKETS for token in inner):
        raise broken(f"the second half of \\{name} cannot hold a speaker, ruby or a gloss")
    return Control(f"/{name}", (spell(inner, nested=True),)), second.end()


def _simple(match: re.Match[str]) -> list[Token]:
    if match["code"]:
        return list(_control(match["code"], match["arguments"], match["digits"] or ""))
    if match["bare"] or match["line"]:
        return [Control(match["bare"] or "n")]
    return [" " if match["escaped"] == "_" else match["escaped"] or match[0]]


@lru_cache(maxsize=1024)
def _control(name: str, spelled: str, digits: str) -> tuple[Control, ...]:
    arguments = tuple(argument.strip() for argument in spelled.split(",")) if spelled.strip() else ()
    written = Control(name, arguments, digits)
    if len(arguments) not in _ARGUMENT_COUNTS[name] or (digits and name != "i"):
        counts = " or ".join(map(str, _ARGUMENT_COUNTS[name]))
        raise broken(f"{written} is not right: \\{name} takes {counts} value{'s' * (counts != '1')}")
    if name in ("m", "l"):
        if not re.fullmatch("[A-Za-z]{1,2}(,[0-9])?", ",".join(arguments)):
            raise broken(f"{written} is not right: expected a name such as \\{name}{{A}} or \\{name}{{A, 1}}")
        return (Control(name, tuple(argument.upper() for argument in arguments)),)
    if name in ("e", "em"):
        if not re.fullmatch("[0-9]{1,2}", arguments[0]):
            raise broken(f"{written} is not right: expected a number from 0 to 99")
        picture = Control(name, (str(int(arguments[0])),))
        return (
            (*_control("size", arguments[1], ""), picture, Control("size")) if arguments[1:] else (picture,)
        )
    values = [_value(written, argument) for argument in arguments]
    return (control(name, *values)._replace(digits=digits),)


def _value(code: Control, spelled: str) -> Expression:
    try:
        value = expression(spelled)
    except Error as error:
        raise broken(f"{code} is not right: {error.message}") from None
    if (isinstance(value, Variable) and value.is_string) != (code.name == "s"):
        raise broken(f"{code} needs {'a string variable' if code.name == 's' else 'a number'}")
    if isinstance(value, Variable) and (bank := BANKS.get(value.bank)) and bank.name != "strK":
        index = constant_value(value.index)
        if index is not None and not 0 <= index < bank.size:
            raise broken(f"{code} is not right: {bank.name} goes from 0 to {bank.size - 1}")
    return value


@lru_cache(maxsize=1024)
def expression(spelled: str) -> Expression:
    """The value of a control code's argument."""
    return parse_expression(spelled)


def control(name: str, *values: Expression) -> Control:
    return Control(name, tuple(map(format_expression, values)))


def joined(tokens: Iterable[Token]) -> list[Token]:
    """The same, with one token for each stretch of text."""
    result: list[Token] = []
    for token in tokens:
        if isinstance(token, str) and result and isinstance(result[-1], str):
            result[-1] += token
        elif token:
            result.append(token)
    return result


def spell(tokens: Sequence[Token], *, nested: bool = False) -> str:
    """The inverse of `parse`. With ``nested``, fit to stand between braces."""
    pieces = []
    previous: Token = ""
    inside = nested
    for token in tokens:
        if isinstance(token, str):
            text = token.replace("\\", "\\\\")
            text = text.replace("}", "\\}") if inside else text
            pieces.append(f"\\_{text[1:]}" if previous == END_SPEAKER and text.startswith(" ") else text)
        else:
            inside = nested or token in (SPEAKER, RUBY, GLOSS) or (inside and not token.name.startswith("/"))
            pieces.append(str(token))
        previous = token
    return "".join(pieces)


def is_visible(token: Token) -> bool:
    return bool(token.strip()) if isinstance(token, str) else token.name in (*VARIABLES, "e", "em")


def speaker_span(tokens: Sequence[Token]) -> tuple[int, int] | None:
    """Where the speaker is, brackets included, if nothing is shown before it."""
    for start, token in enumerate(tokens):
        if token == SPEAKER:
            return start, tokens.index(END_SPEAKER, start) + 1
        if is_visible(token):
            break
    return None
