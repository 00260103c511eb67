"""How much each column moves a fitted pipeline's decisions."""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.experiment.results import FeatureImportance
from forsetiml.analyses.experiment.split import Part
from forsetiml.individual.variants import representative_rows
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import with_columns
from forsetiml.tables.one_hot import OneHot, sources_of

_SAMPLE_ROWS = 2000


def feature_importance(
    decider: Decider, test: Part, one_hot: list[OneHot], seed: int
) -> list[FeatureImportance]:
    """Shuffle one column at a time, through the whole pipeline and with random draws held.

    A set of one-hot columns is shuffled as one.
    """
    random = np.random.default_rng(seed)
    sample = replace(test, rows=random.permutation(test.rows)[:_SAMPLE_ROWS])
    rows, design = sample.for_deciding(decider), sample.design
    decisions = decider.decide_rows(rows)
    order = representative_rows(len(rows), len(rows), design, random)
    found = []
    for columns in sources_of(list(rows.features.columns), one_hot):
        shuffled = with_columns(
            rows.features, {c: rows.features[c].array.take(order) for c in columns}
        )
        moved = np.abs(decider.decide_rows(replace(rows, features=shuffled)) - decisions)
        found.append(FeatureImportance(column=", ".join(columns), importance=design.mean(moved)))
    return sorted(found, key=lambda entry: -entry.importance)
