"""A split in the forms that the peers take, and a clock that sees their child processes."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from benchmarks.harness import timed
from benchmarks.mitigation.cases import FIXED_TREES, Case
from forsetiml.analyses.experiment.split import Part
from forsetiml.mitigation.splitting import VALIDATION_SHARE, stratified_split
from forsetiml.models.encoding import DenseEncoder
from forsetiml.models.gradient_boosting import XGBoost
from forsetiml.schema import Floats

T = TypeVar("T")

GROUP = "group"
SIDES = {"unprivileged_groups": [{GROUP: 0}], "privileged_groups": [{GROUP: 1}]}


def timed_with_children(work: Callable[[], T]) -> tuple[T, float]:
    before = sum(os.times()[2:4])
    result, seconds = timed(work)
    return result, seconds + sum(os.times()[2:4]) - before


class PeerData:
    def __init__(self, case: Case) -> None:
        self.seed, self._case = case.seed, case
        self.train, self.test = case.split.train, case.split.test
        self._encoder = DenseEncoder().fit(self.train.features)

    def learner(self) -> XGBoost:
        return XGBoost(**FIXED_TREES, problem=self._case.spec.roles.problem, random_state=self.seed)

    def matrix(self, part: Part) -> Floats:
        return self._encoder.transform(part.features)

    def privileged(self, part: Part) -> Floats:
        return np.asarray(part.groups == self._case.split.pair.privileged, dtype=np.float64)

    @cached_property
    def validated(self) -> tuple[Part, Floats, Floats]:
        """Validation rows, and their and the test rows' scores from a fit on the other rows."""
        groups = self.train.groups.codes.astype(np.int64)
        kept, held = (
            Part(self.train.problem, self.train.rows[rows])
            for rows in stratified_split(self.train.outcome, groups, VALIDATION_SHARE, self.seed)
        )
        learner = self.learner().fit(kept.features, kept.outcome)
        return held, learner.predict_score(held.features), learner.predict_score(self.test.features)

    def dataset(self, part: Part, matrix: Floats | None = None, reads_group: bool = False) -> Any:
        """AIF360's container. It puts the group among the features; few methods need that."""
        from aif360.datasets import BinaryLabelDataset

        frame = pd.DataFrame(self.matrix(part) if matrix is None else matrix).rename(columns=str)
        dataset = BinaryLabelDataset(
            df=frame.assign(**{GROUP: self.privileged(part), "outcome": part.outcome}),
            label_names=["outcome"],
            protected_attribute_names=[GROUP],
        )
        if not reads_group:
            dataset.features = dataset.features[:, :-1]
            dataset.feature_names = dataset.feature_names[:-1]
        return dataset

    def scored(self, part: Part, scores: Floats) -> tuple[Any, Any]:
        """The true and the predicted data set that AIF360's post-processors take."""
        truth = self.dataset(part, scores[:, None])
        predicted = truth.copy(deepcopy=True)
        predicted.scores, predicted.labels = scores[:, None], (scores[:, None] >= 0.5) * 1.0
        return truth, predicted
