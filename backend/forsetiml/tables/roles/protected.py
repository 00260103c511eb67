"""Columns that hold a protected attribute, by their name or their values."""

import re
from collections.abc import Collection

import pandas as pd

from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.roles.static_names import attribute_of
from forsetiml.tables.spelling import fold, words_of

_WHOSE = r"((applicant|borrower|candidate|customer|employee|respondent|has|is) )?"
_NAMES = {
    attribute: re.compile(rf"{_WHOSE}({spellings})( (status|group|flag|code|desc|description))?")
    for attribute, spellings in {
        "sex": "geschlecht|sexe|sexo|genero|geslacht|sesso",
        "age": "alter|edad|leeftijd|idade",
        "race": "race|minority|non ?white|black|afam|hispan|caste|indigenous",
        "birthplace": "nationality|citizenship|foreign worker|immigrant|migration background",
        "religion": "religion|religious affiliation|faith|creed",
        "disability": "disability|disabled",
        "sexual orientation": "sexual orientation|sexuality|lgbtq?|transgender",
        "pregnancy": "pregnant|pregnancy",
        "veteran status": "(protected )?veteran",
    }.items()
}
_SEX = re.compile(r"\b(fe)?male\b|^((wo)?m[ae]n|mrs?|ms|miss)$")
_RACE = re.compile(r"\b(asian|hispanic|latin[oax]|caucasian|african[- ]american|non-?white)\b")
_COLOR = re.compile(r"\b(white|black)\b")
TELLING_VALUES = 20
"""More different values than these suggest no attribute."""


def protected_attribute(column: str, values: Collection[str]) -> str | None:
    """Such as "sex". `values` are the column's distinct texts."""
    words = words_of(column)
    named = (attribute for attribute, name in _NAMES.items() if name.fullmatch(words))
    if attribute := attribute_of(column) or next(named, None):
        return attribute
    if len(values) > TELLING_VALUES:
        return None
    texts = [fold(value) for value in values]
    if (sexes := sum(bool(_SEX.search(text)) for text in texts)) > 1 and 2 * sexes >= len(texts):
        return "sex"
    # A car is white or black too, and a restaurant Asian.
    races = sum(bool(_RACE.search(text) or _COLOR.search(text)) for text in texts)
    return "race" if races > 1 and any(map(_RACE.search, texts)) else None


def attribute_in(frame: pd.DataFrame, column: str) -> str | None:
    is_text = column in frame and isinstance(frame[column].dtype, pd.CategoricalDtype)
    return protected_attribute(column, frame[column].cat.categories.astype(str) if is_text else ())


def assumed_static(frame: pd.DataFrame, roles: Roles) -> list[str]:
    """The protected columns, which are static where the user did not say either way."""
    stated = {*roles.sensitive, *roles.static, *roles.changeable}
    unstated = [name for name in frame.columns if roles.rules > 1 and name not in stated]
    return [name for name in unstated if attribute_in(frame, name)]
