"""When two spellings mean the same, and how messages quote and suggest them."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from itertools import compress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from forsetiml.errors import InputError
from forsetiml.schema import Bools

MISSING_MARKERS = frozenset(
    {"?", ".", "na", "n/a", "null", "nan", "<na>", "\\n"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_MARKERS = pa.array(sorted(MISSING_MARKERS), pa.large_string())
_LONGEST_MARKER = max(map(len, MISSING_MARKERS))
FEW_TEXTS = 20
"""Python has read so many before pandas or Arrow has started on them."""
_LONGEST_CELL = 200
_LONGEST_QUOTE = 60
_LONGEST_LIST = 8
_PLAIN_PUNCTUATION = str.maketrans(
    "\u2010\u2013\u2014\u2212\u2018\u2019\u201c\u201d_", "----''\"\" "
)
# Three zeros may be thousands, so only one or two are dropped.
_EMPTY_ENDING = re.compile(r"(?<=\d)[.,]00?$|(?<=\w)\.$")


def fold(text: str) -> str:
    """What `Male`, `male ` and `Male.` have in common, or `1` and `1.0`."""
    words = unicodedata.normalize("NFKC", text).casefold().translate(_PLAIN_PUNCTUATION).split()
    return _EMPTY_ENDING.sub("", " ".join(words))


def words_of(name: str) -> str:
    """A column's name in lower-case words: `PatientID` and `patient_id` are both "patient id"."""
    return " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def among(texts: pd.Index, wanted: Collection[str]) -> Bools:
    if len(texts) <= FEW_TEXTS:
        return np.array([text in wanted for text in texts.tolist()], bool)
    return np.asarray(texts.isin(wanted))


def chosen(texts: pd.Index, mask: Bools) -> list[str]:
    return list(compress(texts.tolist(), mask) if len(texts) <= FEW_TEXTS else texts[mask])


def is_marker(texts: pd.Index | pa.Array) -> Bools:
    """Which texts stand for a missing value."""
    if len(texts) <= FEW_TEXTS:
        return np.array([isinstance(t, str) and is_missing(t) for t in texts.tolist()], bool)
    array = texts if isinstance(texts, pa.StringArray) else pa.array(texts, pa.large_string())
    found = np.asarray(pc.binary_length(array)) <= _LONGEST_MARKER
    if found.any():
        short = array.filter(found).cast(pa.large_string())
        found[found] = pc.is_in(pc.ascii_lower(short), _MARKERS)
    return found


def is_missing(text: str | None) -> bool:
    """Whether one cell is blank or a marker."""
    return text is None or text.lower() in MISSING_MARKERS


def shorten(text: str, longest: int = _LONGEST_CELL) -> str:
    return text if len(text) <= longest else text[:longest] + "…"


def quote(text: str) -> str:
    return repr(shorten(text, _LONGEST_QUOTE))


def listing(texts: Iterable[str]) -> str:
    return _few([quote(text) for text in texts])


def counted(texts: Iterable[str], rows: Iterable[int]) -> str:
    """Each text with its number of rows, the most frequent first."""
    ranked = sorted(zip(texts, rows, strict=True), key=lambda pair: -pair[1])
    *first, last = (f"{quote(text)} ({n_rows(n)})" for text, n in ranked)
    return f"{_few(first)} and {last}" if 0 < len(first) < _LONGEST_LIST else _few([*first, last])


def n_rows(count: int) -> str:
    return f"{count:,} row{'s' * int(count != 1)}"


def _few(items: list[str]) -> str:
    shown, more = ", ".join(items[:_LONGEST_LIST]), len(items) - _LONGEST_LIST
    return f"{shown} and {more:,} more" if more > 0 else shown


def find(wanted: str, choices: Collection[str]) -> str | None:
    """The choice spelled as wanted, or else the only one that is the same when folded."""
    if wanted in choices:
        return wanted
    key = fold(wanted)
    alike = [choice for choice in choices if fold(choice) == key]
    return alike[0] if len(alike) == 1 else None


def close_matches(wanted: str, choices: Iterable[str]) -> list[str]:
    by_key = {fold(choice): choice for choice in choices}
    keys = difflib.get_close_matches(fold(wanted), by_key, n=2)
    return [by_key[key] for key in keys or by_key if keys or key.startswith(f"{fold(wanted)} (")]


def suggestion(wanted: str, choices: Collection[str]) -> str:
    if close := close_matches(wanted, choices):
        return f"Did you mean {' or '.join(quote(choice) for choice in close)}?"
    return f"Choose from {listing(choices)}."


def require(wanted: str, choices: Collection[str], what: str, field: str) -> str:
    found = find(wanted, choices)
    if found is None:
        raise InputError(
            f"There is no {what} {quote(wanted)}. {suggestion(wanted, choices)}", field
        )
    return found
