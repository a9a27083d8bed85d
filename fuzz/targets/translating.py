"""Translation files, the control codes in them, and patches."""

import io
import tempfile
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import oldbytes
from fuzz.harness import Target, must_succeed, refusable
from oldbytes import translate
from oldbytes.core import HasMessages, allowing
from oldbytes.translate._exchange.files import parsed, updated

from . import samples
from .examining import files_in, opened, write_files


def _novel(**options):
    name = "SEEN0001.TXT"
    return opened(
        {name: samples.scenario_bodies()[name], "Gameexe.ini": samples.game("reallive")["Gameexe.ini"]},
        **options,
    )


@cache
def exported(*suffixes):
    with tempfile.TemporaryDirectory() as scratch:
        catalog = translate.Catalog(_novel())
        translate.export_messages(catalog, Path(scratch, "all.csv"))
        entries = translate.read_entries(Path(scratch, "all.csv"))
        entries = [
            replace(each, translation=each.source.replace("e", "a"), notes="A note") for each in entries
        ]
        for suffix in suffixes:
            translate.write_entries(Path(scratch, "out", f"SEEN0001{suffix}"), entries, catalog=catalog)
        return files_in(Path(scratch, "out"))


def importing(name, content, scratch):
    path = write_files(scratch, {name: content}) / name
    with refusable():
        translate.import_messages(translate.Catalog(_novel()), [path], skip_errors=True)
    translate.export_messages(translate.Catalog(_novel()), path)
    with must_succeed("reading what was just exported"):
        translate.read_entries(path, catalog=translate.Catalog(_novel()))


def _unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file.getvalue()


def zipped(make_zip, name, run):
    """A target over a ZIP file's own bytes, and over each of its members."""

    def seeds():
        return {
            name: make_zip(),
            **{key: data for key, data in _unzipped(make_zip()).items() if "theme" not in key},
        }

    def run_member(seed, content, scratch):
        run(name, content if seed == name else _zipped({**_unzipped(make_zip()), seed: content}), scratch)

    return Target(seeds, run_member)


CODED = {
    "title": r"The \m{A} of \i{intA[0]} and \s{strS[0]}",
    "flow": r"\{Ann}Hello, \c{2}world\c{}!\nNext line\p and\r more \wait{100}\size{20}big\size{} \shake{1}",
    "values": r"\s{strS[0]} \i{intA[1] + 2} \pos{1, 2}\mvx{-3} \m{A} \l{B, 1} \ruby{over}={under} words",
    "japanese": r"\{＊Ａ}「\ruby{漢字}={かんじ}です。」",
    "rich": r"\b bold\u \i:3{intA[0]} \e{1} \em{2} é ü a_long_word_that_does_not_fit_on_one_line",
}
_TEXT_OPTIONS = {
    "plain": {},
    "western": {"transform": "western", "window": "12x2"},
    "korean": {"transform": "korean", "wrap": "none"},
    "rlbabel": {"rlbabel": True, "transform": "western"},
}


def _texts():
    """Named by the options, the position of the message that is translated, and the text."""
    seeds = {f"{mode}:1:{name}": CODED[name] for mode in _TEXT_OPTIONS for name in ("flow", "values")}
    seeds |= {"plain:0": CODED["title"], "plain:2": CODED["japanese"], "rlbabel:1": CODED["rich"]}
    seeds |= {f"dungeon:{position}": "KEEP\nOUT." for position in range(4)}
    return {name: text.encode() for name, text in seeds.items()}


def control_codes(seed, content, scratch):
    mode, position, *_ = seed.split(":")
    if mode == "dungeon":
        document = opened({"DUNGEON.DAT": samples.dungeon_files()["LITTLE.DAT"]}).document()
    else:
        document = opened(samples.game("reallive"), **_TEXT_OPTIONS[mode]).document("SEEN.TXT")
    script = document.ability(HasMessages)
    texts = {list(script.messages())[int(position)].id: content.decode(errors="replace")}
    script.check_translations(texts)
    if isinstance(script, translate.HasPreview):
        with refusable():
            script.preview(*next(iter(texts.items())))
    with allowing(["garbled", "needs-rlbabel"]):
        script.translate(texts)
    with must_succeed("reading what was just translated"):
        list(document.ability(HasMessages).messages())


