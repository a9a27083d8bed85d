"""C and C++ as people paste it."""

import sys

import pytest

from oldbytes import LimitError
from oldbytes.layout import describe
from oldbytes.porting import compare_layouts
from oldbytes.porting._parsing import libclang, parser, type_reader
from tests.porting.conftest import HEADER_ENTRY

ONE = ("--abi", "sysv-x64")


@pytest.mark.parametrize(
    ("source", "size"),
    [
        ('#include "common/scummsys.h"\nstruct S { byte a; uint16 b; int32 c; uint d; };', 12),
        (
            '#include "common/pack-start.h"\n'
            'struct S { byte a; uint32 b; } PACKED_STRUCT;\n#include "common/pack-end.h"',
            5,
        ),
        (
            "#include <Windows.h>\n#include <pshpack2.h>\nstruct S { BYTE a; DWORD b; char p[MAX_PATH]; };",
            266,
        ),
        ("#include <cstdint>\nstruct S { std::uint8_t a; std::size_t b; };", 16),
        ("typedef unsigned long DWORD; typedef char BOOL; struct S { DWORD a; BOOL b[9]; };", 24),
        ("typedef enum { false, true } bool; struct S { bool a; };", 4),
        ("enum Token { INT, FLOAT, CHAR }; struct S { char a[CHAR]; };", 2),
        ("namespace N { typedef char uint16; } using namespace N; struct S { uint16 a; };", 1),
        ("__pragma(pack(push, 1)) struct S { char a; unsigned __int64 b; }; __pragma(pack(pop))", 9),
        ("struct __declspec(align(16)) S { char a; };", 16),
        ("struct S { int class, new; };", 8),
        ("class S { short _a; static int n; public: S() : _a(0) { undeclared(); } int f() const; };", 2),
        ("template <class T, int N> struct A { T v[N]; }; struct S { char a; A<short, 3> b; };", 8),
        ("template <class T> struct A { virtual void f(); T v; }; typedef A<char> S;", 16),
        ('extern "C" { namespace { struct B { int a; }; } struct S : B { char b; }; }', 8),
        ("struct S { int &r; char c; };", 16),
        ("struct S { char name[9]; long offset; }\n", 24),
        ("struct S {\n\xa0\xa0int a;\u200b\n};".encode(), 4),
        ("#include <windows.h>\ntypedef struct { RECT r; GUID g; QWORD q; TCHAR t[8]; } S, FAR *LPS;", 48),
        ("#define UNICODE\n#include <tchar.h>\nstruct S { TCHAR t[8]; };", 16),
        ("#include <array>\n#include <cstddef>\nstruct S { std::byte a; std::array<short, 3> b; };", 8),
        ("#include <stdint.h>\n#include <limits.h>\nstruct S { char a[UINT8_MAX - SCHAR_MIN]; };", 383),
        (b"/* \x82\xa0\xe9 */\r\nstruct S {\r\n int a; };\r\n\x1a junk", 4),
        ("struct S { int a; }; // é".encode("utf-16"), 4),
        ("struct S { // old Mac\r int a; };\r", 4),
    ],
)
def test_pasted_code(sizes, source, size):
    assert sizes(source, *ONE) == {"sysv-x64": size}


def test_the_preprocessor_sees_each_abi(sizes):
    found = sizes(
        "struct S {\n#ifdef _WIN32\nchar a[3];\n"
        "#elif defined __m68k__\nchar a[5];\n#else\nchar a;\n#endif\n};"
    )
    assert (found["msvc-x64"], found["m68k"], found["arm64"]) == (3, 5, 1)


def test_defines_and_include_folders(sizes, tmp_path):
    (tmp_path / "inc" / "Sub").mkdir(parents=True)
    (tmp_path / "inc" / "Sub" / "types.h").write_bytes("#pragma pack(1)\ntypedef short Id;".encode("utf-16"))
    (tmp_path / "beside.h").write_bytes(b"#define EXTRA 1\r\n\x1a")
    source = '#include "SUB\\TYPES.H"\n#include "beside.h"\nstruct S { BYTE a[N + EXTRA]; Id b; };'
    assert set(sizes(source, "-DN=2", "-D", "BYTE=char", "-I", tmp_path / "inc").values()) == {5}


def test_pack_option_yields_to_a_pragma(sizes):
    assert sizes(HEADER_ENTRY.replace("HeaderEntry", "S"), "--pack", "1")["msvc-x86"] == 13
    assert sizes("#pragma pack(2)\nstruct S { char a; int b; };", "--pack", "1")["m68k"] == 6


