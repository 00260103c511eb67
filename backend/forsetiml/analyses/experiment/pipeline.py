"""A fitted model together with how its training table was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.split import Part
from forsetiml.docstrings import documented
from forsetiml.errors import InputError
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import UNKNOWN_GROUP, CodedRows
from forsetiml.schema import Ints
from forsetiml.tables.new_rows.given import Caching, Given, GivenTable, Texts, given_of
from forsetiml.tables.new_rows.intake import UNCHECKED, Intake, NewRows
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.reading.frames import is_row
from forsetiml.tables.reading.sources import NewData, SourceFile, source_of
from forsetiml.tables.roles.problem import OutcomeLabels
from forsetiml.tables.spelling import listing, n_rows
from forsetiml.tables.table import Table

Records = NewData | Sequence[Mapping[str, Any]] | Table


@documented
@dataclass(frozen=True)
class FittedPipeline(Caching):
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

    def read(self, rows: Records, reading: Mapping[str, Any] | None = None) -> Given:
        """A caller's rows, with the column types of the training table."""
        listed = [rows] if isinstance(rows, Mapping) else rows
        are_dicts = isinstance(listed, list) and all(map(is_row, listed))
        if isinstance(listed, Table) or (are_dicts and not reading):
            return given_of(listed, self.reader.read_options)
        source = source_of(rows, reading, one_row=True)
        if isinstance(source, SourceFile):
            return GivenTable(source.read(lambda data: self.reader.read(data, source.reading)))
        return given_of(source, self.reader.read_options)

    def admit(self, given: Given | Table) -> tuple[NewRows, CodedRows, dict[str, int]]:
        """The rows that can be decided, also as the decider takes them, and their unseen cells."""
        (needs_group, randomizes), decider = self._needs, self.decider
        given = GivenTable(given) if isinstance(given, Table) else given
        new = self.intake.admit(self.reader, given, needs_group)
        coded, unseen = decider.schema_.code_new(new.features)
        groups, draws = np.full(len(coded), UNKNOWN_GROUP), np.zeros(len(coded))
        if new.groups is not None:
            groups = self._group_places(new.groups, new.positions)
        if randomizes and len(coded):
            draws = decider.draws_of(coded.frame(), new.identifiers)
        return new, CodedRows(coded, groups, draws), unseen

    def _group_places(self, groups: Texts, positions: Ints) -> Ints:
        names = list(map(str, groups.texts))
        try:
            return self.decider.group_places(names)[groups.places]
        except InputError as error:
            refused = np.array([self.decider.refuses_group(name) for name in names])[groups.places]
            raise InputError(
                f"{error} This is in {listing(self.reader.sensitive)} of {n_rows(refused.sum())}, "
                f"first in row {positions[refused.argmax()] + 1:,}.",
                "file",
            ) from None

    @cached_property
    def _needs(self) -> tuple[bool, bool]:
        """Asked once, since a chain copies its links to answer."""
        return self.decider.needs_group_at_decision, self.decider.randomizes

    @documented
    def predict(self, rows: Records, *, reading: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """`decision`, in the target's own words, and `score` for every row.

        `rows` is a pandas, Polars or Arrow frame, a dict for one row, a list of such dicts, or
        the path of a file. `reading` corrects how that file is read, as in `forsetiml.audit`.

        Both are missing for a row in which every input is blank, and `attrs["empty"]` counts
        those. By column, `attrs["unseen"]` counts the cells that were read as missing because
        their category was absent from the training rows or too rare there to learn from, and
        `attrs["blank"]` the blanks where training had none. `attrs["notes"]` says in sentences
        how the rows differ from the training rows.
        """
        given = self.read(rows, reading)
        new, prepared, unseen = self.admit(given)
        scores, decisions = np.full((2, given.count), np.nan)
        if len(prepared):
            found = self.decider.scores_and_decisions(prepared)
            scores[new.positions], decisions[new.positions] = found
        columns: dict[str, Any] = {"decision": decisions, "score": scores}
        if self.labels:
            places = np.where(np.isnan(decisions), 2, decisions).astype(np.int64)
            columns["decision"] = self._words.take(places)
        index = rows.index if isinstance(rows, pd.DataFrame) else pd.RangeIndex(given.count)
        decided = pd.DataFrame(columns, index, copy=False)
        decided.attrs = {
            "unseen": unseen,
            "blank": new.blank,
            "empty": given.count - len(prepared),
            "notes": new.notes,
        }
        return decided

    @cached_property
    def _words(self) -> pd.api.extensions.ExtensionArray:
        assert self.labels
        return pd.array([self.labels.unfavorable, self.labels.favorable, None], dtype="str")
