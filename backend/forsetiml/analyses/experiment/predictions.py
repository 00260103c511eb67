"""A run's decisions and scores on its test rows."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.cautions import MethodLimit
from forsetiml.analyses.experiment.split import Part
from forsetiml.mitigation.decider import Decider
from forsetiml.schema import Floats, Ints

_COLUMNS = ("positions", "decisions", "scores")


@dataclass(frozen=True)
class Predictions:
    positions: Ints
    """Where the rows stand in the table."""
    decisions: Floats
    scores: Floats
    limits: Sequence[MethodLimit] = ()
    """What its methods worked to, where the fitted model is not kept."""

    @classmethod
    def of(cls, decider: Decider, part: Part) -> Self:
        rows = part.for_deciding(decider)
        return cls(part.positions, decider.decide_rows(rows), decider.score_rows(rows))

    @classmethod
    def from_parquet(cls, data: bytes) -> Self:
        frame = pd.read_parquet(io.BytesIO(data))
        positions, decisions, scores = (frame[name].to_numpy() for name in _COLUMNS)
        limits = [MethodLimit.model_validate(each) for each in frame.attrs.get("limits", ())]
        return cls(positions, decisions, scores, limits)

    def to_parquet(self) -> bytes:
        frame = pd.DataFrame({name: getattr(self, name) for name in _COLUMNS})
        if self.limits:
            frame.attrs["limits"] = [each.model_dump(mode="json") for each in self.limits]
        return frame.to_parquet(index=False)

    def matches(self, other: Self) -> bool:
        """Equal but for the last digits, which differ between processors."""
        return bool(
            np.array_equal(self.positions, other.positions)
            and np.allclose(self.decisions, other.decisions, rtol=1e-5, atol=1e-6)
            and np.allclose(self.scores, other.scores, rtol=1e-5, atol=1e-6)
        )
