"""The keywords of 16-bit DOS compilers, put in terms that clang keeps.

``far`` and its kin become address spaces of the type that is pointed to. A function cannot be in an address
space, so a far one is marked ``noreturn`` instead.
"""

import re

from .._abi.platforms import Abi
from .libclang import ClangType, kind_of

_SPACES = {1: ("far", 4), 2: ("huge", 4), 3: ("near", 2), 4: ("_seg", 2)}
_CONVENTIONS = ("pascal", "cdecl", "fortran", "interrupt", "_fastcall", "_export", "_loadds", "_saveregs")
_NORETURN = "__attribute__((noreturn))"
_FAR_FUNCTION = re.compile(
    rb"(?:\b_{0,2}interrupt\s*\(|\(\s*_{0,2}(?:far|huge|interrupt)\b)(?=[\w\s]{0,40}\*\s*\w*\s*(?:\[\w*\]\s*)?\)\s*\()"
)
_ALIGNMENT_OPTION = re.compile(rb"(?m)^[ \t]*#[ \t]*pragma[ \t]+option\b.*[ \t]-a([-.12]?)(?!\S).*")
_PACK_OF_OPTION = {b"": b"2", b"2": b"2", b"-": b"1", b"1": b"1", b".": b""}


def macros(abi: Abi) -> dict[str, str]:
    """Under another ABI they mean nothing."""
    meanings = {
        word: f" __attribute__((address_space({number})))" * abi.is_dos
        for number, (word, _) in _SPACES.items()
    }
    return {
        spelling: meaning
        for word, meaning in (meanings | dict.fromkeys(_CONVENTIONS, "")).items()
        for spelling in (word, f"_{word.lstrip('_')}", f"__{word.lstrip('_')}")
    }


def translated(text: bytes) -> bytes:
    """With far pointers to functions marked, and Borland's ``#pragma option -a`` as ``#pragma pack``."""
    text = _FAR_FUNCTION.sub(f"({_NORETURN} ".encode(), text)
    return _ALIGNMENT_OPTION.sub(lambda match: b"#pragma pack(%b)" % _PACK_OF_OPTION[match[1]], text)


def stated_size(pointer: ClangType) -> int | None:
    """The bytes of a pointer that says whether it is near or far."""
    target = pointer.get_canonical().get_pointee()
    if points_to_code(pointer):
        return 4 if target.spelling.endswith(_NORETURN) else None
    return _SPACES[space][1] if (space := target.get_address_space()) in _SPACES else None


def points_to_code(pointer: ClangType) -> bool:
    return kind_of(pointer.get_canonical().get_pointee()).startswith("FUNCTION")


def respelled(spelling: str) -> str:
    """Clang's spelling of a type, with the keywords as they were written."""
    spelling = re.sub(r"\b(far|huge|near|_seg) ([^*]+)", r"\2\1 ", spelling)
    spelling = re.sub(
        r"__attribute__\(\(address_space\(([1-4])\)\)\) ([^*]*)",
        lambda match: f"{match[2]}{_SPACES[int(match[1])][0]} ",
        spelling,
    )
    return (
        spelling.replace("(*", "(far *", 1).removesuffix(f" {_NORETURN}")
        if spelling.endswith(_NORETURN)
        else spelling
    )
