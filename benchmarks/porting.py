"""How the time of ``c layout`` grows with a header."""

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


def main() -> None:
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
