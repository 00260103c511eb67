"""The rows of a text file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from typing import TextIO

import charset_normalizer
import pyarrow as pa

from forsetiml.errors import InputError
from forsetiml.tables.limits import MAX_LINE_BYTES, check_shape
from forsetiml.tables.numerals import are_numbers
from forsetiml.tables.reading.blocks import Block, as_block, split_lines
from forsetiml.tables.reading.header import Row, lacks_first_name
from forsetiml.tables.spelling import quote
from forsetiml.tables.table import ReadOptions

# In order of preference: commas also occur inside numbers and sentences.
_DELIMITERS = "\t;|,"
# In order of preference: the library's own ranking reads a UTF-8 euro sign as three letters.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_HEAD_LINES = 200
_HEAD_CHARACTERS = 2 * MAX_LINE_BYTES
_STRETCH_CHARACTERS = 1 << 21
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[\t;, ]*[\r\n]*', re.IGNORECASE)
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1e]+")
_MOST_CONTROL_RUNS = 0.02
_MOST_LINES = 0.8
_SENTENCE_WORDS = 6


@dataclass(frozen=True)
class Delimited:
    rows: Iterator[Row | Block]
    encoding: str
    delimiter: str
    has_row_names: bool


def open_delimited(data: bytes, options: ReadOptions) -> Delimited:
    _check_lines(data)
    encoding = options.encoding or _encoding_of(data)
    with _decoding(encoding):
        text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
        head = _head(text)
    sample = "".join(head)
    if len(_CONTROL_CHARACTERS.findall(sample)) > _MOST_CONTROL_RUNS * len(sample):
        raise _not_text()
    hint = _EXCEL_HINT.fullmatch(head[0])
    if hint:
        head[0] = "\n"
    delimiter = options.delimiter or (hint[1] if hint else _delimiter_of(head))
    if delimiter in '"\r\n':
        raise InputError(f"{quote(delimiter)} cannot be the delimiter.", "delimiter")
    named_here = options.header_row in (None, 1) and not (options.no_header or options.names)
    if row_names := named_here and _has_row_names(head, delimiter):
        head[0] = f'""{delimiter}{head[0]}'
    return Delimited(_parts(head, text, encoding, delimiter), encoding, delimiter, row_names)


def _check_lines(data: bytes) -> None:
    """What the bytes show before any is decoded."""
    start = 0
    while len(data) - start > MAX_LINE_BYTES:
        stop = start + MAX_LINE_BYTES + 1
        end = max(data.rfind(b"\n", start, stop), data.rfind(b"\r", start, stop))
        if end < 0:
            raise _long_row(_line_ends(data, 0, start) + 1)
        start = end + 1
    # Before the first quote and after the last, every line is a row.
    first, last = max(data.find(b'"'), 0), max(data.rfind(b'"'), 0)
    check_shape(_line_ends(data, 0, first) + _line_ends(data, last, len(data)) - _HEAD_LINES, 1)


def _line_ends(data: bytes, start: int, stop: int) -> int:
    return data.count(b"\n", start, stop) or data.count(b"\r", start, stop)


def _head(text: TextIO) -> list[str]:
    head = [text.readline().removeprefix("\ufeff")]
    size = len(head[0])
    while len(head) < _HEAD_LINES and size < _HEAD_CHARACTERS and (line := text.readline()):
        head.append(line)
        size += len(line)
    "".join(head).encode()  # a few codecs let halves of characters through
    return head


def _not_text() -> InputError:
    return InputError(
        "This is no table in a known format: it holds binary data, or text in an "
        "unusual encoding. If it is text, name its encoding.",
        "file",
    )


def _encoding_of(data: bytes) -> str:
    if len(data) > _STRETCH_CHARACTERS and (data.isascii() or _is_utf_8(data)):
        return _ENCODINGS[0]  # The library would hold the whole file as text.
    fitting = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    if not fitting:
        raise _not_text()
    return min((match.encoding for match in fitting), key=_ENCODINGS.index)


def _is_utf_8(data: bytes) -> bool:
    offsets = pa.array([0, len(data)], pa.int64()).buffers()[1]
    try:
        pa.LargeStringArray.from_buffers(1, offsets, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True


@contextmanager
def _decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise InputError(
            f"The file is not {quote(encoding)} text. Name the encoding that it was saved in.",
            "encoding",
        ) from None
    except InputError:
        raise
    except (LookupError, ValueError):
        raise InputError(
            f"There is no text encoding {quote(encoding)}. Examples: utf-8, cp1250, shift_jis.",
            "encoding",
        ) from None


def _delimiter_of(head: list[str]) -> str:
    """The delimiter that splits the most lines into the same number of cells."""

    def evenness(delimiter: str) -> tuple[int, int]:
        widths = Counter(map(len, _split(head, delimiter)))
        return max(((count, width) for width, count in widths.items() if width > 1), default=(0, 0))

    best = max(_DELIMITERS, key=evenness)
    rows, even = _split(head, best), evenness(best)[0]
    # Spaces also occur inside values, so they count only where the first line has nothing else.
    if rows and len(rows[0]) == 1 and len(next(iter(_split(head, " ")), [])) > 1:
        spaced = evenness(" ")[0]
        if spaced > max(even, 1) and spaced >= min(_MOST_LINES * len(rows), len(rows) - 1):
            return " "
    if even < _MOST_LINES * len(rows) and _is_prose(rows):
        raise InputError(
            "The file is running text, such as a letter, and no table. If it is one, set its "
            "delimiter.",
            "delimiter",
        )
    return best if even else ","


def _split(head: list[str], delimiter: str) -> list[list[str]]:
    """The rows that are not blank, as far as they can be split."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(
            filter(None, split_lines((line.rstrip(" \r\n") + "\n" for line in head), delimiter))
        )
    return rows


