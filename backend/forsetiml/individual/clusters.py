"""K-Means clusters, and what sets each one apart in words."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.schema import Floats, Ints
from forsetiml.tables.numerals import format_number

_COUNTS = range(3, 9)
_ROWS_PER_CLUSTER = 5
_TRAITS = 3
_LEAST_STRENGTH = 0.4


def find_clusters(vectors: Floats, seed: int, design: Design = PLAIN) -> Ints:
    """A label for each row, the largest cluster first. The best silhouette sets their number."""
    most = min(len(np.unique(vectors, axis=0)), len(vectors) // _ROWS_PER_CLUSTER)
    counts = [count for count in _COUNTS if count <= most] or [2] * (most == 2)
    tried = [
        KMeans(count, n_init=3, random_state=seed).fit_predict(vectors, sample_weight=design.mass)
        for count in counts
    ]
    if not tried:
        return np.zeros(len(vectors), np.int64)
    labels = max(tried, key=lambda labels: silhouette_score(vectors, labels))
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def describe(features: pd.DataFrame, inside: np.ndarray, design: Design = PLAIN) -> list[str]:
    """The traits in which the members differ most from all rows, in standard deviations."""
    traits = [
        _of_number(str(name), column, inside, design)
        if column.dtype == float
        else _of_category(str(name), column, inside, design)
        for name, column in features.items()
        if column.nunique() > 1 and column[inside].count()
    ]
    strongest = sorted(traits, reverse=True)[:_TRAITS]
    return [words for strength, words in strongest if strength >= _LEAST_STRENGTH]


def _of_number(
    name: str, column: pd.Series, inside: np.ndarray, design: Design
) -> tuple[float, str]:
    known = column.notna().to_numpy()
    values, inside, design = column.to_numpy()[known], inside[known], design.take(known)
    members = design.take(inside)
    own, overall = members.quantiles(values[inside], 0.5), design.quantiles(values, 0.5)
    # Ranks keep one extreme row from naming a cluster.
    distinct, codes = np.unique(values, return_inverse=True)
    mass = design.by(codes, len(distinct)).mass
    ranks = (mass.cumsum() - mass / 2)[codes]
    shift = (members.mean(ranks[inside]) - design.mean(ranks)) / design.variance(ranks) ** 0.5
    typical, usual = (format_number(float(f"{value:.6g}")) for value in (own, overall))
    words = f"{'high' if own > overall else 'low'} {name} (median {typical}, overall {usual})"
    return abs(shift) * (own != overall), words


def _of_category(
    name: str, column: pd.Series, inside: np.ndarray, design: Design
) -> tuple[float, str]:
    categories = column.cat.categories
    everyone = design.by(column.cat.codes + 1, len(categories) + 1)  # blanks first
    own, overall = (part.mass[1:] / part.mass.sum() for part in (everyone.where(inside), everyone))
    commonest = own.argmax()
    category, share, usual = categories[commonest], own[commonest], overall[commonest]
    strength = (share - usual) / np.sqrt(usual * (1 - usual)) * (share >= 0.5)
    return strength, f"{name} is {category} ({share:.0%}, overall {usual:.0%})"
