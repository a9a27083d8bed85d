"""The platforms whose struct layouts can be computed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from oldbytes.core import NotFoundError

ByteOrder = Literal["little", "big"]


@dataclass(frozen=True)
class Abi:
    name: str
    target: str
    """Clang's name for it."""
    pointer_bytes: int
    byte_order: ByteOrder = "little"
    largest_align_bytes: int = 16
    """What ``__attribute__((aligned))`` gives."""

    @property
    def is_arm(self) -> bool:
        return self.name.startswith("arm")

    @property
    def is_microsoft(self) -> bool:
        return self.target.endswith("msvc")


M68K = Abi("m68k", "m68k-linux-gnu", 4, "big", largest_align_bytes=2)
_ALL = (
    Abi("msvc-x86", "i386-pc-windows-msvc", 4),
    Abi("msvc-x64", "x86_64-pc-windows-msvc", 8),
    Abi("sysv-x86", "i386-linux-gnu", 4),
    Abi("sysv-x64", "x86_64-linux-gnu", 8),
    Abi("arm32", "armv7-linux-gnueabihf", 4, largest_align_bytes=8),
    Abi("arm64", "aarch64-linux-gnu", 8),
    Abi("ppc32", "powerpc-linux-gnu", 4, "big"),
    M68K,
)
ABIS = tuple(abi.name for abi in _ALL)
"""The names that ``abis`` and ``--abi`` take."""


def find_abi(name: str) -> Abi:
    if name not in ABIS:
        raise NotFoundError(f"there is no ABI {name}; the ABIs are {', '.join(ABIS)}")
    return _ALL[ABIS.index(name)]


def name_abis(some: Iterable[str], among: Iterable[str]) -> str:
    """``arm32, m68k``, or ``every ABI`` when none of several is missing."""
    names = list(dict.fromkeys(some))
    return "every ABI" if len(names) > 1 and set(names) == set(among) else ", ".join(names)
