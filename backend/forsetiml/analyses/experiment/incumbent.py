"""The existing process, judged on the rows that the runs are judged on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from forsetiml.analyses.audit.cutoff import Cutoff, passes, settle_cutoff
from forsetiml.analyses.experiment.split import Part, Split
from forsetiml.errors import InputError
from forsetiml.metrics.assess import assess
from forsetiml.metrics.assessment import Assessment
from forsetiml.metrics.estimate import Estimate
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.paired import MeasureDifference, paired_differences
from forsetiml.metrics.problems import as_given
from forsetiml.metrics.tolerances import Tolerances
from forsetiml.metrics.utility import utility
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.roles.preparation import read_existing
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.spelling import quote


class Incumbent(Assessment):
    """An assessment of the existing scores or decisions on the test rows."""

    utility: dict[str, Estimate]
    cutoff: Cutoff | None
    """Where its decisions were made from its scores. It is settled on the training rows."""
    test_rows: int
    """Those of the test rows that it has decided."""


class AgainstIncumbent(Result):
    """A run beside the existing process, on the test rows that both have decided."""

    decisions_changed: float
    measures: list[MeasureDifference]
    """The existing process is the first, and the run the second."""


@dataclass(frozen=True)
class Existing:
    """What the existing process made of each row of a split."""

    split: Split
    problem: Problem
    """The split's problem, with decisions and scores that are NaN where a row has none."""
    cutoff: Cutoff | None = None

    @classmethod
    def of(cls, split: Split) -> "Existing | None":
        """None where no role names a column of scores or decisions."""
        roles, wanted = split.spec.roles, split.spec.score_cutoff
        if wanted is not None and (
            roles.decision or not roles.score or roles.problem == "regression"
        ):
            raise InputError(
                "This cutoff makes yes-or-no decisions from the existing scores, so it needs a "
                "column of scores and none of decisions.",
                "score_cutoff",
            )
        if roles.rules == 1 or not (roles.decision or roles.score):
            return None
        decisions, scores = read_existing(split.table, split.problem)
        roles, cutoff = split.problem.roles, None
        if roles.problem == "regression":
            if decisions is not None and scores is not None:
                raise InputError("A regression has one column of predictions, not two.", "score")
            decisions, scores = scores if decisions is None else decisions, None
        elif decisions is None:
            assert scores is not None
            cutoff = _cutoff(split, scores)
            decisions = np.where(np.isnan(scores), np.nan, passes(scores, cutoff.value, roles))
        found = cls(split, replace(split.problem, decisions=decisions, scores=scores), cutoff)
        if not len(found.decided(split.test)):
            role = "decision" if roles.decision else "score"
            raise InputError(f"No test row has a {quote(getattr(roles, role))}.", role)
        return found

    def decided(self, part: Part) -> Ints:
        """The places, among the part's rows, of those that have a decision."""
        assert self.problem.decisions is not None
        return np.flatnonzero(~np.isnan(self.problem.decisions[part.rows]))

    def observe(self, part: Part) -> Observations:
        """The part's `decided` rows. Higher scores are better; there are none if some are blank."""
        rows = part.rows[self.decided(part)]
        everyone = as_given(self.problem)
        seen = replace(everyone.take(rows), groups=part.groups[self.decided(part)])
        if seen.scores is not None and np.isnan(seen.scores).any():
            return replace(seen, scores=None, scores_are_probabilities=False)
        return seen

    def assessed(self, tolerances: Tolerances) -> Incumbent:
        split, seen = self.split, self.observe(self.split.test)
        return Incumbent(
            **dict(assess(seen, split.pair, tolerances, split.spec.seed)),
            utility=utility(seen),
            cutoff=self.cutoff,
            test_rows=len(seen.groups),
        )

    def against(self, tested: Observations, notions: Sequence[str]) -> AgainstIncumbent:
        """`tested` is a run's observations of the test rows."""
        test = self.split.test
        first, second = self.observe(test), tested.take(self.decided(test))
        assert first.decisions is not None
        assert second.decisions is not None
        return AgainstIncumbent(
            decisions_changed=first.design.mean(~np.isclose(first.decisions, second.decisions)),
            measures=paired_differences(first, second, notions, self.split.spec.seed),
        )


def _cutoff(split: Split, scores: Floats) -> Cutoff:
    rows = split.train.rows[~np.isnan(scores[split.train.rows])]
    train, roles = replace(split.train, rows=rows), split.problem.roles
    if not len(rows):
        raise InputError(f"No training row has a {quote(str(roles.score))}.", "score")
    probabilities = not ((scores[rows] < 0) | (scores[rows] > 1)).any()
    try:
        given = (scores[rows], train.outcome, train.design)
        return settle_cutoff(roles, *given, split.spec.score_cutoff, probabilities)
    except InputError as error:
        raise InputError(error.message, "score_cutoff") from None
