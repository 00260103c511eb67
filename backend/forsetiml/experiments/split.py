"""A problem's training and test rows."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.design import Design
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import design_of, observe
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import stratified_split
from forsetiml.schema import Floats, Ints
from forsetiml.tables.cells import compact
from forsetiml.tables.preparation import prepare_outcome
from forsetiml.tables.problem import Problem
from forsetiml.tables.roles import Roles
from forsetiml.tables.table import Table

MIN_TRAINING_ROWS = 30
MIN_ROWS_PER_OUTCOME = 5


@dataclass(frozen=True)
class Part:
    """Some of a problem's rows."""

    problem: Problem
    rows: Ints

    @property
    def features(self) -> pd.DataFrame:
        return self.problem.features.iloc[self.rows].reset_index(drop=True)

    @property
    def groups(self) -> pd.Categorical:
        return compact(self.problem.groups[self.rows])

    @property
    def outcome(self) -> Floats:
        assert self.problem.outcome is not None
        return self.problem.outcome[self.rows]

    @property
    def positions(self) -> Ints:
        """Where the rows stand in the table."""
        return self.problem.positions[self.rows]

    @property
    def design(self) -> Design:
        return design_of(self.problem).take(self.rows)

    def for_training(self, seed: int) -> TrainingRows:
        """The rows as methods see them."""
        decider = Decider(problem=self.problem.roles.problem, random_state=seed)
        return decider.training_rows(
            self.features, self.outcome, self.groups, self.design.weights, self.design.people
        )

    @cached_property
    def for_checks(self) -> TrainingRows:
        """Made once, however many methods are checked. No check looks at the draws."""
        return self.for_training(seed=0)

    def observe(self, decisions: Floats, scores: Floats) -> Observations:
        classifies = self.problem.roles.problem == "classification"
        return replace(
            observe(self.problem).take(self.rows),
            groups=self.groups,
            decisions=decisions,
            scores=scores if classifies else None,
            scores_are_probabilities=classifies,
        )


@dataclass(frozen=True)
class Split:
    problem: Problem
    train: Part
    test: Part
    pair: GroupPair
    """Chosen once from the recorded outcomes, so that every run compares the same groups."""

    @classmethod
    def of(cls, table: Table, roles: Roles, test_share: float, seed: int) -> Self:
        if roles.target is None:
            raise InputError("Training needs a target: choose the outcome column.", field="target")
        problem = prepare_outcome(table, roles)
        assert problem.outcome is not None
        groups = problem.groups.codes.astype(np.int64)
        train, test = stratified_split(
            problem.outcome, groups, test_share, seed, design_of(problem)
        )
        pair = choose_pair(observe(problem), problem.unprivileged, problem.reference)
        split = cls(problem, Part(problem, train), Part(problem, test), pair)
        split._check()
        return split

    @property
    def fingerprint(self) -> str:
        """Equal for two runs of one table exactly when they are judged on the same thing."""
        test = self.test
        judged = pd.DataFrame({"at": test.positions, "outcome": test.outcome, "group": test.groups})
        hashes = pd.util.hash_pandas_object(judged, index=False).to_numpy()
        return hashlib.sha256(hashes.tobytes()).hexdigest()[:16]

    def _check(self) -> None:
        if not self.problem.feature_names:
            raise InputError("No column is left for a model to read.", field="ignore")
        if (count := len(self.train.rows)) < MIN_TRAINING_ROWS:
            raise InputError(
                f"Training needs at least {MIN_TRAINING_ROWS} rows, and this split leaves {count}.",
                field="test_share",
            )
        if labels := self.problem.labels:
            for code, label in ((1, labels.favorable), (0, labels.unfavorable)):
                if (count := int((self.train.outcome == code).sum())) < MIN_ROWS_PER_OUTCOME:
                    raise InputError(
                        f"Only {count} training rows have the outcome {label!r}; "
                        f"a model needs at least {MIN_ROWS_PER_OUTCOME}.",
                        field="target",
                    )
        for name in (self.pair.unprivileged, self.pair.privileged):
            if name not in self.test.groups.categories:
                raise InputError(
                    f"The group {name!r} is too small to have any test rows. "
                    "Hold out a larger share, or form larger groups.",
                    field="test_share",
                )
