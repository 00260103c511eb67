"""A problem's training and test rows."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.existing import prepare_existing
from forsetiml.analyses.experiment.own_split import OwnSplit, Sides
from forsetiml.analyses.experiment.spec import TrainingSpec
from forsetiml.errors import InputError
from forsetiml.metrics.assessment import GroupPair
from forsetiml.metrics.design import Design
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import design_of, observe
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import Rows, TrainingRows
from forsetiml.mitigation.splitting import stratified_split
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.cells import categorical, compact, take
from forsetiml.tables.roles.features import copies_of_groups
from forsetiml.tables.roles.groups import sensitive_parts
from forsetiml.tables.roles.preparation import prepare_outcome, screened_rows
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.table import Table

MIN_TRAINING_ROWS = 30
MIN_ROWS_PER_OUTCOME = 5
MIN_TRAINING_PEOPLE = 10
MIN_TEST_PEOPLE = 2
_FEW_CLUSTERS = 500


@dataclass(frozen=True)
class Part:
    """Some of a problem's rows."""

    problem: Problem
    rows: Ints
    times: Floats | None = None
    """Where the split goes by time, that of each of the problem's rows."""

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

    @property
    def people(self) -> int | None:
        """How many there are, where some have several rows."""
        return None if self.problem.sampling.people is None else self.units()

    def units(self, chosen: Bools | None = None) -> int:
        """How many people have one of the chosen rows."""
        whole = self.design.whole(len(self.rows))
        return int((whole if chosen is None else whole.where(chosen)).units[0])

    @cached_property
    def identifier(self) -> str | None:
        """The column that a randomized method draws from."""
        problem, people = self.problem, self.problem.account.people
        if problem.roles.rules == 1:
            return None
        # The rows of a few large clusters would share fewer draws than their values give them.
        if people and people < _FEW_CLUSTERS and people < (~problem.features.duplicated()).sum():
            return None
        return problem.identifier

    @property
    def identifiers(self) -> pd.Categorical | None:
        if self.identifier is None:
            return None
        scope = self.problem.scope
        cells = categorical(scope.table.cells[self.identifier])
        return compact(cells[scope.positions.searchsorted(self.positions)])

    def for_deciding(self, decider: Decider) -> Rows:
        if not decider.randomizes:
            return decider.rows(self.features, self.groups, draws=0.0)  # spares hashing each row
        return decider.rows(self.features, self.groups, identifiers=self.identifiers)

    def for_training(self, seed: int) -> TrainingRows:
        """The rows as methods see them."""
        decider = Decider(problem=self.problem.roles.problem, random_state=seed)
        weights, people = self.design.weights, self.design.people
        rows = decider.training_rows(
            self.features,
            self.outcome,
            self.groups,
            weights,
            people,
            self.identifiers,
            self.problem.roles.rules,
        )
        return rows if self.times is None else replace(rows, times=self.times[self.rows])

    @cached_property
    def for_checks(self) -> TrainingRows:
        """Made once, however many methods are checked. Rows share draws under any seed."""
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
    table: Table
    spec: TrainingSpec
    problem: Problem
    train: Part
    test: Part
    pair: GroupPair
    """Chosen once from the recorded outcomes, so that every run compares the same groups."""

    @classmethod
    def of(cls, table: Table, spec: TrainingSpec) -> Self:
        if spec.roles.target is None:
            raise InputError("Training needs a target: choose the outcome column.", field="target")
        own = OwnSplit.of(table, spec)
        roles = own.hiding(spec.roles) if own else spec.roles
        problem = (prepare_existing if spec.on_existing else prepare_outcome)(table, roles)
        sides = own.sides(table, problem) if own else _by_chance(problem, spec)
        problem = sides.problem
        pair = choose_pair(observe(problem), problem.unprivileged, problem.reference)
        split = cls(
            table,
            spec,
            problem,
            Part(problem, sides.train, sides.times),
            Part(problem, sides.test),
            pair,
        )
        split._check()
        return split

    def without(self, features: list[str]) -> Self:
        kept = [name for name in self.problem.feature_names if name not in features]
        problem = replace(self.problem, feature_names=kept)
        train, test = (replace(part, problem=problem) for part in (self.train, self.test))
        return replace(self, problem=problem, train=train, test=test)

    @cached_property
    def copies_of_group(self) -> list[str]:
        """The features that the user kept although they say what a sensitive column does."""
        problem, roles = self.problem, self.problem.roles
        if not (kept := [name for name in problem.feature_names if name in roles.keep]):
            return []
        rows = screened_rows(np.arange(len(problem.positions)), problem.sampling)
        sample = take(problem.columns[list(dict.fromkeys([*kept, *roles.sensitive]))], rows)
        selected = problem.scope.positions.searchsorted(problem.positions[rows])
        parts = {n: p[selected] for n, p in sensitive_parts(problem.scope.table, roles, []).items()}
        unkept = roles.model_copy(update={"keep": []})
        return [notice.column for notice in copies_of_groups(sample, parts, unkept)]

    @property
    def reads_group(self) -> bool:
        sensitive = set(self.problem.roles.sensitive)
        return bool(sensitive & set(self.problem.feature_names) or self.copies_of_group)

    @property
    def fingerprint(self) -> str:
        """Equal for two runs of one table exactly when they are judged on the same thing."""
        test = self.test
        judged = pd.DataFrame({"at": test.positions, "outcome": test.outcome, "group": test.groups})
        if (weights := test.design.weights) is not None:
            judged["weight"] = (weights / weights.max()).astype(np.float32)  # on any scale
        if (people := test.design.people) is not None:
            judged["person"] = pd.factorize(people)[0]
        hashes = pd.util.hash_pandas_object(judged, index=False).to_numpy()
        return hashlib.sha256(hashes.tobytes()).hexdigest()[:16]

    def _check(self) -> None:
        if not self.problem.feature_names:
            raise InputError("No column is left for a model to read.", field="ignore")
        if (count := len(self.train.rows)) < MIN_TRAINING_ROWS:
            raise InputError(
                f"Training needs at least {MIN_TRAINING_ROWS} rows, and this split leaves {count}.",
                field=self.spec.split_option,
            )
        if (tested := self.test.people) is not None:
            self._check_people(self.train.units(), tested)
        if labels := self.problem.labels:
            what = "training rows" if tested is None else "people in training"
            for code, label in ((1, labels.favorable), (0, labels.unfavorable)):
                if (count := self.train.units(self.train.outcome == code)) < MIN_ROWS_PER_OUTCOME:
                    raise InputError(
                        f"Only {count} {what} have the outcome {label!r}; "
                        f"a model needs at least {MIN_ROWS_PER_OUTCOME}.",
                        field="target",
                    )
        if self.spec.has_own_split:
            self._check_sides()
        for name in (self.pair.unprivileged, self.pair.privileged):
            if name not in self.test.groups.categories:
                raise InputError(
                    f"The group {name!r} is too small to have any test rows. "
                    "Hold out a larger share, or form larger groups.",
                    field="test_share",
                )

    def _check_sides(self) -> None:
        """What a stratified split brings about by itself."""
        field, trained = self.spec.split_option, set(self.train.groups.categories)
        compared = (self.pair.unprivileged, self.pair.privileged)
        for name in (name for name in compared if name not in self.test.groups.categories):
            raise InputError(f"No test row is of the group {name!r}, which is compared.", field)
        for name in (name for name in compared if name not in trained):
            raise InputError(f"No training row is of the group {name!r}, which is compared.", field)
        if np.ptp(self.test.outcome) == 0:
            raise InputError("All test rows have the same outcome, so they test no model.", field)

    def _check_people(self, trained: int, tested: int) -> None:
        if trained < MIN_TRAINING_PEOPLE or tested < MIN_TEST_PEOPLE:
            raise InputError(
                f"Rows with the same {self.problem.identifier!r} are one person or cluster and "
                f"stay on one side, which leaves {trained} for training and {tested} for testing. "
                f"It takes at least {MIN_TRAINING_PEOPLE} and {MIN_TEST_PEOPLE}.",
                field="person",
            )


def _by_chance(problem: Problem, spec: TrainingSpec) -> Sides:
    assert problem.outcome is not None
    groups, design = problem.groups.codes.astype(np.int64), design_of(problem)
    train, test = stratified_split(problem.outcome, groups, spec.test_share, spec.seed, design)
    return Sides(problem, train, test)
