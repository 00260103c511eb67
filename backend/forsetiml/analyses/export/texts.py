"""Looking up a column of text inside the graph, in any spelling that `predict` accepts.

ONNX cannot trim or fold a text, but it can match one against a pattern. Each binary digit of a
category's number gets one pattern, so that a thousand categories take ten matches.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping

import numpy as np

from forsetiml.analyses.export.graph import ML, Graph
from forsetiml.tables.cells import PADDING
from forsetiml.tables.new_rows.non_answers import NonAnswers
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.numerals import format_number
from forsetiml.tables.spelling import MISSING_MARKERS, fold

NO_MATCH = -1
_LONGEST_FOLDED = 100
"""A longer category must be spelled exactly, since a pattern's size is limited."""


def _literal(text: str) -> str:
    return "".join(c if c.isascii() and c.isalnum() else f"\\x{{{ord(c):x}}}" for c in text)


_PAD = f"[{_literal(PADDING)}_]*"
_SPACES = r"\s_\p{Zs}"
_DASHES = _literal("-\u2010\u2013\u2014\u2212")
_ALIKE = {
    " ": f"[{_SPACES}]+",
    "-": f"[{_DASHES}]",
    "'": "['\u2018\u2019]",
    '"': '["\u201c\u201d]',
    "ss": "(?:ss|ß)",
}


def places(graph: Graph, texts: str, reader: RowReader, name: str, labels: list[str]) -> str:
    """Each row's place among `labels`, which are some of the column's categories, or NO_MATCH."""
    if name in reader.codes:
        exact = [*reader.codes[name].values()]
        tiers = [{_numeral(number): label for number, label in reader.codes[name].items()}]
    else:
        known = reader.spellings[name]
        exact, gone = sorted(known.exact), known.non_answers
        # Where training told `Aa` from `AA`, padding must not turn one into the other.
        twins = {_literal(text): text for text in exact if known.alike[fold(text)] != text}
        alike = {
            _folded(key): label
            for key, label in known.alike.items()
            if 0 < len(key) <= _LONGEST_FOLDED and not (gone and gone.holds(key))
        }
        tiers = [twins, alike]
    place_of = {label: place for place, label in enumerate(exact)}
    found = graph.op(
        "LabelEncoder",
        texts,
        domain=ML,
        keys_strings=[*exact, ""],
        values_int64s=[*range(len(exact)), NO_MATCH],
        default_int64=NO_MATCH,
    )
    for tier in filter(None, tiers):
        loose = _matched(graph, texts, {key: place_of[label] for key, label in tier.items()})
        found = graph.op("Where", graph.op("Equal", found, NO_MATCH), loose, found)
    wanted = {label: place for place, label in enumerate(labels)}
    table = np.full(2 ** len(exact).bit_length() + 1, NO_MATCH)
    table[: len(exact)] = [wanted.get(label, NO_MATCH) for label in exact]
    return graph.op("Gather", table, found)


def is_blank(graph: Graph, texts: str, non_answers: NonAnswers | None, markers: bool) -> str:
    """The empty texts and the non-answers; with `markers` also those such as `?`."""
    patterns = ["", *(f"(?i:{_literal(marker)})" for marker in sorted(MISSING_MARKERS) if markers)]
    if non_answers:
        patterns += [_folded(fold(value)) for value in non_answers.values]
        patterns += map(_numeral, non_answers.numbers.tolist())
        if non_answers.words:
            patterns.append(_searching(non_answers.words))
    return _matches(graph, texts, patterns)


def _matched(graph: Graph, texts: str, numbers: Mapping[str, int]) -> str:
    """The number of the pattern that each text matches."""
    digits = []
    for bit in range((max(numbers.values()) + 1).bit_length()):
        if having := [pattern for pattern, number in numbers.items() if (number + 1) >> bit & 1]:
            digits.append(graph.op("Where", _matches(graph, texts, having), 2**bit, 0))
    return graph.op("Sub", graph.fold("Add", digits), 1)


def _matches(graph: Graph, texts: str, patterns: Iterable[str]) -> str:
    return graph.op("RegexFullMatch", texts, pattern=f"{_PAD}(?:{'|'.join(patterns)}){_PAD}")


def _folded(key: str) -> str:
    """The texts that `fold` turns into this one."""
    parts = []
    for part in re.findall("ss|.", key):
        forms = dict.fromkeys([part, unicodedata.normalize("NFD", part)])
        either = "|".join(map(_literal, forms))
        parts.append(_ALIKE.get(part) or (f"(?:{either})" if len(forms) > 1 else either))
    ending = r"(?:[.,]00?|\.)?" if key[-1:].isdigit() else r"\.?" if key[-1:].isalnum() else ""
    return f"(?i:{''.join(parts)}){ending}"


def _numeral(number: float) -> str:
    sign, digits = "-" if number < 0 else r"\+?", _literal(format_number(abs(number)))
    return f"{sign}0*{digits}" + (r"(?:[.,]0*)?" if number.is_integer() else "0*")


def _searching(words: str) -> str:
    """A pattern that is searched for in folded text, as one that a whole raw text matches."""
    loose = {**_ALIKE, "[- ]": f"[{_DASHES}{_SPACES}]+", "^": f"^{_PAD}", "$": rf"\.?{_PAD}$"}
    spaced = re.sub(r"\[- \]|[ '^$]", lambda found: loose[found[0]], words)
    return f"(?is:.*(?:{spaced}).*)"
