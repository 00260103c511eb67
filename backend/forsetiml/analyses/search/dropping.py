"""Which features a plain model might best do without."""

from dataclasses import replace

import numpy as np

from forsetiml.analyses.search.candidates import Figures
from forsetiml.analyses.search.outputs import Folds, Outputs
from forsetiml.analyses.search.yardsticks import figures_of
from forsetiml.mitigation.cutoff import cutoff_approving
from forsetiml.mitigation.preprocessing.association import associations
from forsetiml.mitigation.rows import with_columns
from forsetiml.tables.one_hot import one_hot_sets, sources_of

_SUSPECTS = 12
_ROWS_A_FOLD = 5000
_NAMED = 3


def droppable_features(folds: Folds, outputs: Outputs) -> list[list[str]]:
    """Those whose shuffling narrows the gap, by what that gains less the quality that it costs.

    It only orders the trials: a refit leans on whatever resembles the feature that it lacks.
    A set of one-hot columns goes as one.
    """
    sources = sources_of(list(folds.rows.features.columns), one_hot_sets(folds.split.problem))
    tied = associations(folds.rows)
    suspects = sorted(sources, key=lambda names: -tied[names].max())[:_SUSPECTS]
    random = np.random.default_rng(folds.spec.seed)
    places = [random.permutation(held)[:_ROWS_A_FOLD] for held in folds.places]
    samples = [folds.rows.take(held) for held in places]
    order = np.concatenate(places)
    part = replace(folds.part, rows=folds.part.rows[order])

    def shuffling(names: list[str]) -> Figures:
        scored = []
        for fit, rows in zip(outputs.fits, samples, strict=True):
            donors = np.roll(np.arange(len(rows)), 1)  # the rows are in random order
            others = {name: rows.features[name].array.take(donors) for name in names}
            scored.append(
                fit.score_rows(replace(rows, features=with_columns(rows.features, others)))
            )
        decisions = scores = np.concatenate(scored)
        if folds.spec.roles.problem == "classification":
            rate = folds.approval_rate(outputs)
            cutoff = cutoff_approving(scores, folds.rows.weights[order], rate)
            decisions = (scores >= cutoff).astype(float)
        return figures_of(folds.spec, part.observe(decisions, scores))

    before = shuffling([]).gap or 0.0
    trials = [(names, shuffling(names)) for names in suspects]
    narrowing = [(names, one) for names, one in trials if one.gap is not None and one.gap < before]
    narrowing.sort(key=lambda trial: (trial[1].gap or 0.0) - trial[1].merit())
    return [names for names, _ in narrowing[: min(_NAMED, len(sources) - 1)]]
