"""How much each column moves a fitted pipeline's decisions."""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.experiment.results import FeatureImportance
from forsetiml.analyses.experiment.split import Part
from forsetiml.individual.variants import MOST_PROBED, Variants, representative_rows
from forsetiml.mitigation.decider import Decider
from forsetiml.tables.one_hot import OneHot, sources_of

_SAMPLE_ROWS = 2000


def feature_importance(
    decider: Decider, test: Part, one_hot: list[OneHot], seed: int
) -> list[FeatureImportance]:
    """Shuffle one column at a time, through the whole pipeline and with random draws held.

    A set of one-hot columns is shuffled as one. Of a wide table only the strongest are listed.
    """
    random = np.random.default_rng(seed)
    sample = replace(test, rows=random.permutation(test.rows)[:_SAMPLE_ROWS])
    rows, design = sample.for_deciding(decider), sample.design
    variants, owners = Variants(decider, rows), np.arange(len(rows))
    decisions = decider.decide_rows(rows)
    order = representative_rows(len(rows), len(rows), design, random)
    place = {name: at for at, name in enumerate(variants.names)}
    sources = sources_of(variants.names, one_hot)
    places = [[place[name] for name in names] for names in sources]
    values, moved = variants.values.copy(), {}
    for at in variants.strongest(places, random):
        own = variants.values[:, places[at]]
        values[:, places[at]] = own[order]
        moved[at] = design.mean(
            np.abs(decider.decide_rows(variants.of(owners, values)) - decisions)
        )
        values[:, places[at]] = own
    found = [
        FeatureImportance(column=", ".join(names), importance=moved.get(at, 0.0))
        for at, names in enumerate(sources)
        if at in moved or len(moved) < MOST_PROBED
    ]
    return sorted(found, key=lambda entry: -entry.importance)
