"""Columns of text, held as codes into their distinct values so that work is done once a value."""

import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.spelling import is_marker

# Whitespace, and the invisible padding of fixed-width exports and pasted web pages.
PADDING = " \t\r\n\v\f\0\xa0\u2007\u2009\u200b\u202f\u3000\ufeff"
_EMPTY = pa.scalar("", pa.large_string())
_SHORT_COLUMN = 1_000_000
_COUNTED_SINGLY = 16
_QUICK_LOOK, _MOSTLY_DIFFERENT = 500, 0.98


def tidy(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip(PADDING).replace("\xa0", " "))


def spread(per_value: NDArray[Any], column: pd.Categorical, blank: Any) -> NDArray[Any]:
    """One entry for each distinct value becomes one for each row."""
    entries, codes = np.append(per_value, np.array(blank, per_value.dtype)), column.codes
    if entries.dtype == bool and not per_value.any():
        return np.asarray(codes < 0) if blank else np.zeros(len(codes), bool)
    return look_up(entries, codes)


def look_up(entries: NDArray[Any], codes: NDArray[Any]) -> NDArray[Any]:
    """`entries[codes]`. With narrow codes `take` is faster, but it first copies them wide."""
    return np.asarray(entries.take(codes) if len(codes) <= _SHORT_COLUMN else entries[codes])


def tally(column: pd.Categorical, repeats: Floats | None = None) -> Ints:
    """How many rows hold each distinct value."""
    if repeats is None and len(column.categories) <= _COUNTED_SINGLY:
        codes, distinct = column.codes, range(len(column.categories))
        return np.array([np.count_nonzero(codes == code) for code in distinct], np.int64)
    counts = np.zeros(len(column.categories) + 1, np.int64)
    each = 1 if repeats is None else repeats.astype(np.int64)
    np.add.at(counts, column.codes, each)  # unlike bincount, without a widened copy of the codes
    return counts[:-1]


def compact(column: pd.Categorical) -> pd.Categorical:
    """Without unused categories; unlike pandas' own method, this does not sort the rows."""
    used = tally(column) > 0
    if used.all():
        return column
    codes = spread(np.cumsum(used, dtype=np.int32) - 1, column, -1)
    return _from_codes(codes, column.categories[used])


def categorize(codes: NDArray[Any], texts: pa.Array | Sequence[str | None]) -> pd.Categorical:
    """Rows that point into `texts`, as sorted distinct categories; -1 and None are blank."""
    array = pa.array(texts, pa.large_string())
    order = pc.sort_indices(array).to_numpy()[: len(array) - array.null_count]
    in_order = not array.null_count and (order[1:] > order[:-1]).all()
    ordered, first = array if in_order else array.take(order), np.ones(len(order), bool)
    first[1:] = pc.not_equal(ordered[1:], ordered[:-1])
    distinct = ordered if first.all() else ordered.filter(first)
    rank = np.full(len(array) + 1, -1, np.min_scalar_type(-len(distinct) - 2))
    rank[order] = first.cumsum() - 1
    return _from_codes(look_up(rank, codes), pd.Index(pd.array(distinct, dtype="str")))


def _from_codes(codes: NDArray[Any], distinct: pd.Index) -> pd.Categorical:
    # pandas' own check for repeats would keep a Python string of every category.
    dtype = pd.CategoricalDtype._from_fastpath(distinct, False)  # type: ignore[attr-defined]
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)


def text_column(codes: NDArray[Any], texts: pa.Array) -> pd.Categorical:
    """As `categorize`, with each text tidied, and blank where nothing is left of it."""
    texts = pc.utf8_trim(texts.cast(pa.large_string()), PADDING)
    if (is_ascii := pc.string_is_ascii(texts)).false_count:
        accented = pc.invert(is_ascii).fill_null(False)
        composed = [tidy(text) for text in texts.filter(accented).to_pylist()]
        texts = pc.replace_with_mask(texts, accented, pa.array(composed, texts.type))
    blank = pc.equal(texts, _EMPTY)
    return categorize(codes, pc.if_else(blank, None, texts) if blank.true_count else texts)


def codes_and_texts(encoded: pa.DictionaryArray) -> tuple[NDArray[Any], pa.Array]:
    codes = encoded.indices.fill_null(-1) if encoded.null_count else encoded.indices
    return codes.to_numpy(), encoded.dictionary.cast(pa.large_string())


def categorical(column: pd.Series) -> pd.Categorical:
    held = column.array
    return held if isinstance(held, pd.Categorical) else pd.Categorical(held, copy=False)


def ranked(numbers: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    """Each number's place among the different ones, and those in order. NaN is the last."""
    # Hashing is quicker while the different numbers fit in the processor's cache.
    first = np.sort(numbers[:_QUICK_LOOK])
    if np.count_nonzero(first[1:] != first[:-1]) > _MOSTLY_DIFFERENT * len(first):
        distinct, places = np.unique(numbers, return_inverse=True)
        return places, distinct
    if on_grid := _ranked_on_grid(numbers, first):
        return on_grid
    codes, distinct = pd.factorize(numbers, use_na_sentinel=False)
    order = np.argsort(distinct)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return places.take(codes), distinct[order]


def _ranked_on_grid(numbers: NDArray[Any], some: NDArray[Any]) -> tuple[Ints, NDArray[Any]] | None:
    """Rounded numbers each fall in a slot of their own, at the least step among `some` in order."""
    if numbers.dtype != np.float64 or not len(numbers):
        return None
    with np.errstate(all="ignore"):
        low, steps = numbers.min(), some[1:] - some[:-1]
        step = steps[steps > 0].min(initial=np.inf)
        if not (last := (numbers.max() - low) / step) < len(numbers):
            return None
    slots = ((numbers - low) / step + 0.5).astype(np.int64)
    held = np.full(int(last + 0.5) + 1, np.nan)
    held[slots] = numbers
    if not (held.take(slots) == numbers).all():
        return None
    used = ~np.isnan(held)
    return (np.cumsum(used) - 1).take(slots), held[used]


def sorted_codes(column: pd.Series) -> Ints:
    """Each row's place among the column's different values, or -1 for a blank."""
    if column.dtype != "float64":
        held = column.array
        if isinstance(held, pd.Categorical):
            return compact(held).codes.astype(np.int64)
        return np.asarray(pd.factorize(column, sort=True)[0], np.int64)
    places, distinct = ranked(column.to_numpy())
    if len(distinct) and np.isnan(distinct[-1]):
        places[places == len(distinct) - 1] = -1
    return places


def missing(column: pd.Series) -> Bools:
    """The rows that are blank or hold a marker such as `?`."""
    if column.dtype == "float64":
        return np.asarray(np.isnan(column.to_numpy()))
    texts = categorical(column)
    return spread(is_marker(texts.categories), texts, True)


def take(frame: pd.DataFrame, rows: Ints) -> pd.DataFrame:
    """Some rows of numbers and texts, counted from 0 again and without unused categories."""
    columns = {
        name: column.to_numpy()[rows]
        if column.dtype == "float64"
        else compact(categorical(column)[rows])
        for name, column in frame.items()
    }
    return pd.DataFrame(columns, index=pd.RangeIndex(len(rows)), copy=False)
