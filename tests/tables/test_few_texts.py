"""A few texts are read in Python, and many by Arrow and pandas. Both must agree."""

import numpy as np
import pandas as pd
import pytest

from forsetiml.tables.cells import spread, tally
from forsetiml.tables.numerals import CODE, matches, parse_numbers
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.non_answers import NOT_GIVEN, PERHAPS_UNDECIDED, UNDECIDED, WITHHELD
from forsetiml.tables.spelling import FEW_TEXTS, is_marker

TEXTS = (
    *("", "-", "007", "007\n", "\u0660\u0667", "1.5", "$1,200", "(3)", "12 EUR", "N/A", "NaN"),
    *("unknown", "unknown\xe9", "prefer not to say", "not yet", "open", "open\n", "a" * 99),
)
READERS = [
    *(
        lambda texts, pattern=pattern: matches(texts, pattern)
        for pattern in (CODE, NOT_GIVEN, WITHHELD, UNDECIDED, PERHAPS_UNDECIDED, r"^\p{Pd}+$")
    ),
    is_marker,
    lambda texts: parse_numbers(texts, "."),
]


@pytest.mark.parametrize("read", READERS)
def test_a_text_reads_alone_as_among_many(read):
    alone = [read(pd.Index([text], dtype="str"))[0] for text in TEXTS]
    among_many = read(pd.Index(TEXTS * FEW_TEXTS, dtype="str"))[: len(TEXTS)]
    assert np.any(among_many)
    np.testing.assert_array_equal(alone, among_many)


@pytest.mark.parametrize("numbers", [[1, 0, 1], [-3, 10, 2, 10], [7], [2**62, -(2**62)]])
def test_whole_numbers_read_as_those_of_a_nullable_column(numbers):
    table = table_from_frame(pd.DataFrame({"a": numbers, "b": pd.array(numbers, "Int64")}))
    pd.testing.assert_series_equal(table.cells["a"], table.cells["b"], check_names=False)
    assert table.cells["a"].tolist() == list(map(str, numbers))


@pytest.mark.parametrize("kinds", [2, 40])
def test_blanks_are_neither_counted_nor_marked(kinds):
    column = pd.Categorical.from_codes([-1, 1, 1, 0], list(map(str, range(kinds))))
    assert tally(column).tolist() == [1, 2, *[0] * (kinds - 2)]
    assert tally(column, np.array([9.0, 2, 3, 4]))[:2].tolist() == [4, 5]
    for blank in (True, False):
        assert spread(np.zeros(kinds, bool), column, blank).tolist() == [blank, *[False] * 3]
