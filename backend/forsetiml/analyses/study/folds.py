"""A study's rows: the test rows, and the training rows dealt into folds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from forsetiml.analyses.experiment.running import split_for
from forsetiml.analyses.experiment.split import Split
from forsetiml.analyses.study.spec import StudySpec
from forsetiml.errors import InputError
from forsetiml.mitigation.rows import TrainingRows
from forsetiml.mitigation.splitting import fold_splits
from forsetiml.schema import Floats, Ints
from forsetiml.tables.rows import take_rows
from forsetiml.tables.table import Table

_IN_ANY_ORDER = "its folds are of one size, in no order of time. Run an experiment or a search"
_NOT_HONORED = {
    "time": _IN_ANY_ORDER,
    "test_from": _IN_ANY_ORDER,
    "score_cutoff": "it does not judge existing scores. Run an experiment or a search",
    "monotone": "most of its arms decide by chance. Run an experiment or a search",
}


@dataclass(frozen=True)
class Folds:
    spec: StudySpec
    split: Split

    @classmethod
    def of(cls, table: Table, spec: StudySpec) -> Self:
        if spec.roles.problem != "classification":
            raise InputError(
                "A study compares criteria of yes-or-no decisions, so it needs a classification "
                "problem. For regression, run an experiment with the methods that serve it.",
                field="problem",
            )
        for name, reason in _NOT_HONORED.items():
            if getattr(spec, name) not in (None, {}):
                raise InputError(f"A study takes no {name}: {reason}.", field=name)
        read = len(table.cells)
        if spec.drop_duplicates:
            table = take_rows(table, np.flatnonzero(~table.cells.frame().duplicated()))
        split = split_for(table, spec)
        if (people := split.train.people) is not None and people < spec.folds:
            raise InputError(
                f"{spec.folds} folds need at least {spec.folds} people, since a person's rows stay "
                f"in one fold, and by {split.problem.identifier!r} the training rows are {people}. "
                "Choose fewer folds.",
                field="folds",
            )
        account = split.problem.account
        if repeated := read - account.read:
            dropped = {"duplicate": repeated, **account.dropped}
            account = account.model_copy(update={"read": read, "dropped": dropped})
        return cls(spec, replace(split, problem=replace(split.problem, account=account)))

    @cached_property
    def train(self) -> TrainingRows:
        """Every fold takes from these, so it knows even a group of which it has no row."""
        return self.split.train.for_training(self.spec.seed)

    @cached_property
    def positions(self) -> list[tuple[Ints, Ints]]:
        """Among the training rows, those that each fold fits on and those that it holds out."""
        return fold_splits(self.train, self.spec.seed, self.spec.folds)

    def joined(self, held_out: list[Floats]) -> Floats:
        """One value for each training row, from those of each fold's held-out rows."""
        values = np.empty(len(self.train))
        for (_, held), part in zip(self.positions, held_out, strict=True):
            values[held] = part
        return values
