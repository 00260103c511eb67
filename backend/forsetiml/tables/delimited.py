"""The rows of a CSV or TSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

import charset_normalizer

from forsetiml.errors import InputError
from forsetiml.tables.header import Row
from forsetiml.tables.limits import check_shape
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import ReadOptions

# In order of preference: commas also occur inside numbers and sentences.
_DELIMITERS = "\t;|,"
# In order of preference: the library's own ranking reads a UTF-8 euro sign as three letters.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_HEAD_LINES = 200
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\t;, ]*[\r\n]*', re.IGNORECASE)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1e]+")
_MOST_CONTROL_RUNS = 0.02


@dataclass(frozen=True)
class Delimited:
    rows: Iterator[Row]
    encoding: str
    delimiter: str


def open_delimited(data: bytes, options: ReadOptions) -> Delimited:
    if b'"' not in data:
        # Without quotes every line is a row, so too many show before any is parsed.
        check_shape(data.count(b"\n") - _HEAD_LINES, 1)
    encoding = options.encoding or _encoding_of(data)
    lines = _lines(data, encoding)
    head = list(islice(lines, _HEAD_LINES)) or [""]
    head[0] = head[0].removeprefix("\ufeff")
    sample = "".join(head)
    if len(_CONTROL_CHARACTERS.findall(sample)) > _MOST_CONTROL_RUNS * len(sample):
        raise _not_text()
    hint = _EXCEL_HINT.fullmatch(head[0])
    if hint:
        head[0] = "\n"
    delimiter = options.delimiter or (hint[1] if hint else _delimiter_of(head))
    if delimiter in '"\r\n':
        raise InputError(f"{quote(delimiter)} cannot be the delimiter.", "delimiter")
    return Delimited(_rows(chain(head, lines), delimiter), encoding, delimiter)


def _not_text() -> InputError:
    return InputError(
        "This is not a CSV, TSV, xlsx or Parquet file: it holds binary data, or text in an "
        "unusual encoding. If it is text, name its encoding.",
        "file",
    )


def _encoding_of(data: bytes) -> str:
    fitting = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    if not fitting:
        raise _not_text()
    return min((match.encoding for match in fitting), key=_ENCODINGS.index)


def _lines(data: bytes, encoding: str) -> Iterator[str]:
    try:
        with io.TextIOWrapper(io.BytesIO(data), encoding, newline="") as text:
            yield from text
    except UnicodeError:
        raise InputError(
            f"The file is not {quote(encoding)} text. Name the encoding that it was saved in.",
            "encoding",
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"There is no text encoding {quote(encoding)}. Examples: utf-8, cp1250, shift_jis.",
            "encoding",
        ) from None


def _delimiter_of(head: list[str]) -> str:
    """The delimiter that splits the most lines into the same number of cells."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            widths.update(map(len, csv.reader(head, delimiter=delimiter, skipinitialspace=True)))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(_DELIMITERS, key=evenness)
    return best if evenness(best) > (0, 0) else ","


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    # Spaces may follow a closing quote, so the reader is not strict. A line added at the end
    # shows a quote that never closes: it then fails to come back as a row of its own.
    reader = csv.reader(chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=True)
    start, held = 1, None
    try:
        for cells in reader:
            if held:
                yield held
            held = (start, cells)
            start = reader.line_num + 1
    except csv.Error:
        raise _open_quote(start) from None
    if held and held[1]:
        raise _open_quote(held[0])


def _open_quote(line: int) -> InputError:
    return InputError(
        f"Line {line} opens a quote that is never closed, or holds a value of over "
        f"{csv.field_size_limit():,} characters.",
        "file",
    )
