"""A fitted model together with how its training table was read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.split import Part
from forsetiml.docstrings import documented
from forsetiml.mitigation.decider import Decider
from forsetiml.tables.new_rows.intake import UNCHECKED, Intake, NewRows
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.reading.frames import table_from_frame
from forsetiml.tables.reading.sources import NewData, SourceFile, source_of
from forsetiml.tables.roles.problem import OutcomeLabels
from forsetiml.tables.table import Table


@documented
@dataclass(frozen=True)
class FittedPipeline:
    """A run's fitted model, which decides rows that are spelled like the training file's.

    Examples
    --------
    >>> import forsetiml
    >>> loans = forsetiml.fetch("lending")
    >>> pipeline = forsetiml.experiment(loans.frame, **loans.roles).pipelines[0]
    >>> list(pipeline.predict(loans.frame.iloc[0].to_dict()))
    ['decision', 'score']
    """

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

    def read(self, rows: NewData, reading: Mapping[str, Any] | None = None) -> Table:
        """A caller's rows, with the column types of the training table."""
        source = source_of(rows, reading, one_row=True)
        if isinstance(source, SourceFile):
            return source.read(lambda data: self.reader.read(data, source.reading))
        return table_from_frame(source, self.reader.read_options)

    @documented
    def predict(
        self, rows: NewData | Table, *, reading: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """`decision`, in the target's own words, and `score` for every row.

        `rows` is a pandas, Polars or Arrow frame, a dict for one row, or the path of a file.
        `reading` corrects how that file is read, as in `forsetiml.audit`.

        Both are missing for a row in which every input is blank, and `attrs["empty"]` counts
        those. By column, `attrs["unseen"]` counts the cells that were read as missing because
        their category was absent from the training rows or too rare there to learn from, and
        `attrs["blank"]` the blanks where training had none. `attrs["notes"]` says in sentences
        how the rows differ from the training rows.
        """
        table = rows if isinstance(rows, Table) else self.read(rows, reading)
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
        if isinstance(rows, pd.DataFrame):
            decided.index = rows.index
        decided.attrs = {
            "unseen": self.decider.schema_.count_unseen(new.features),
            "blank": new.blank,
            "empty": count - len(new.positions),
            "notes": new.notes,
        }
        return decided
