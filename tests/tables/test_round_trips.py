import csv
import io
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from forsetiml.errors import InputError
from forsetiml.tables.reading import delimited
from forsetiml.tables.reading.blocks import as_block
from forsetiml.tables.reading.parquet import from_parquet, to_parquet
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.table import ReadOptions


def seeded(examples):
    return settings(max_examples=examples, derandomize=True, deadline=None, database=None)


def in_small_stretches(characters):
    """So that a few lines are split as those of a long file are."""
    return patch.multiple(delimited, _HEAD_LINES=1, _STRETCH_CHARACTERS=characters)


WORDS = st.text('ab ,;\t"\n=é辈', max_size=6).map(lambda text: f"w{text}z")
CODES = st.text("0123456789", min_size=1, max_size=20).map(lambda digits: f"0{digits}")
AMOUNTS = st.integers(-(10**12), 10**12).map(lambda cents: cents / 100)


def rows_of(*columns):
    return st.lists(st.tuples(*columns), min_size=1, max_size=12)


@seeded(40)
@given(
    rows_of(WORDS, st.none() | st.floats(allow_nan=False, allow_infinity=False), WORDS),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(1, 80),
)
def test_text_and_then_storage(rows, delimiter, decimal, quoting, encoding, stretch):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting)
    writer.writerow(["left", "number", "right"])
    writer.writerows(
        [left, "" if number is None else repr(number).replace(".", decimal), right]
        for left, number, right in rows
    )
    with in_small_stretches(stretch):
        table, _ = read_table(text.getvalue().encode(encoding), ReadOptions(decimal=decimal))
    left, numbers, right = map(list, zip(*rows, strict=True))
    assert (table.values["left"].tolist(), table.values["right"].tolist()) == (left, right)
    np.testing.assert_array_equal(table.values["number"], np.array(numbers, float))

    stored = from_parquet(to_parquet(table))
    pd.testing.assert_frame_equal(stored.cells.frame(), table.cells.frame())
    pd.testing.assert_frame_equal(stored.values, table.values)
    assert to_parquet(stored) == to_parquet(table)


@pytest.mark.parametrize("save", [pd.DataFrame.to_excel, pd.DataFrame.to_parquet])
@seeded(20)
@given(rows=rows_of(WORDS, CODES, AMOUNTS))
def test_workbooks_and_parquet(save, rows):
    frame, file = pd.DataFrame(rows, columns=["word", "code", "amount"]), io.BytesIO()
    save(frame, file, index=False)
    assert read_table(file.getvalue())[0].values.to_dict("list") == frame.to_dict("list")


CELLS = st.sampled_from(
    ["a", "b", "1", "", " ", " a", '"a"', '""', '"a,b"', '"a""b"', ' "a,b"', '"a" ', 'a"b',
     '"a\nb"', '"', "\ufeffa", "é", "\0", "\\", "Total"]
)  # fmt: skip
LINES = st.tuples(CELLS, CELLS).map(",".join)
ODD_LINES = st.sampled_from(["", "a,b", "a", "a,b,", "a,b,c"])


@seeded(100)
@given(
    st.lists(LINES | LINES | ODD_LINES, max_size=8),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([None, 1, 3]),
    st.integers(1, 30),
)
def test_blocks_read_as_their_rows_do(lines, end, header_row, stretch):
    def outcome():
        options = ReadOptions(delimiter=",", encoding="utf-8", header_row=header_row)
        try:
            table, report = read_table(end.join(["a,b", *lines]).encode(), options)
        except InputError as error:
            return error.message
        return to_parquet(table), report

    with in_small_stretches(stretch):
        with_blocks = outcome()
    with in_small_stretches(10_000), patch.object(delimited, "as_block", return_value=None):
        assert with_blocks == outcome()


@pytest.mark.parametrize("text", ["1,a\n2,b\n", '1,"a,""b"""\r\n"2", b'])
def test_ordinary_lines_form_a_block(text):
    assert as_block(text, 1, ",").cells[0].to_pylist() == ["1", "2"]


def test_lines_are_counted_through_blocks():
    header, rows = b'\xef\xbb\xbf"x",y\n', b"1,a\n" * 300
    with in_small_stretches(500):
        table, report = read_table(header + rows + b'2,"b\nc"\n' + rows + b",\n" + header + rows)
        assert len(table.cells) == 901
        assert [(skip.reason, skip.lines) for skip in report.skipped] == [
            ("blank", [604]),
            ("repeated_header", [605]),
        ]
        with pytest.raises(InputError, match="Line 602 has 3 values"):
            read_table(header + rows * 2 + b"1,a,b\n" + rows)
