"""Adult and a sample of ACS Income, split as an experiment splits them."""

import functools

import pandas as pd

from benchmarks.harness import DATA
from benchmarks.mitigation.cases import ROLES as MITIGATION_ROLES
from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.spec import ExperimentSpec
from forsetiml.analyses.experiment.split import Split
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import Table

SEEDS = 10
ACS_ROWS = 100_000
ROLES = {
    "adult": MITIGATION_ROLES["adult"],
    "acs_income": Roles(
        target="PINCP",
        favorable=["1"],
        sensitive=["SEX"],
        keep=["RAC1P", "POBP"],
        categorical=["COW", "MAR", "OCCP", "POBP", "RELP"],
    ),
}


@functools.cache
def table_of(dataset: str) -> Table:
    if dataset == "acs_income":
        rows = pd.read_parquet(DATA / "acs_income.parquet")
        return table_from_frame(rows.sample(ACS_ROWS, random_state=0))
    return read_table((DATA / f"{dataset}.csv").read_bytes())[0]


@functools.cache
def split_of(dataset: str, seed: int) -> Split:
    return split_for(table_of(dataset), ExperimentSpec(roles=ROLES[dataset], seed=seed))
