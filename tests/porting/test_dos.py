"""16-bit DOS compilers."""

import pytest

DOS = ("--abi", "dos16")


@pytest.mark.parametrize(
    ("members", "size"),
    [
        ("long starts[3]; unsigned lengths[3], width, height; char name[16];", 38),
        ("char a; int b; long c; double d; long double e;", 25),
        ("enum { A } a; int32_t b; DWORD c; size_t d; BOOL e;", 14),
        ("char near *a; char far *b; int huge *c; void _seg *d; struct S __far *e[2];", 20),
        ("char far *a, *b; char far * near *c;", 8),
        ("int a, far *b[2], c;", 12),
        ("\n#define FAR _far\n#define BYTES char far *\nchar FAR *a, *b; BYTES c;", 10),
        ("void (far *a)(void); int (far pascal *b)(char near *); void interrupt (*c)();", 12),
        ("char raw[sizeof(char far *) + sizeof(long double)];", 14),
        ("unsigned a : 3, b : 13, c : 9; char d;", 5),
    ],
)
def test_sizes(sizes, members, size):
    assert sizes(f"struct S {{ {members} }};", *DOS) == {"dos16": size}


@pytest.mark.parametrize(("model", "size"), [("small", 6), ("medium", 8), ("compact", 10), ("large", 12)])
def test_plain_pointers_follow_the_memory_model(layout, model, size):
    source = "struct S { char *a, *b; void (*think)(); };"
    found = layout(source, "--struct", "S", "--json", *DOS, "--memory-model", model).json
    assert found["abis"]["dos16"]["size"] == size
    assert "memory-model" not in [each["code"] for each in found["problems"]]
    assert "--memory-model" in layout(source, *DOS).stdout


@pytest.mark.parametrize(("before", "options"), [("", ["--pack", "2"]), ("#pragma option -a\n", [])])
def test_word_alignment(sizes, before, options):
    assert sizes(f"{before}struct S {{ char a; long b; char c; }};", *DOS, *options) == {"dos16": 8}


@pytest.mark.parametrize(
    "members",
    ["unsigned a : 3; char b;", "unsigned a : 9, b : 9;", "int a : 9; char b : 4;", "virtual void f();"],
)
def test_what_the_compilers_disagree_on_is_refused(layout, members):
    assert (
        "each compiler treats in its own way" in layout(f"struct S {{ {members} }};", *DOS, status=2).stderr
    )


def test_beside_dos_the_keywords_mean_nothing(layout, sizes):
    source = "struct S { char far *name; int a; };"
    assert sizes(source, *DOS, "--abi", "sysv-x64") == {"dos16": 6, "sysv-x64": 16}
    assert "char far *" in layout(source, *DOS).stdout
    assert "--abi dos16" in layout(source, status=2).stderr


def test_it_is_declared_like_any_other(layout):
    module = {"__name__": "declared"}
    exec(layout("struct S { int a; char far *p; };", "--declare", *DOS).stdout, module)
    assert (module["S"].parse(b"\xff\xff\1\0\2\0").a, module["S"].parse(b"\0\0\1\0\2\0").p) == (-1, 0x20001)
