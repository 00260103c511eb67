"""Which columns take part in a causal analysis, and in which role."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from forsetiml.errors import InputError
from forsetiml.schema import Floats, Ints, Result
from forsetiml.tables.roles.problem import Problem
from forsetiml.tables.roles.protected import assumed_static, attribute_in, protected_attribute

_SAME_CORRELATION = 0.9999
_LEAST_ROWS_PER_SHARED_VALUE = 5
# Nearly all columns differ within these, so the rest is rarely looked at.
_FIRST_ROWS = 10_000
_NO_FEATURE = {
    "constant": "It has one value only.",
    "identifier": "It looks like an identifier.",
    "date": "It holds dates.",
    "known_afterwards": "It is filled in for one outcome only, so it is known only afterwards.",
}


class Layout(Result):
    target: str
    sensitive: list[str]
    static: list[str]
    changeable: list[str]
    """Every other column: the candidate mediators."""
    twins: dict[str, str]
    """Columns that repeat another, each with the one that stands for it."""
    left_out: dict[str, str]
    """Columns that take no part, each with the reason."""

    @property
    def names(self) -> list[str]:
        return [*self.static, *self.sensitive, *self.changeable, self.target]

    def resolve(self, names: Iterable[str], field: str) -> list[str]:
        """The columns that stand for the user's names, without those that were left out."""
        known = self.names
        found = []
        for name in names:
            if name not in known and name not in self.left_out:
                raise InputError(
                    f"{name!r} is not a column of this analysis, which has {', '.join(known)}.",
                    field,
                )
            found.append(self.twins.get(name, name))
        return [name for name in dict.fromkeys(found) if name in known]


def recorded_outcome(problem: Problem) -> tuple[str, Floats]:
    """The column to explain: the target or, in a file that has none, the decisions."""
    roles = problem.roles
    for name, values in ((roles.target, problem.outcome), (roles.decision, problem.decisions)):
        if name is not None and values is not None:
            return name, values
    raise InputError("A causal analysis needs a target or a decision column.", "target")


def lay_out(problem: Problem, omitted: Sequence[str] = ()) -> Layout:
    target, outcome = recorded_outcome(problem)
    sensitive, static = sorted(problem.roles.sensitive), _static(problem)
    left_out = {
        notice.column: _NO_FEATURE[notice.kind]
        for notice in problem.notices
        if notice.kind in _NO_FEATURE and notice.column not in problem.columns
    }
    for name in omitted:
        if name == target or name in sensitive:
            raise InputError(f"The analysis is about {name!r}, so it must stay.", "omitted")
        if name not in problem.columns and name not in left_out:
            raise InputError(f"There is no column {name!r} to leave out.", "omitted")

    # Of two twins the first stays: a static one, else a numeric one, whose values have an order.
    candidates = [name for name in problem.columns.columns if name not in sensitive]
    nominal = set(problem.columns.select_dtypes("category"))
    candidates.sort(key=lambda name: (name not in static, name in nominal, name))
    kept: dict[str, _Fingerprint] = {}
    twins = {}
    outcome_print = _Fingerprint(pd.Series(outcome))
    for name in candidates:
        fingerprint = _Fingerprint(problem.columns[name])
        if not fingerprint.varies:
            left_out[name] = _NO_FEATURE["constant"]
        elif fingerprint.matches(outcome_print):
            left_out[name] = f"It repeats {target}."
        elif twin := next((other for other in kept if fingerprint.matches(kept[other])), None):
            twins[name] = twin
            left_out[name] = f"It repeats {twin}, which stands for both."
        else:
            kept[name] = fingerprint
    for name in omitted:
        kept.pop(twins.get(name, name), None)
        left_out |= dict.fromkeys((name, twins.get(name, name)), "You left it out.")
    return Layout(
        target=target,
        sensitive=sensitive,
        static=sorted(name for name in kept if name in static),
        changeable=sorted(name for name in kept if name not in static),
        twins=twins,
        left_out=dict(sorted(left_out.items())),
    )


def _static(problem: Problem) -> set[str]:
    """Another form of the sensitive column, such as the age behind its bands, follows the group."""
    roles = problem.roles
    compared = {attribute_in(problem.columns, name) for name in roles.sensitive}
    copies = {notice.column for notice in problem.notices if notice.kind == "copy_of_group"}
    assumed = set(assumed_static(problem.columns, roles)) - copies
    if None in compared:  # "Mr" and "Mrs" may then be another form of the group, too
        assumed = {name for name in assumed if protected_attribute(name, ())}
    return {
        *roles.static,
        *(name for name in assumed if attribute_in(problem.columns, name) not in compared),
    }


def is_nominal(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def _partition(column: pd.Series) -> Ints:
    """Values numbered in the order in which they first occur."""
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0])


class _Fingerprint:
    """What a column says about the rows, whatever its units and category names."""

    def __init__(self, column: pd.Series) -> None:
        self._column = column
        self._start = _partition(column.head(_FIRST_ROWS)).tobytes()
        self.numbers = None if is_nominal(column) else column.to_numpy()

    @cached_property
    def partition(self) -> Ints:
        return _partition(self._column)

    @property
    def varies(self) -> bool:
        return bool(any(self._start) or self.partition.any())

    def matches(self, other: "_Fingerprint") -> bool:
        if self._start != other._start or not np.array_equal(self.partition, other.partition):
            return False
        # Any two columns of mostly unique values split the rows alike, by accident.
        if (int(self.partition.max()) + 1) * _LEAST_ROWS_PER_SHARED_VALUE <= len(self.partition):
            return True
        if self.numbers is None or other.numbers is None:
            return False
        return abs(pd.Series(self.numbers).corr(pd.Series(other.numbers))) > _SAME_CORRELATION
