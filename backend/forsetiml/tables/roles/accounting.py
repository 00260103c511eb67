"""Which rows are used, and why each other one is not."""

import numpy as np

from forsetiml.errors import InputError
from forsetiml.schema import Bools, Floats, Ints
from forsetiml.tables.roles.outcomes import Coded
from forsetiml.tables.roles.problem import RowAccount, Sampling
from forsetiml.tables.roles.scope import Scope
from forsetiml.tables.table import Table

NO_VALUE = {"target": "no outcome", "decision": "no decision", "score": "no score"}
_UNDECIDED = "no decision yet"
_NOT_SELECTED = "not being selected"
_ROLES = {reason: role for role, reason in NO_VALUE.items()} | {
    _UNDECIDED: "target",
    "no weight": "weight",
    "no count": "count",
}


def gaps_in(scope: Scope, coded: dict[str, Coded], sampling: Sampling) -> dict[str, Bools]:
    """By reason, the selected rows that cannot be used."""
    gaps = {_UNDECIDED: np.any(list(scope.undecided.values()), axis=0)} if scope.undecided else {}
    gaps |= {NO_VALUE[role]: np.isnan(column.values) for role, column in coded.items()}
    if {"decision", "score"} <= coded.keys():
        del gaps["no score"]
    for reason, values in (("no weight", sampling.weights), ("no count", sampling.counts)):
        if values is not None:
            gaps[reason] = ~(values > 0)
    return gaps or {"": np.zeros(len(scope.positions), bool)}


def rows_among(chosen: Bools, repeats: Floats | None) -> int:
    return int(np.count_nonzero(chosen) if repeats is None else repeats[chosen].sum())


def use_rows(gaps: dict[str, Bools], whole: Table, selected: Table) -> tuple[Ints, RowAccount]:
    kept, read = np.ones(len(selected.cells), bool), whole.rows_read()
    dropped = {_NOT_SELECTED: others} if (others := read - selected.rows_read()) else {}
    for reason, gap in gaps.items():
        if count := rows_among(kept & gap, selected.repeats):
            dropped[reason] = count
        kept &= ~gap
        if not kept.any():
            message = f"No row is left: every remaining one has {reason}."
            raise InputError(message, _ROLES.get(reason, "missing"))
    used = rows_among(kept, selected.repeats)
    return np.flatnonzero(kept), RowAccount(read=read, used=used, dropped=dropped)
