"""Numbers as people write them."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.schema import Bools, DecimalMark, Floats
from forsetiml.tables.spelling import FEW_TEXTS

CODE = r"^(0\d+|\d{16,})$"
"""Leading zeros, or more digits than a float holds."""

_SHORT = 80
_SIGNS = "$€£¥₹"
_CODES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|INR|JPY|ZAR|BRL|kr|zł|Kč|Ft"
_CURRENCY = f"[{_SIGNS}]"
_WIDE_CHARACTERS = "[\uff01-\uff5e\uffe0-\uffe6\xa0\u2009\u202f]"
# Ranges, since a class of all letters would take milliseconds to compile on every call.
# A colon or a slash rules out times and dates early.
_NO_LETTERS = "[^:/A-Za-z\uff21-\uff3a\uff41-\uff5a]*"
_MAYBE_DECORATED = (
    f"^(({_CODES})[ \xa0])?{_NO_LETTERS}[0-9\uff10-\uff19]{_NO_LETTERS}([ \xa0]({_CODES}))?$"
)
_DECORATIONS = (
    (f"^({_CODES}) | ({_CODES})$", ""),
    ("^[\u2212\u2013]", "-"),
    (rf"^(\(?-?){_CURRENCY} ?", r"\1"),
    (rf" ?({_CURRENCY}|%)(\)?)$", r"\2"),
    (r"^\(([^-+].*)\)$", r"-\1"),
    (r"^([^-+].*)-$", r"-\1"),
)


def matches(texts: pa.Array | pd.Index | list[str], pattern: str) -> Bools:
    if len(texts) <= FEW_TEXTS and (compiled := _in_python(pattern)):
        few = texts if isinstance(texts, list) else texts.tolist()
        if all(map(_is_short_and_plain, few)):
            return np.array([compiled.search(text) is not None for text in few], bool)
    return np.array(pc.match_substring_regex(pa.array(texts, pa.large_string()), pattern), bool)


@cache
def _in_python(pattern: str) -> re.Pattern[str] | None:
    """Arrow compiles a pattern anew on every call. None where only Arrow knows its syntax."""
    try:
        return re.compile(pattern, re.ASCII)
    except re.error:
        return None


def _is_short_and_plain(text: object) -> bool:
    """Whether Python's regular expressions read it as Arrow's do, and as quickly."""
    return isinstance(text, str) and len(text) <= _SHORT and text.isascii() and text.isprintable()


def parse_numbers(texts: pd.Index | Sequence[str], mark: DecimalMark) -> Floats:
    """Each text's finite value, or NaN. A currency or percent sign does not change the value."""
    array = pa.array(texts, pa.large_string())
    numbers = _plain(array, mark)
    rest = np.isnan(numbers)
    if rest.any() and (rest := rest & matches(array, _MAYBE_DECORATED)).any():
        numbers[rest] = _plain(_undecorated(array.filter(rest), mark), mark)
    return numbers


def are_numbers(texts: pd.Index | Sequence[str]) -> Bools:
    """Which texts are numbers under either decimal mark."""
    return ~(np.isnan(parse_numbers(texts, ".")) & np.isnan(parse_numbers(texts, ",")))


def currencies_in(texts: pd.Index) -> dict[str, Bools]:
    """By its sign or code, the texts that are written in each currency that occurs."""
    if not matches(texts, f"{_CURRENCY}|{_CODES}").any():
        return {}
    whole = "\n".join(texts.tolist())
    occurring = (each for each in (*_SIGNS, *_CODES.split("|")) if each in whole)
    return {currency: matches(texts, re.escape(currency)) for currency in occurring}


def has_fractions(numbers: Floats) -> bool:
    """Whether some number is not whole. The first few mostly settle that."""
    return any((np.abs(part - np.trunc(part)) > 0).any() for part in (numbers[:100], numbers))


def format_number(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def _plain(texts: pa.Array, mark: DecimalMark) -> Floats:
    point = re.escape(mark)
    plain = matches(texts, rf"^[+-]?(\d+({point}\d*)?|{point}\d+)([eE][+-]?\d+)?$")
    numbers = np.full(len(texts), np.nan)
    if len(texts) <= FEW_TEXTS:
        numbers[plain] = [
            float(text.replace(mark, ".")) for text in compress(texts.tolist(), plain)
        ]
    elif plain.any():
        texts = texts if plain.all() else texts.filter(plain)
        pointed = texts if mark == "." else pc.replace_substring(texts, mark, ".")
        numbers[plain] = pointed.cast(pa.float64())
    # Adding zero turns -0 into 0.
    return np.where(np.isfinite(numbers), numbers + 0.0, np.nan)


def _narrow(wide: re.Match[str]) -> str:
    """One character at a time, since normalizing the whole text would turn 10² into 102."""
    return unicodedata.normalize("NFKC", wide[0])


def _undecorated(texts: pa.Array, mark: DecimalMark) -> pa.Array:
    if matches(texts, _WIDE_CHARACTERS).any():
        texts = pa.array([re.sub(_WIDE_CHARACTERS, _narrow, text) for text in texts.to_pylist()])
    for pattern, replacement in _DECORATIONS:
        if matches(texts, pattern).any():  # several times quicker than replacing nothing
            texts = pc.replace_substring_regex(texts, pattern, replacement)
    gap = "[, '\u2019]" if mark == "." else "[. '\u2019]"
    # The second form is India's: 12,34,567.
    whole = rf"[1-9]\d{{0,2}}({gap}\d{{3}})+|[1-9]\d?(,\d\d)+{gap}\d{{3}}"
    grouped = matches(texts, rf"^[+-]?({whole})({re.escape(mark)}\d*)?$")
    joined = pc.replace_substring_regex(texts.filter(grouped), gap, "")
    return pc.replace_with_mask(texts, pa.array(grouped), joined)
