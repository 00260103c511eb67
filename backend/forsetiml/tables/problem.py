"""A table under its roles: the validated input of every analysis."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.roles import Roles

BLANK_GROUP = "(blank)"
CROSSING = " & "


class RowAccount(Result):
    read: int
    used: int
    dropped: dict[str, int]
    """Rows left out, by reason."""


class Notice(Result):
    """Something about a column that the user should know before trusting a result."""

    kind: Literal[
        "identifier", "date", "determines_outcome", "merged_spellings", "constant", "unknown_values"
    ]
    column: str
    message: str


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
    account: RowAccount
    notices: list[Notice]

    @property
    def features(self) -> pd.DataFrame:
        return self.columns[self.feature_names]
