"""The data sets with their roles, and their seeded splits."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import DATA
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.schema import Floats
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table

SEEDS = 5
FIXED_TREES: dict[str, Any] = {"n_estimators": 100, "max_depth": 6, "learning_rate": 0.3}
"""XGBoost's own defaults. Every method and every peer gets the same learner."""
ROLES = {
    "adult": Roles(
        target="income", favorable=[">50K"], sensitive=["sex"], keep=["race", "native-country"]
    ),
    "german": Roles(
        target="credit_risk",
        favorable=["good"],
        sensitive=["age"],
        cuts={"age": [25]},
        keep=["personal_status_sex", "foreign_worker"],
    ),
    "compas": Roles(
        target="two_year_recid",
        favorable=["0"],
        sensitive=["race"],
        unprivileged="African-American",
        ignore=["decile_score", "score_text"],
        keep=["sex"],
    ),
    "law_school": Roles(
        problem="regression",
        target="zfygpa",
        keep=["male"],
        sensitive=["race"],
        ignore=["zgpa", "decile1b", "decile3", "pass_bar"],
    ),
}


@dataclass(frozen=True)
class Outcome:
    """What a fit decided on the test rows, and the CPU seconds that the fit took."""

    decisions: Floats
    scores: Floats
    seconds: float


@dataclass(frozen=True)
class Case:
    dataset: str
    seed: int

    @property
    def spec(self) -> ExperimentSpec:
        return ExperimentSpec(roles=ROLES[self.dataset], seed=self.seed, parameters=FIXED_TREES)

    @property
    def table(self) -> Table:
        return _table(self.dataset)

    @property
    def split(self) -> Split:
        return _split(self)

    @property
    def fingerprint(self) -> str:
        """Changes with the split, the groups or any feature's value."""
        features = pd.util.hash_pandas_object(self.split.problem.features).to_numpy()
        return f"{self.split.fingerprint}-{np.bitwise_xor.reduce(features)}"


@functools.cache
def _table(dataset: str) -> Table:
    return read_table((DATA / f"{dataset}.csv").read_bytes())[0]


@functools.cache
def _split(case: Case) -> Split:
    return split_for(case.table, case.spec)
