"""Which of a row's values raised or lowered its score."""

import numpy as np

from forsetiml.individual.cohort import Cohort, values_of
from forsetiml.individual.variants import Variants, representative_rows
from forsetiml.mitigation.rows import Rows
from forsetiml.models.encoding import as_matrix
from forsetiml.schema import Result
from forsetiml.tables.one_hot import is_on, sources_of

_SCORED_CELLS = 2_000_000
_MOST_REFERENCES = 200


class Driver(Result):
    column: str
    """A set of one-hot columns goes by the one that the row has."""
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
    sources = sources_of(variants.names, cohort.one_hot)
    width, source_of = len(sources), np.zeros(len(variants.names), np.int64)
    for index, names in enumerate(sources):
        source_of[[variants.names.index(name) for name in names]] = index
    count = int(np.clip(_SCORED_CELLS // (2 * width * len(source_of)), 4, _MOST_REFERENCES))
    drawn = cohort.train[
        representative_rows(len(cohort.train), count, cohort.design.take(cohort.train), random)
    ]
    references = as_matrix(cohort.rows(drawn).features)
    turns = random.random((len(references), width)).argsort(axis=1)
    turns, starts = np.vstack([turns, width - 1 - turns]), np.vstack([references, references])
    taken = turns[:, None, source_of] < np.arange(width + 1)[:, None]
    walks = np.where(taken, variants.values, starts[:, None, :]).reshape(-1, len(source_of))
    scores = variants.scores(np.zeros(len(walks), np.int64), walks).reshape(-1, width + 1)
    shares = np.take_along_axis(np.diff(scores), turns, axis=1).mean(axis=0)
    own = values_of(row.features, 0)
    return Drivers(
        typical_score=scores[:, 0].mean(),
        references=len(references),
        columns=[
            Driver(
                column=max(sources[index], key=lambda name: is_on(own[name])),
                contribution=shares[index],
            )
            for index in np.argsort(-np.abs(shares), kind="stable")
        ],
    )
