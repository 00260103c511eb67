"""K-Means clusters, and what sets each one apart in words."""

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from forsetiml.schema import Floats, Ints
from forsetiml.tables.numerals import spell_number

_COUNTS = range(3, 9)
_ROWS_PER_CLUSTER = 5
_TRAITS = 3
_LEAST_STRENGTH = 0.4


def find_clusters(vectors: Floats, seed: int) -> Ints:
    """A label for each row, the largest cluster first. The best silhouette sets their number."""
    most = min(len(np.unique(vectors, axis=0)), len(vectors) // _ROWS_PER_CLUSTER)
    counts = [count for count in _COUNTS if count <= most] or [2] * (most == 2)
    tried = [KMeans(count, n_init=3, random_state=seed).fit_predict(vectors) for count in counts]
    if not tried:
        return np.zeros(len(vectors), np.int64)
    labels = max(tried, key=lambda labels: silhouette_score(vectors, labels))
    return np.asarray(np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels])


def describe(features: pd.DataFrame, inside: np.ndarray) -> list[str]:
    """The traits in which the members differ most from all rows, in standard deviations."""
    traits = [
        _of_number(str(name), column, inside)
        if column.dtype == float
        else _of_category(str(name), column, inside)
        for name, column in features.items()
        if column.nunique() > 1 and column[inside].count()
    ]
    strongest = sorted(traits, reverse=True)[:_TRAITS]
    return [words for strength, words in strongest if strength >= _LEAST_STRENGTH]


def _of_number(name: str, column: pd.Series, inside: np.ndarray) -> tuple[float, str]:
    own, overall = (part.quantile(0.5, interpolation="lower") for part in (column[inside], column))
    # Ranks keep one extreme row from naming a cluster.
    ranks = column.rank()
    shift = (ranks[inside].mean() - ranks.mean()) / ranks.std()
    typical, usual = (spell_number(float(f"{value:.6g}")) for value in (own, overall))
    words = f"{'high' if own > overall else 'low'} {name} (median {typical}, overall {usual})"
    return abs(shift) * (own != overall), words


def _of_category(name: str, column: pd.Series, inside: np.ndarray) -> tuple[float, str]:
    own, overall = (part.value_counts() / len(part) for part in (column[inside], column))
    category = str(own.idxmax())
    share, usual = own[category], overall[category]
    strength = (share - usual) / np.sqrt(usual * (1 - usual)) * (share >= 0.5)
    return strength, f"{name} is {category} ({share:.0%}, overall {usual:.0%})"
