"""``text export`` and ``text import`` on a table of strings."""

import csv

import pytest

TABLE = """<strings>\r
  <!-- menu -->\r
  <string id="IDS_OK" value = 'Ok' hotkey="O"/>\r
  <string id="IDS_AT" value="At %.2f, %s"/>\r
  <string id="IDS_OK" value="Fish &#38; chips"/>\r
</strings>"""


@pytest.fixture
def translate(cli, tmp_path):
    def run(translations, encoding="utf-8", status=0):
        table, sheet = tmp_path / "English.xml", tmp_path / "strings.csv"
        table.write_bytes(TABLE.encode(encoding))
        cli("text", "export", table, sheet)
        rows = list(csv.DictReader(sheet.read_text("utf-8-sig").splitlines()))
        assert [row["source"] for row in rows] == ["Ok", "At %.2f, %s", "Fish & chips"]
        with sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows({**row, "translation": translations.get(row["id"], "")} for row in rows)
        return cli("text", "import", table, sheet, "-o", tmp_path / "French.xml", "--json", status=status)

    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_only_the_translated_values_change(translate, tmp_path, encoding):
    translate({"IDS_OK": "<Très>\nbien", "IDS_AT": "À %.1f : %s", "IDS_OK#2": "Fish & chips"}, encoding)
    expected = TABLE.replace("'Ok'", "'&lt;Très&gt;\\nbien'").replace("At %.2f, %s", "À %.1f : %s")
    assert (tmp_path / "French.xml").read_bytes() == expected.encode(encoding)


@pytest.mark.parametrize("text", ["%s à %.2f", "Ici", "%.2f %s %s"])
def test_fields_must_stay_in_their_order(translate, tmp_path, text):
    problems = translate({"IDS_AT": text}, status=1).json["problems"]
    assert [problem["code"] for problem in problems] == ["printf-fields"]
    assert not (tmp_path / "French.xml").exists()
