"""Observations as the metrics read them: asking for what they lack says why it is missing."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics import confusion, ranking
from forsetiml.metrics.grouping import headline_groups, known_groups
from forsetiml.metrics.intervals import divide
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.samples import Means, Proportions, Sample, Support
from forsetiml.schema import Bools, Floats, Ints

T = TypeVar("T")

_OUTCOMES_AS_DECISIONS = (
    "The recorded outcomes are audited as the decisions, so there is nothing to check them against."
)
_NO_OUTCOME = "It needs the true outcomes, and no target column was given."
_NO_DECISIONS = "It needs decisions, and only scores were given. A cutoff makes decisions of them."
NO_SCORES = "It needs scores, and no score column was given."
_NO_PROBABILITIES = "It needs probabilities, and these scores are not probabilities."
NO_STRATA = "It needs columns that may justify a difference, and none was named as legitimate."
_FEW_GROUPS = 16
"""With so few, the bands of all rates at once cost hardly more than one."""


class UnanswerableError(Exception):
    """The given columns cannot answer this; the message says why."""


def answer(
    questions: Mapping[str, Callable[["GroupedRows"], T]], grouped: "GroupedRows"
) -> tuple[dict[str, T], dict[str, str]]:
    """The answers that the evidence gives, and the reason for each that it does not."""
    answers, absent = {}, {}
    for name, question in questions.items():
        try:
            answers[name] = question(grouped)
        except UnanswerableError as error:
            absent[name] = str(error)
    return answers, absent


class GroupedRows:
    def __init__(self, observations: Observations) -> None:
        _check(observations)
        self.given = observations
        self.regression = observations.kind == "regression"
        self.names = [str(name) for name in observations.groups.categories]
        self.codes: Ints = observations.groups.codes.astype(np.int64)
        self.design = observations.design
        self.domains = self.design.by(self.codes, len(self.names))
        self.sizes: Ints = self.domains.rows.astype(np.int64)
        self.known = known_groups(self.names)
        self.headline = headline_groups(self.names, self.sizes)
        self.outcomes_are_decisions = observations.decisions is None and observations.scores is None
        self._fractions: dict[str, Proportions] = {}

    def in_canonical_order(self) -> "GroupedRows":
        """The same rows in an order of their own, so that sums agree to the last digit."""
        given = self.given
        whole_numbers = given.scores is None and self.design.independent and not self.regression
        if whole_numbers and given.legitimate is None:
            return self
        keys = [
            *(self.design.people, self.design.counts, self.design.weights),
            *(() if given.legitimate is None else given.legitimate.T),
            *(given.strata, self.codes, given.outcome, given.decisions, given.scores),
        ]
        return GroupedRows(given.take(np.lexsort([key for key in keys if key is not None])))

    @property
    def recorded_outcome(self) -> Floats:
        return _required(self.given.outcome, _NO_OUTCOME)

    @property
    def outcome(self) -> Floats:
        """The truth that decisions or scores are checked against."""
        if self.outcomes_are_decisions:
            raise UnanswerableError(_OUTCOMES_AS_DECISIONS)
        return self.recorded_outcome

    @property
    def decisions(self) -> Floats:
        if self.outcomes_are_decisions:
            return self.recorded_outcome
        return _required(self.given.decisions, _NO_DECISIONS)

    @property
    def scores(self) -> Floats:
        """What orders the rows: for regression, the predictions."""
        return self.decisions if self.regression else _required(self.given.scores, NO_SCORES)

    @property
    def probabilities(self) -> Floats:
        scores = self.scores
        if not self.given.scores_are_probabilities:
            raise UnanswerableError(_NO_PROBABILITIES)
        return scores

    @property
    def strata(self) -> Ints:
        if self.given.strata is None:
            raise UnanswerableError(NO_STRATA)
        return self.given.strata

    @cached_property
    def counts(self) -> Floats:
        """Weighted, so they give values but no intervals."""
        groups = len(self.names)
        return confusion.tally(self.codes, groups, self.outcome, self.decisions, self.design.mass)

    @cached_property
    def shares(self) -> Proportions:
        return Proportions.shares(self.domains)

    @cached_property
    def selection(self) -> Sample:
        """Each group's selection rate, or for regression its mean prediction."""
        if self.regression:
            return Means.of(self.decisions, self.domains)
        if self._has_all_fractions:
            return self._fraction("selection_rate")
        return Proportions.of(self.decisions, self.domains)

    @cached_property
    def auc(self) -> Proportions:
        return ranking.auc(self.outcome, self.scores, self.domains)

    @cached_property
    def losses(self) -> Floats:
        """Each row's log loss, or for regression its squared error."""
        if self.regression:
            return (self.outcome - self.decisions) ** 2
        likelihood = np.where(self.outcome == 1, self.probabilities, 1 - self.probabilities)
        return -np.log(np.maximum(likelihood, np.finfo(float).eps))

    def rate(self, name: str) -> Sample:
        if name == "selection_rate":
            return self.selection
        if name == "auc":
            return self.auc
        if name not in self._fractions:
            self._fractions[name] = self._fraction(name)
        return self._fractions[name]

    def correlation(self, first: str, second: str) -> Floats:
        """In each group, between two rates of different rows, which only people tie together."""
        if self.design.people is None:
            return np.zeros(len(self.names))
        one, other = self._residuals(first), self._residuals(second)
        spread = np.sqrt(self.domains.variances(one) * self.domains.variances(other))
        # Taken for sure, a negative one could close the interval of their average.
        return np.fmax(divide(self.domains.covariances(one, other), spread), 0)

    def means(self, values: Floats, support: Support, rows: Bools | None = None) -> Means:
        if rows is None:
            return Means.of(values, self.domains, support)
        return Means.of(values[rows], self.domains.where(rows), support)

    def _fraction(self, name: str) -> Proportions:
        if self._has_all_fractions:
            return self._all_fractions.row(confusion.FRACTION_NAMES.index(name))
        if name == "base_rate":
            return Proportions.of(self.recorded_outcome, self.domains)
        if self.design.independent:
            return Proportions(*confusion.fraction(self.counts, name))
        hits, rows = confusion.row_terms(self.outcome, self.decisions, name)
        return Proportions.of(hits[rows], self.domains if rows.all() else self.domains.where(rows))

    @property
    def _has_all_fractions(self) -> bool:
        judged = self.given.outcome is not None and self.given.decisions is not None
        few = len(self.names) <= _FEW_GROUPS
        return judged and few and self.design.independent and not self.regression

    @cached_property
    def _all_fractions(self) -> Proportions:
        return Proportions(*confusion.all_fractions(self.counts))

    def _residuals(self, name: str) -> Floats:
        hits, rows = confusion.row_terms(self.outcome, self.decisions, name)
        return np.where(rows, hits - self.rate(name).value[self.codes], 0)


