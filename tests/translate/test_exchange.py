"""Exporting, merging and importing, on a game that knows nothing but its lines."""

from dataclasses import replace

import pytest

import oldbytes
from oldbytes.core import listening
from oldbytes.translate import Entry, Progress, export_messages, import_messages, read_entries, write_entries
from oldbytes.translate._exchange.mojibake import damage_in
from tests.translate.lines import STORY, catalog_of, texts_of


def sheet(path, catalog=None, **translations):
    export_messages(catalog or catalog_of(), path)
    write_entries(path, [replace(e, translation=translations.get(e.id, "")) for e in read_entries(path)])
    return path


def found(result):
    return [(problem.code, problem.severity, problem.where) for problem in result.problems]


@pytest.mark.parametrize("suffix", [".po", ".csv", ".xlsx"])
def test_only_translated_rows_change(tmp_path, suffix):
    catalog = catalog_of()
    assert not import_messages(catalog, [sheet(tmp_path / f"none{suffix}")]).transaction
    before = texts_of(catalog)
    result = import_messages(catalog, [sheet(tmp_path / f"t{suffix}", a2="=1+1", b1="  ", MAR1="3-4")])
    assert texts_of(catalog) == before | {"a2": "=1+1", "MAR1": "3-4"}
    assert (result.changed, result.problems, result.progress) == (
        2,
        [],
        [Progress("one", 3, 1), Progress("two2", 3, 1)],
    )
    catalog.workspace.undo()
    assert texts_of(catalog) == before


def test_exporting_again_keeps_work_and_added_columns(tmp_path):
    path = tmp_path / "t.csv"
    work = Entry("a1", "Good morning.", "Salut", status="checked", notes="why", extra={"Editor": "Kim"})
    write_entries(path, [work])
    export_messages(catalog_of(), path)
    entries = read_entries(path)
    assert (entries[0], len(entries)) == (replace(work, speaker="Ann", context="a hint"), len(STORY))


def test_exporting_from_the_patched_game_keeps_the_original_source(tmp_path):
    catalog, path = catalog_of(), sheet(tmp_path / "t.po", a1="Salut")
    import_messages(catalog, [path])
    before = path.read_bytes()
    export_messages(catalog, path)
    assert path.read_bytes() == before
    assert import_messages(catalog, [path]).problems == []


@pytest.mark.parametrize("suffix", [".po", ".csv"])
def test_an_update_of_the_game_moves_stales_and_retires_rows(tmp_path, suffix):
    path = sheet(tmp_path / f"t{suffix}", a1="Salut", a3="Oui", b1="Non")
    updated = {"one/a1": ("", "New."), "one/a2": STORY["one/a1"], "one/a3": ("", "Yes!")}
    for _ in range(2):
        export_messages(catalog_of(updated), path)
        assert [(e.id, e.translation, e.status) for e in read_entries(path)] == [
            ("a1", "", ""),
            ("a2", "Salut", ""),
            ("a3", "Oui", "stale"),
            ("b1", "Non", "obsolete"),
        ]
    catalog = catalog_of(updated)
    assert found(import_messages(catalog, [path])) == [("stale-translation", "warning", "a3")]
    assert texts_of(catalog) == {"a1": "New.", "a2": "Salut", "a3": "Yes!"}


def story(*texts):
    return catalog_of({f"one/a{number}": ("", text) for number, text in enumerate(texts)})


def test_of_lines_that_read_the_same_each_keeps_its_own_translation_when_they_move(tmp_path):
    texts = ("Coming?", "Yes.", "Not tired?", "Yes.", "Bye.")
    path = sheet(tmp_path / "t.csv", story(*texts), a3="Si.")
    reworded = ("Hi.", *texts[:3], "Yes!", "Bye.")
    for version, row in ((("Hi.", *texts), ("a4", "")), (reworded, ("a4", "stale")), (texts, ("a3", ""))):
        export_messages(story(*version), path)
        assert [(e.id, e.status) for e in read_entries(path) if e.translation] == [row]


def test_a_line_that_moves_and_is_reworded_is_stale_until_it_comes_back(tmp_path):
    old, new = ("Hello.", "One lantern is left.", "Bye."), ("Hi.", "Hello.", "Two lanterns are left.", "Bye.")
    path = sheet(tmp_path / "t.csv", story(*old), a1="Une lanterne.")
    for texts, place, status in ((new, "a2", "stale"), (old, "a1", "")):
        export_messages(story(*texts), path)
        assert [(e.id, e.status) for e in read_entries(path) if e.translation] == [(place, status)]
    export_messages(story("Hi.", "Hello.", "A quite different remark.", "Bye."), path)
    assert "a2" not in [e.id for e in read_entries(path) if e.translation]


