"""The columns that hold what was decided, what came of it, and a model's output."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from forsetiml.tables.profile import ColumnProfile
from forsetiml.tables.spelling import words_of
from forsetiml.tables.suggestions import favorable as words

Kind = Literal["model", "decision", "outcome", "step"]

_MODEL = re.compile(
    r"\b(model|predict(ed|ion)|pred|algorithm|automated|ai|ml|hat)\b"
    r"|\b(score|risk) (text|level|band|category|tier|label)\b"
)
_SCORE = re.compile(
    r"\b(model|risk|decile|predicted|algorithm|ai|ml) (score|prob|probability)\b"
    r"|^(score|proba?|probability|prediction|pd)$"
)
_DECISION = re.compile(
    r"(^| )(decision|action taken|disposition)$"
    r"|^(loan|application|hiring|admission|approval) status$"
)
_TARGET = re.compile(r"^(y|y true|target|label|class|ground truth)$|(^| )(outcome|result)$")
_STATUS = re.compile(r"\b(status|risk|class|income|salary)\b")
_EARLIER = re.compile(
    r"\b(prior|priors|prev|previous|previously|past|history|hist|ever|before|former|self|on file"
    r"|last|num|number|count|times|reason|date|days|type|source|amount|rate|by)\b"
)
_TRAIT = re.compile(r"\b(good|bad|late|paid|employed|graduate|qualified|eligible|unemployed)\b")
"""These more often describe an applicant than a result, unless they end the table."""
_NAMES: dict[Kind, str] = {
    "decision": f"{words.GRANTED}|{words.REFUSED}",
    "outcome": f"{words.FARED_WELL}|{words.FARED_BADLY}",
    "step": words.ADVANCED,
}
_PAY = re.compile(r"\b(salary|salaries|wages?|pay|compensation|earnings|remuneration|gehalt)\b")
_NOT_BASIC_PAY = re.compile(
    r"\b(bonus|variable|overtime|grade|band|level|scale|hike|raise|increase|percent|expected"
    r"|estimated|desired|previous|prior|starting|ratio|id)\b"
)
_MOST_VALUES = 12


class Candidate(NamedTuple):
    column: ColumnProfile
    kind: Kind
    certainty: int
    """2 where the column is named as the table's result, 1 where it only reads like one."""


def candidates(columns: Sequence[ColumnProfile]) -> list[Candidate]:
    return [found for column in columns if (found := _candidate(column, column is columns[-1]))]


def _candidate(column: ColumnProfile, is_last: bool) -> Candidate | None:
    name = words_of(column.name)
    if column.protected or not 1 < column.distinct <= _MOST_VALUES or _EARLIER.search(name):
        return None
    if column.numbers and column.distinct > 2 and not _DECISION.search(name):
        return None  # A count of defaults is no result.
    if _MODEL.search(name):
        return Candidate(column, "model", 2)
    if _DECISION.search(name):
        return Candidate(column, "decision", 2)
    named = _kind_in(name)
    worded = _kind_in(" ".join(words_of(each.value) for each in column.values))
    if _TARGET.search(name):
        return Candidate(column, named or worded or "outcome", 2)
    if _TRAIT.search(name) and not is_last:
        return None
    if named and (column.favorable or column.distinct == 2):
        return Candidate(column, named, 1)
    if column.favorable and _STATUS.search(name):
        return Candidate(column, worded or "outcome", 1)
    return Candidate(column, worded, 1) if column.favorable and worded == "decision" else None


def _kind_in(text: str) -> Kind | None:
    named = (k for k, names in _NAMES.items() if re.search(rf"\b(un|dis|not?)?({names})\b", text))
    return next(named, None)


def best(found: Sequence[Candidate], *kinds: Kind) -> list[ColumnProfile]:
    """The surest of these kinds, and of those the first kind. Several are a tie."""
    ranks = {
        index: (-each.certainty, kinds.index(each.kind))
        for index, each in enumerate(found)
        if each.kind in kinds
    }
    return [found[index].column for index, rank in ranks.items() if rank == min(ranks.values())]


def scores(columns: Sequence[ColumnProfile]) -> list[ColumnProfile]:
    """A model's, which a credit score or a test's is not."""
    return [
        column
        for column in columns
        if column.numbers and column.distinct > 2 and _SCORE.search(words_of(column.name))
    ]


def is_pay(column: str) -> bool:
    name = words_of(column)
    return bool(_PAY.search(name)) and not _NOT_BASIC_PAY.search(name)
