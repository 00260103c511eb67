"""Files as other programs write them give the table, or a message that says what they are."""

import gzip
import io
import zipfile

import pandas as pd
import pyreadstat
import pytest

import forsetiml
from forsetiml.errors import InputError
from forsetiml.tables.reading import statistical
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import ReadOptions

NAMES = ["age", "sex", "job", "ok"]
ROLES = {"target": "ok", "favorable": "yes", "sensitive": "sex"}
STRAY_ROLES = ("--target", "ok", "--favorable", "1", "--sensitive", "group")
LETTER = """Dear Ms. Okoro,

Thank you for your letter of last week, which reached us on Monday.
We have looked at the application again and will send the table soon.

Kind regards,
The loans office
"""


def read(data, **options):
    return read_table(data.encode() if isinstance(data, str) else data, ReadOptions(**options))


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.fixture(scope="module")
def people(cases):
    return pd.read_csv(cases / "headerless.data", names=NAMES, skipinitialspace=True)


@pytest.fixture(scope="module")
def files(cases, people, tmp_path_factory):
    folder = tmp_path_factory.mktemp("formats")
    people.to_csv(folder / "table.csv.gz", index=False)
    people.to_json(folder / "table.json", orient="records", indent=2)
    coded = people.assign(sex=people["sex"].map({"F": 1, "M": 2}))
    labels = {"sex": {1: "F", 2: "M"}}
    pyreadstat.write_sav(coded, folder / "table.sav", variable_value_labels=labels)
    pyreadstat.write_sav(people, folder / "table.zsav", compress=True)
    pyreadstat.write_dta(coded, folder / "labelled.dta", variable_value_labels=labels)
    pyreadstat.write_xport(people, folder / "table.xpt")
    inside = {"data/table.xls": (cases / "table.xls").read_bytes(), "__MACOSX/._table.xls": "x"}
    (folder / "mac.zip").write_bytes(zipped(inside))
    return {path.name: path for path in (*cases.iterdir(), *folder.iterdir())}


@pytest.fixture(scope="module")
def pipeline(people):
    return forsetiml.experiment(people, **ROLES).runs[0].pipeline


@pytest.mark.parametrize(
    "name",
    [
        *("spaces.txt", "table.jsonl", "table.json", "table.csv.zip", "table.csv.gz", "mac.zip"),
        *("table.xls", "table.dta", "labelled.dta", "table.sav", "table.zsav", "table.xpt"),
    ],
)
def test_each_format_gives_the_table_and_a_model_reads_it(name, files, people, pipeline):
    table, _ = read(files[name].read_bytes())
    assert table.values.to_dict("list") == people.to_dict("list")
    assert list(pipeline.predict(files[name])) == list(pipeline.predict(people))


