"""Columns whose name says age, sex, race or birthplace, which no other column can cause."""

import re

from forsetiml.tables.spelling import words_of

# Names are matched whole and without digits, so RAC1P is "rac p", and `account_age` is no age.
_ATTRIBUTES = {
    "age": "age|agep|dob|yob|birth ?(year|yr|date|day|cohort)|(year|date) (of birth|born)",
    "sex": "sex|gender|female|male|woman|personal ?status(( and)? sex)?",
    "race": "race|rac p|racial|race ethnicity|raceeth",
    "ethnicity": "ethnicity|ethnic|hispanic|hisp|ancestry",
    "birthplace": (
        "birth ?(place|country|state|region)|(place|country|state|region) of birth|pobp|nativity"
        "|native ?country|country of origin|national origin|(foreign|native) born"
    ),
}
_WHOSE = (
    "(co )?(applicant|borrower|candidate|client|customer|defendant|driver|employee|patient|person"
    "|respondent|student|user|worker)( s)?|derived|reported|current|is"
)
_FORM = (
    "(in )?(years?|yrs)|cat|category|group|grp|band|bracket|range|bin|code|cd|label|identity|origin"
    "|(above|over|under)|at (birth|application)"
    "|f|m|female|male|white|black|asian|hispanic|latino|other"
)
_NAMES = {
    attribute: re.compile(rf"(({_WHOSE}) )*({spellings})( ?({_FORM}))?( of ({_WHOSE}))?")
    for attribute, spellings in _ATTRIBUTES.items()
}


def attribute_of(column: str) -> str | None:
    """Which unchangeable attribute of a person the column's name says that it holds."""
    words = words_of(column)
    return next((attribute for attribute, name in _NAMES.items() if name.fullmatch(words)), None)
