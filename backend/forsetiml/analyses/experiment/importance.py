"""How much each column moves a fitted pipeline's decisions, and the gap in them."""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.experiment.results import FeatureImportance, Run
from forsetiml.analyses.experiment.split import Part
from forsetiml.individual.variants import MOST_PROBED, Variants, representative_rows
from forsetiml.metrics.adjusted.features import GapDrivers, split_by_feature
from forsetiml.metrics.grouped import UnanswerableError
from forsetiml.metrics.wording import Unit
from forsetiml.mitigation.decider import Decider
from forsetiml.present.gap_parts import driver_blocks
from forsetiml.present.report import Section
from forsetiml.schema import Floats
from forsetiml.tables.one_hot import OneHot, sources_of

_SAMPLE_ROWS = 2000
_SPLIT_ROWS = 20_000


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


def gap_drivers(decisions: Floats, test: Part, reference: str, seed: int) -> GapDrivers | None:
    """A sensitive column that the model reads is left out: its part is what is not traced."""
    rows = np.random.default_rng(seed).permutation(len(decisions))[:_SPLIT_ROWS]
    features = test.features.drop(columns=test.problem.roles.sensitive, errors="ignore")
    groups, design = test.groups[rows], test.design.take(rows)
    try:
        return split_by_feature(decisions[rows], groups, reference, features.iloc[rows], design)
    except UnanswerableError:
        return None


def driver_section(run: Run, title: str) -> Section:
    sizes = {group.name: group.n for group in run.groups}
    unit: Unit = "points" if run.confusion else "number"
    noun = "decisions" if run.confusion else "predictions"
    blocks = driver_blocks(run.drivers, sizes, unit, noun) if run.drivers else []
    return Section(title, blocks, "drivers")
