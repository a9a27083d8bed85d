"""Python names and text as C can have them."""

import re

_RESERVED_WORDS = """
    alignas alignof and_eq asm auto bitand bitor bool case catch char char8_t char16_t char32_t co_await
    co_return co_yield compl concept const const_cast consteval constexpr constinit decltype default delete do
    double dynamic_cast enum explicit export extern false float friend goto inline int long mutable namespace
    new noexcept not_eq nullptr operator or_eq private protected public register reinterpret_cast requires
    restrict short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true typedef typeid typename typeof union unsigned using virtual void volatile wchar_t xor xor_eq
    and or not if else for while return break continue class try
    int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t size_t
    NULL EOF errno linux unix i386 stdin stdout stderr
"""
_RESERVED = frozenset(_RESERVED_WORDS.split())


def identifier(name: str) -> str:
    spelled = re.sub(r"[^A-Za-z0-9_]", lambda match: f"u{ord(match[0]):04x}" if match[0] > "~" else "_", name)
    return f"n{spelled}" if spelled[:1].isdigit() else spelled


def snake_case(name: str) -> str:
    """``ScummVMGroup`` gives ``scumm_vm_group``."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", identifier(name)).lower()


def upper_camel_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in identifier(name).split("_"))


def comment(text: str) -> str:
    """One line, which can neither end the comment early nor hold a trigraph."""
    safe = re.sub(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)", " ", " ".join(text.split()))
    return f"/* {safe.encode('ascii', 'backslashreplace').decode()} */"


class Identifiers:
    """One C namespace."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED)

    def claim(self, name: str) -> str:
        """``name``, with underscores added for as long as it is a keyword or in use."""
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name
