"""A table and a spec become a payroll, with every row accounted for."""

import re

import numpy as np
import pandas as pd

from forsetiml.analyses.pay.spec import PaySpec
from forsetiml.errors import InputError
from forsetiml.metrics.grouped import GroupedRows
from forsetiml.metrics.observations import Observations
from forsetiml.metrics.problems import design_of
from forsetiml.metrics.reference import choose_reference
from forsetiml.schema import Bools, Floats
from forsetiml.tables.cells import compact
from forsetiml.tables.limits import MAX_GROUPS
from forsetiml.tables.numerals import currencies_in
from forsetiml.tables.roles.checks import resolve_names
from forsetiml.tables.roles.groups import cross
from forsetiml.tables.roles.labels import read_labels
from forsetiml.tables.roles.non_answers import Telling
from forsetiml.tables.roles.notices import Notice
from forsetiml.tables.roles.outcomes import read_numbers
from forsetiml.tables.roles.preparation import prepare
from forsetiml.tables.roles.problem import CROSSING
from forsetiml.tables.roles.protected import attribute_in
from forsetiml.tables.rows import take_rows
from forsetiml.tables.spelling import fold, listing, n_rows, quote, require, words_of
from forsetiml.tables.table import Table

_MEN = {"m", "male", "males", "man", "men", "mann", "männlich", "homme", "hombre", "masculino"}
_NAMES_A_CURRENCY = re.compile(r"\b(currency|ccy|w(ä|a|ae)hrung|devise|moneda|valuta)\b")
_NO_PAY = "no pay"
_ROLES = {"variable_pay": "variable pay", "hours": "the hours", "category": "the category"}


class Payroll:
    """The used rows. Making one checks the input."""

    def __init__(self, table: Table, spec: PaySpec) -> None:
        self.spec = spec = _resolved(table, spec)
        roles = spec.roles
        unusable = {"zero or negative pay": read_numbers(table, roles.target, "target").values <= 0}
        if spec.hours:
            unusable["no hours"] = ~(read_numbers(table, spec.hours, "hours").values > 0)
        unread = table.values.columns.difference([*roles.sensitive, *roles.legitimate])
        bare: dict[str, object] = {
            "favorable": [],
            "favorable_decision": [],
            "decision": None,
            "score": None,
        }
        bare |= {"static": [], "keep": [], "ignore": list(unread)}
        self.problem = problem = prepare(table, roles.model_copy(update=bare), unusable=unusable)
        dropped = {
            why.replace("no outcome", _NO_PAY): n for why, n in problem.account.dropped.items()
        }
        self.account = problem.account.model_copy(update={"dropped": dropped})
        self.notices = [each for each in problem.notices if each.kind != "determines_outcome"]
        self._table = problem.scope.table
        self._rows = problem.scope.positions.searchsorted(problem.positions)
        self._check_currency()

        assert problem.outcome is not None
        self.pay, self.design = problem.outcome, design_of(problem)
        self.grouped = GroupedRows(
            Observations("regression", problem.groups, self.pay, design=self.design)
        )
        self.reference = choose_reference(
            self.grouped, self._named_reference(), problem.unprivileged
        )
        self.hours = self._numbers(spec.hours, "hours") if spec.hours else None
        self.variable = self._variable_pay(spec.variable_pay) if spec.variable_pay else None
        self.categories = self._categories(spec.category) if spec.category else None
        self.legitimate = problem.columns[roles.legitimate]

    @property
    def rate(self) -> Floats:
        """The pay that is adjusted: by the hour, where the hours are known."""
        return self.pay if self.hours is None else self.pay / self.hours

    @property
    def published(self) -> Bools:
        """The groups that have enough people for any figure."""
        return self.grouped.domains.units >= self.spec.withhold_under

    def identifiers(self) -> list[str] | None:
        name = self.problem.identifier
        return None if name is None else self._texts(name).astype(object).fillna("").tolist()

    def _texts(self, name: str) -> pd.Series:
        return self._table.cells[name].iloc[self._rows]

    def _numbers(self, name: str, role: str) -> Floats:
        return read_numbers(self._table, name, role).values[self._rows]

    def _named_reference(self) -> str | None:
        """A gender pay gap is a share of men's pay, also where women are the majority."""
        grouped, problem = self.grouped, self.problem
        columns = problem.columns
        if not any(attribute_in(columns, name) == "sex" for name in problem.roles.sensitive):
            return problem.reference  # "M" is also married, or a manager
        men = {
            name: size
            for name, size, known in zip(grouped.names, grouped.sizes, grouped.known, strict=True)
            if known and name != problem.unprivileged and _MEN & {*map(fold, name.split(CROSSING))}
        }
        return problem.reference or max(men, key=men.__getitem__, default=None)

    def _variable_pay(self, name: str) -> Floats:
        amounts = np.nan_to_num(self._numbers(name, "variable_pay"))
        if negative := int((amounts < 0).sum()):
            message = f"{quote(name)} is negative in {n_rows(negative)}, which counts as none."
            self.notices.append(Notice(kind="unknown_values", column=name, message=message))
        return np.maximum(amounts, 0)

    def _categories(self, name: str) -> pd.Categorical:
        if not self._table.cells.at_most(name, MAX_GROUPS - 1):
            message = f"{quote(name)} has {MAX_GROUPS:,} values or more, too many for categories."
            raise InputError(message, "category")
        labels = read_labels(self._table, name)
        self.notices += labels.notices()
        in_order = [labels.numbers[number] for number in sorted(labels.numbers)]
        rows = labels.rows.reorder_categories(in_order) if in_order else labels.rows
        return cross({name: compact(rows[self._rows])})

    def _check_currency(self) -> None:
        roles = self.spec.roles
        amounts = [name for name in (roles.target, self.spec.variable_pay) if name]
        written = (Telling.of(take_rows(self._table, self._rows, [name]), name) for name in amounts)
        texts = pd.Index(np.concatenate([each.cells.categories for each in written]))
        if len(found := currencies_in(texts)) > 1:
            raise InputError(
                f"The amounts of {listing(amounts)} mix currencies: {listing(list(found))}. "
                "Convert them to one.",
                "target",
            )
        for name in self._table.cells.columns.difference(roles.ignore):
            if _NAMES_A_CURRENCY.search(words_of(name)) and self._table.kind(name) != "numeric":
                used = sorted({text.upper() for text in self._texts(name).dropna().unique()})
                if len(used) > 1:
                    raise InputError(
                        f"By {quote(name)}, the pay is in several currencies: {listing(used)}. "
                        "Take only the rows of one, or ignore that column if the amounts have "
                        "been converted.",
                        "where",
                    )


def _resolved(table: Table, spec: PaySpec) -> PaySpec:
    """With columns as the table spells them. A category is never an amount."""
    columns = list(table.values.columns)
    roles = resolve_names(spec.roles, columns)
    taken = {roles.target: "the pay"} | dict.fromkeys(roles.sensitive, "a sensitive column")
    named = {}
    for role, title in _ROLES.items():
        if wanted := getattr(spec, role):
            named[role] = name = require(wanted, columns, "column", role)
            if name in taken:
                raise InputError(f"{quote(name)} is already {taken[name]}.", role)
            taken[name] = title
    if named.get("variable_pay") in roles.legitimate:
        raise InputError("Variable pay is pay, so it cannot justify a gap in pay.", "legitimate")
    if (
        category := named.get("category")
    ) in roles.legitimate and category not in roles.categorical:
        roles = roles.model_copy(update={"categorical": [*roles.categorical, category]})
    return spec.model_copy(update={**named, "roles": roles})
