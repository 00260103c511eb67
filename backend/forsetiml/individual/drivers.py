"""Which of a row's values raised or lowered its score."""

import numpy as np

from forsetiml.individual.cohort import Cohort
from forsetiml.individual.variants import Variants, as_matrix
from forsetiml.mitigation.rows import Rows
from forsetiml.schema import Result

_SCORED_CELLS = 2_000_000
_MOST_REFERENCES = 200


class Driver(Result):
    column: str
    contribution: float


class Drivers(Result):
    typical_score: float
    """The mean score of the reference rows. With the contributions it sums to the row's score."""
    references: int
    columns: list[Driver]
    """The strongest first."""


def find_drivers(cohort: Cohort, row: Rows) -> Drivers:
    """Shapley values, from turning sampled training rows into this one a column at a time.

    Each order of the columns is walked both ways, which is exact for effects of up to two columns.
    """
    variants, random = Variants(cohort.decider, row), np.random.default_rng(cohort.seed)
    width = len(variants.names)
    count = int(np.clip(_SCORED_CELLS // (2 * width**2), 4, _MOST_REFERENCES))
    references = as_matrix(cohort.rows(random.permutation(cohort.train)[:count]).features)
    turns = random.random(references.shape).argsort(axis=1)
    turns, starts = np.vstack([turns, width - 1 - turns]), np.vstack([references, references])
    taken = turns[:, None, :] < np.arange(width + 1)[:, None]
    walks = np.where(taken, variants.values, starts[:, None, :]).reshape(-1, width)
    scores = variants.scores(np.zeros(len(walks), np.int64), walks).reshape(-1, width + 1)
    shares = np.take_along_axis(np.diff(scores), turns, axis=1).mean(axis=0)
    return Drivers(
        typical_score=scores[:, 0].mean(),
        references=len(references),
        columns=[
            Driver(column=variants.names[column], contribution=shares[column])
            for column in np.argsort(-np.abs(shares), kind="stable")
        ],
    )
