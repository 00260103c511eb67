"""The non-answers of new rows: those of training, and others of their kind."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from forsetiml.schema import Floats
from forsetiml.tables.new_rows.given import Caching
from forsetiml.tables.numerals import parse_numbers
from forsetiml.tables.roles.labels import numbers_by_text
from forsetiml.tables.roles.non_answers import CODES, NOT_GIVEN, WITHHELD, Telling, far_codes
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import fold, is_missing
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class NonAnswers(Caching):
    """Of one column. Training settles them, so that no row depends on the rest of its file."""

    values: list[str]
    words: str | None = None
    """A pattern for the usual words, where they count in this column."""
    answers: tuple[str, ...] = ()

    @classmethod
    def learn(cls, problem: Problem, name: str) -> Self | None:
        roles, table = problem.roles, problem.scope.table
        named = roles.named_non_answers().get(name, [])
        values = list(dict.fromkeys([*problem.scope.non_answers.get(name, ()), *named]))
        numeric = table.kind(name) == "numeric"
        amount = name in roles.legitimate and numeric and name not in roles.categorical
        if roles.rules == 1 or not (amount or name in roles.sensitive):
            return cls(values) if values else None
        words = NOT_GIVEN if name not in roles.sensitive else f"{NOT_GIVEN}|{WITHHELD}"
        answers = (*roles.answer.get(name, ()), *roles.where.get(name, ()))
        return cls(values + (_unmet_codes(table, name) if numeric else []), words, answers)

    def holds(self, text: str) -> bool:
        named, answers = self._folded
        if (key := fold(text)) in answers:
            return False
        usual = self.words and (is_missing(text) or re.search(self.words, key, re.ASCII))
        return key in named or bool(usual)

    @cached_property
    def numbers(self) -> Floats:
        """Those that are numbers, such as 999."""
        named, answers = (
            parse_numbers([value.strip() for value in values], ".")
            for values in (self.values, self.answers)
        )
        return np.setdiff1d(named[~np.isnan(named)], answers)

    @cached_property
    def _folded(self) -> tuple[set[str], set[str]]:
        return set(map(fold, self.values)), set(map(fold, self.answers))


def _unmet_codes(table: Table, name: str) -> list[str]:
    """The conventional codes that training would have been sure of, had it met them."""
    numbers = numbers_by_text(Telling.of(table, name).table, name)
    coded = np.isin(numbers, CODES)
    plain = numbers[~coded & ~np.isnan(numbers)]
    met = [*numbers[coded], *([plain.min(), plain.max()] if plain.size else [])]
    rows = np.ones(len(met) + 1, np.int64)
    return [
        str(code)
        for code in CODES
        if code not in met and far_codes(np.array([*met, code]), rows)[0][-1]
    ]
