"""A batch's columns as the texts that a file's cells would hold, whatever type a part gave them."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from forsetiml.schema import Bools, DecimalMark, Floats, Ints
from forsetiml.tables.cells import PADDING, tidy
from forsetiml.tables.numerals import matches, parse_numbers
from forsetiml.tables.reading.frames import from_arrow, spell
from forsetiml.tables.roles.non_answers import NOT_GIVEN
from forsetiml.tables.spelling import fold, is_marker

TEXT = pa.large_string()
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class Coded(NamedTuple):
    codes: NDArray[np.integer]
    texts: pa.Array
    """What the codes point into. A blank is the empty text."""


def is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind))


def as_text(column: pa.Array) -> pa.Array:
    """Trimmed, and empty where it is blank."""
    kind = column.type
    if pa.types.is_dictionary(kind):
        return as_text(column.dictionary).take(column.indices).fill_null("")
    if pa.types.is_floating(kind):
        column = pc.if_else(pc.is_nan(column), None, column)
    elif pa.types.is_timestamp(kind):
        column = _moments(column)
    elif not (is_number(kind) or kind in (pa.string(), TEXT, pa.string_view(), pa.date32())):
        values = from_arrow(pa.table({"values": column}))["values"]
        if pa.types.is_nested(kind):
            values = values.map(str, na_action="ignore")
        codes, distinct = pd.factorize(values)
        column = pa.array([*map(spell, distinct), ""], TEXT).take(codes % (len(distinct) + 1))
    return pc.utf8_trim(column.cast(TEXT), PADDING).fill_null("")


def _moments(column: pa.Array) -> pa.Array:
    """As `spell` writes them, many times faster."""
    zone = column.type.tz
    column = column if column.type.unit == "ns" else column.cast(pa.timestamp("us", zone))
    written = pc.strftime(column, "%Y-%m-%d %H:%M:%S%Ez") if zone else column.cast(TEXT)
    for pattern, kept in ((r"(\.\d{6})000", r"\1"), (r"\.0{6}($|[-+])", r"\1"), (" 00:00:00$", "")):
        written = pc.replace_substring_regex(written, pattern, kept)
    return written


def coded(column: pa.Array) -> Coded:
    """Only the distinct values are spelled."""
    if pa.types.is_nested(column.type) or column.type in (pa.null(), pa.string_view()):
        column = as_text(column)
    if not pa.types.is_dictionary(column.type):
        column = column.dictionary_encode()
    texts = pa.concat_arrays([as_text(column.dictionary), pa.array([""], TEXT)])
    return Coded(column.indices.cast(pa.int32()).fill_null(len(texts) - 1).to_numpy(), texts)


def as_numbers(column: pa.Array, mark: DecimalMark) -> Floats:
    """NaN for what is no finite number."""
    if not is_number(column.type):
        return parse_numbers(as_text(column), mark)
    numbers = column.to_numpy(zero_copy_only=False).astype(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def as_held(numbers: Collection[float], column: pa.Array) -> Floats:
    """Rounded as the column would hold them: its 32-bit 0.7 is spelled, and meant, as 0.7."""
    narrow = column.type == pa.float32()
    return np.array(list(numbers), np.float32 if narrow else float).astype(float)


def numbers_in(values: Collection[str]) -> list[float]:
    numbers = np.append(parse_numbers(list(values), "."), parse_numbers(list(values), ","))
    return list(set(numbers[~np.isnan(numbers)].tolist()))


def may_be_among(column: pa.Array, values: Collection[str]) -> Bools:
    """Every row that could spell one of the values, however the whole column is typed later."""
    numbers = numbers_in([value.strip() for value in values])
    if is_number(column.type):
        return np.isin(as_numbers(column, "."), as_held(numbers, column))
    codes, texts = coded(column)
    words = {fold(tidy(value)) for value in values}
    found = np.array([fold(text) in words for text in texts.to_pylist()])
    if numbers:
        found |= np.isin(parse_numbers(texts, "."), numbers)
        found |= np.isin(parse_numbers(texts, ","), numbers)
    return np.asarray(found[codes])


def draws(numbers: NDArray[np.integer], seed: int) -> Ints:
    """A seeded random number from 0 to 2**63 for each, by SplitMix64."""
    salt = pd.util.hash_array(np.array([seed], np.uint64))
    return (pd.util.hash_array(numbers.astype(np.uint64) * _GOLDEN_RATIO + salt) >> 1).astype(int)


def draws_by_person(column: pa.Array, positions: Ints, seed: int) -> Ints:
    """As `draws`, and equal for one person's rows. A row without a name is its own person."""
    marks, nameless = people_in(column)
    return np.where(nameless, draws(positions, seed), draws(marks, seed))


def people_in(column: pa.Array) -> tuple[NDArray[np.uint64], Bools]:
    """A hash of each row's person, the same for 7 as for 7.0; and the rows that name nobody."""
    if is_number(column.type):
        numbers = as_numbers(column, ".") + 0.0
        marks, nameless = numbers.view(np.uint64), np.isnan(numbers)
    else:
        codes, texts = coded(column)
        numbers, names = parse_numbers(texts, "."), pd.Index(pd.array(texts, dtype="str"))
        of_words = pd.util.hash_array(names.to_numpy(object), categorize=False)
        marks = np.where(np.isnan(numbers), of_words, numbers.view(np.uint64))[codes]
        nameless = (is_marker(names) | matches(names.str.lower(), f"^$|{NOT_GIVEN}"))[codes]
    return pd.util.hash_array(marks), nameless
