"""The right outcome, where a kept input shows only that there is no traceback."""

import json
from typing import Annotated

import openpyxl
import pytest

from fuzz.targets import TARGETS, samples
from fuzz.targets.examining import opened, write_files
from oldbytes import Error, FormatError, InvalidValueError, LimitError, limits
from oldbytes.core import write_csv
from oldbytes.games.reallive._gameexe import Gameexe
from oldbytes.layout import Record, Text, layout_format, this, u64
from oldbytes.translate import Catalog, apply_patch, export_messages, make_patch, read_entries


def test_undecodable_bytes_are_exported_as_a_mark_and_survive_an_import(tmp_path):
    record, data = samples.declared()["script"]
    script = record.parse(data)
    script.lines[0].text = "Go\udcffd day"
    workspace = opened({"script": script.build()}, [layout_format(record)])
    export_messages(Catalog(workspace), tmp_path / "all.po")
    entry = read_entries(tmp_path / "all.po")[0]
    assert entry.source == "Go\ufffdd day"
    assert not Catalog(workspace).translate({entry.id: entry.source})


def test_a_stored_declaration_cannot_name_pythons_own_attributes(tmp_path):
    target, seed = TARGETS["pack-layout"], "game:game/kept.json"
    stored = json.dumps(json.loads(target.seeds[seed]))
    assert '["palette"]' in stored
    with pytest.raises(FormatError, match="not as unpack wrote it") as refusal:
        target.run(seed, stored.replace('["palette"]', '["_layout_", "name"]').encode(), tmp_path)
    assert "not a path to a field" in str(refusal.value.__cause__)


def test_a_sheet_refuses_half_a_character():
    with pytest.raises(InvalidValueError, match="line 3: a cell has bytes that are no characters"):
        write_csv(["name"], [["sound"], ["\udcff"]])


def test_a_formula_without_a_result_in_a_rows_last_cell_is_text(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "source", "translation"])
    book.active.append(["a", "Hm", "=_="])
    book.save(tmp_path / "book.xlsx")
    assert [entry.translation for entry in read_entries(tmp_path / "book.xlsx")] == ["=_="]


def test_text_is_not_padded_to_an_absurd_size():
    class Padded(Record, endian="little"):
        size: u64
        name: Annotated[str, Text(this.size, "ascii", pad=" ")]

    with pytest.raises(Error, match="--limit file-bytes"):
        Padded(size=1 << 60, name="a").build()


def test_the_files_of_a_patch_are_limited_together(tmp_path):
    base = write_files(tmp_path / "base", {"a": b"1", "b": b"2"})
    make_patch(base, write_files(tmp_path / "new", {"a": bytes(3000), "b": bytes(3001)}), tmp_path / "mod")
    with limits.changed(file_bytes=6000), pytest.raises(LimitError, match="6,001"):
        apply_patch(tmp_path / "mod", base)


@pytest.mark.parametrize(("line", "value"), [(b"#A=--1", 7), (b"#A=X1-1", "N"), (b'#A="a",1', b"\x81")])
def test_a_setting_that_would_not_read_back_is_refused(line, value):
    settings = Gameexe(b"#FIRST=1\n" + line)
    with pytest.raises(InvalidValueError, match="run into what stands beside it") as raised:
        settings.with_fields([(settings.get("A").fields[0], value)])
    assert raised.value.line == 2
