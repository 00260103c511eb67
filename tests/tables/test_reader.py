import csv
import io

import numpy as np
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables import limits
from forsetiml.tables.numerals import parse_numbers
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import ReadOptions

HEADER = ["name", "sex", "zip", "income", "rate", "insurance"]
ROWS = [
    ["Renée Müller", "Female", "01067", "41200", "3.5", "None"],
    ["José Núñez", "Male", "10115", "1250000", "12.25", "Basic"],
    ["Anna Schön", "Female", "04109", "980", "0.5", "None"],
    ["Jörg Weiß", "Male", "80331", "56000", "-7", "Full"],
]


def write(rows=ROWS, header=HEADER, delimiter=",", end="\n", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=end, **dialect).writerows([header, *rows])
    return text.getvalue()


def respell(column, change):
    index = HEADER.index(column)
    return [[*row[:index], change(row[index]), *row[index + 1 :]] for row in ROWS]


def read(text, **options):
    return read_table(text if isinstance(text, bytes) else text.encode(), ReadOptions(**options))


def refusal(text, **options):
    with pytest.raises(InputError) as caught:
        read(text, **options)
    return caught.value


def column(text, name="x", **options):
    return read(text, **options)[0].values[name].tolist()


CLEAN = write()
FIRST, *BODY = CLEAN.splitlines(keepends=True)
SAME_AS_CLEAN = {
    "tabs": write(delimiter="\t"),
    "pipes": write(delimiter="|"),
    "decimal commas": write(respell("rate", lambda v: v.replace(".", ",")), delimiter=";"),
    "quoted decimal commas": write(respell("rate", lambda v: v.replace(".", ","))),
    "sep line": "sep=;\n" + write(delimiter=";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "mark before a quote": write(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "utf-16": write(delimiter="\t", end="\r\n").encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "old Mac line ends": write(end="\r"),
    "no final line end": CLEAN.rstrip(),
    "title": "Applicants, third quarter\n\n" + CLEAN,
    "padded title": "Applicants,,,,,\nExported,2024-01-05,,,,\n,,,,,\n" + CLEAN,
    "names above names": "Person,,,Loan,,\n" + CLEAN,
    "units": FIRST + "-,,,(EUR),in %,\n" + "".join(BODY),
    "blank rows": FIRST + "\n" + BODY[0] + " \n,,,,,\n" + "".join(BODY[1:]) + "\n\n",
    "totals": CLEAN + "Total,,,1348180,9.25,\n",
    "bare totals": CLEAN + ",,,1348180,,\n",
    "subtotals": FIRST + "".join(BODY[:2]) + "Subtotal,,,1291200,,\n" + "".join(BODY[2:]),
    "footnote": CLEAN + "Total,,,1348180,,\n\nSource: our records,,,,,\n",
    "joined files": FIRST + "".join(BODY[:2]) + FIRST + "".join(BODY[2:]),
    "spaces after commas": write(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "thousands": write(respell("income", lambda v: f"{int(v):,}")),
    "spaced thousands": write(respell("income", lambda v: f"{int(v):,}".replace(",", " "))),
    "currency": write(respell("income", lambda v: f"${int(v):,}.00")),
    "percent": write(respell("rate", lambda v: f"{v}%")),
    "accountant's minus": write(respell("rate", lambda v: v.replace("-7", "(7)"))),
    "padded cells": write(respell("sex", lambda v: f" {v}\xa0")),
    "identical duplicate": write([[*row, row[1]] for row in ROWS], [*HEADER, "sex"]),
}


def test_clean_file():
    table, report = read(CLEAN)
    assert table.values.to_dict("list") == {
        "name": [row[0] for row in ROWS],
        "sex": ["Female", "Male", "Female", "Male"],
        "zip": ["01067", "10115", "04109", "80331"],
        "income": [41200, 1250000, 980, 56000],
        "rate": [3.5, 12.25, 0.5, -7],
        "insurance": ["None", "Basic", "None", "Full"],
    }
    assert (report.format, report.header_row, report.delimiter) == ("csv", 1, ",")
    assert not report.skipped


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_reads_as_the_clean_file(kind):
    pd.testing.assert_frame_equal(read(SAME_AS_CLEAN[kind])[0].values, read(CLEAN)[0].values)


def test_reports_skipped_rows_by_line():
    text = 'Report\n\nx,note\n1,"two\nlines"\n\n2,b\n4,c\nTotal,\n'
    table, report = read(text)
    assert table.values["note"].tolist() == ["two\nlines", "b", "c"]
    assert report.header_row == 3
    assert {skip.reason: skip.lines for skip in report.skipped} == {
        "title": [1],
        "blank": [2, 6],
        "totals": [9],
    }


@pytest.mark.parametrize(
    "text",
    [
        "x,loss\n1,Total\n2,Partial\n3,Total\n",
        "x,firm,sex\n1,Shell,F\n2,Esso,M\n3,Total,F\n",
        "name,x,y\nAnn,1,a\nBob,2,b\nCy,,\n",
        ",x,y\n0,1,a\n1,2,b\n2,3,a\n",
        ",x,y,z\n0,1,,a\n1,2,5,b\n2,3,6,a\n",
        "a,,c,x\nu,v,w,1\nu,v,w,2\nu,v,w,3\n",
        "x,2019,2020\n1,5,6\n2,7,8\n3,9,9\n",
    ],
)
def test_no_person_is_taken_for_a_header_or_a_total(text):
    assert len(column(text)) == 3


def test_different_columns_of_one_name_are_both_renamed():
    table, report = read("sex,sex,x\nF,M,1\nM,M,2\n")
    assert list(table.values) == ["sex (1)", "sex (2)", "x"]
    assert "'sex (2)'" in report.notes[0]


def test_late_decimal_and_late_category():
    table, _ = read("x,c\n" + "1,F\n" * 50_000 + "1.5,new\n")
    assert table.values.iloc[-1].tolist() == [1.5, "new"]
    assert table.values.iloc[0].tolist() == [1, "F"]


def test_a_cell_reads_alike_whatever_stands_beside_it():
    wide = {"1\xa0000": 1000, "\uffe5123": 123, "\uff11\uff12": 12}
    cells = wide | dict.fromkeys(["10²", "①", "½", "$1e5", "5 m"], np.nan)
    together = parse_numbers(list(cells), ".")
    np.testing.assert_array_equal(together, list(cells.values()))
    np.testing.assert_array_equal(together, [parse_numbers([cell], ".")[0] for cell in cells])


def test_markers_are_missing_numbers_but_categories_otherwise():
    table, _ = read("x,c\n1,?\n?,NA\nNA,null\nN/A,a\nnull,\n#DIV/0!,a\n")
    assert table.values["x"].isna().tolist() == [False] + [True] * 5
    assert table.cells["x"][1] == "?"
    assert table.values["c"].tolist() == ["?", "NA", "null", "a", np.nan, "a"]


def test_long_identifiers_keep_every_digit():
    digits = ["12345678901234567", "12345678901234568"]
    assert column("x,y\n" + "".join(f"{text},1\n" for text in digits)) == digits


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x,y\n1.234,a\n2.5,b\n", [1.234, 2.5]),
        ("x,y\n1.234,a\n2.345,b\n", [1.234, 2.345]),
        ("x;y\n1.234;0,5\n2.345;1\n", [1234, 2345]),
        ("x;y\n1,234;0,5\n2,345;1\n", [1.234, 2.345]),
        ("x;y\n1.234;0.5\n2.345;1\n", [1.234, 2.345]),
        ("x;y\n1.234,5;a\n2.345;b\n", [1234.5, 2345]),
        ('x,y\n"12,34,567",a\n"1,000",b\n', [1234567, 1000]),
    ],
)
def test_decimal_mark_is_taken_from_the_file(text, expected):
    assert column(text) == expected


