"""How much each column moves a fitted pipeline's decisions."""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.experiment.results import FeatureImportance
from forsetiml.analyses.experiment.split import Part
from forsetiml.individual.variants import Variants, representative_rows
from forsetiml.mitigation.decider import Decider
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
    variants, owners = Variants(decider, rows), np.arange(len(rows))
    decisions = decider.decide_rows(rows)
    order = representative_rows(len(rows), len(rows), design, random)
    places, read = {name: at for at, name in enumerate(variants.names)}, decider.columns_read()
    values, found = variants.values.copy(), []
    for names in sources_of(variants.names, one_hot):
        importance = 0.0
        if not read.isdisjoint(names):
            columns = [places[name] for name in names]
            values[:, columns] = variants.values[:, columns][order]
            moved = decider.decide_rows(variants.of(owners, values))
            importance = design.mean(np.abs(moved - decisions))
            values[:, columns] = variants.values[:, columns]
        found.append(FeatureImportance(column=", ".join(names), importance=importance))
    return sorted(found, key=lambda entry: -entry.importance)
