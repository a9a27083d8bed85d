"""The right outcome, where a kept input shows only that there is no traceback."""

import json

import openpyxl
import pytest

from fuzz.targets import TARGETS, samples
from fuzz.targets.examining import opened
from oldbytes import FormatError, InvalidValueError
from oldbytes.core import write_csv
from oldbytes.layout import layout_format
from oldbytes.translate import Catalog, export_messages, read_entries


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