def _is_prose(rows: list[list[str]]) -> bool:
    """Whether sentences hold most of the words. One word at the top may name a column of them."""
    cells = [cell for row in rows for cell in row]
    words = [len(cell.split()) for cell in cells]
    in_sentences = sum(count for count in words if count >= _SENTENCE_WORDS)
    return (
        sum(words[: len(rows[0])]) > 1
        and 2 * in_sentences > sum(words)
        and not are_numbers(cells).any()
    )


def _has_row_names(head: list[str], delimiter: str) -> bool:
    if len(head) < 2 or not head[0].strip():
        return False
    # Without R's quotes, a comma too many in every row may be a decimal comma.
    if delimiter == "," and not (head[0].startswith('"') and head[1].startswith('"')):
        return False
    rows = _split(head, delimiter)
    return bool(rows) and lacks_first_name(rows)


def _parts(head: list[str], text: TextIO, encoding: str, delimiter: str) -> Iterator[Row | Block]:
    with text, _decoding(encoding):
        line = yield from _rows(head, 1, text, delimiter)
        while stretch := text.read(_STRETCH_CHARACTERS) + text.readline():
            if block := as_block(stretch, line, delimiter):
                yield block
                line += len(block)
            else:
                lines = io.StringIO(stretch, newline="").readlines()
                line = yield from _rows(lines, line, text, delimiter)


def _rows(lines: list[str], first: int, rest: TextIO, delimiter: str) -> Generator[Row, None, int]:
    """The rows that start in these lines, and then the number of the next line."""
    start = first

    def ending() -> Iterator[str]:
        """Asked only while a quote is open."""
        size = 0
        while line := rest.readline():
            size += len(line.encode())
            if size > MAX_LINE_BYTES:
                raise _long_row(start)
            yield line
        raise _open_quote(start)

    reader = split_lines(chain(lines, ending()), delimiter)
    try:
        while reader.line_num < len(lines):
            yield start, next(reader)
            start = first + reader.line_num
    except csv.Error:
        raise _open_quote(start) from None
    return start


def _long_row(line: int) -> InputError:
    return InputError(
        f"The row on line {line} is longer than the limit of {MAX_LINE_BYTES / 1024**2:g} MB. "
        "A table needs a line break after each row.",
        "file",
    )


def _open_quote(line: int) -> InputError:
    return InputError(
        f"Line {line} opens a quote that is never closed, or holds a value of over "
        f"{csv.field_size_limit():,} characters.",
        "file",
    )
