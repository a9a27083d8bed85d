"""The keywords of 16-bit DOS compilers, put in terms that clang keeps.

``far`` belongs to the ``*`` after it, so it is moved behind that star and becomes a qualifier that no DOS
compiler had: ``restrict``, and for a near pointer ``restrict volatile``. A pointer to a function cannot have
those, so a far one is marked ``noreturn`` instead.
"""

import re
from collections.abc import Iterable

from .libclang import ClangType, kind_of

_FAR, _NEAR = " __restrict", " __restrict volatile"
_DISTANCES = {"far": _FAR, "huge": _FAR, "near": _NEAR, "seg": _NEAR}
_CONVENTIONS = ("pascal", "cdecl", "fortran", "interrupt", "_fastcall", "_export", "_loadds", "_saveregs")
_KEYWORD = rb"_{0,2}(?:far|huge|near)|_{1,2}seg"
_NORETURN = "__attribute__((noreturn))"
_ALIAS = re.compile(rb"#[ \t]*define[ \t]+(\w+)[ \t]+(?:%b)\b(?![ \t]*\*)" % _KEYWORD)
_FAR_FUNCTION = re.compile(
    rb"(?:\b_{0,2}interrupt\s*\(|\(\s*_{0,2}(?:far|huge|interrupt)\b)"
    rb"(?=[\w\s]{0,40}\*\s*\w*\s*(?:\[\w*\]\s*)?\)\s*\()"
)
_ALIGNMENT_OPTION = re.compile(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+option\b.*[ \t]-a([-.12]?)(?!\S).*")
_PACK_OF_OPTION = {b"": b"2", b"2": b"2", b"-": b"1", b"1": b"1", b".": b""}


def macros(*, is_dos: bool) -> dict[str, str]:
    """Under another ABI they mean nothing."""
    meanings = {word: meaning * is_dos for word, meaning in _DISTANCES.items()} | dict.fromkeys(
        _CONVENTIONS, ""
    )
    return {
        spelling: meaning
        for word, meaning in meanings.items()
        for spelling in (word, f"_{word.lstrip('_')}", f"__{word.lstrip('_')}")
        if spelling != "seg"
    }


class Translator:
    """Rewrites source for clang. ``texts`` are searched for macros such as ``#define FAR _far``."""

    def __init__(self, texts: Iterable[bytes]) -> None:
        words = b"|".join([_KEYWORD, *sorted({name for text in texts for name in _ALIAS.findall(text)})])
        self._before_star = re.compile(rb"(#[ \t]*define[ \t]+)?\b(%b)(\s*)\*" % words)
        self._before_name = re.compile(rb"(?m)^[ \t]*#.*|(?<=[\w*])(\s+)(?:%b)(?=\s+[A-Za-z_])" % words)

    def __call__(self, text: bytes) -> bytes:
        text = _FAR_FUNCTION.sub(f"({_NORETURN} ".encode(), text)
        text = _ALIGNMENT_OPTION.sub(lambda match: b"#pragma pack(%b)" % _PACK_OF_OPTION[match[1]], text)
        # Before a name it says where a variable or a function lies, which changes no type.
        text = self._before_name.sub(lambda match: match[1] or match[0], text)
        return self._before_star.sub(lambda match: match[0] if match[1] else match.expand(rb"\3* \2 "), text)


def stated_size(pointer: ClangType) -> int | None:
    """The bytes of a pointer that says whether it is near or far."""
    pointer = pointer.get_canonical()
    if points_to_code(pointer):
        return 4 if pointer.get_pointee().spelling.endswith(_NORETURN) else None
    return (2 if pointer.is_volatile_qualified() else 4) if pointer.is_restrict_qualified() else None


def points_to_code(pointer: ClangType) -> bool:
    return kind_of(pointer.get_canonical().get_pointee()).startswith("FUNCTION")


def respelled(spelling: str) -> str:
    """Clang's spelling of a type, in DOS words. ``huge`` comes back as ``far``, ``_seg`` as ``near``."""
    if spelling.endswith(_NORETURN):
        spelling = spelling.replace("(*", "(far *", 1).removesuffix(f" {_NORETURN}")
    return re.sub(
        r"\*(const )?(volatile )?_*restrict", lambda m: f"{'near' if m[2] else 'far'} *{m[1] or ''}", spelling
    )