@pytest.mark.parametrize("delimiter", [";", "\t", ","])
def test_ambiguous_number_asks_for_the_decimal_mark(delimiter):
    text = "x,y\n950,a\n1.234,b\n".replace(",", delimiter)
    error = refusal(text)
    assert error.field == "decimal"
    assert "'1.234' on line 3" in error.message
    assert column(text, decimal=",") == [950, 1234]
    assert column(text, decimal=".") == [950, 1.234]


def test_stray_word_among_numbers_asks_for_the_type():
    text = "x,y\n" + "".join(f"{n},a\n" for n in range(30)) + "unknown,b\n"
    error = refusal(text)
    assert error.field == "column_kinds.x"
    assert "'unknown' on line 32" in error.message
    table, report = read(text, column_kinds={"x": "numeric"})
    assert table.values["x"].isna().sum() == 1
    assert "'unknown'" in report.notes[0]
    assert column(text, column_kinds={"x": "categorical"})[-1] == "unknown"


def test_few_numbers_and_a_word_are_categories():
    assert column("x,y\n0,a\n1,a\n2,b\n3+,b\n") == ["0", "1", "2", "3+"]


@pytest.mark.parametrize(
    ("text", "options", "field", "cause"),
    [
        ("", {}, "file", "empty"),
        ("\n \n,,\n", {}, "file", "empty"),
        ("a,b,c\n", {}, "file", "no rows"),
        (bytes(range(256)) * 20, {}, "file", "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(60), {}, "file", "binary"),
        (b"\x1f\x8b\x08", {}, "file", "gzip"),
        (b"PK\x03\x04 and no more", {}, "file", "damaged"),
        (b"PAR1\x15\x04 and no more", {}, "file", "damaged"),
        ("a,b\n1,2\n3,4,5\n6,7\n", {}, "file", "Line 3 has 3 values"),
        ("a,b,c\n1,2,3\n4,5\n", {}, "file", "Line 3 has 2 values"),
        ('a,b\n1,2\n3,"open\n5,6\n', {}, "file", "Line 3 opens a quote"),
        ("39,Male,1\n50,Female,0\n38,Male,1\n", {}, "no_header", "Line 1 holds data"),
        ("x,y\n12%,a\n0.12,b\n", {}, "column_kinds.x", "mixes units"),
        (CLEAN, {"header_row": 40}, "header_row", "Line 40"),
        (CLEAN, {"encoding": "klingon"}, "encoding", "'klingon'"),
        (CLEAN, {"encoding": "hex"}, "encoding", "'hex'"),
        (CLEAN, {"encoding": "ascii"}, "encoding", "not 'ascii' text"),
        (CLEAN, {"delimiter": '"'}, "delimiter", "cannot be"),
        (",".join(f"c{n}" for n in range(2001)), {}, "file", "2,000 columns"),
    ],
)
def test_refusals_name_the_cause(text, options, field, cause):
    error = refusal(text, **options)
    assert error.field == field
    assert cause in error.message


def test_row_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert "3 rows" in refusal(CLEAN).message


def test_corrections_override_what_is_detected():
    text = "a:b\nmiasto:x\nŁódź:1\n".encode("cp1250")
    table, _ = read(text, encoding="cp1250", delimiter=":", header_row=2)
    assert table.values.to_dict("list") == {"miasto": ["Łódź"], "x": [1]}


@pytest.mark.parametrize("sign", ["€", "£", "\N{MINUS SIGN}", "≤", "é", "≥€≤"])
@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "cp1252"])
@pytest.mark.parametrize("rows", [3, 300])
def test_a_lone_symbol_is_read_as_written(sign, encoding, rows):
    lines = "".join(f"Female,{sign}{number + 1},yes\n" for number in range(rows))
    data = f"sex,amount,paid\n{lines}".encode(encoding, errors="replace")
    table, _ = read(data)
    assert table.cells["amount"][0] == data.decode(encoding).split(",")[3]


LOANS = "name,sex,amount,status\n" + "".join(
    f"p{row},{'FM'[row % 2]},{row}00,{'bad' if row % 3 else 'good'}\n" for row in range(1, 21)
)


@pytest.mark.parametrize(
    "row",
    [
        "Total,-,21000,\u2013",
        "Total,N/A,21000,N/A",
        "Total,Total,21000,Total",
        "Total,,21000,6 good",
        "Ergebnis,,,20",
        "Razem,,21000,",
    ],
)
def test_a_totals_row_is_known_by_its_label_or_its_sums(row):
    table, report = read_table(f"{LOANS}{row}\n".encode())
    assert table.values.equals(read_table(LOANS.encode())[0].values)
    assert [skipped.reason for skipped in report.skipped] == ["totals"]


@pytest.mark.parametrize(
    "row", ["Sum Wong,F,300,good", "Ann,F,21000,", "Ann,-,300,N/A", "Ann,X,21000,late"]
)
def test_a_last_person_is_no_totals_row(row):
    assert len(read_table(f"{LOANS}{row}\n".encode())[0].values) == 21
