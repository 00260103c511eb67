"""The rows that a method fits on or decides, and their random draws."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
import pandas as pd

from forsetiml.metrics.design import PLAIN, Design
from forsetiml.models.encoding import Coded
from forsetiml.schema import Floats, Ints

UNKNOWN_GROUP = -1
HIGHEST_DRAW = 1 - 1e-14
_FINER_DIGITS = 1009


@dataclass(frozen=True)
class Rows:
    features: pd.DataFrame
    """Float64 and categorical columns with a RangeIndex."""
    groups: Ints
    """Positions in the decider's `groups_`.

    UNKNOWN_GROUP where the group is not needed, or is blank as no training row's was.
    """
    draws: Floats
    """One number in [0, 1) a row: the only randomness that a decision may use."""

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def inputs(self) -> pd.DataFrame | Coded:
        """The features as they are at hand. A learner or an encoder takes either form."""
        return self.features

    def with_draws(self, draws: Floats) -> Self:
        return replace(self, draws=draws)

    def for_inner(self) -> Self:
        """These rows for a wrapped method, whose draws must not echo the wrapper's.

        The draws' finer digits are all but independent of the draws, and keep 0 and 1 in place.
        """
        return self.with_draws(self.draws * _FINER_DIGITS % 1)


class CodedRows(Rows):
    """Rows as one matrix. Their frame is made only for a method that asks for it."""

    coded: Coded

    def __init__(self, coded: Coded, groups: Ints, draws: Floats) -> None:
        vars(self).update(coded=coded, groups=groups, draws=draws)

    @cached_property
    def features(self) -> pd.DataFrame:
        return self.coded.frame()

    @property
    def inputs(self) -> Coded:
        return self.coded

    def with_draws(self, draws: Floats) -> Self:
        return type(self)(self.coded, self.groups, draws)


@dataclass(frozen=True)
class TrainingRows(Rows):
    outcome: Floats
    weights: Floats
    group_names: tuple[str, ...]
    design: Design = PLAIN
    """How the rows were sampled, whatever a method has since done to `weights`."""
    blocks: Ints | None = None
    """Where rows were made from several people: codes of the rows that no split may part."""
    times: Floats | None = None
    """Where they are given, validation rows are later than the rows that are fitted on."""
    group_columns: tuple[str, ...] | None = None
    """The sensitive columns, where they came with names."""
    draws_checked: bool = False
    """Whether an outer method has accepted the draws, so that no fold refuses them after all."""
    is_part: bool = False
    """Whether they were taken from other training rows, as a fold is."""
    learner_choices: Mapping[str, Any] | None = None
    """The learner's parameters as they were chosen on all the rows, for every fit on a part."""
    rules: Literal[1, 2] = 2
    """The stored format whose rules apply, as in `Roles.rules`."""

    @property
    def split_design(self) -> Design:
        return self.design if self.blocks is None else Design(people=self.blocks)

    def take(self, positions: Ints) -> Self:
        """Copies of a row are one person, so that none validates a model that saw another."""
        design = self.design.take(positions)
        if design.people is None and self.rules > 1 and np.bincount(positions).max(initial=0) > 1:
            design = replace(design, people=positions)
        return replace(
            self,
            features=self.features.iloc[positions].reset_index(drop=True),
            groups=self.groups[positions],
            draws=self.draws[positions],
            outcome=self.outcome[positions],
            weights=self.weights[positions],
            design=design,
            is_part=True,
            blocks=None if self.blocks is None else self.blocks[positions],
            times=None if self.times is None else self.times[positions],
        )


def with_columns(features: pd.DataFrame, changed: Mapping[str, Any]) -> pd.DataFrame:
    """A copy with some columns replaced; `assign` would trip on a column named `self`."""
    columns = {name: changed.get(str(name), column.values) for name, column in features.items()}
    return pd.DataFrame(columns, index=features.index)


def row_draws(features: pd.DataFrame, seed: int, identifiers: pd.Series | None = None) -> Floats:
    """A uniform number from each row's identifier, or else from its values.

    So a row decides the same way in any batch.
    """
    # Equal numbers can differ in their bits: -0.0 and 0.0, or two kinds of NaN.
    columns = [_plain_bits(column.values) for _, column in features.items()]
    plain = pd.DataFrame(dict(enumerate(columns)), copy=False)
    hashes = pd.util.hash_pandas_object(plain, index=False).to_numpy()
    if identifiers is not None:
        named = pd.util.hash_pandas_object(identifiers, index=False, categorize=False)
        hashes = np.where(identifiers.isna(), hashes, named)
    return _uniform(hashes, seed)


def further_draws(draws: Floats, stream: int) -> Floats:
    """Another uniform number a row, independent for each stream and fixed by the row's draw."""
    return _uniform(pd.util.hash_array(np.ascontiguousarray(draws)), stream)


def _plain_bits(values: Any) -> Any:
    if not isinstance(values, np.ndarray) or values.dtype.kind not in "fiu":
        return values
    return np.where(np.isnan(values), np.nan, values + 0.0)


def _uniform(hashes: np.ndarray, seed: int) -> Floats:
    salt = np.random.SeedSequence(seed).generate_state(1, np.uint64)
    mixed = pd.util.hash_array(hashes ^ salt)
    return np.asarray((mixed >> np.uint64(11)) / 2.0**53, dtype=np.float64)
