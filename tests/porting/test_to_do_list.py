"""``c layout FOLDER``: the structs that an engine treats as raw bytes."""

import pytest

TYPES = """\
typedef struct { char name[9]; long offset; } Entry;
typedef struct { short x, y; } Point;
typedef struct { char id[4]; } Tag;
typedef struct node { struct node *next; } Node;
"""


@pytest.fixture
def listed(cli, files, tmp_path):
    def run(body, *options, name="src/main.c"):
        head = "#include <stdio.h>\n#include <TYPES.H>\nvoid f(FILE *file, char *bytes, void *any) {"
        program = f"{head}\n{body}\n}}"
        files({"include/types.h": TYPES, name: program})
        found = cli("c", "layout", tmp_path, "--json", "--abi", "msvc-x86", "--abi", "sysv-x64", *options)
        return {each["struct"]: each for each in found.json["structs"]}

    return run


@pytest.mark.parametrize("name", ["src/main.c", "src/main.cpp"])
@pytest.mark.parametrize(
    ("body", "how"),
    [
        ("Entry e; fread(&e, 13, 1, file);", "read"),
        ("Entry e[4]; fwrite((char *)e, sizeof e, 1, file);", "written"),
        ("Entry *e; _read(3, e, 13);", "read"),
        ("void Sys_Load(void *, int); Sys_Load(any, 2 * sizeof(Entry));", "read"),
        ("void file_write(const void *, int); Entry e; file_write(&e, 13);", "written"),
        ("Entry e; memcpy(&e, bytes + 2, 13);", "read"),
        ("Entry *e = (Entry *)(bytes + 4);", "cast"),
        ("Entry *e = (Entry *)any;", "cast"),
        ("Entry e; bytes = (char *)&e;", "cast"),
    ],
)
def test_a_raw_use_is_found(listed, tmp_path, name, body, how):
    (struct,) = listed(body, name=name).values()
    assert (struct["struct"], struct["uses"]) == (
        "Entry",
        [{"how": how, "file": str(tmp_path / name), "line": 4}],
    )


@pytest.mark.parametrize(
    "body",
    [
        "Entry *e = (Entry *)malloc(sizeof(Entry));",
        "Entry a, b; memcpy(&a, &b, sizeof a); memset((char *)&a, 0, sizeof a);",
        "void read_entry(Entry *); Entry e; read_entry(&e); fread(&e.offset, 4, 1, file);",
        "Node *n = (Node *)any;",
        "fread(bytes, sizeof(Entry *), 1, file); /* fread(&e, sizeof(Entry), 1, file); */",
    ],
)
def test_other_uses_are_not_listed(listed, body):
    assert listed(body) == {}


def test_it_says_which_differ_and_why(listed):
    found = listed(
        "Entry e; Point *p; Tag t; fread(&t, 4, 1, file); p = (void *)bytes; fread(&e, 13, 1, file);"
    )
    differences = {
        name: (each["differs_between_abis"], each["differs_between_byte_orders"])
        for name, each in found.items()
    }
    assert list(differences.items()) == [
        ("Entry", (True, True)),
        ("Point", (False, True)),
        ("Tag", (False, False)),
    ]
    assert found["Entry"]["sizes"] == {"msvc-x86": 16, "sysv-x64": 24}


def test_a_struct_without_a_layout_stays_on_the_list(listed):
    found = listed("} typedef vec_t V; struct S { V v; }; void g(struct S *s) { fread(s, 4, 1, 0);")
    assert (found["S"]["sizes"], found["S"]["differs_between_abis"]) == ({}, None)
    assert "'vec_t'" in found["S"]["problems"][0]["message"]


def test_a_struct_is_found_by_name_in_a_folder(cli, files, tmp_path):
    files({"include/types.h": TYPES})
    assert cli("c", "layout", tmp_path, "--struct", "Point", "--json").json["abis"]["m68k"]["size"] == 4
    files({"old/types.h": TYPES})
    assert "each define Point" in cli("c", "layout", tmp_path, "--struct", "Point", status=2).stderr
