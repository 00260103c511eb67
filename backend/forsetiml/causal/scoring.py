"""Every column as one standardized number, and the correlations that discovery works on."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import special

from forsetiml.causal.layout import Layout, is_nominal
from forsetiml.causal.sample import Sample, levels, standardized
from forsetiml.metrics.design import Design
from forsetiml.schema import Floats, Ints

_INFORMATIVE_P = 1e-3
_LEAST_EIGENVALUE = 1e-6
_DECIMALS = 9


def score_columns(sample: Sample, layout: Layout) -> pd.DataFrame:
    """Numbers as they are, two categories as an indicator, and more by what they predict.

    Categories are scored by their mean outcome. Where the outcome does not differ between them,
    that score would be noise, so the column that differs most between them takes its place.
    """
    design = sample.design
    outcome = standardized(sample.outcome, design)
    group = standardized(sample.unprivileged - sample.privileged.astype(float), design)
    scores = {layout.target: outcome}
    nominal = {}
    for name in layout.names[:-1]:
        column = sample.columns[name]
        if not is_nominal(column):
            scores[name] = standardized(column.to_numpy(), design)
        elif (codes := levels(column)).max() > 1:
            nominal[name] = codes
        else:
            indicator = standardized(codes.astype(float), design)
            towards = group if name in layout.sensitive else outcome
            scores[name] = indicator if design.mean(indicator * towards) >= 0 else -indicator
    anchors = [group, *(np.nan_to_num(score) for score in scores.values())]
    for name, codes in nominal.items():
        telling = explained_share(codes, outcome, design) > 0
        scores[name] = score_categories(codes, [outcome] if telling else anchors, design)
    return pd.DataFrame(scores)[layout.names]


def score_categories(codes: Ints, anchors: Iterable[Floats], design: Design) -> Floats:
    """The categories' means of the standardized anchor that they explain best; 0 if none."""
    shares = [(explained_share(codes, anchor, design), anchor) for anchor in anchors]
    share, best = max(shares, key=lambda pair: pair[0])
    return _mean_of_others(codes, best, design) if share > 0 else np.zeros(len(codes))


def explained_share(codes: Ints, values: Floats, design: Design) -> float:
    """How much of the standardized values the categories explain; 0 unless chance cannot.

    The test is an analysis of variance on the categories' effective sizes.
    """
    categories = design.by(codes, codes.max() + 1)
    means, sizes = categories.means(values), categories.effective_n(values)
    between, within = len(sizes) - 1, sizes.sum() - len(sizes)
    tested = min(Design(counts=sizes).variance(means), 1.0)
    if min(between, within) <= 0:
        return 0.0
    if special.betaincc(between / 2, within / 2, tested) > _INFORMATIVE_P:
        return 0.0
    share = min(design.mean(means[codes] ** 2), 1.0)
    return max(float(share - (1 - share) * between / within), 0.0)


def _mean_of_others(codes: Ints, values: Floats, design: Design) -> Floats:
    """Each row's category mean without its own person, shrunk to 0 where the category is rare.

    With the person included, a column of many rare categories would seem to cause the outcome.
    """
    categories = design.by(codes, codes.max() + 1)
    means, sizes = categories.means(values), categories.effective_n(values)
    signal = max((sizes @ means**2 - len(sizes)) / sizes.sum(), 1e-3)
    prior = max(1 / signal - 1, 1e-9) * categories.mass / sizes
    people = np.arange(len(codes)) if design.people is None else design.people
    units = pd.factorize(people * len(sizes) + codes)[0]
    own = design.by(units, units.max() + 1)
    others = categories.totals(values)[codes] - own.totals(values)[units]
    return standardized(others / (categories.mass[codes] - own.mass[units] + prior[codes]), design)


def correlations(scores: Floats, weights: Floats | None = None) -> Floats:
    """Pairwise over the rows where both values are known, since imputing weakens every link."""
    known = ~np.isnan(scores)
    weights = np.ones(len(scores)) if weights is None else weights / weights.mean()
    if known.all():
        pairs = weights.sum()
        centered = scores - weights @ scores / pairs
    else:
        filled = np.where(known, scores, 0.0)
        pairs = np.maximum((known * weights[:, None]).T @ known, 1e-9)
        centered = (filled - weights @ filled / np.diag(pairs)) * known
    covariance = (centered.T * weights) @ centered / pairs
    # Pairwise estimates need not fit together, and NOTEARS diverges unless they do.
    eigenvalues, vectors = np.linalg.eigh(_unit_diagonal(covariance))
    repaired = (vectors * np.maximum(eigenvalues, _LEAST_EIGENVALUE)) @ vectors.T
    # Rounding keeps a change of units from tipping a tie between two directions.
    return _unit_diagonal(repaired).round(_DECIMALS) + 0.0


def _unit_diagonal(covariance: Floats) -> Floats:
    scale = np.sqrt(np.maximum(np.diag(covariance), 1e-12))
    correlation = np.clip(covariance / np.outer(scale, scale), -1, 1)
    np.fill_diagonal(correlation, 1.0)
    return np.asarray(correlation)