@pytest.mark.parametrize("text", ["One lantern is left.", "Two lanterns are left."])
def test_exporting_one_group_takes_no_translation_from_a_like_line_of_another(tmp_path, text):
    first = {"one/a1": ("", "Hello."), "one/a2": ("", "One lantern is left.")}
    path = sheet(tmp_path / "t.csv", catalog_of(first), a2="Une lanterne.")
    export_messages(
        catalog_of(first | {"two/b1": ("", "Hello."), "two/b2": ("", text)}), path, groups=["two"]
    )
    assert [(e.id, e.status) for e in read_entries(path) if e.translation] == [("a2", "")]


def test_a_folder_gets_a_file_for_each_group(tmp_path):
    export_messages(
        catalog_of(), tmp_path / "team", format="po", merge_from=[sheet(tmp_path / "t.csv", b2="Oui")]
    )
    export_messages(catalog_of(), tmp_path / "team")
    assert sorted(path.name for path in (tmp_path / "team").glob("*.*")) == ["one.po", "two2.po"]
    catalog = catalog_of()
    import_messages(catalog, [tmp_path / "team"])
    assert texts_of(catalog)["b2"] == "Oui"


def test_exporting_one_group_keeps_the_work_on_the_others(tmp_path):
    path = sheet(tmp_path / "t.csv", a1="Salut")
    export_messages(catalog_of(), path, groups=["1-5"])
    assert [(e.id, e.status) for e in read_entries(path)] == [
        ("b1", ""),
        ("b2", ""),
        ("MAR1", ""),
        ("a1", ""),
    ]
    with pytest.raises(oldbytes.Error, match="no scene or group three; the game has one, two2"):
        export_messages(catalog_of(), path, groups=["three"])


def test_a_file_that_cannot_be_merged_is_not_overwritten(tmp_path):
    for content in ("my,notes\n", "id,translation\na1,x\na1,y\n"):
        (tmp_path / "t.csv").write_text(content)
        with pytest.raises(oldbytes.Error):
            export_messages(catalog_of(), tmp_path / "t.csv")
        assert (tmp_path / "t.csv").read_text() == content


def test_conflicts_between_sheets(tmp_path):
    paths = [
        sheet(tmp_path / "x.csv", a1="Salut", a3="Oui"),
        sheet(tmp_path / "y.po", a1="Bonjour", a3="Oui"),
    ]
    result = import_messages(catalog_of(), paths)
    assert (found(result), result.transaction) == ([("conflict", "error", "a1")], None)
    assert "x.csv:2" in result.problems[0].message
    for prefer, expected in (("first", "Salut"), ("last", "Bonjour")):
        catalog = catalog_of()
        import_messages(catalog, paths, prefer=prefer)
        assert texts_of(catalog)["a1"] == expected


def test_every_error_is_reported_by_id_and_nothing_changes(tmp_path):
    rows = "a1,Good evening.,x\na2,,x\na2,,y\nzz,,x\n,,lost\na3,,a|b\nb2, Yes. ,Oui\n"
    (tmp_path / "t.csv").write_text("id,source,translation\n" + rows)
    catalog = catalog_of()
    result = import_messages(catalog, [tmp_path / "t.csv"])
    assert [(p.code, p.where, p.line) for p in result.problems if p.severity == "error"] == [
        ("stale-source", "a1", 2),
        ("duplicate-id", "a2", 4),
        ("unknown-id", "zz", 5),
        ("unknown-id", None, 6),
        ("bar", "a3", 7),
    ]
    assert not catalog.workspace.history
    import_messages(catalog, [tmp_path / "t.csv"], skip_errors=True, allow=["stale-source"])
    assert texts_of(catalog) == texts_of(catalog_of()) | {"a1": "x", "b2": "Oui"}


def test_an_edited_speaker_column_is_not_dropped_in_silence(tmp_path):
    (tmp_path / "t.csv").write_text("id,speaker,translation\na1,Anne,x\nb1,Anne,y\n")
    assert found(import_messages(catalog_of(), [tmp_path / "t.csv"])) == [("edited-speaker", "warning", "a1")]


def test_repeats_are_filled_only_on_request(tmp_path):
    path = sheet(tmp_path / "t.csv", a3="Oui.")
    for fill, expected in ((False, "Yes."), (True, "Oui.")):
        catalog = catalog_of()
        import_messages(catalog, [path], fill_repeats=fill)
        assert texts_of(catalog)["b2"] == expected
    export_messages(catalog_of(), path, fill_repeats=True)
    assert [(e.id, e.status) for e in read_entries(path) if e.translation] == [("a3", ""), ("b2", "repeat")]


def test_ids_get_their_file_only_when_two_files_clash():
    catalog = catalog_of({"g/a": ("", "x")}, twin={"g/a": ("", "y")}, other={"h/b": ("", "z")})
    catalog.translate({"twin:a": "new"})
    assert texts_of(catalog) == {"b": "z", "story:a": "x", "twin:a": "new"}
    assert [problem.where for problem in catalog.check({"story:a": "|"})] == ["story:a"]
    with pytest.raises(oldbytes.Error, match="story:a: it has a bar"):
        catalog.translate({"story:a": "|"})
    assert catalog_of({"g/a": ("", "x")}).message("game/story:a").text == "x"


