import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from forsetiml.errors import InputError
from forsetiml.tables.profile import profile_table
from forsetiml.tables.reading import parquet
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import ReadOptions

FRAME = pd.DataFrame(
    {
        "sex": ["F", "M", None, "F"],
        "zip": ["01067", "10115", "04109", "80331"],
        "amount": [1.234, 950, np.nan, 5.951],
        "count": [1, 0, 1, 2],
    }
)
CSV = FRAME.to_csv(index=False).encode()


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def as_xlsx(frame):
    file = io.BytesIO()
    frame.to_excel(file, index=False, startrow=2, startcol=1)
    return file.getvalue()


SOURCES = {
    "xlsx": lambda: read_table(as_xlsx(FRAME))[0],
    "parquet": lambda: read_table(FRAME.set_axis([7, 3, 9, 1]).to_parquet())[0],
    "shuffled index": lambda: table_from_frame(FRAME.set_axis([3, 0, 0, 1])),
    "nullable types": lambda: table_from_frame(FRAME.convert_dtypes()),
    "arrow types": lambda: table_from_frame(FRAME.convert_dtypes(dtype_backend="pyarrow")),
    "objects": lambda: table_from_frame(FRAME.astype(object), ReadOptions(decimal=".")),
    "float32": lambda: table_from_frame(FRAME.astype({"amount": "float32", "sex": "category"})),
}


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_gives_the_same_values(source):
    pd.testing.assert_frame_equal(SOURCES[source]().values, read_table(CSV)[0].values)


def test_unusual_frame_columns():
    frame = pd.DataFrame(
        {
            0: [True, False],
            "code": pd.Categorical([2, 1]),
            "day": pd.to_datetime(["2024-01-05", None]),
            "tags": [["a"], None],
            "id": pd.array([2**62 + 1, None], "Int64"),
        }
    )
    for table in (table_from_frame(frame), read_table(frame.rename(columns=str).to_parquet())[0]):
        assert table.cells.frame().iloc[0].tolist() == [
            "True",
            "2",
            "2024-01-05",
            "['a']",
            str(2**62 + 1),
        ]
    assert table_from_frame(frame).kind("code") == "categorical"


def test_workbook_with_a_cover_merged_cells_and_errors():
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active.append(["Quarterly report"])
    sheet = book.create_sheet("People")
    for row in (
        ["team", "pay", "since", "active"],
        ["North", 10, datetime.date(2024, 1, 5), True],
        [None, "#DIV/0!", datetime.date(2024, 1, 6), False],
    ):
        sheet.append(row)
    sheet.merge_cells("A2:A3")

    table, report = read_table(saved(book))
    assert (report.sheet, report.sheets) == ("People", ["Cover", "People"])
    assert table.cells.frame().iloc[1].tolist() == ["North", "#DIV/0!", "2024-01-06", "FALSE"]
    assert table.values["pay"].isna().tolist() == [False, True]
    with pytest.raises(InputError, match="Did you mean 'People'") as caught:
        read_table(saved(book), ReadOptions(sheet="Peple"))
    assert caught.value.field == "sheet"


def test_stored_bytes_do_not_depend_on_the_file_layout():
    tabs = b"Title\n\n" + CSV.replace(b",", b"\t")
    assert parquet.to_parquet(read_table(tabs)[0]) == parquet.to_parquet(read_table(CSV)[0])


def test_profile():
    table, _ = read_table(b"n,c,x,e\n1,a,0.5,\n2,?,1e308,\n2,a,-1e308,\nNA,,0,\n")
    number, category, extreme, empty = profile_table(table)
    assert (number.kind, number.missing, number.distinct) == ("numeric", 1, 2)
    assert [(part.low, part.count) for part in number.numbers.histogram] == [(1, 1), (2, 2)]
    assert (number.numbers.median, number.numbers.mean) == (2, pytest.approx(5 / 3))
    assert (category.missing, category.marked_missing) == (1, 1)
    assert [(entry.value, entry.count) for entry in category.values] == [("a", 2), ("?", 1)]
    assert sum(part.count for part in extreme.numbers.histogram) == 4
    assert (empty.missing, empty.numbers) == (4, None)


def test_a_profile_cuts_long_texts_short():
    [notes] = profile_table(read_table(b"note\n" + b"word " * 5_000)[0])
    assert notes.values[0].value == "word " * 40 + "…"
