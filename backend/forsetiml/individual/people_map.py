"""A t-SNE map of the test rows."""

import numpy as np
from sklearn.manifold import TSNE

from forsetiml.individual.clusters import describe, find_clusters
from forsetiml.individual.cohort import Cohort
from forsetiml.individual.pairs import SimilarPairs, similar_pairs
from forsetiml.models.encoding import DenseEncoder
from forsetiml.progress import report_progress
from forsetiml.schema import Floats, Result

MOST_POINTS = 1500
_LEAST_POINTS = 5
_FARTHEST_DEVIATIONS = 3


class MapPoint(Result):
    row: int
    x: float
    y: float
    cluster: int
    group: str
    score: float
    decision: float
    """1 for favorable; for regression the prediction."""
    outcome: float


class Cluster(Result):
    rows: int
    traits: list[str]
    """Empty where nothing sets the cluster apart."""
    mean_decision: float


class PeopleMap(Result):
    points: list[MapPoint]
    """A seeded sample where there are many test rows; empty where no map can be drawn."""
    test_rows: int
    seed: int
    clusters: list[Cluster]
    similar: SimilarPairs


def draw_map(cohort: Cohort, most_points: int = MOST_POINTS) -> PeopleMap:
    report_progress(0.1, "Looking for similar pairs")
    similar = similar_pairs(cohort)
    shuffled = np.random.default_rng(cohort.seed).permutation(len(cohort.test))
    shown = shuffled[:most_points][np.argsort(cohort.test[shuffled[:most_points]])]
    places, problem = cohort.test[shown], cohort.problem
    features = cohort.neutral.iloc[places].reset_index(drop=True)
    features = features.loc[:, features.nunique() > 1]
    points, clusters, design = [], [], cohort.design.take(places)
    if len(shown) >= _LEAST_POINTS and not features.empty:
        vectors = DenseEncoder().fit(features).transform(features)
        vectors = vectors.clip(-_FARTHEST_DEVIATIONS, _FARTHEST_DEVIATIONS)
        report_progress(0.2, "Forming clusters")
        labels = find_clusters(vectors, cohort.seed, design)
        clusters = [
            Cluster(
                rows=inside.sum(),
                traits=describe(features, inside, design),
                mean_decision=design.take(inside).mean(cohort.decisions[shown][inside]),
            )
            for inside in labels == np.arange(labels.max() + 1)[:, None]
        ]
        report_progress(0.35, "Laying out the rows")
        assert problem.outcome is not None
        points = [
            MapPoint(
                row=problem.positions[place],
                x=x,
                y=y,
                cluster=label,
                group=str(problem.groups[place]),
                score=cohort.scores[index],
                decision=cohort.decisions[index],
                outcome=problem.outcome[place],
            )
            for index, place, label, (x, y) in zip(
                shown, places, labels, _lay_out(vectors, cohort.seed), strict=True
            )
        ]
    return PeopleMap(
        points=points, test_rows=len(shuffled), seed=cohort.seed, clusters=clusters, similar=similar
    )


def _lay_out(vectors: Floats, seed: int) -> Floats:
    layout = TSNE(
        perplexity=min(30, (len(vectors) - 1) / 3),
        init="pca" if vectors.shape[1] > 1 else "random",
        max_iter=500,
        random_state=seed,
    )
    return np.asarray(layout.fit_transform(vectors), dtype=np.float64).round(3)
