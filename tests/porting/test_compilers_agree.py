"""Layouts against those of real compilers."""

import json

import pytest

from oldbytes.porting import ABIS, compare_layouts
from tests.porting.compilers import C_COMPILERS, compiler_layouts
from tests.porting.random_structs import Made, random_classes, random_structs

GCC_ABIS = [abi for abi, command in C_COMPILERS.items() if "gcc" in command]


def our_layouts(source, abi, name, pack):
    layouts = {}
    for comparison in compare_layouts(name, source=source.encode(), abis=[abi], pack=pack):
        found = comparison.to_json()["abis"][abi]
        fields = {field["name"]: (field["bit_offset"], field["bit_size"]) for field in found["fields"]}
        layouts[comparison.name] = (found["size"], found["align"], fields)
    return layouts


@pytest.fixture
def agree(program, tmp_path):
    def check(source, made, abi, *, suffix=".c", pack=None):
        compiler, *options = C_COMPILERS[abi].split()
        options += [f"-fpack-struct={pack}"] if pack else []
        options += ["-fno-access-control"] if suffix == ".cpp" else []
        theirs = compiler_layouts(
            [program(compiler), *options],
            source,
            made,
            tmp_path,
            big_endian=abi in ("ppc32", "m68k"),
            suffix=suffix,
        )
        ours = our_layouts(source, abi, f"random{suffix}", pack)
        assert {name: ours[name] for name in theirs} == theirs

    return check


def test_every_corpus_layout(corpus):
    cases = json.loads((corpus / "c-layouts" / "cases.json").read_text(encoding="utf-8"))
    assert sum(len(case["abis"]) for case in cases) == 1040
    for case in cases:
        (comparison,) = compare_layouts("case.h", [case["struct"]], source=case["source"].encode())
        assert comparison.to_json()["abis"] == case["abis"], case["name"]


@pytest.mark.parametrize("abi", ABIS)
def test_random_structs(agree, abi):
    agree(*random_structs(abi, 120, for_gcc=abi in GCC_ABIS), abi)


@pytest.mark.parametrize("abi", GCC_ABIS)
@pytest.mark.parametrize("pack", [1, 4])
def test_random_structs_with_a_default_packing(agree, abi, pack):
    agree(*random_structs(pack, 40), abi, pack=pack)


@pytest.mark.parametrize("abi", ["msvc-x86", "msvc-x64", "sysv-x86", "sysv-x64", "m68k"])
def test_random_classes(agree, abi):
    agree(*random_classes(abi, 80), abi, suffix=".cpp")


@pytest.mark.parametrize("abi", ["sysv-x86", "m68k"])
def test_sizes_that_depend_on_other_layouts(agree, abi):
    source = """
        struct Odd { char a; short b : 16; char c; int : 0; char d; long double e[2]; };
        enum { ODD = sizeof(struct Odd), TWO = 2 };
        #define REST(type, member) (64 - __builtin_offsetof(type, member))
        struct First { char raw[ODD]; char rest[REST(struct Odd, e[1])];
            unsigned bits : sizeof(struct Odd) % 7 + 1; };
        struct Second { char raw[sizeof(struct First) + sizeof(((struct Odd *)0)->e)];
            _Alignas(struct Odd) char a;
            _Alignas(TWO * 4) char b; char c __attribute__((aligned)); char d[_Alignof(double)]; };
        #define DECLARE(name) struct name { char a; int b; }
        #pragma pack(1)
        DECLARE(Third);
    """
    made = [
        Made("struct First", {"raw": False, "rest": False, "bits": True}),
        Made("struct Second", dict.fromkeys(["raw", "a", "b", "c", "d"], False)),
        Made("struct Third", {"a": False, "b": False}),
    ]
    agree(f"{source}\n#pragma pack()\n", made, abi)
