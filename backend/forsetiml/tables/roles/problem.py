"""A table under its roles: the validated input of every analysis."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd
from pydantic import Field

from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.scope import Scope
from forsetiml.tables.roles.spec import Roles

BLANK_GROUP = "(blank)"
CROSSING = " & "
_ONLY_WHERE_SET = Field(default=None, exclude_if=lambda value: value is None)


class RowAccount(Result):
    read: int
    """How many rows the table has."""
    used: int
    """How many of them the figures rest on."""
    dropped: dict[str, int]
    """Rows left out, by reason."""
    counted: int | None = _ONLY_WHERE_SET
    """With a column of counts, how many rows the used ones stand for."""
    people: int | None = _ONLY_WHERE_SET
    """Where some have several rows, how many people the used rows are."""


class Sampling(NamedTuple):
    """What `metrics.design.Design` is made of. None is one person of weight one for each row."""

    weights: Floats | None = None
    counts: Floats | None = None
    people: Ints | None = None

    def take(self, rows: Ints) -> "Sampling":
        weights, counts, people = self
        return Sampling(
            None if weights is None else weights[rows],
            None if counts is None else counts[rows],
            None if people is None else people[rows],
        )


class OutcomeLabels(Result):
    """The two decisions in the target's own words."""

    favorable: str
    unfavorable: str


@dataclass(frozen=True)
class Problem:
    """The used rows. Frames have a RangeIndex, and every array lines up with it."""

    roles: Roles
    columns: pd.DataFrame
    """Typed descriptive columns: the features and the sensitive columns."""
    feature_names: list[str]
    """The columns that a model may read."""
    groups: pd.Categorical
    """Each row's group by name; never missing, and no category is empty."""
    unprivileged: str | None
    """The named unprivileged group, as `groups` spells it."""
    reference: str | None
    """The named reference group, as `groups` spells it."""
    unpooled: pd.Categorical | None
    """Where several groups were pooled into "the rest", each row's group before that."""
    outcome: Floats | None
    """1 for favorable and 0 otherwise; for regression the target's value."""
    decisions: Floats | None
    """Existing decisions, coded like the outcome."""
    scores: Floats | None
    """Existing scores as the file gives them; `roles.favorable_score` says which end is good.

    Beside decisions, some may be NaN: people are also rejected without ever being scored.
    """
    labels: OutcomeLabels | None
    positions: Ints
    """Where each used row stands in the table, counted from 0."""
    sampling: Sampling
    identifier: str | None
    """The table's column that names each row's person, whether or not it repeats."""
    scope: Scope
    """All the selected rows, with non-answers blank."""
    account: RowAccount
    notices: list[Notice]

    @property
    def features(self) -> pd.DataFrame:
        return self.columns[self.feature_names]
