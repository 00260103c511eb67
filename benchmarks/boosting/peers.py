"""Other tools that hold a gap without the group at decision time.

FairGBM's licence is not open, so no extra installs it: `pip install --no-deps fairgbm`.
"""

import inspect
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from xgboost import XGBClassifier

from benchmarks.boosting.cases import split_of
from benchmarks.harness import timed
from benchmarks.mitigation.cache import cached
from benchmarks.mitigation.cases import Outcome
from forsetiml.mitigation.splitting import VALIDATION_SHARE, stratified_split
from forsetiml.models.encoding import FEWEST_HOLDERS, FeatureSchema
from forsetiml.schema import Floats, Ints

LIMIT = 0.02


@dataclass(frozen=True)
class Matrices:
    train: Floats
    outcome: Floats
    groups: Ints
    test: Floats
    categorical: list[bool]
    seed: int

    def learner(self, trees: Mapping[str, Any]) -> Any:
        kinds = ["c" if each else "q" for each in self.categorical]
        return XGBClassifier(
            **trees, feature_types=kinds, enable_categorical=True, n_jobs=1, random_state=self.seed
        )


def _matrices(dataset: str, seed: int) -> Matrices:
    split = split_of(dataset, seed)
    schema = FeatureSchema.learn(split.train.features, FEWEST_HOLDERS)
    train, test = (
        schema.conform(part.features)
        .apply(lambda one: one.cat.codes.replace(-1, np.nan) if one.dtype == "category" else one)
        .to_numpy(np.float32)
        for part in (split.train, split.test)
    )
    groups = split.train.groups.codes.astype(np.int64)
    categorical = [kinds is not None for kinds in schema.categories.values()]
    return Matrices(train, split.train.outcome, groups, test, categorical, seed)


def reduction(data: Matrices, trees: Mapping[str, Any]) -> Outcome:
    from fairlearn.reductions import DemographicParity, ExponentiatedGradient

    # Its bound is on each group's distance from everyone, which for two groups gives this gap.
    bound = LIMIT * np.bincount(data.groups).max() / len(data.groups)
    method = ExponentiatedGradient(data.learner(trees), DemographicParity(difference_bound=bound))
    _, seconds = timed(lambda: method.fit(data.train, data.outcome, sensitive_features=data.groups))
    decisions = np.asarray(method.predict(data.test, random_state=data.seed), dtype=np.float64)
    return Outcome(decisions, decisions, seconds)


def oxonfair(data: Matrices, trees: Mapping[str, Any]) -> Outcome:
    """With a second model that infers the group, and thresholds set on validation rows."""
    from oxonfair import DataDict, FairPredictor, group_metrics

    kept, held = stratified_split(data.outcome, data.groups, VALIDATION_SHARE, data.seed)

    def fit() -> Any:
        model, guess = (
            data.learner(trees).fit(data.train[kept], labels[kept])
            for labels in (data.outcome, data.groups)
        )
        validation = DataDict(data.outcome[held], data.train[held], data.groups[held])
        method = FairPredictor(model, validation, inferred_groups=guess)
        method.fit(group_metrics.accuracy, group_metrics.demographic_parity, LIMIT)
        return method

    method, seconds = timed(fit)
    decisions = np.asarray(method.predict({"data": data.test}), dtype=np.float64)
    return Outcome(decisions, decisions, seconds)


def fairgbm(data: Matrices, trees: Mapping[str, Any]) -> Outcome:
    """Equal false negative rates, which is equal opportunity, with its own default trees."""
    import fairgbm

    settings = {
        "objective": "constrained_cross_entropy",
        "constraint_type": "FNR",
        "multiplier_learning_rate": 0.1,
        "num_threads": 1,
        "seed": data.seed,
        "verbose": -1,
    }
    rows = fairgbm.Dataset(
        data.train,
        data.outcome,
        constraint_group=data.groups,
        categorical_feature=np.flatnonzero(data.categorical).tolist(),
    )
    model, seconds = timed(lambda: fairgbm.train(settings | dict(trees), rows))
    scores = np.asarray(model.predict(data.test), dtype=np.float64)
    return Outcome((scores >= 0.5).astype(np.float64), scores, seconds)


Peer = Callable[[Matrices, Mapping[str, Any]], Outcome]


def run_peer(peer: Peer, dataset: str, seed: int, trees: Mapping[str, Any]) -> Outcome:
    def compute() -> Outcome:
        with warnings.catch_warnings(action="ignore"):
            return peer(_matrices(dataset, seed), trees)

    key = f"{split_of(dataset, seed).fingerprint}{sorted(trees.items())}{inspect.getsource(peer)}"
    return cached(f"{peer.__name__}-{dataset}-{seed}", key, compute)
