"""How much each column moves a fitted pipeline's decisions."""

from dataclasses import replace

import numpy as np

from forsetiml.experiments.results import FeatureImportance
from forsetiml.experiments.split import Part
from forsetiml.mitigation.decider import Decider

_SAMPLE_ROWS = 2000


def feature_importance(decider: Decider, test: Part, seed: int) -> list[FeatureImportance]:
    """Shuffle one column at a time, through the whole pipeline and with random draws held."""
    random = np.random.default_rng(seed)
    sample = replace(test, rows=random.permutation(test.rows)[:_SAMPLE_ROWS])
    rows = sample.for_deciding(decider)
    decisions = decider.decide_rows(rows)
    order = random.permutation(len(rows))
    found = []
    for column in rows.features.columns:
        shuffled = rows.features.copy()
        shuffled[column] = rows.features[column].array.take(order)
        moved = np.abs(decider.decide_rows(replace(rows, features=shuffled)) - decisions)
        found.append(FeatureImportance(column=column, importance=float(moved.mean())))
    return sorted(found, key=lambda entry: -entry.importance)
