"""A fitted model together with how its training table was read."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.split import Part
from forsetiml.mitigation.decider import Decider
from forsetiml.tables.new_rows.intake import UNCHECKED, Intake, NewRows
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.roles.problem import OutcomeLabels
from forsetiml.tables.table import Table


@dataclass(frozen=True)
class FittedPipeline:
    """Decides rows that are spelled like the training file's."""

    reader: RowReader
    decider: Decider
    labels: OutcomeLabels | None
    intake: Intake = UNCHECKED

    @classmethod
    def of(cls, table: Table, train: Part, decider: Decider) -> Self:
        """Around a decider that was fitted on `train`."""
        problem = train.problem
        reader = RowReader.learn(table, problem, train.rows, decider.schema_.categories)
        identifier = train.identifier if decider.randomizes else None
        return cls(reader, decider, problem.labels, Intake.learn(problem, train.rows, identifier))

    @property
    def identifier(self) -> str | None:
        """The column that random draws come from, which new rows must have."""
        return self.intake.identifier

    def admit(self, table: Table) -> NewRows:
        return self.intake.admit(self.reader, table, self.decider.needs_group_at_decision)

    def predict(self, rows: pd.DataFrame | Table) -> pd.DataFrame:
        """`decision`, in the target's own words, and `score` for every row.

        Both are missing for a row in which every input is blank, and `attrs["empty"]` counts
        those. By column, `attrs["unseen"]` counts the categories that were read as missing
        because no training row had them, and `attrs["blank"]` the blanks where training had
        none. `attrs["notes"]` says in sentences how the rows differ from the training rows.
        """
        options = self.reader.read_options
        table = rows if isinstance(rows, Table) else table_from_frame(rows, options)
        new, count = self.admit(table), len(table.cells)
        decisions, scores = np.full((2, count), np.nan)
        if len(new.positions):
            prepared = self.decider.rows(new.features, new.groups, identifiers=new.identifiers)
            decisions[new.positions] = self.decider.decide_rows(prepared)
            scores[new.positions] = self.decider.score_rows(prepared)
        decided = pd.DataFrame({"decision": decisions, "score": scores})
        if self.labels:
            words = {1: self.labels.favorable, 0: self.labels.unfavorable}
            decided["decision"] = decided["decision"].map(words).astype("str")
        if not isinstance(rows, Table):
            decided.index = rows.index
        decided.attrs = {
            "unseen": self.decider.schema_.count_unseen(new.features),
            "blank": new.blank,
            "empty": count - len(new.positions),
            "notes": new.notes,
        }
        return decided