def _required(column: Floats | None, reason: str) -> Floats:
    if column is None:
        raise UnanswerableError(reason)
    return np.asarray(column, dtype=float)


def _check(given: Observations) -> None:
    if len(given.groups) == 0:
        raise InputError("There are no rows to assess.")
    if (given.groups.codes < 0).any():
        raise InputError("Some rows have no group.", "sensitive")
    columns = {"target": given.outcome, "decision": given.decisions, "score": given.scores}
    if all(column is None for column in columns.values()):
        raise InputError("Give outcomes, decisions or scores to compare the groups on.", "target")
    for field, column in columns.items():
        if column is None:
            continue
        if np.shape(column) != (len(given.groups),):
            raise InputError(f"There must be one {field} value for each row.", field)
        coded = given.kind == "classification" and field != "score"
        if coded and ((column == 0) | (column == 1)).all():
            continue
        if not np.isfinite(column).all():
            raise InputError(f"Some {field} values are missing or infinite.", field)
        if coded:
            raise InputError(f"Each {field} value must be 1 for favorable or 0.", field)
    probabilities = given.scores if given.scores_are_probabilities else None
    if probabilities is not None and not 0 <= probabilities.min() <= probabilities.max() <= 1:
        raise InputError("Probabilities must lie between 0 and 1.", "score")
