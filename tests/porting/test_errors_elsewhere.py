"""A header that does not compile alone still gives every layout that no error touches, and no other."""

import json

import pytest

ONE = ("--abi", "sysv-x64")
PADDED = "struct S { char a; int b; };"


@pytest.mark.parametrize(
    ("source", "size"),
    [
        (f"{PADDED}\ntypedef struct {{ vec3_t origin; }} later_t;", 8),
        (f"extern byte *segments[NUMCHUNKS];\n{PADDED}\nextern Unknown a;", 8),
        (f"#include <SDL.h>\n#include <GL/gl.h>\nvoid draw(SDL_Surface s);\n{PADDED}", 8),
        ('#include "engine.h"\nstruct S { int a; };', 4),
        (f'{PADDED}\n#include "engine.h"', 8),
        ("#include <SDL.h>\nstruct S { SDL_Window *window; const Actor *next; char a; };", 24),
        ("struct Bad { vec3_t v; }; struct S { struct Bad *p; };", 8),
        ("extern vec3_t origin; struct S { int origin; };", 4),
        ("class S { static Unknown shared; void save(Stream s); short a; };", 2),
        ("#include <SDL.h>\nstruct S { int a;\n#ifdef DEMO\nint b;\n#endif\n};", 4),
        ('#include "engine.h"\n#ifndef S_H\n#define S_H\nstruct S { int a; };\n#endif', 4),
    ],
)
def test_an_error_elsewhere_does_not_stop_the_answer(sizes, source, size):
    assert sizes(source, *ONE) == {"sysv-x64": size}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("typedef vec_t scalar; struct S { scalar a; };", "'vec_t'"),
        (
            "typedef vec_t vec3[3]; typedef struct { vec3 v; } Inner; typedef struct { Inner i[2]; } S;",
            "'vec_t'",
        ),
        ("enum { A = FIRST, B }; struct S { char a[B]; };", "'FIRST'"),
        ("enum Kind { A = HUGE_ONE }; struct S { enum Kind a; };", "'HUGE_ONE'"),
        ("const int N = M; class S { char a[N + 1]; };", "'M'"),
        ("typedef fixed T;\n#define BYTES sizeof(T)\nstruct S { char a[BYTES]; };", "'fixed'"),
        ("struct S { fixed *p; fixed a; };", "fixed"),
        ("struct S { struct { fixed x; }; int a; };", "'fixed'"),
        ("class B { fixed x; }; class S : B { int a; };", "'fixed'"),
        ("class S : public Base { int a; };", "expected class name"),
        ("template <class T> struct V { T a; fixed b; }; struct S { V<int> v; };", "'fixed'"),
        ("typedef char Id; typedef long Id; struct S { Id a; };", "redefinition"),
        (f'#include "engine.h"\n{PADDED}', "could set the packing"),
        (f"#include <packon.h>\n{PADDED}", "could set the packing"),
        (f"PRAGMA_PACK(1);\nint x;\n{PADDED}", "could set the packing"),
        (f"BEGIN_PACKED\n{PADDED}", "BEGIN_PACKED"),
        ("struct S { int a;\n#include <fields.h>\n};", "fields.h"),
        ("#include <SDL.h>\nstruct S {\n#if BYTE_ORDER == LITTLE\nint a;\n#endif\nint b; };", "BYTE_ORDER"),
        (
            "#include <SDL.h>\n#ifdef SDL_WIDE\n#define N 2\n#else\n#define N 1\n#endif\n"
            "struct S { int a[N]; };",
            "SDL_WIDE",
        ),
        (
            '#include "config.h"\n#ifdef BIG\ntypedef long T;\n#else\ntypedef int T;\n#endif\n'
            "struct S { T a; };",
            "BIG",
        ),
        ("#if AT_LEAST(2)\ntypedef long T;\n#else\ntypedef int T;\n#endif\nstruct S { T a; };", "AT_LEAST"),
    ],
)
def test_no_size_rests_on_a_guess(layout, source, cause):
    assert cause in layout(source, "--struct", "S", *ONE, status=2).stderr


