"""Which of a row's values raised or lowered its score."""

import numpy as np

from forsetiml.individual.cohort import Cohort, values_of
from forsetiml.individual.variants import Variants, representative_rows
from forsetiml.mitigation.rows import Rows
from forsetiml.models.encoding import as_matrix
from forsetiml.schema import Floats, Ints, Result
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


def shapley_values(
    variants: Variants,
    owners: Ints,
    references: Floats,
    sources: list[list[int]],
    random: np.random.Generator,
) -> tuple[Floats, Floats]:
    """Each owner's share for each source of columns, and the references' mean score for it.

    Each reference is turned into the row a source at a time, in a random order that is walked
    both ways. That is exact for effects of up to two sources.
    """
    width, source_of = len(sources), np.zeros(references.shape[1], np.int64)
    for index, columns in enumerate(sources):
        source_of[columns] = index
    turns = random.random((len(references), width)).argsort(axis=1)
    turns, starts = np.vstack([turns, width - 1 - turns]), np.vstack([references, references])
    taken = turns[:, None, source_of] < np.arange(width + 1)[:, None]
    walks = np.where(taken, variants.values[owners, None, None], starts[:, None, :])
    asked = np.repeat(owners, len(turns) * (width + 1))
    scores = variants.scores(asked, walks.reshape(len(asked), -1)).reshape(walks.shape[:3])
    shares = np.take_along_axis(np.diff(scores), turns[None], axis=2).mean(axis=1)
    return shares, scores[..., 0].mean(axis=1)


def find_drivers(cohort: Cohort, row: Rows) -> Drivers:
    """Shapley values, against sampled training rows."""
    variants, random = Variants(cohort.decider, row), np.random.default_rng(cohort.seed)
    sources = sources_of(variants.names, cohort.one_hot)
    cells = 2 * len(sources) * len(variants.names)
    count = int(np.clip(_SCORED_CELLS // cells, 4, _MOST_REFERENCES))
    drawn = cohort.train[
        representative_rows(len(cohort.train), count, cohort.design.take(cohort.train), random)
    ]
    references = as_matrix(cohort.rows(drawn).features)
    places = [[variants.names.index(name) for name in names] for names in sources]
    [shares], [typical] = shapley_values(variants, np.array([0]), references, places, random)
    own = values_of(row.features, 0)
    return Drivers(
        typical_score=typical,
        references=len(references),
        columns=[
            Driver(
                column=max(sources[index], key=lambda name: is_on(own[name])),
                contribution=shares[index],
            )
            for index in np.argsort(-np.abs(shares), kind="stable")
        ],
    )
