"""A whole column of a source becomes amounts if it is plainly that, and otherwise categories.

Whatever needs judgement, such as a stray word or a currency, is left to the typing of categories.
"""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.schema import DecimalMark, Floats
from forsetiml.tables.amounts import Amounts, Column, evenly_spread, often_differ, seldom_repeat
from forsetiml.tables.cells import PADDING, codes_and_texts, text_column
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import CODE, matches
from forsetiml.tables.spelling import is_marker

_QUICK_LOOK = 500
_SHORT_COLUMN = 20 * MAX_GROUPS
_EXACT_INTEGERS = 1e15
_MOST_SHORT_BYTES = 2**31 - 1
_MAY_BE_THOUSANDS = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}$"


def column_of_texts(chunks: pa.ChunkedArray) -> Column:
    short = chunks.get_total_buffer_size() < _MOST_SHORT_BYTES
    texts = chunks.cast(pa.string() if short else pa.large_string()).combine_chunks()
    # Counting a short column's different texts is quicker than finding out that they repeat.
    coded = texts.dictionary_encode() if len(texts) <= _SHORT_COLUMN else None
    may_differ = coded is None or len(coded.dictionary) > MAX_GROUPS
    if may_differ and (amounts := _written_amounts(texts)) is not None:
        return amounts
    return text_column(*codes_and_texts(texts.dictionary_encode() if coded is None else coded))


def stored_amounts(stored: pa.Array | pa.ChunkedArray) -> Amounts | None:
    """Of a source that stores numbers."""
    whole = pa.types.is_integer(stored.type)
    if len(stored) <= MAX_GROUPS or not (whole or stored.type in (pa.float32(), pa.float64())):
        return None
    numbers = _floats(stored)
    largest = max(np.fmax.reduce(numbers), -np.fmin.reduce(numbers))
    if largest >= (_EXACT_INTEGERS if whole else np.inf):
        return None
    if not seldom_repeat(numbers[evenly_spread(len(numbers))]):
        return None
    if stored.type == pa.float32():
        numbers = _floats(stored.cast(pa.large_string()))  # by its own digits: 0.1 stays 0.1
    return Amounts(numbers, "int64" if whole else "float64")


def _written_amounts(texts: pa.Array) -> Amounts | None:
    """Most other columns are told from a few rows, before the whole is parsed."""
    few = texts.take(evenly_spread(len(texts), _QUICK_LOOK))
    if not often_differ(different := pc.count_distinct(few).as_py(), len(few)):
        return None
    mark: DecimalMark = "," if _holds(few, ",") else "."
    if _read(few, mark) is None:
        return None
    sample = evenly_spread(len(texts))
    if len(sample) < len(texts) and different < len(few):
        sampled = _read(texts.take(sample), mark)
        if sampled is None or not seldom_repeat(sampled.numbers):
            return None
    if (read := _read(texts, mark)) is None or not seldom_repeat(read.numbers[sample]):
        return None
    texts, numbers = read
    if matches(texts.filter(numbers == np.trunc(numbers)), CODE).any():
        return None
    if not _holds(texts, mark):
        return Amounts(numbers, texts)
    few = _without_markers(_trimmed(few))
    marked = few.filter(pc.match_substring(few, mark))
    return None if matches(marked, _MAY_BE_THOUSANDS).all() else Amounts(numbers, texts, mark)


class _Read(NamedTuple):
    trimmed: pa.Array
    numbers: Floats


def _read(texts: pa.Array, mark: DecimalMark) -> _Read | None:
    if (numbers := bare_numbers(texts, mark)) is None:
        texts = _trimmed(texts)
        numbers = bare_numbers(texts, mark)
    return None if numbers is None else _Read(texts, numbers)


def _trimmed(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_trim(texts, PADDING)
    return pc.if_else(pc.equal(texts, ""), None, texts)


def _without_markers(texts: pa.Array) -> pa.Array:
    markers = is_marker(texts)
    return pc.if_else(markers, None, texts) if markers.any() else texts


def _holds(texts: pa.Array, character: str) -> bool:
    return any(pc.match_substring(part, character).true_count for part in (texts[:20], texts))


def bare_numbers(texts: pa.Array, mark: DecimalMark) -> Floats | None:
    """None unless every text is a finite number and no more, or a marker."""
    texts = _without_markers(texts)
    if mark == ",":
        if _holds(texts, "."):
            return None
        texts = pc.replace_substring(texts, ",", ".")
    with suppress(pa.ArrowInvalid):
        numbers = _floats(texts)
        if np.count_nonzero(np.isfinite(numbers)) + texts.null_count == len(texts):
            return numbers
    return None


def _floats(values: pa.Array | pa.ChunkedArray) -> Floats:
    # Adding zero turns -0 into 0, and makes a copy that is our own.
    return np.asarray(values.cast(pa.float64(), safe=False), np.float64) + 0.0
