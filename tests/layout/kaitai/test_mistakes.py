"""What a description is refused for."""

import pytest

from oldbytes.layout import DeclarationError, load_ksy

HEAD = "meta: {id: made, endian: le}\nseq:\n  - {id: first, type: u1}\n"
BOMB = "".join(f"-a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


@pytest.mark.parametrize(
    ("text", "line", "key", "reason"),
    [
        ("  - {id: b, type: u3}", 4, "/seq/1/type", "there is no type u3"),
        ("  - {id: b, size: frist}", 4, "/seq/1/size", "did you mean 'first'"),
        ("  - {id: b, size: first +}", 4, "/seq/1/size", "cannot be understood at its end"),
        ("  - {id: b, size: 1, if: first}", 4, "/seq/1/if", "expected boolean"),
        ("  - {id: b, size: 0xffffffffffffffff}", 4, "/seq/1", "over the limit for a file"),
        ("  - {id: b, sise: 1}", 4, "/seq/1/sise", "did you mean 'size'"),
        ("  - {id: first, size: 1}", 4, "/seq/1/id", "already has something called first"),
        ("  - {id: b, size: 1, process: os.system}", 4, "/seq/1/process", "os.system needs code of your own"),
        ("  - {id: b, size: first.__class__}", 4, "/seq/1/size", "has no __class__"),
        ("instances:\n  a: {value: b}\n  b: {value: a}", 5, "/instances/a/value", "depends on itself"),
        ("  - !!python/object/apply:os.getpid []", 4, "/seq/1", "expected a map"),
        ("\t- {id: b}", 4, None, "it is not YAML"),
        ("-a0: &a0 x\n" + BOMB, 10, None, "makes over 500,000 values"),
        ("-a: &a [*a]", 4, None, "holds itself"),
    ],
)
def test_a_mistake_is_named_with_its_file_line_and_key(tmp_path, text, line, key, reason):
    (path := tmp_path / "made.ksy").write_text(HEAD + text, encoding="utf-8")
    with pytest.raises(DeclarationError) as caught:
        load_ksy(path)
    assert (caught.value.file, caught.value.line, caught.value.where) == (str(path), line, key)
    assert reason in caught.value.message


def test_a_mistake_in_an_import_names_that_file(tmp_path):
    (tmp_path / "top.ksy").write_text("meta: {id: top, imports: [made]}", encoding="utf-8")
    with pytest.raises(DeclarationError, match=r"top\.ksy:1: /meta/imports/0: made\.ksy is neither"):
        load_ksy(tmp_path / "top.ksy")
    (tmp_path / "made.ksy").write_text(HEAD + "  - {id: b}", encoding="utf-8")
    with pytest.raises(DeclarationError, match=r"made\.ksy:4: /seq/1: it needs a size"):
        load_ksy(tmp_path / "top.ksy")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_description_saved_by_notepad_is_the_same(tmp_path, encoding):
    (tmp_path / "made.ksy").write_text(HEAD, encoding=encoding, newline="\r\n")
    assert load_ksy(tmp_path / "made.ksy").parse(b"\7").first == 7