@pytest.mark.parametrize(
    ("source", "options", "expected"),
    [
        (
            "struct S {\n Fixed a;\n Angle b; };",
            [],
            ["game.h:2:2: unknown type name 'Fixed'", "'Angle'", "-D"],
        ),
        ("class S { public: void f(); Fixed a; };", [], ["'Fixed'"]),
        ("struct S { struct Missing a; };", [], ["Missing"]),
        ("struct S { char a[LENGTH]; };", [], ["'LENGTH'"]),
        ("struct S { virtual Result f(); int a; };", [], ["'Result'"]),
        ('#include "engine.h"\nstruct S { char a; int b; };', [], ["game.h:1:", "engine.h", "-I"]),
        ("struct S { int a;", [], ["expected '}'"]),
        ("struct S { char far *p; };", [], ["-D far="]),
        ("struct PACKED S { int a; };", [], ["-D PACKED="]),
        ("struct S;", [], ["S has no definition"]),
        ("struct T { int a; };", [], ["no struct, union or class S", "it has T"]),
        ("namespace A { struct S {}; } namespace B { struct S {}; }", [], ["A::S or B::S"]),
        ("struct S { long a : 40; };", ["--abi", "arm64", "--abi", "arm32"], ["under arm32"]),
        ("class S { char a : 9; };", ["--abi", "arm64"], ["wider than its type"]),
        ("class E {}; class S { [[no_unique_address]] E e; };", ["--abi", "m68k"], ["no_unique_address"]),
        (f"struct S {{ int a{'[1]' * 65}; }};", ["--abi", "m68k", "--declare"], ["over 64 dimensions"]),
        ("struct S { char a[0x80000001]; };", ["--abi", "arm64", "--declare"], ["--limit file-bytes"]),
        ("struct B { int a; }; struct S : virtual B {};", [], ["virtual base"]),
        (b"MZ\x90\x00\x03\x01\x02\x03\x04", [], ["binary data"]),
        ("", ["--pack", "3"], ["1, 2, 4, 8 or 16"]),
        ("", ["-D", "1=2"], ["NAME=VALUE"]),
        ("", ["-I", "no-such-folder"], ["no such folder"]),
    ],
)
def test_mistakes_are_named(layout, source, options, expected):
    message = layout(source, "--struct", "S", *options, status=2).stderr
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("struct S { char a; int b; } PACKED;", "PACKED is not defined"),
        ("#pragma pack(3)\nstruct S { int a; };", "#pragma pack"),
        ("struct S { int a; void save(Common::Stream *s); };", "'Common'"),
        (
            'struct S { long a; }; static_assert(sizeof(struct S) == 4, "four");',
            "four (under sysv-x64, arm64)",
        ),
        (
            "struct S { long a; }; typedef char check[sizeof(struct S) == 4 ? 1 : -1];",
            "(under sysv-x64, arm64)",
        ),
    ],
)
def test_doubts_are_warnings(layout, source, expected):
    assert expected in layout(source, "--struct", "S").stderr


def test_nesting_is_limited(layout):
    def nested(members, depth):
        return "struct S0 { char a; };" + "".join(
            f"struct S{n + 1} {{ struct S{n} {members}; }};" for n in range(depth)
        )

    layout(nested("a", 100), "--struct", "S99", *ONE)
    assert "--limit nesting=101" in layout(nested("a", 100), "--struct", "S100", *ONE, status=2).stderr
    layout(nested("a", 150), "--struct", "S150", *ONE, "--limit", "nesting=151")


def test_the_number_of_members_is_limited(monkeypatch):
    monkeypatch.setattr(type_reader, "_MOST_MEMBERS", 6)
    pair = b"struct P { char a, b; }; struct S { struct P a, b; }; struct T { struct P a, b; char c; };"
    assert compare_layouts("a.h", ["S"], source=pair, abis=["m68k"])[0].to_json()["abis"]["m68k"]["size"] == 4
    with pytest.raises(LimitError, match="over 6 members"):
        compare_layouts("a.h", ["T"], source=pair, abis=["m68k"])


@pytest.mark.parametrize(
    ("members", "names"),
    [
        ("char fi, \ufb01, $a, a;", ["fi", "fi_", "a", "a_"]),
        ('\n#line 1 "x:1:1)\\nraise SystemExit #"\nstruct { char a; } b;', ["b"]),
        (f"int a{'[1]' * 64};", ["a"]),
    ],
)
def test_an_odd_struct_still_gives_a_sound_declaration(layout, members, names):
    module = {"__name__": "declared"}
    exec(layout(f"struct S {{ {members} }};", "--declare", *ONE).stdout, module)
    assert [field.name for field in describe(module["S"]).fields] == names


def test_standard_input(cli):
    found = cli("c", "layout", "-", "--struct", "struct HeaderEntry", "--json", input=HEADER_ENTRY).json
    assert found["abis"]["m68k"]["size"] == 14


def test_many_structs_take_one_parse_for_each_abi(monkeypatch):
    runs = []
    run = parser.Parser._run
    monkeypatch.setattr(
        parser.Parser, "_run", lambda *arguments, **more: runs.append(1) or run(*arguments, **more)
    )
    source = "".join(f"struct S{n} {{ char a; long b; }};\n" for n in range(200))
    assert len(compare_layouts("many.h", source=source.encode(), abis=["msvc-x86", "m68k"])) == 200
    assert len(runs) == 2


def test_without_libclang(layout, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "clang.cindex", None)
    libclang.cindex.cache_clear()
    assert "pip install libclang" in layout(HEADER_ENTRY, status=2).stderr
    assert "door_get_button" in cli("c", "accessors", "oldbytes.games.dungeon_master:Door").stdout


def test_a_line_full_of_errors_is_searched_for_hints_only_a_few_times(layout, monkeypatch):
    asked = []
    monkeypatch.setattr(
        "oldbytes.porting._parsing.diagnostics.Wording._stray_word_hint", lambda *args: asked.append(1) or ""
    )
    members = "".join(f"char far *p{number};" for number in range(300))
    ran = layout(f"struct S {{ {members} }};", "--abi", "sysv-x64", status=2)
    assert "expected ';'" in ran.stderr
    assert 0 < len(asked) < 50
