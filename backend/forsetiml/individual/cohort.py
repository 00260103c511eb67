"""A fitted pipeline with the rows that it was trained and judged on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.individual.distances import Points, Space
from forsetiml.individual.variants import Variants
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.design import Design
from forsetiml.metrics.problems import design_of
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.method import Method
from forsetiml.mitigation.rows import CodedRows, Rows
from forsetiml.schema import Bools, Floats, Ints, Result
from forsetiml.tables.cells import compact
from forsetiml.tables.new_rows.given import Given
from forsetiml.tables.new_rows.intake import NewRows
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.one_hot import OneHot, one_hot_sets
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.table import Table

Value = int | float | str | None

_EVEN_DRAWS = (np.arange(1000) + 0.5) / 1000


class Pipeline(Protocol):
    @property
    def reader(self) -> RowReader: ...

    @property
    def decider(self) -> Decider: ...

    def admit(self, given: Given | Table) -> tuple[NewRows, CodedRows, dict[str, int]]: ...


class RowResult(Result):
    score: float
    """For regression, the prediction."""
    favorable: bool | None
    """None for regression, and where only a batch can be decided."""
    chance: float | None = None
    """For one row under a randomized method, the share of draws that are favorable."""


class Person(Result):
    row: int
    """Where the row stands in the table, counted from 0."""
    group: str
    cells: dict[str, str | None]
    """As the file spells them."""
    result: RowResult


@dataclass(frozen=True, eq=False)
class Cohort:
    """`train` and `test` count the problem's rows; `decisions` and `scores` line up with `test`."""

    table: Table
    problem: Problem
    pair: GroupPair
    pipeline: Pipeline
    train: Ints
    test: Ints
    decisions: Floats
    scores: Floats
    seed: int
    identifiers: pd.Categorical | None = None
    """For each of the problem's rows, what its random draw comes from."""

    @property
    def decider(self) -> Decider:
        return self.pipeline.decider

    @property
    def classifies(self) -> bool:
        return self.problem.roles.problem == "classification"

    @property
    def sees_group(self) -> bool:
        sensitive = set(self.problem.roles.sensitive)
        following = [each.columns for each in self.one_hot if sensitive & set(each.columns)]
        read = set(self.problem.feature_names) & sensitive.union(*following)
        return bool(read) or self.decider.needs_group_at_decision

    @property
    def batch_note(self) -> str | None:
        """Why one row has no decision, where it has none."""
        if isinstance(self.decider, Method) and self.decider.traits.decides_batch:
            return (
                f"{self.decider.title} decides a whole batch at once, so a row has a score but "
                "no decision of its own: that depends on who else is in the batch."
            )
        return None

    @cached_property
    def design(self) -> Design:
        return design_of(self.problem)

    @cached_property
    def one_hot(self) -> list[OneHot]:
        return one_hot_sets(self.problem)

    def same_person(self, places: Ints, others: Ints) -> Bools:
        """Shaped (places, others)."""
        people = self.design.people
        if people is None:
            return np.asarray(places[:, None] == others)
        return np.asarray(people[places, None] == people[others])

    @cached_property
    def neutral(self) -> pd.DataFrame:
        """The features that make rows alike: all but the sensitive columns."""
        return self.problem.features.drop(columns=self.problem.roles.sensitive, errors="ignore")

    @cached_property
    def space(self) -> Space:
        return Space.fit(self.neutral.iloc[self.test], design=self.design.take(self.test))

    @cached_property
    def test_points(self) -> Points:
        return self.space.points(self.neutral.iloc[self.test])

    def locate(self, row: int) -> Ints:
        """A table row's place in the problem, as an array of one.

        A counted row has several, and one among the test rows stands for them.
        """
        count = self.problem.account.read
        if not 0 <= row < count:
            raise InputError(f"There is no such row: the file has {count:,}.", "row")
        found = np.flatnonzero(self.problem.positions == row)
        if not found.size:
            reasons = " or ".join(self.problem.account.dropped)
            raise InputError(f"The experiment left this row out: {reasons}.", "row")
        return found[[np.isin(found, self.test).argmax()]]

    def rows(self, places: Ints) -> Rows:
        features, groups = self.problem.features.iloc[places], self.problem.groups[places]
        names = None if self.identifiers is None else compact(self.identifiers[places])
        return self.decider.rows(features, groups, identifiers=names)

    def decide_alone(self, row: Rows) -> RowResult:
        if self.batch_note or not self.classifies:
            return RowResult(score=self.decider.score_rows(row)[0], favorable=None)
        scores, decisions = self.decider.scores_and_decisions(row)
        chance = None
        if self.decider.randomizes:
            variants, owners = Variants(self.decider, row), np.zeros(len(_EVEN_DRAWS), np.int64)
            redrawn = variants.of(owners, variants.values[owners], _EVEN_DRAWS)
            chance = self.decider.decide_rows(redrawn).mean()
        return RowResult(score=scores[0], favorable=decisions[0] == 1, chance=chance)

    def person(self, place: int, result: RowResult) -> Person:
        row = int(self.problem.positions[place])
        group = str(self.problem.groups[place])
        cells = self.table.cells.take(np.array([row])).frame()
        return Person(row=row, group=group, cells=values_of(cells, 0), result=result)

    def tested_person(self, index: int) -> Person:
        """With the decision that the run's figures count."""
        favorable = self.decisions[index] == 1 if self.classifies else None
        result = RowResult(score=self.scores[index], favorable=favorable)
        return self.person(self.test[index], result)


def plain(value: object) -> Value:
    """A cell for JSON, where a whole number has no decimals."""
    if not isinstance(value, float):
        return str(value)
    return None if np.isnan(value) else int(value) if value.is_integer() else float(value)


def values_of(frame: pd.DataFrame, row: int) -> dict[str, Value]:
    return {str(name): plain(column.iloc[row]) for name, column in frame.items()}
