"""One NOTEARS fit against gCastle's on the same matrix, and its time as the rows grow."""

import logging
from functools import partial

import numpy as np
from castle.algorithms import Notears

from benchmarks.harness import DATA, publish, timed
from forsetiml.causal.layout import lay_out, recorded_outcome
from forsetiml.causal.notears import fit_notears
from forsetiml.causal.sample import Sample
from forsetiml.causal.scoring import score_columns
from forsetiml.metrics.pair import choose_pair
from forsetiml.metrics.problems import observe
from forsetiml.schema import Bools, Floats
from forsetiml.tables.reading.reader import read_table
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.spec import Roles
from forsetiml.tables.table import ReadOptions

COLUMNS = 15
# gCastle's defaults.
PENALTY, THRESHOLD = 0.1, 0.3


def simulated(rows: int) -> Floats:
    """A linear model on a random graph with about two edges a column."""
    random = np.random.default_rng(0)
    shape = (COLUMNS, COLUMNS)
    edges = np.triu(random.random(shape) < 4 / COLUMNS, 1)
    weights = edges * random.uniform(0.5, 1.5, shape) * random.choice([-1, 1], shape)
    noise = random.normal(size=(rows, COLUMNS))
    return np.asarray(noise @ np.linalg.inv(np.eye(COLUMNS) - weights))


def adult() -> Floats:
    table, _ = read_table((DATA / "adult.csv").read_bytes(), ReadOptions())
    problem = prepare(table, Roles(target="income", favorable=[">50K"], sensitive=["sex"]))
    layout, pair = lay_out(problem), choose_pair(observe(problem))
    sample = Sample.of(problem, layout, pair, recorded_outcome(problem)[1])
    return score_columns(sample, layout).to_numpy()


def ours(matrix: Floats, penalty: float, threshold: float) -> Bools:
    return np.abs(fit_notears(np.cov(matrix.T, bias=True), penalty)) > threshold


def theirs(matrix: Floats, penalty: float, threshold: float) -> Bools:
    peer = Notears(lambda1=penalty, w_threshold=threshold)
    peer.learn(matrix)
    return np.asarray(peer.causal_matrix, dtype=bool)


def compare(name: str, matrix: Floats, penalty: float, threshold: float) -> list[str]:
    own, seconds = timed(partial(ours, matrix, penalty, threshold), repeats=3)
    peer, peer_seconds = timed(partial(theirs, matrix, penalty, threshold))
    return [
        f"{name}, {len(matrix):,} by {matrix.shape[1]}",
        f"{seconds:.2f}",
        f"{peer_seconds:.1f}",
        f"{peer_seconds / seconds:.0f}",
        f"{own.sum()}, {peer.sum()}",
        str((own & peer).sum()),
        str((own & peer.T).sum()),
    ]


def main() -> None:
    logging.disable(logging.INFO)
    header = ["Matrix", "ForsetiML, s", "gCastle, s", "Times faster", "Edges", "Same", "Reversed"]
    rows = [
        compare("Simulated", simulated(20_000), PENALTY, THRESHOLD),
        compare("Adult, scored", adult(), 0.02, 0.1),
    ]
    publish("causal-discovery", header, rows)
    growth = []
    for count in (50_000, 500_000):
        _, seconds = timed(partial(ours, simulated(count), PENALTY, THRESHOLD), repeats=3)
        growth.append([f"{count:,}", f"{seconds:.2f}"])
    publish("causal-discovery-rows", ["Rows", "Seconds, with the Gram matrix"], growth)


if __name__ == "__main__":
    main()