def test_an_empty_file_is_pointed_out_on_import_and_filled_on_export(tmp_path):
    for name in ("t.po", "t.xlsx"):
        (tmp_path / name).touch()
    assert found(import_messages(catalog_of(), [tmp_path / "t.po"])) == [("empty-file", "warning", None)]
    export_messages(catalog_of(), tmp_path / "t.xlsx")
    assert len(read_entries(tmp_path / "t.xlsx")) == len(STORY)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Привет, мир".encode("cp1252", "replace").decode(), "question marks for letters"),
        ("02-Jan", "a date that a spreadsheet made"),
        ("01/02/27", "a date that a spreadsheet made"),
        ("Cze?c", "question marks for letters"),
        ("Café".encode().decode("cp1252"), "UTF-8 that was opened in another encoding"),
        ("おはよう".encode().decode("cp932", "replace"), "UTF-8 that was opened in another encoding"),
        ("idées noires".encode("cp1252").decode("cp932"), "read as Shift JIS"),
    ],
)
def test_text_that_another_program_spoiled_is_pointed_out(tmp_path, text, cause):
    (problem,) = import_messages(catalog_of(), [sheet(tmp_path / "t.csv", a1=text)]).problems
    assert (problem.code, problem.line, cause in problem.message) == ("damaged-text", 2, True)
    assert problem.severity == "error"
    assert import_messages(catalog_of(), [tmp_path / "t.csv"], allow=["damaged-text"]).changed == 1


@pytest.mark.parametrize(
    "text", ["1/2", "What????", "???", "NÃO, não!", "Ângela à Noël", "Äpfel?! Öl? Ja.", "你好"]
)
def test_sound_text_is_not_taken_for_spoiled(tmp_path, text):
    assert import_messages(catalog_of(), [sheet(tmp_path / "t.csv", a1=text)]).problems == []


def test_what_a_merge_from_a_folder_leaves_behind_is_pointed_out(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.csv").write_text("id,translation\na1,Salut\nzz,Perdu\n")
    (tmp_path / "old/b.ods").touch()
    heard = []
    with listening(heard.append):
        export_messages(catalog_of(), tmp_path / "t.po", merge_from=[tmp_path / "old"])
    assert [(problem.code, problem.where) for problem in heard] == [
        ("skipped-file", None),
        ("unknown-id", "zz"),
    ]
    assert read_entries(tmp_path / "t.po")[0].translation == "Salut"


def test_a_folders_name_may_have_a_dot_and_accents(tmp_path):
    export_messages(catalog_of(), tmp_path / "équipe v1.2", format="po")
    assert len(read_entries(tmp_path / "équipe v1.2" / "one.po")) == 3
    with pytest.raises(oldbytes.Error, match="not that of the format po"):
        export_messages(catalog_of(), tmp_path / "t.csv", format="po")


@pytest.mark.parametrize("suffix", [".po", ".csv", ".xlsx"])
@pytest.mark.parametrize("wrong", [{"x/z": ("", "Other.")}, {"one/a1": ("", "Else."), "one/a3": ("", "No.")}])
def test_an_export_from_the_wrong_game_is_undone_by_the_right_one(tmp_path, suffix, wrong):
    path = sheet(tmp_path / f"t{suffix}", a1="Salut", a3="Oui", b1="Non", b2="Si")
    marks = {
        "a1": {"status": "checked", "notes": "Why?"},
        "b1": {"status": "stale"},
        "b2": {"status": "done"},
    }
    write_entries(path, [replace(entry, **marks.get(entry.id, {})) for entry in read_entries(path)])
    before, heard = read_entries(path), []
    with listening(heard.append):
        for story in (wrong, wrong, STORY):
            export_messages(catalog_of(story), path)
    assert (read_entries(path), [problem.code for problem in heard]) == (before, ["obsolete"])


def test_merging_names_every_conflict_and_can_settle_them(tmp_path):
    sheets = [sheet(tmp_path / f"{who}.csv", a1=f"{who}1", a2=f"{who}2", a3="Same") for who in "AB"]
    heard = []
    with listening(heard.append), pytest.raises(oldbytes.Error, match="2 translations"):
        export_messages(catalog_of(), tmp_path / "t.po", merge_from=sheets)
    assert [(problem.code, problem.where) for problem in heard] == [("conflict", "a1"), ("conflict", "a2")]
    export_messages(catalog_of(), tmp_path / "t.po", merge_from=sheets, prefer="last")
    first = read_entries(tmp_path / "t.po")[0]
    assert (first.translation, first.notes) == ("B1", "Also translated as: A1")


@pytest.mark.parametrize(
    ("original", "text", "is_damaged"), [("007", "7", True), ("1.50", "1.5", True), ("007", "008", False)]
)
def test_a_number_that_lost_its_zeros_is_pointed_out(original, text, is_damaged):
    assert (damage_in(text, original) is not None) == is_damaged
