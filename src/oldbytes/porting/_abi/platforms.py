"""The platforms whose struct layouts can be computed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from oldbytes.core import InvalidValueError, NotFoundError

ByteOrder = Literal["little", "big"]
MemoryModel = Literal["small", "medium", "compact", "large", "huge"]
MEMORY_MODELS = {"small": (2, 2), "medium": (2, 4), "compact": (4, 2), "large": (4, 4), "huge": (4, 4)}
"""The bytes of a plain pointer to data, and of one to a function, in 16-bit DOS."""


@dataclass(frozen=True)
class Abi:
    name: str
    target: str
    """Clang's name for it."""
    pointer_bytes: int
    byte_order: ByteOrder = "little"
    largest_align_bytes: int = 16
    """What ``__attribute__((aligned))`` gives."""
    default_pack: int | None = None
    memory_model: MemoryModel | None = None
    """Under DOS, if the user stated one."""

    @property
    def is_dos(self) -> bool:
        return self.name == "dos16"

    @property
    def has_own_rules(self) -> bool:
        """Whether clang's layouts are not this ABI's."""
        return self.is_dos or self is M68K

    @property
    def is_arm(self) -> bool:
        return self.name.startswith("arm")

    @property
    def is_microsoft(self) -> bool:
        return self.target.endswith("msvc")


M68K = Abi("m68k", "m68k-linux-gnu", 4, "big", largest_align_bytes=2)
# Clang has no target for DOS, but the MSP430's integers have the same widths.
DOS16 = Abi("dos16", "msp430", 2, largest_align_bytes=2, default_pack=1)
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
"""The ABIs that are compared unless others are asked for. ``dos16`` is known too."""
ABI_NAMES = (*ABIS, DOS16.name)


def find_abis(names: Iterable[str], memory_model: MemoryModel | None = None) -> list[Abi]:
    known = {abi.name: abi for abi in (*_ALL, replace(DOS16, memory_model=memory_model))}
    names = list(dict.fromkeys(names))
    if unknown := [name for name in names if name not in known]:
        raise NotFoundError(f"there is no ABI {unknown[0]}; the ABIs are {', '.join(known)}")
    if memory_model is not None and (memory_model not in MEMORY_MODELS or DOS16.name not in names):
        raise InvalidValueError(
            f"a memory model goes with the ABI dos16, and is one of {', '.join(MEMORY_MODELS)}"
        )
    return [known[name] for name in names]


def name_abis(some: Iterable[str], among: Iterable[str]) -> str:
    """``arm32, m68k``, or ``every ABI`` when none of several is missing."""
    names = list(dict.fromkeys(some))
    return "every ABI" if len(names) > 1 and set(names) == set(among) else ", ".join(names)
