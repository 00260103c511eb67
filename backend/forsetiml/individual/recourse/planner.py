"""Recourse for any rows, each option confirmed by the stored pipeline as it is displayed."""

import time
from collections.abc import Collection
from functools import partial

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.individual.cohort import Cohort, Value, as_new_rows, plain
from forsetiml.individual.recourse.levers import build_levers
from forsetiml.individual.recourse.probing import complete, together
from forsetiml.individual.recourse.search import RowSearch
from forsetiml.individual.recourse.spec import Recourse, RecourseOption, RecourseSpec, RowRecourse
from forsetiml.individual.variants import ALL_DRAWS, Variants
from forsetiml.mitigation.rows import Rows
from forsetiml.progress import report_progress
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.spelling import n_rows, quote
from forsetiml.tables.table import Table

_MOST_ROWS_AT_ONCE = 40
_FEATURES_AT_ONCE = 600
_RANDOMIZED = (
    f"This method decides partly at random. An option counts only if it succeeds under each of "
    f"{len(ALL_DRAWS):,} draws from the lowest to the highest, so there may be none for a group "
    "that is never approved with certainty."
)


class Planner:
    """Refuses a spec that cannot work. A row gets the same options alone and in any batch."""

    def __init__(self, cohort: Cohort, spec: RecourseSpec, static: Collection[str] = ()) -> None:
        if cohort.batch_note:
            raise InputError(f"{cohort.batch_note} So no change can be promised to succeed.")
        _check_wanted(spec, cohort.classifies)
        self.cohort, self.spec = cohort, spec
        self.low = -np.inf if spec.at_least is None else spec.at_least
        self.high = np.inf if spec.at_most is None else spec.at_most
        self.levers, self.notes = build_levers(cohort, spec.mutable, static)
        if cohort.decider.randomizes:
            self.notes.append(_RANDOMIZED)

    def is_wanted(self, decisions: Floats) -> Bools:
        if self.cohort.classifies:
            return np.asarray(decisions == 1)
        return (decisions >= self.low) & (decisions <= self.high)

    def for_places(self, places: Ints) -> Recourse:
        """For rows of the problem, which are named by where they stand in its table."""
        problem = self.cohort.problem
        frame, rows = problem.columns.iloc[places], self.cohort.rows(places)
        return Recourse(rows=self._plan(frame, rows, problem.positions[places]), notes=self.notes)

    def for_table(self, table: Table) -> Recourse:
        """A row that gets no decision is not rejected, and so gets no options."""
        new, decider = self.cohort.pipeline.admit(table), self.cohort.decider
        found = []
        if len(new.positions):
            rows = decider.rows(new.features, new.groups, identifiers=new.identifiers)
            found = self._plan(new.features, rows, new.positions)
        unseen = [
            f"In {n_rows(count)}, {quote(name)} has a category that was absent or too rare in "
            "training, which is read as missing."
            for name, count in decider.schema_.count_unseen(new.features).items()
        ]
        return Recourse(rows=found, notes=[*new.notes, *unseen, *self.notes])

    def _plan(self, frame: pd.DataFrame, prepared: Rows, names: Ints) -> list[RowRecourse]:
        decider = self.cohort.decider
        variants = Variants(decider, prepared)
        rejected = np.flatnonzero(~self.is_wanted(decider.decide_rows(variants.rows)))
        size = int(np.clip(_FEATURES_AT_ONCE // len(variants.names), 1, _MOST_ROWS_AT_ONCE))
        rows = []
        for start in range(0, len(rejected), size):
            report_progress(start / len(rejected), "Searching for changes")
            owners = rejected[start : start + size]
            deadline = time.monotonic() + self.spec.seconds * len(owners)
            searches = [
                RowSearch(variants, owner, self.levers, deadline, self.cohort.seed)
                for owner in owners
            ]
            running = together([search.run() for search in searches])
            found = complete(running, partial(self._answer, variants))
            options = self._confirmed(frame, variants, searches, found)
            rows += [
                RowRecourse(row=names[owner], options=options[owner], cut_short=search.cut_short)
                for owner, search in zip(owners, searches, strict=True)
            ]
        return rows

    def _answer(self, variants: Variants, questions: Floats) -> Floats:
        rows = variants.of(questions[:, 0].astype(np.int64), questions[:, 2:], questions[:, 1])
        scores, decisions = self.cohort.decider.scores_and_decisions(rows)
        if not self.cohort.classifies:
            scores = np.minimum(scores - self.low, self.high - scores)
        return np.column_stack([scores, self.is_wanted(decisions)])

    def _confirmed(
        self,
        frame: pd.DataFrame,
        variants: Variants,
        searches: list[RowSearch],
        found: list[Floats],
    ) -> dict[int, list[RecourseOption]]:
        proposed = [
            (search.owner, _changes(variants, search.row, values), effort)
            for search, states in zip(searches, found, strict=True)
            for values, effort in zip(search.features(states), search.effort(states), strict=True)
        ]
        options: dict[int, list[RecourseOption]] = {search.owner: [] for search in searches}
        if not proposed:
            return options
        owners, changes, _ = map(list, zip(*proposed, strict=True))
        decider, own = self.cohort.decider, variants.rows
        shown = self.cohort.pipeline.reader.features(as_new_rows(frame.iloc[owners], changes))
        rows = Rows(decider.schema_.conform(shown), own.groups[owners], own.draws[owners])
        scores, decisions = decider.scores_and_decisions(rows)
        for index in np.flatnonzero(self.is_wanted(decisions)):
            owner, changed, effort = proposed[index]
            option = RecourseOption(changes=changed, effort=effort, score=scores[index])
            options[owner].append(option)
        return options


def _changes(variants: Variants, before: Floats, after: Floats) -> dict[str, Value]:
    changes = {}
    for column in np.flatnonzero((before != after) & ~np.isnan(after)):
        name = variants.names[column]
        categories = variants.decider.schema_.categories[name]
        changes[name] = categories[int(after[column])] if categories else plain(after[column])
    return changes


def _check_wanted(spec: RecourseSpec, classifies: bool) -> None:
    ends = [end for end in (spec.at_least, spec.at_most) if end is not None]
    if classifies and ends:
        raise InputError("A wanted value applies only to regression.", "at_least")
    if not classifies and not ends:
        raise InputError(
            "A regression has no favorable decision. Give the wanted prediction: at least one "
            "value, at most another, or both.",
            "at_least",
        )
    if ends != sorted(ends):
        raise InputError("The wanted prediction's lower end lies above its upper end.", "at_least")
