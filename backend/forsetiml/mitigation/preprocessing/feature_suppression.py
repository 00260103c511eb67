from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field

from forsetiml.errors import InputError
from forsetiml.mitigation.groups import adjustable_groups, unadjusted_note
from forsetiml.mitigation.method import Traits
from forsetiml.mitigation.preprocessing.association import associations
from forsetiml.mitigation.preprocessing.base import Prepared, TunedPreProcessor, changed_cells
from forsetiml.mitigation.preprocessing.scales import as_numbers, category_rates
from forsetiml.mitigation.rows import Rows, TrainingRows, with_columns
from forsetiml.schema import Floats

MOST_THRESHOLDS = 6


class FeatureSuppression(TunedPreProcessor):
    """Finds the features that reveal the group, and removes or weakens them.

    Suppression as in Kamiran and Calders 2012. A feature is a proxy where its Cramér's V or
    correlation ratio with the group is over the threshold. Nullify drops it. Penalize replaces
    the share 1 - threshold / association of its training cells with other rows' values, so the
    learner trusts it less. Project out subtracts from the proxies their least-squares fit on the
    group as predicted from them, which leaves all groups with equal means.

    Departures from the paper:

    - Cramér's V is corrected for chance, and a number counts as a proxy where its being missing
      reveals the group.
    - `penalize` shuffles cells and does not shrink them, since trees ignore a feature's scale.
    - `project_out` is linear, and reads categories as their outcome rates. Trees can recover a
      projected column of few values, so with them it may leave the gap as it was, as it does on
      Adult. It also infers the group, keeps no monotone column and cannot be exported.

    It needs at least two features. The fitted method still holds the names of the categories of a
    column that it drops.
    """

    id = "feature_suppression"
    title = "Feature suppression"
    traits = Traits(
        stage="pre",
        exports=True,
        keeps_monotone=True,
        aims={"classification": ("statistical_parity",), "regression": ("statistical_parity",)},
    )
    strength_name = "threshold"

    variant: Annotated[
        Literal["nullify", "penalize", "project_out"],
        Field(
            title="Variant",
            description="Drop the proxies, blur them in training, or subtract the part of them "
            "that predicts the group.",
        ),
    ] = "nullify"
    threshold: Annotated[
        float | None,
        Field(
            ge=0,
            le=1,
            title="Association threshold",
            description="A feature tied to the group more strongly than this is a proxy. "
            "The least associated feature is always kept.",
        ),
    ] = None

    @property
    def infers_group(self) -> bool:
        return self.variant == "project_out" or super().infers_group

    @property
    def keeps_values(self) -> bool:
        return self.variant != "project_out"

    @property
    def exports(self) -> bool:
        return self.keeps_values

    def check_rows(self, train: TrainingRows) -> None:
        super().check_rows(train)
        if train.features.shape[1] < 2:
            raise InputError(
                f"{self.title} needs at least two features: one to suppress and one to keep.",
                field="mitigation",
            )

    def strengths(self, train: TrainingRows) -> Sequence[float]:
        """Thresholds that suppress one feature, two, and so on in growing steps."""
        falling = np.sort(associations(train).to_numpy())[::-1]
        counts = np.geomspace(1, len(falling) - 1, MOST_THRESHOLDS).round().astype(int)
        return [float(t) for t in np.unique((falling[counts - 1] + falling[counts]) / 2)[::-1]]

    def prepare(self, train: TrainingRows) -> Prepared:
        found = associations(train).sort_values(ascending=False, kind="stable").iloc[:-1]
        proxies = found[found > self.strength]
        names = list(proxies.index)
        chosen = {"suppressed": names}
        if not names:
            return Prepared(train, 0.0, chosen=chosen)
        if self.variant == "penalize":
            features = self._blurred(train.features, proxies)
            distortion = changed_cells(train.features, features)
            return Prepared(replace(train, features=features), distortion, chosen=chosen)
        if self.variant == "project_out":
            chosen |= unadjusted_note(train, adjustable_groups(train))
        suppress = Drop(names) if self.variant == "nullify" else Projection.learn(train, names)
        distortion = len(names) / train.features.shape[1]
        return Prepared(replace(train, features=suppress(train)), distortion, suppress, chosen)

    def _blurred(self, features: pd.DataFrame, proxies: pd.Series) -> pd.DataFrame:
        random, count = np.random.default_rng(self.random_state), len(features)
        # One draw a row blurs its proxies together, so that one cannot stand in for another.
        draws, donors = random.random(count), random.permutation(count)
        blurred = {}
        for name in proxies.index:
            sources = np.where(draws < self.strength / proxies[name], np.arange(count), donors)
            blurred[name] = features[name].array.take(sources)
        return with_columns(features, blurred)


@dataclass(frozen=True)
class Drop:
    names: list[str]

    def __call__(self, rows: Rows) -> pd.DataFrame:
        return rows.features.drop(columns=self.names)


@dataclass(frozen=True)
class Projection:
    """The proxies, with categories as their outcome rates, less what predicts the group."""

    rates: dict[str, pd.Series | None]
    means: Floats
    matrix: Floats

    @classmethod
    def learn(cls, train: TrainingRows, names: list[str]) -> Self:
        rates = {
            name: category_rates(train, name) if train.features[name].dtype == "category" else None
            for name in names
        }
        numbers = _numbers(train, rates)
        means = train.weights @ np.nan_to_num(numbers) / (train.weights @ ~np.isnan(numbers))
        centered = np.nan_to_num(numbers - means) * np.sqrt(train.weights)[:, None]
        spread = np.linalg.norm(centered, axis=0)
        spread[spread == 0] = 1
        scaled = centered / spread
        inside = train.groups[:, None] == np.flatnonzero(adjustable_groups(train))
        to_group = np.linalg.lstsq(scaled, inside * np.sqrt(train.weights)[:, None])[0]
        from_group = np.linalg.lstsq(scaled @ to_group, scaled, rcond=1e-8)[0]
        matrix = (np.eye(len(names)) - to_group @ from_group) / spread[:, None]
        return cls(rates, means, matrix * np.sqrt(train.weights.sum()))

    def __call__(self, rows: Rows) -> pd.DataFrame:
        centered = np.nan_to_num(_numbers(rows, self.rates) - self.means)
        # Without rounding, a tree would read an erased column from what rounding errors leave.
        projected = (centered @ self.matrix).round(6)
        return with_columns(rows.features, dict(zip(self.rates, projected.T, strict=True)))


def _numbers(rows: Rows, rates: dict[str, pd.Series | None]) -> Floats:
    return np.column_stack([as_numbers(rows.features[name], rates[name]) for name in rates])
