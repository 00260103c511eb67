"""A fitted model together with how its training table was read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from forsetiml.analyses.experiment.split import Part
from forsetiml.docstrings import documented
from forsetiml.errors import InputError
from forsetiml.individual.reasons import SAMPLED_ROWS, Yardstick, why_no_reasons
from forsetiml.individual.variants import representative_rows
from forsetiml.mitigation.decider import Decider
from forsetiml.mitigation.rows import UNKNOWN_GROUP, CodedRows
from forsetiml.schema import Ints
from forsetiml.tables.limits import MOST_REASONS
from forsetiml.tables.new_rows.given import Caching, Given, GivenTable, Texts, given_of
from forsetiml.tables.new_rows.intake import UNCHECKED, Intake, NewRows
from forsetiml.tables.new_rows.reader import RowReader
from forsetiml.tables.one_hot import one_hot_sets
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
    """The fitted learner or method inside."""
    labels: OutcomeLabels | None
    intake: Intake = UNCHECKED
    # Kept only until the yardstick of its reasons is made, and never pickled.
    train: Part | None = field(default=None, repr=False, compare=False)

    @classmethod
    def of(cls, table: Table, train: Part, decider: Decider) -> Self:
        """Around a decider that was fitted on `train`."""
        problem = train.problem
        reader = RowReader.learn(table, problem, train.rows, decider.schema_.categories)
        identifier = train.identifier if decider.randomizes else None
        intake = Intake.learn(problem, train.rows, identifier)
        return cls(reader, decider, problem.labels, intake, train)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"train": None, "_yardstick": self._yardstick}

    @property
    def identifier(self) -> str | None:
        """The column that random draws come from, which new rows must have."""
        return self.intake.identifier

    def read(self, rows: Records, reading: Mapping[str, Any] | None = None) -> Given:
        """A caller's rows, with the column types of the training table."""
        listed: Any = [rows] if isinstance(rows, Mapping) else rows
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
    def predict(
        self, rows: Records, *, reasons: int = 0, reading: Mapping[str, Any] | None = None
    ) -> pd.DataFrame:
        """`decision`, in the target's own words, and `score` for every row.

        `rows` is a pandas, Polars or Arrow frame, a dict for one row, a list of such dicts, or
        the path of a file. `reading` corrects how that file is read, as in `forsetiml.audit`.

        With `reasons`, the columns `reason_1` and so on name what counted most against each row
        that got the unfavorable decision, measured against people who just pass.

        A row in which every input is blank gets no decision, and `attrs["empty"]` counts those.
        By column, `attrs["unseen"]` counts the cells that were read as missing because their
        category was absent from the training rows or too rare there to learn from, and
        `attrs["blank"]` the blanks where training had none. `attrs["notes"]` says in sentences
        how the rows differ from the training rows.
        """
        yardstick = self._yardstick_for(reasons) if reasons else None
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
        if yardstick:
            refused = np.flatnonzero(decisions[new.positions] == 0)
            named = np.full((given.count, reasons), None, dtype=object)
            named[new.positions[refused]] = yardstick.reasons(
                self.decider, prepared, refused, reasons
            )
            columns |= {f"reason_{n}": pd.array(c, dtype="str") for n, c in enumerate(named.T, 1)}
        index = rows.index if isinstance(rows, pd.DataFrame) else pd.RangeIndex(given.count)
        decided = pd.DataFrame(columns, index, copy=False)
        decided.attrs = {
            "unseen": unseen,
            "blank": new.blank,
            "empty": given.count - len(prepared),
            "notes": new.notes,
        }
        return decided

    def _yardstick_for(self, reasons: int) -> Yardstick:
        if not isinstance(reasons, int | np.integer) or not 0 < reasons <= MOST_REASONS:
            raise InputError(f"Ask for 0 to {MOST_REASONS} reasons, not {reasons!r}.", "reasons")
        if not self._yardstick:
            stale = "This pipeline was saved without what reasons need. Download it again."
            raise InputError(
                why_no_reasons([type(self.decider)], bool(self.labels)) or stale, "reasons"
            )
        return self._yardstick

    @cached_property
    def _yardstick(self) -> Yardstick | None:
        train, decider = self.train, self.decider
        if train is None or why_no_reasons([type(decider)], bool(self.labels)):
            return None
        random = np.random.default_rng(decider.random_state)
        drawn = representative_rows(len(train.rows), SAMPLED_ROWS, train.design, random)
        sample, problem = replace(train, rows=train.rows[drawn]), train.problem
        rows, sets = sample.for_deciding(decider), one_hot_sets(problem)
        return Yardstick.learn(decider, rows, sample.groups, problem.roles.sensitive, sets)

    @cached_property
    def _words(self) -> pd.api.extensions.ExtensionArray:
        assert self.labels
        return pd.array([self.labels.unfavorable, self.labels.favorable, None], dtype="str")
