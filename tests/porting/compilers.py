"""Asking a real compiler for layouts, by reading constants out of the object file that it makes."""

import re
import subprocess

C_COMPILERS = {
    "msvc-x86": "clang -target i386-pc-windows-msvc",
    "msvc-x64": "clang -target x86_64-pc-windows-msvc",
    "sysv-x86": "gcc -m32",
    "sysv-x64": "gcc -m64",
    "arm32": "clang -target armv7-linux-gnueabihf",
    "arm64": "clang -target aarch64-linux-gnu",
    "ppc32": "powerpc-linux-gnu-gcc",
    "m68k": "m68k-linux-gnu-gcc",
}
_MARK_BYTES = 64


def _probe(number, declaration, value):
    mark = f"char mark[{_MARK_BYTES}];"
    return f'struct P{number} {{ {mark} {declaration}; }} p{number} = {{"@probe {number}@", {value}}};'


def compiler_layouts(command, source, made, folder, *, big_endian, suffix=".c"):
    """By name: size, alignment, and each member's bit offset and bit size."""
    probes, numbers = [], {}
    for type_ in made:
        amounts = {
            "size": f"sizeof({type_.spelling})",
            "align": f"{'_Alignof' if suffix == '.c' else 'alignof'}({type_.spelling})",
        }
        for name, is_bits in type_.members.items():
            if is_bits:
                numbers[type_.name, name] = len(probes)
                probes.append(_probe(len(probes), f"{type_.spelling} value", f"{{.{name} = -1}}"))
            else:
                amounts[f"{name} at"] = f"__builtin_offsetof({type_.spelling}, {name})"
                amounts[f"{name} size"] = f"sizeof((({type_.spelling} *)0)->{name})"
        for what, amount in amounts.items():
            numbers[type_.name, what] = len(probes)
            probes.append(_probe(len(probes), "unsigned value", amount))
    (folder / f"probe{suffix}").write_text(source + "\n".join(probes), encoding="utf-8")
    subprocess.run(
        [*command, "-w", "-c", f"probe{suffix}", "-o", "probe.o"], cwd=folder, check=True, timeout=120
    )
    data = (folder / "probe.o").read_bytes()
    starts = {int(match[1]): match.start() + _MARK_BYTES for match in re.finditer(rb"@probe (\d+)@", data)}
    order = "big" if big_endian else "little"

    def read(type_, what, size=4):
        start = starts[numbers[type_.name, what]]
        return int.from_bytes(data[start : start + size], order)

    layouts = {}
    for type_ in made:
        size, fields = read(type_, "size"), {}
        for name, is_bits in type_.members.items():
            if is_bits:
                ones = read(type_, name, size)
                first = 8 * size - ones.bit_length() if big_endian else ones.bit_length() - ones.bit_count()
                fields[name] = (first, ones.bit_count())
            else:
                fields[name] = (8 * read(type_, f"{name} at"), 8 * read(type_, f"{name} size"))
        layouts[type_.name] = (size, read(type_, "align"), fields)
    return layouts
