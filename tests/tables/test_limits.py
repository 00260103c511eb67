"""Files past a limit, most of them small, are refused by a process that has little memory."""

import gzip
import io
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from forsetiml.tables.reading.reader import read_table

AUDIT_EACH_UNDER_A_CAP = """
import contextlib, io, json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
from forsetiml.cli.main import main
for path in sys.argv[1:]:
    with contextlib.redirect_stderr(io.StringIO()) as message:
        try:
            main(["audit", path, "--target", "a", "--favorable", "1", "--sensitive", "b"])
        except SystemExit as stop:
            print(json.dumps([stop.code, message.getvalue()]), flush=True)
"""
SHEET = "xl/worksheets/sheet1.xml"
LONG = "x" * 30_000


def workbook(rows, after="", shared=""):
    """An empty workbook, with this XML as its sheet's rows and as its shared texts."""
    empty, file = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(empty)
    parts = {
        SHEET: f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{shared}</t></si></sst>",
    }
    with zipfile.ZipFile(empty) as source, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in (
            {name: source.read(name) for name in source.namelist()} | parts
        ).items():
            book.writestr(name, content)
    return file.getvalue()


def row(number, column="A", value=1, kind="n"):
    return f'<row r="{number}"><c r="{column}{number}" t="{kind}"><v>{value}</v></c></row>'


def padded_workbook():
    file = io.BytesIO(workbook(row(1)))
    with (
        zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/worksheets/sheet2.xml", "w") as sheet,
    ):
        for _ in range(1025):
            sheet.write(b" " * 2**20)
    return file.getvalue()


def overstated_zip():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("table.csv", "a,b\n1,2\n")
        archive.infolist()[0].file_size = 3 * 2**30
    return file.getvalue()


def parquet(columns, **settings):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file, compression="zstd", store_schema=False, **settings)
    return file.getvalue()


def repeated(value, count):
    return pa.DictionaryArray.from_arrays(np.zeros(count, np.int32), value)


def names(count):
    return ",".join(f"c{number}" for number in range(count)).encode() + b"\n"