_GAME_LINE = b'\ngame = "../translation-1/game"\n'
_BASE = {"a.dat": bytes(range(200)), "same.txt": b"same", "sub/old.dat": b"old"}
_MODDED = {"a.dat": bytes(range(10, 220)), "same.txt": b"same", "sub/new.dat": b"new", "copy.txt": b"same"}


@cache
def _patch():
    with tempfile.TemporaryDirectory() as scratch:
        base, modded = (
            write_files(Path(scratch, name), files) for name, files in (("a", _BASE), ("b", _MODDED))
        )
        translate.make_patch(base, modded, Path(scratch, "mod"))
        return Path(scratch, "mod").read_bytes()


def patching(name, content, scratch):
    game = write_files(scratch / "game", _BASE)
    with refusable():
        if translate.apply_patch(write_files(scratch, {name: content}) / name, game):
            with must_succeed("undoing the patch"):
                translate.undo_patch(game)
    left = {name: data for name, data in files_in(game).items() if not name.startswith(".oldbytes/")}
    assert left == _BASE, "a patch that was refused or undone changed the game"


def table_or_catalogue(name, content, scratch):
    """What a reader gives must be changed in place and read again as it was meant."""
    file = parsed(name, content)
    entries = [replace(each, translation=f"{each.translation}a") for each in file.entries[1:]]
    entries.append(translate.Entry("new.1", "Four", "Vier"))
    data = updated(file, entries)
    with must_succeed("reading what was just written"):
        again = parsed(name, data).entries
    assert _work_in(again) == _work_in(entries), "writing and reading changed a translation"
    if not name.startswith("short"):  # Those have every kind of row, and belong to no game.
        importing(name, content, scratch)


def _work_in(entries):
    return sorted((each.id, each.source, each.translation) for each in entries if each.id and each.is_ready)


def _short(suffix):
    entries = [
        translate.Entry("a.1", "One\\n", '=Eins, "1"\n', speaker="Ann", notes="Why", status="done"),
        translate.Entry("a.2", "Two", "Zwölf", status="stale", context="a choice", extra={"By": "Kim"}),
        translate.Entry("a.3", "Three", "Drei", status="obsolete"),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        translate.write_entries(Path(scratch, f"short{suffix}"), entries)
        return files_in(Path(scratch))


@cache
def _project():
    """With the game that it is for."""
    samples_folder = Path(__file__).parents[2] / "tests/stored/samples"
    return files_in(samples_folder / "project-1"), files_in(samples_folder / "translation-1/game")


def project_file(name, content, scratch):
    write_files(scratch / "translation-1/game", _project()[1])
    folder = write_files(scratch / "project", {**_project()[0], name: content})
    if name.startswith("built/"):
        translate.Catalog(opened(files_in(folder / "built"))).messages()
        return
    # No byte of a setting may choose a file outside the scratch folder, or a layout to run.
    if name == "oldbytes.toml" and not (_GAME_LINE in content and b"layout" not in content):
        return
    with translate.Project(folder, oldbytes.open) as project:
        project.build(skip_errors=True)
        project.update()


TARGETS = {
    "text-csv": Target(lambda: exported(".csv") | _short(".csv"), table_or_catalogue),
    "text-po": Target(lambda: exported(".po") | _short(".po"), table_or_catalogue),
    "text-xlsx": zipped(lambda: exported(".xlsx")["SEEN0001.xlsx"], "SEEN0001.xlsx", table_or_catalogue),
    "text-resources": Target(lambda: exported(".utf", ".sjs"), importing),
    "text-project": Target(lambda: _project()[0], project_file),
    "text-codes": Target(_texts, control_codes),
    "patch": zipped(_patch, "mod.obpatch", patching),
}
