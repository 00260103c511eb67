"""A fitted model together with how its training table was read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from forsetiml.mitigation.decider import Decider
from forsetiml.tables.frames import table_from_frame
from forsetiml.tables.new_rows import RowReader
from forsetiml.tables.problem import OutcomeLabels
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class FittedPipeline:
    """Decides rows that are spelled like the training file's."""

    reader: RowReader
    decider: Decider
    labels: OutcomeLabels | None

    def predict(self, rows: pd.DataFrame | Table) -> pd.DataFrame:
        """`decision`, in the target's own words, and `score` for every row.

        `attrs["unseen"]` counts, by column, the categories that were read as missing because no
        training row had them.
        """
        options = self.reader.read_options
        table = rows if isinstance(rows, Table) else table_from_frame(rows, options)
        features = self.reader.features(table)
        groups = self.reader.groups(table) if self.decider.needs_group_at_decision else None
        prepared = self.decider.rows(features, groups)
        decisions: np.ndarray = self.decider.decide_rows(prepared)
        if self.labels:
            decisions = np.where(decisions == 1, self.labels.favorable, self.labels.unfavorable)
        decided = pd.DataFrame(
            {"decision": decisions, "score": self.decider.score_rows(prepared)},
            index=None if isinstance(rows, Table) else rows.index,
        )
        decided.attrs["unseen"] = self.decider.schema_.count_unseen(features)
        return decided
