"""Which values of a column a person would want, as far as the words say so."""

import re
from collections.abc import Mapping

from forsetiml.tables.roles.non_answers import NOT_GIVEN, PERHAPS_UNDECIDED, UNDECIDED
from forsetiml.tables.spelling import MISSING_MARKERS, fold, words_of

GRANTED = (
    "approv(e|ed|al)|accept(ed|ance)?|hired?|grant(ed)?|admit(ted)?|promot(ed|ion)|selected"
    "|funded|originated|awarded|eligible|placed|released"
)
"""Good where it is something that the person asked for."""
ADVANCED = (
    "offer(ed)?|short ?list(ed)?|interview(ed)?|call(ed)? ?back|invited|advanced(?=$| to)"
    "|screened in"
)
"""Good, and a step on the way to a decision."""
FARED_WELL = (
    "good|pass(ed)?|repaid|paid( off)?|success(ful)?|surviv(ed|al)|alive|graduate[ds]?|retained"
    "|stayed|creditworthy|qualified|employed|recovered"
)
REFUSED = (
    "reject(ed|ion)?|den(y|ied|ial)|declined?|refus(ed|al)|fired|dismiss(ed|al)|terminat(ed|ion)"
    "|termd|laid off|evict(ed|ion)|suspen(ded|sion)|expelled|detained|flagged|frisk(ed)?|searched"
    "|disqualified"
)
FARED_BADLY = (
    "bad|fail(ed|ure)?|default(ed|er|s)?|delinquen(t|cy)|dlq|charged? ?off|writ(e|ten) off|overdue"
    "|late|bankrupt(cy)?|foreclos(ed|ure)|fraud(ulent)?|recid(ivism|ivated)?|re ?offend(ed)?"
    "|(re ?)?arrest(ed)?|convicted|churn(ed)?|attrit(ion|ed)|exited|resigned|quit|drop(ped)? ?out"
    "|readmi(tted|ssion)|died|dead|death|deceased|mortality|no ?show|high risk"
)
_UNWANTED = (
    "audit|inspection|investigation|search|warrant|layoff|redundancy|complaint|penalty|fine|icu"
    "|hospital|prison|jail|custody|collections?|away|guilt|discipline|disciplinary|review"
)
"""What nobody wants to be selected for, or admitted to."""

_GOOD = f"{GRANTED}|{ADVANCED}|{FARED_WELL}"
_POLAR = re.compile(
    rf"\b(?P<negated>(no|not|non|never)( \w+)? |un|dis|non|not|in(?=eligible))?"
    rf"((?P<good>{_GOOD})|{REFUSED}|{FARED_BADLY})\b"
)
_NEGATION = re.compile(r"\b(no|not|non|never|without|free)\b")
_TURNS_A_GRANT = re.compile(rf"\b({_UNWANTED}|{REFUSED}|{FARED_BADLY})\b")
_ASKED_FOR = re.compile(rf"\b({GRANTED}|{ADVANCED})\b")
# A dismissed charge is good for the accused, a late payer's "paid" is not; in a name, a test
# that is passed may be one for fraud.
_TWO_SIDED = re.compile(r"\b(charges?|case|court|verdict|appeal|objection|motion|alert|check)\b")
_NO_RESULT = re.compile(f"{NOT_GIVEN}|{UNDECIDED}|{PERHAPS_UNDECIDED}")
_YES = {"1", "y", "yes", "t", "true", "ja", "oui", "si", "sí"}
_NO = {"0", "-1", "n", "no", "f", "false", "nein", "nee", "non"}
_EARNINGS = re.compile(r"\b(income|salary|wage|earnings?|pay)\b")
_MOST_VALUES = 12
_MOST_UNREAD = 0.25


def polarity(text: str) -> int:
    """1 where the words name something that a person wants, -1 the opposite, and else 0."""
    words = words_of(text)
    signs = {
        (1 if found["good"] else -1) * (-1 if found["negated"] else 1)
        for found in _POLAR.finditer(words)
    }
    if len(signs) != 1 or _NEGATION.search(_POLAR.sub("", words)):
        return 0
    return signs.pop()


def is_yes(value: str) -> bool | None:
    """None for a value that is neither a yes nor a no."""
    return True if fold(value) in _YES else False if fold(value) in _NO else None


def _results_in(rows_by_value: Mapping[str, int]) -> dict[str, int]:
    """Without the values that may mean that nothing was decided."""
    return {
        value: rows
        for value, rows in rows_by_value.items()
        if value.lower() not in MISSING_MARKERS and not _NO_RESULT.search(fold(value))
    }


def suggest_favorable(column: str, rows_by_value: Mapping[str, int]) -> list[str]:
    """Nothing where unsure: a 1 alone may be a default."""
    if not 1 < len(rows_by_value) <= _MOST_VALUES or _TWO_SIDED.search(name := words_of(column)):
        return []
    results = _results_in(rows_by_value)
    turned = any(
        not re.search("no[nt]? $", name[: at.start()]) for at in _TURNS_A_GRANT.finditer(name)
    )
    texts = {value: fold(value) for value in results}
    if set(texts.values()) <= _YES | _NO and len(set(texts.values()) & {"0", "-1"}) < 2:
        sign = polarity(column)
        wanted = set() if not sign or (sign > 0 and turned) else _YES if sign > 0 else _NO
        return [value for value, text in texts.items() if text in wanted]
    signs = {value: polarity(value) or _by_level(name, text) for value, text in texts.items()}
    good = [value for value, sign in signs.items() if sign > 0]
    unread = [value for value, sign in signs.items() if not sign]
    if turned and any(_ASKED_FOR.search(words_of(value)) for value in results):
        return []  # An approved dismissal is no good result, and a rejected one no bad.
    if len(signs) == 2 and len(unread) == 1:
        return good or unread
    if sum(results[value] for value in unread) > _MOST_UNREAD * sum(results.values()):
        return []
    # Beside those who were hired, those who only got an interview were not.
    final = [value for value in good if not re.fullmatch(ADVANCED, words_of(value))]
    return [] if final and final != good else good


def _by_level(name: str, text: str) -> int:
    """Of a band of earnings, or a level of risk."""
    if text[:1] in "<>" and (_EARNINGS.search(name) or text.endswith("k")):
        return 1 if text.startswith(">") and not re.search("debt|ratio|loan", name) else 0
    if re.search(r"\brisk\b", f"{name} {text}"):
        return {"low": 1, "medium": -1, "high": -1}.get(text.removesuffix(" risk"), 0)
    return 0
