"""``c layout``: how its time grows with a header, and a whole folder beside clang."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from harness import race, report

from oldbytes.porting import compare_layouts

TYPES = ("char", "short", "long", "double", "uint32_t", "void *", "unsigned char")


def header(count: int) -> bytes:
    """Structs of eight members, with bit-fields, packing, nesting and `sizeof`."""
    lines = ["#include <stdint.h>"]
    for n in range(count):
        members = [f"{TYPES[(n + k * k) % len(TYPES)]} m{k};" for k in range(5)]
        members += [f"unsigned bits : {n % 31 + 1};", f"char name[{n % 13 + 1}];"]
        first = f"struct S{n - n % 10}"
        members.append(
            f"{first} inner;" if n % 10 > 5 else f"char raw[sizeof({first})];" if n % 10 == 5 else "int last;"
        )
        struct = f"struct S{n} {{ {' '.join(members)} }};"
        lines.append(f"#pragma pack(push, 1)\n{struct}\n#pragma pack(pop)" if n % 7 == 0 else struct)
    return "\n".join(lines).encode()


def lay_out(source: bytes, *structs: str) -> list[dict[str, object]]:
    return [comparison.to_json() for comparison in compare_layouts("many.h", structs, source=source)]


def write_engine(folder: Path, count: int) -> None:
    """Headers of ten structs that do not stand alone, and for every three a program that reads some raw."""
    (folder / "common.h").write_bytes(header(20))
    for n in range(count):
        structs = (
            header(10).decode().replace("struct S", f"struct H{n}_").replace("int last;", "struct S3 last;")
        )
        (folder / f"h{n}.h").write_text(
            f"{structs}\nvoid load{n}(FILE *file, struct H{n}_6 *into);\n", "ascii"
        )
    for first in range(0, count, 3):
        numbers = range(first, first + 3)
        lines = ["#include <stdio.h>", '#include "common.h"', *(f'#include "h{n}.h"' for n in numbers)]
        lines += [
            f"void load{n}(FILE *file, struct H{n}_6 *into) {{ fread(into, sizeof *into, 1, file); }}"
            for n in numbers
        ]
        (folder / f"p{first}.c").write_text("\n".join(lines), "ascii")


def whole_folder() -> None:
    if (clang := shutil.which("clang")) is None:
        print("c layout of a folder: left out, since clang is not installed")
        return
    targets = {"msvc-x86": "i386-pc-windows-msvc", "sysv-x64": "x86_64-linux-gnu", "m68k": "m68k-linux-gnu"}
    with tempfile.TemporaryDirectory() as folder:
        write_engine(Path(folder), 300)
        ours = [sys.executable, "-m", "oldbytes", "c", "layout", folder, *(f"--abi={abi}" for abi in targets)]
        theirs = [
            [clang, "-fsyntax-only", "-target", target, path]
            for path in Path(folder).glob("h*.h")
            for target in targets.values()
        ]
        times = race(
            {
                "ours": lambda: subprocess.run(ours, capture_output=True, check=True),
                "clang": lambda: [subprocess.run(each, capture_output=True, check=False) for each in theirs],
            },
            rounds=1,
        )
    report(
        "c layout of 300 headers, three ABIs, against clang -fsyntax-only",
        times["ours"] / times["clang"],
        at_most=1,
    )


def main() -> None:
    whole_folder()
    small, large = header(250), header(1000)
    times = race(
        {
            "all of 250": lambda: lay_out(small),
            "all of 1,000": lambda: lay_out(large),
            "one of 250": lambda: lay_out(small, "S249"),
            "one of 1,000": lambda: lay_out(large, "S999"),
        },
        rounds=3,
    )
    for what in ("all", "one"):
        report(f"c layout, eight ABIs: {what} of 1,000 structs", times[f"{what} of 1,000"], unit="s")
        growth = times[f"{what} of 1,000"] / times[f"{what} of 250"] / 4
        report("  time per struct in the header, against that at 250 structs", growth, at_most=1.3)


if __name__ == "__main__":
    main()
