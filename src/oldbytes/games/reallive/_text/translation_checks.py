"""What a translation may have lost, and what its author should know."""

from collections import Counter
from collections.abc import Iterator, Sequence

from oldbytes.core import Problem, refuse, warn

from .._transforms import Transform
from .markup import DELETE, VARIABLES, Control, Token

_FOLLOW_THE_WORDS = ("n", "r", "a", "name", "/name", "ruby", "/ruby", "g", "/g", "b", "u")
"""Codes that a translation has no reason to keep."""
_SETTINGS = {"c": "colour", "size": "size"}


def lost_codes(source: Sequence[Token], translation: Sequence[Token]) -> Iterator[Problem]:
    old, new = ([token for token in tokens if isinstance(token, Control)] for tokens in (source, translation))
    if old == new or DELETE in new:
        return
    before, after = Counter(old), Counter(new)
    values = [code for code in before if code.name in VARIABLES and code not in after]
    if values:
        yield Problem(
            "lost-code", "error", f"it lacks {_listed(values)}; put that back, or use --allow lost-code"
        )
    for name, what in _SETTINGS.items():
        if _stays_set(translation, name) and not _stays_set(source, name):
            message = f"it leaves the {what} changed; end that with {Control(name)}"
            yield Problem("lost-code", "error", message)
    if others := [code for code in before - after if code.name not in (*VARIABLES, *_FOLLOW_THE_WORDS)]:
        yield Problem("lost-format", "warning", f"it lacks {_listed(others)}, which the source has")


def stray_brackets(source: Sequence[Token], translation: Sequence[Token]) -> Iterator[Problem]:
    before, after = ("".join(t for t in tokens if isinstance(t, str)) for tokens in (source, translation))
    if any(bracket in after and bracket not in before for bracket in "【】"):
        message = "the engine takes 【…】 for a speaker; write [ and ], or \\{Name} if it is one"
        yield Problem("speaker-brackets", "error", message)


def _listed(codes: Sequence[Control]) -> str:
    return ", ".join(map(str, codes))


def _stays_set(tokens: Sequence[Token], name: str) -> bool:
    settings = [token for token in tokens if isinstance(token, Control) and token.name == name]
    return bool(settings and settings[-1].arguments)


def needs_rlbabel(transform: Transform, *, loaded: bool, bypassed: bool = False) -> Problem:
    """``bypassed`` says that some of the text which needs it is in plain messages."""
    need = f"the {transform.name.lower()} transform needs rlBabel"
    if loaded and not bypassed:
        return Problem("needs-rlbabel", "note", f"{need}, which this game loads")
    lack = "some of these messages do not go through it" if loaded else "this game does not load it"
    message = f"{need}, and {lack}, so players would see wrong characters; use --rlbabel, or a font"
    # A project never gets here. Whoever names a transform may have an engine or a font that was made for it.
    return Problem("needs-rlbabel", "warning", message)


def report(problems: Sequence[Problem]) -> None:
    """Refuse the errors among these, unless they are allowed, and warn of the rest."""
    refuse(*(problem for problem in problems if problem.severity == "error"))
    for problem in problems:
        if problem.severity != "error":
            warn(problem)
