"""Observations as the metrics read them: asking for what they lack says why it is missing."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TypeVar

import numpy as np

from forsetiml.errors import InputError
from forsetiml.metrics import confusion, ranking
from forsetiml.metrics.grouping import headline_groups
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
_NO_STRATA = "It needs columns that may justify a difference, and none was named as legitimate."


class UnanswerableError(Exception):
    """The given columns cannot answer this; the message says why."""


def answer(
    questions: Mapping[str, Callable[["Evidence"], T]], evidence: "Evidence"
) -> tuple[dict[str, T], dict[str, str]]:
    """The answers that the evidence gives, and the reason for each that it does not."""
    answers, absent = {}, {}
    for name, question in questions.items():
        try:
            answers[name] = question(evidence)
        except UnanswerableError as lack:
            absent[name] = str(lack)
    return answers, absent


class Evidence:
    def __init__(self, observations: Observations) -> None:
        _check(observations)
        self.given = observations
        self.regression = observations.kind == "regression"
        self.names = [str(name) for name in observations.groups.categories]
        self.codes: Ints = observations.groups.codes.astype(np.int64)
        self.sizes: Ints = np.bincount(self.codes, minlength=len(self.names))
        self.headline = headline_groups(self.names, self.sizes)
        self.outcomes_are_decisions = observations.decisions is None and observations.scores is None
        self._fractions: dict[str, Proportions] = {}

    def in_canonical_order(self) -> "Evidence":
        """The same rows in an order of their own, so that sums agree to the last digit."""
        given = self.given
        if not self.regression and given.scores is None:
            return self
        keys = [given.strata, self.codes, given.outcome, given.decisions, given.scores]
        return Evidence(given.take(np.lexsort([key for key in keys if key is not None])))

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
            raise UnanswerableError(_NO_STRATA)
        return self.given.strata

    @cached_property
    def counts(self) -> Floats:
        return confusion.tally(self.codes, len(self.names), self.outcome, self.decisions)

    @cached_property
    def selection(self) -> Sample:
        """Each group's selection rate, or for regression its mean prediction."""
        if self.regression:
            return Means.of(self.decisions, self.codes, len(self.names))
        return self._share(self.decisions)

    @cached_property
    def auc(self) -> Proportions:
        return ranking.auc(self.outcome, self.scores, self.codes, len(self.names))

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
        if name == "base_rate":
            return self._share(self.recorded_outcome)
        if name not in self._fractions:
            self._fractions[name] = Proportions(*confusion.fraction(self.counts, name))
        return self._fractions[name]

    def means(self, values: Floats, support: Support, rows: Bools | None = None) -> Means:
        chosen = slice(None) if rows is None else rows
        return Means.of(values[chosen], self.codes[chosen], len(self.names), support)

    def _share(self, flags: Floats) -> Proportions:
        hits = np.bincount(self.codes, flags, len(self.names))
        return Proportions(hits.astype(float), self.sizes.astype(float))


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
        if not np.isfinite(column).all():
            raise InputError(f"Some {field} values are missing or infinite.", field)
        coded = given.kind == "classification" and field != "score"
        if coded and not ((column == 0) | (column == 1)).all():
            raise InputError(f"Each {field} value must be 1 for favorable or 0.", field)
    probabilities = given.scores if given.scores_are_probabilities else None
    if probabilities is not None and not 0 <= probabilities.min() <= probabilities.max() <= 1:
        raise InputError("Probabilities must lie between 0 and 1.", "score")