@pytest.mark.parametrize(
    "name", ["table.csv.zip", "table.csv.gz", "table.xls", "table.dta", "table.sav", "table.jsonl"]
)
def test_half_a_file_is_refused(name, files):
    data = files[name].read_bytes()
    with pytest.raises(InputError, match=r"damaged|not valid"):
        read(data[: len(data) // 2 + 5])


def test_spss_is_measured_before_it_is_unpacked(files, monkeypatch):
    monkeypatch.setattr(statistical, "MAX_UNPACKED_BYTES", 1_000)
    with pytest.raises(InputError, match="unpacked file"):
        read(files["table.zsav"].read_bytes())


def test_json_keeps_its_numbers_and_its_gaps():
    table, _ = read('{"id":12345678901234567,"x":1.234}\n{"x":950}\n{"id":null,"x":null}\n')
    assert table.values["id"][0] == "12345678901234567"
    assert table.values["x"].fillna(0).tolist() == [1.234, 950, 0]


@pytest.mark.parametrize(
    ("data", "what"),
    [
        ("% made up\n@RELATION demo\n@attribute age numeric\n@data\n1\n", "ARFF"),
        ('[\n {"a": 1, "b": {"c": 2}},\n {"a": 2, "b": {"c": 3}}\n]', "nested JSON"),
        ('{\n "rows": [\n  {"a": 1}\n ]\n}', "nested JSON"),
        ('{"rows": [{"a": 1}]}', "nested JSON"),
        ("[\n 1,\n 2\n]", "JSON"),
        ("<!DOCTYPE html>\n<p>\nSign in\n", "web page"),
        (LETTER, "letter"),
        (zipped({"a.csv": "a\n1\n", "b.csv": "b\n1\n"}), "'a.csv'"),
        (gzip.compress(gzip.compress(b"a\n1\n")), "inside an archive"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_is_no_table_is_named(data, what):
    with pytest.raises(InputError, match=what):
        read(data)


def test_a_headerless_file_is_offered_the_option_that_reads_it(cli, cases, people, pipeline):
    file = cases / "headerless.data"
    roles = ("--target", "4", "--favorable", "yes", "--sensitive", "2", "--json")
    assert "--no-header" in cli("audit", file, *roles).err
    assert cli("audit", file, *roles, "--no-header").json["rows"]["used"] == 60
    named = ("--target", "ok", "--favorable", "yes", "--sensitive", "sex", "--json")
    assert cli("audit", file, *named, "--names", "age,sex,job,ok").json["rows"]["used"] == 60
    decided = pipeline.predict(file, reading={"no_header": True, "names": NAMES})
    assert list(decided) == list(pipeline.predict(people))


@pytest.mark.parametrize(
    ("text", "options", "columns"),
    [
        ("1,2\n3,4\n1,2\n", {"no_header": True}, {"1": [1, 3, 1], "2": [2, 4, 2]}),
        ("|Note\n1,2,3\n4,5,6\n", {"no_header": True}, {"1": [1, 4], "2": [2, 5], "3": [3, 6]}),
        ("1,2,\n3,4,\n", {"names": "a,b"}, {"a": [1, 3], "b": [2, 4]}),
        ("a,b\n1,2\n", {"names": "a,b"}, {"a": [1], "b": [2]}),
        ("x,y\n1,2\n", {"names": "a,b", "header_row": 1}, {"a": [1], "b": [2]}),
    ],
)
def test_stated_names(text, options, columns):
    assert read(text, **options)[0].values.to_dict("list") == columns


@pytest.mark.parametrize("names", ["a,b", "a,b,c,d"])
def test_names_must_be_as_many_as_the_columns(names):
    with pytest.raises(InputError, match="has 3 columns"):
        read("1,2,3\n4,5,6\n", names=names)


@pytest.mark.parametrize(("delimiter", "quoting"), [(" ", 2), (",", 2), ("\t", 0), (" ", 0)])
@pytest.mark.parametrize("columns", [NAMES, ["sex", "job"]])
def test_a_table_of_r_has_row_names(people, delimiter, quoting, columns):
    frame = people[columns].rename(index=lambda row: f"p{row}")
    table, report = read(frame.to_csv(sep=delimiter, quoting=quoting, index_label=False))
    assert table.values.to_dict("list") == {"column 1": list(frame.index), **frame.to_dict("list")}
    assert "row names" in report.notes[0]


def test_what_only_resembles_a_table_of_r_or_of_spaces():
    with pytest.raises(InputError, match="Line 2 has 3 values"):
        read("id,pay\n1,12,5\n2,13,5\n3,14,0\n")
    assert list(read("Report;final\nid;sex;ok\n1;F;no\n2;M;no\n")[0].values) == ["id", "sex", "ok"]
    assert list(read("name\nAda Obi\nBo Lind\nCy Roy\n")[0].values) == ["name"]


@pytest.mark.parametrize("padding", ["", ",,,,"])
def test_a_heading_between_sections_is_skipped(cases, padding):
    text = (cases / "section-line.csv").read_text().replace("rules", f"rules{padding}")
    table, report = read(text)
    assert len(table.values) == 70
    assert [rows.lines for rows in report.skipped if rows.reason == "heading"] == [[64]]


def test_stray_words_stop_only_what_rests_on_them(cli, cases):
    file = cases / "stray-words.csv"
    audited = cli("audit", file, *STRAY_ROLES, "--json")
    assert audited.json["rows"]["used"] == 80
    trained = cli("experiment", file, *STRAY_ROLES)
    assert trained.status == 2
    for name in ("'rate'", "'value'", "'dti'"):
        assert name in audited.err
        assert name in trained.err
    assert cli("audit", file, *STRAY_ROLES, "--legitimate", "dti").status == 2
    assert cli("audit", file, *STRAY_ROLES, "--missing", "drop").status == 2
    frame = pd.read_csv(file)
    with pytest.warns(UserWarning, match="count as missing"):
        result = forsetiml.audit(frame, target="ok", favorable=1, sensitive="group")
    assert result.rows.used == 80
