"""Headers as old projects keep them, and the types that each C library chooses for itself."""

import os

import pytest

from oldbytes.porting import ABIS

TWO = ("--abi", "msvc-x86", "--abi", "m68k")
GUARDED = """\
#ifndef TYPES_H
#define TYPES_H
#pragma pack(push, 1)
#define COUNT \\
    3
struct S {{
    char a;  // {0}
    int b;   /* {0}*/
    short c[COUNT];
}};
static const char *const text = "{0}";
#pragma pack(pop)
#endif
"""


@pytest.mark.parametrize("is_included", [False, True])
@pytest.mark.parametrize(
    ("words", "encoding", "line_end"),
    [
        ("café", "utf-8-sig", "\r\n"),
        ("café", "utf-16", "\r\n"),
        ("“café”…", "cp1252", "\r\n"),
        ("café", "mac-roman", "\r"),
        ("╔═ café", "cp437", "\r\n"),
        ("得点表", "cp932", "\r\n"),  # Its last byte is a backslash's, as in the next two.
        ("成功", "cp950", "\r\n"),
        ("誠", "cp936", "\n"),
        ("得点表", "euc-jp", "\n"),
    ],
)
def test_any_encoding_gives_the_same_layout(sizes, files, words, encoding, line_end, is_included):
    content = GUARDED.format(words).replace("\n", line_end).encode(encoding)
    files({"types.h": content})
    source = '#include "types.h"\n#include "types.h"' if is_included else content
    assert sizes(source, *TWO) == {"msvc-x86": 11, "m68k": 11}


def test_a_backslash_after_a_whole_character_still_joins_lines(sizes):
    source = "struct S { char a; // あ\\\nint b;\n};".encode("cp932")
    assert set(sizes(source, *TWO).values()) == {1}


@pytest.mark.parametrize(
    ("include", "name"),
    [
        (b'"..\\INC\\Types.H"', "inc/types.h"),
        (b'".\\\\Sub\\\\types.h"', "mes jeux (é)/sub/TYPES.H"),
        (b"<TYPES.H>", "mes jeux (é)/types.h"),
        (b"<types.h>", "mes jeux (é)/types.h"),
        (b"<Sys\\Own.h>", "更多/sys/own.h"),
        ('"été.h"'.encode(), "mes jeux (é)/e\u0301te\u0301.h"),
        ('"CAFÉ\\Œuvre.h"'.encode(), "mes jeux (é)/café/œuvre.h"),
    ],
)
def test_an_include_is_found_as_windows_finds_it(sizes, files, tmp_path, include, name):
    files({name: "#pragma once\nstruct S { char a[5]; };", "mes jeux (é)/x": "", "更多/x": ""})
    source = b"#include %b\n" % include * 2
    assert set(sizes(source, *TWO, "-I", tmp_path / "更多", name="mes jeux (é)/jeu.h").values()) == {5}


def test_two_folders_each_have_their_own_file_of_one_name(sizes, files):
    files({f"{name}/all.h": '#include "SIZE.H"' for name in "ab"})
    files({"a/size.h": "#define A 2", "b/size.h": "#define B 3"})
    source = '#include "a/all.h"\n#include "b/all.h"\nstruct S { char a[A * B]; };'
    assert set(sizes(source, *TWO).values()) == {6}


def test_a_type_without_a_name_is_not_spelled_with_its_path(layout, files):
    files({"Program Files (x86)/x": ""})
    source = "namespace N { struct S { struct { int a; } b[2]; }; }"
    assert "struct {...}[2]" in layout(source, *TWO, name="Program Files (x86)/game.h").stdout


@pytest.mark.skipif(os.name == "nt", reason="arguments are Unicode there")
def test_an_argument_that_is_not_unicode_is_named(layout):
    assert "only Unicode" in layout("struct S { int a; };", "-D", "A=\udce9", status=2).stderr


@pytest.mark.parametrize(
    ("before", "name", "expected"),
    [
        ("", "time_t", [8, 8, 4, 8, 4, 8, 4, 4]),
        ("#define _USE_32BIT_TIME_T\n#include <time.h>", "time_t", [4, 8, 4, 8, 4, 8, 4, 4]),
        ("#define _TIME_BITS 64\n#include <ctime>", "std::time_t", [8] * 8),
        ("", "off_t", [4, 4, 4, 8, 4, 8, 4, 4]),
        ("#define _FILE_OFFSET_BITS 64\n#include <sys/types.h>", "off_t", [4, 4, 8, 8, 8, 8, 8, 8]),
        ("", "clock_t", [4, 4, 4, 8, 4, 8, 4, 4]),
        ("", "ssize_t", [4, 8, 4, 8, 4, 8, 4, 4]),
        ("", "wint_t", [2, 2, 4, 4, 4, 4, 4, 4]),
        ("", "int_fast16_t", [4, 4, 4, 8, 4, 8, 4, 4]),
        ("#include <cstdint>", "std::uint_fast32_t", [4, 4, 4, 8, 4, 8, 4, 4]),
        ("typedef short time_t;", "time_t", [2] * 8),
    ],
)
def test_library_types(sizes, before, name, expected):
    assert sizes(f"{before}\nstruct S {{ {name} a; }};") == dict(zip(ABIS, expected, strict=True))


def test_a_library_type_is_a_hazard_and_takes_its_switch_from_an_option(layout, sizes):
    source = "struct S { time_t saved; uint_fast8_t a; int_fast64_t b; };"
    problems = {
        each["code"]: each["message"] for each in layout(source, "--json", "--struct", "S").json["problems"]
    }
    assert problems["library-type"].startswith("saved: ")
    assert "long" not in problems
    assert sizes(source, "--abi", "msvc-x86", "-D_USE_32BIT_TIME_T") == {"msvc-x86": 16}


def test_long_names_and_messages_take_linear_time(layout):
    name, message = "n" * 200_000, " due to requirement 'a" * 20_000
    source = f'struct {name} {{ int a; }}; struct S {{ struct {name} a; }}; _Static_assert(0, "{message}");'
    assert layout(source, "--struct", "S", "--json", *TWO).json["abis"]["m68k"]["size"] == 4