def test_without_a_name_it_says_what_it_left_out(layout):
    source = f"typedef struct {{ vec3_t v; }} A;\n{PADDED}\nstruct PACKED B {{ int a; }};"
    found = layout(source, "--json", *ONE).json
    assert [each["struct"] for each in found["structs"]] == ["S"]
    left_out = [each["message"].split(":")[0] for each in found["problems"] if each["code"] == "left-out"]
    assert left_out == ["left out A", "left out B"]
    assert "choose one with --struct" in layout(source, "--expect-size", "8", *ONE, status=2).stderr


@pytest.mark.parametrize(
    ("source", "definition", "size"),
    [
        ("struct S { vec3_t v; };", "typedef float vec3_t[3];", 12),
        ("struct S { char a[COUNT]; };", "enum { NONE, COUNT = 5 };", 5),
        ("struct S { BOOL a; };", "typedef unsigned char BOOL;", 1),
        ("struct S { char a; int b; } PACKED;", "#define PACKED __attribute__((packed))", 5),
    ],
)
def test_the_file_that_defines_a_missing_name_is_named(
    layout, sizes, files, tmp_path, source, definition, size
):
    files({"mathlib.h": definition, "other.h": "int f(vec3_t a, BOOL b);"})
    message = layout(source, "--struct", "S", *ONE, status=2).stderr
    assert f"--include {tmp_path / 'mathlib.h'}" in message
    assert sizes(source, *ONE, "--include", tmp_path / "mathlib.h") == {"sysv-x64": size}


@pytest.mark.parametrize(
    "source", ["typedef struct { fixed x, y; } S;", "class S { fixed x, y; }; struct T { int a; };"]
)
def test_a_header_is_read_as_the_engine_includes_it(layout, files, source):
    files(
        {
            "src/MAIN.CPP": "#include <All.h>\n#include <SDL.h>",
            "include/all.h": '#include <dos.h>\ntypedef short fixed;\n#include "GAME.H"',
        }
    )
    found = layout(source, "--json", *ONE, name="include/game.h").json
    assert found["structs"][0]["abis"]["sysv-x64"]["size"] == 4
    assert "MAIN.CPP includes it" in found["problems"][0]["message"]


@pytest.mark.parametrize(
    "command",
    [
        {"arguments": ["cc", "-I", "../lib", "-DN=3", "-DM", "-UM", "-include../lib/a.h", "-fpack-struct=2"]},
        {"command": 'C:\\VC\\cl.exe /I"../lib" /D N=3 /FI../lib/a.h /Zp2 /c ../main.c'},
    ],
)
def test_the_builds_own_options_are_used(sizes, files, tmp_path, command):
    entry = {"directory": str(tmp_path / "build"), "file": "../main.c", **command}
    files({"main.c": '#include "game.h"', "lib/a.h": "typedef char A;", "lib/b.h": "typedef int B;"})
    files({"build/compile_commands.json": json.dumps([entry])})
    source = "#include <b.h>\nstruct S { A a[N]; B b[2];\n#ifdef M\nint m;\n#endif\nchar c; };"
    assert sizes(source, *ONE) == {"sysv-x64": 14}
    assert sizes(source, *ONE, "--pack", "1", "-DN=1") == {"sysv-x64": 10}


def test_damaged_compile_commands_are_named(layout, files):
    files({"compile_commands.json": '[{"file": 1}]'})
    assert "compile_commands.json: it is not a list of compile commands" in layout(PADDED, status=2).stderr


@pytest.mark.parametrize(
    "source",
    [
        "extern long double x; struct S { char a[sizeof x]; };",
        "template <class T> struct Raw { char a[sizeof(T)]; }; struct S { Raw<long double> r; };",
    ],
)
def test_a_size_that_clang_can_only_estimate_is_refused(layout, sizes, source):
    assert (
        "cannot be worked out under m68k" in layout(source, "--struct", "S", "--abi", "m68k", status=2).stderr
    )
    assert sizes(source, *ONE) == {"sysv-x64": 16}
