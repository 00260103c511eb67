from dataclasses import replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from forsetiml.mitigation.groups import adjustable_groups, members, unadjusted_note
from forsetiml.mitigation.method import Method, Traits
from forsetiml.mitigation.preprocessing.base import Prepared, PreProcessor
from forsetiml.mitigation.preprocessing.cells import Cells
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import fold_numbers
from forsetiml.schema import Bools, Floats

# Blocks of people, which divide evenly into two, three or four folds.
BLOCKS = 12


class PrevalenceSampling(PreProcessor):
    """Drops or adds training rows until all groups have the same outcome rate or the same size.

    Distribution matching is the uniform sampling of Kamiran and Calders 2012: each group and
    outcome cell is drawn to the size n P(a) P(y). Under reaches the same proportions by dropping
    rows alone, over by copying rows alone, and SMOTE (Chawla et al. 2002) by adding rows between
    neighbors of one cell. A numeric outcome is first cut into five bands of equal size.

    `smote` looks for neighbors among at most 2,000 rows of a cell, and takes categories from the
    nearer of the two rows. An in-processing method or the support vector machine validates on the
    rows that it is given, so around those `smote` blends only within twelve blocks of people that
    no split parts.
    """

    id = "prevalence_sampling"
    title = "Prevalence sampling"
    traits = Traits(
        stage="pre",
        exports=True,
        keeps_monotone=True,
        aims={"classification": ("statistical_parity",), "regression": ("statistical_parity",)},
    )

    variant: Annotated[
        Literal["under", "over", "smote", "distribution_matching"],
        Field(
            title="Variant",
            description="Only drop rows, only copy rows, add synthetic rows, or both drop and "
            "copy so that the number of rows stays.",
        ),
    ] = "distribution_matching"
    balance: Annotated[
        Literal["prevalence", "group_shares", "both"],
        Field(title="Make equal", description="The groups' outcome rates, their sizes, or both."),
    ] = "prevalence"

    def prepare(self, train: TrainingRows) -> Prepared:
        cells, adjusted = Cells.count(train), adjustable_groups(train)
        factors = self._factors(cells, adjusted)
        random = np.random.default_rng(self.random_state)
        stays = np.ones(len(train), dtype=bool)
        added = []
        for group, rows in members(train, adjusted).items():
            for band in np.unique(cells.bins[rows]):
                cell = random.permutation(rows[cells.bins[rows] == band])
                size = max(1, round(len(cell) * factors[group, band]))
                stays[cell[size:]] = False
                added.append((cell, np.resize(cell, size)[len(cell) :]))
        kept = np.flatnonzero(stays)
        positions = np.concatenate([kept, *(copies for _, copies in added)])
        if self.variant == "smote":
            # scikit-learn's neighbor search is slow to import.
            from forsetiml.mitigation.preprocessing.smote import blended, neighbors_in_cell

            if train.rules > 1 and self._inner_validates():
                # A blend of two people would otherwise carry one of them across a split.
                train = replace(train, blocks=fold_numbers(train, self.random_state, BLOCKS))
            partners = [neighbors_in_cell(train, *pair, random) for pair in added]
            sampled = blended(
                train, positions, np.concatenate([kept, *partners]), self.random_state
            )
        else:
            sampled = train.take(positions)
        new = len(positions) - len(kept)
        changed = (len(train) - len(kept) + new) / (len(train) + new)
        return Prepared(sampled, changed, chosen=unadjusted_note(train, adjusted))

    def _inner_validates(self) -> bool:
        inner = self.estimator
        return isinstance(inner, Method) or getattr(inner, "validation_folds", 0) > 0

    def _factors(self, cells: Cells, adjusted: Bools) -> Floats:
        """By how much each cell grows or shrinks; NaN where it is empty or left alone."""
        factors = cells.independence_factors()[adjusted]
        if self.balance == "group_shares":
            factors = np.where(np.isnan(factors), np.nan, 1.0)
        if self.balance != "prevalence":
            sizes = cells.observed[adjusted].sum(axis=1, keepdims=True)
            factors *= sizes.mean() / sizes
        if self.variant != "distribution_matching":
            extreme = np.nanmax if self.variant == "under" else np.nanmin
            # Where sizes are to be equal, all groups must scale by one number.
            factors /= extreme(
                factors, axis=1 if self.balance == "prevalence" else None, keepdims=True
            )
        every = np.full(cells.observed.shape, np.nan)
        every[adjusted] = factors
        return every