DELTA = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
TOO_LARGE = {
    "one huge line": (lambda: b"a,b\n" + b"1," * 50_000_000, "line 2 is longer than the limit"),
    "one huge row": (lambda: b"a,b\n" + b'"x\ny",' * 3_000_000, "line 2 is longer than the limit"),
    "one huge value": (lambda: b"a,b\n" + b"1,2\n" * 300 + b"1," + b"x" * 10**6, "Line 302"),
    "wide header": (lambda: names(900_000) + b"1\n", "2,000 columns"),
    "short lines under a wide header": (
        lambda: names(2_000) * 100 + b"1\n" * 240_000,
        "Line 101 has 1 value,",
    ),
    "rows under a quoted header": (lambda: b'"a","b"\n' + b"1,2\n" * 10_001_000, "10,000,000 rows"),
    "quoted rows": (lambda: b"a,b\n" + b'1,"2"\n' * 10_000_001, "10,000,000 rows"),
    "rows of an old Mac": (lambda: b"a,b\r" + b"1,2\r" * 10_001_000, "10,000,000 rows"),
    "groups": (
        lambda: b"a,b\n" + b"".join(b"%d,g%d\n" % (n % 2, n) for n in range(100_000)),
        "1,000 groups",
    ),
    "gzip that unpacks large": (lambda: gzip.compress(b"1,2\n" * 2**20) * 5_000, "unpacked file"),
    "zip that says it unpacks large": (overstated_zip, "unpacked file"),
    "JSON with new keys in each row": (
        lambda: b"".join(b'{"c%d":1}\n' % (n % 2_000) for n in range(200_000)),
        "too few keys",
    ),
    "xls with far corners": (
        (Path(__file__).parents[1] / "cases/far-corners.xls").read_bytes,
        "unpacked workbook",
    ),
    "xlsx that unpacks large": (padded_workbook, "unpacked workbook"),
    "xlsx with a far corner": (
        lambda: workbook(row(1) + row(1_048_576, "XFD")),
        "1,048,576 rows and 16,384 columns",
    ),
    "xlsx with a far corner and no addresses": (
        lambda: workbook(
            f"<row>{'<c><v>1</v></c>' * 1_900}</row>" + "<row><c><v>1</v></c></row>" * 99_999
        ),
        "100,000 rows and 1,900 columns",
    ),
    "xlsx with a far column": (lambda: workbook(row(1) + row(2, "XFD")), "2,000 columns"),
    "xlsx that shares a long text": (
        lambda: workbook("".join(row(n, value=0, kind="s") for n in range(1, 99_999)), shared=LONG),
        "unpacked workbook",
    ),
    "xlsx that merges a long text": (
        lambda: workbook(
            row(1, value=0, kind="s") + row(500_000),
            '<mergeCells><mergeCell ref="A1:A499999"/></mergeCells>',
            LONG,
        ),
        "unpacked workbook",
    ),
    "Parquet that repeats a long text": (
        lambda: parquet({"a": repeated([LONG], 1_000_000)}),
        "unpacked Parquet",
    ),
    "Parquet that repeats a huge text": (
        lambda: parquet({"a": repeated([LONG * 30], 1_000)}),
        "'a' holds a value longer",
    ),
    "Parquet that repeats it in a list": (
        lambda: parquet({"a": pa.ListArray.from_arrays([0, 10**6], repeated([LONG], 10**6))}),
        "unpacked Parquet",
    ),
    "Parquet that repeats it as a prefix": (
        lambda: parquet({"a": pa.chunked_array([[LONG * 30]] * 1_200)}, **DELTA),
        "'a' holds a value longer",
    ),
    "Parquet with many rows": (
        lambda: parquet({"a": np.zeros(10_000_001, bool)}),
        "10,000,000 rows",
    ),
    "Parquet with many columns": (
        lambda: parquet({f"c{number}": [1] for number in range(2_001)}),
        "2,000 columns",
    ),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    paths = {kind: folder / f"{number}" for number, kind in enumerate([*TOO_LARGE, "2 GB"])}
    for kind, (make, _) in TOO_LARGE.items():
        paths[kind].write_bytes(make())
    with paths["2 GB"].open("wb") as sparse:
        sparse.truncate(2**31 + 1)
    # Arrow's own allocator reserves a gigabyte that it does not use, and so does a pool of threads.
    lean = {
        "ARROW_DEFAULT_MEMORY_POOL": "system",
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
    }
    finished = subprocess.run(
        [sys.executable, "-c", AUDIT_EACH_UNDER_A_CAP, *paths.values()],
        env=os.environ | lean | {"FORSETIML_HOME": str(folder / "home")},
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    for path in paths.values():
        path.unlink()
    return dict(zip(paths, map(json.loads, finished.stdout.splitlines()), strict=True))


@pytest.mark.parametrize("kind", [*TOO_LARGE, "2 GB"])
def test_is_refused_by_its_limit(answers, kind):
    status, message = answers[kind]
    assert (TOO_LARGE[kind][1] if kind in TOO_LARGE else "limit of 2 GB") in message
    assert status == 2


@pytest.mark.parametrize(
    "data",
    [
        parquet({"a": ["x", None, "xy"]}, **DELTA),
        parquet({"a": ["x", None, "xy"]}, use_dictionary=False, row_group_size=2),
        parquet({"a": pa.array([b"x", None, b"xy"]), "b": [{"c": ["x"]}, None, {"c": []}]}),
        parquet(
            {
                "a": ["x", None, "xy"],
                "b": pa.array([[("k", "v")]] * 3, pa.map_(pa.string(), pa.string())),
            }
        ),
    ],
    ids=["prefixes", "plain", "bytes and records", "maps"],
)
def test_measuring_refuses_no_ordinary_parquet(data):
    assert read_table(data)[0].values["a"].tolist() == ["x", np.nan, "xy"]


def test_a_sheet_without_addresses_is_read():
    rows = '<row><c t="s"><v>0</v></c></row>' + "<row><c><v>7</v></c></row>" * 2
    assert read_table(workbook(rows, shared="age"))[0].values.to_dict("list") == {"age": [7, 7]}
